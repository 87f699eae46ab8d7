"""All the commands. Each imports what it needs when it runs, so that `--help` is quick."""

from typing import Annotated

import typer

from kgweld.cli import aligning, dispatch, graphs, scoring

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
for group in (aligning, graphs, scoring):
    app.add_typer(group.app)
app.add_typer(dispatch.app, name="dispatch")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"kgweld {version('kgweld')}")
        raise typer.Exit


@app.callback()
def _common(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Find which entities of two knowledge graphs are the same."""
