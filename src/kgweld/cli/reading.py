"""The options that say how graphs are read, for each command that reads some."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Annotated, Any

import typer

from kgweld.cli.options import yes

PANEL = "Reading (once for every graph, or once for each; auto finds it out)"
OPTIONS = {
    "format": ("FORMAT", "nt, nq, ttl, trig, rdf, jsonld, graphml, csv, tsv, xlsx or parquet."),
    "encoding": ("NAME", "The encoding of text files."),
    "header": ("yes|no", "Whether a table's first row names its columns."),
    "id": ("COLUMN", "The id column of a table of entities."),
    "edges": ("COLUMNS", "HEAD,TAIL or HEAD,RELATION,TAIL in a table of edges."),
    "label": ("NAME", "The column or property that holds the names."),
    "sheet": ("NAME", "The one sheet of a workbook to read."),
}
SKIP_HELP = "Count the lines that cannot be read, instead of stopping."


@dataclass(frozen=True)
class Reading:
    """The reading options as typed, each given once or once for each graph."""

    given: dict[str, list[str] | None]
    skip_bad_lines: bool

    def for_each(self, graphs: int) -> list[dict[str, Any]]:
        """The keyword arguments of `kgweld.read`, for each of so many graphs."""
        options: list[dict[str, Any]] = [
            {"skip_bad_lines": self.skip_bad_lines} for _ in range(graphs)
        ]
        for name, values in self.given.items():
            if values and len(values) not in (1, graphs):
                message = "give it once, or once for each graph"
                raise typer.BadParameter(message, param_hint=f"--{name}")
            for chosen, value in zip(options, (values or []) * graphs, strict=False):
                if value != "auto":
                    chosen[name] = _parsed(name, value)
        return options


def with_reading(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the options in place of the command's parameter `reading`."""

    @wraps(command)
    def run(skip_bad_lines: bool, **arguments: Any) -> None:
        given = {name: arguments.pop(name) for name in OPTIONS}
        command(reading=Reading(given, skip_bad_lines), **arguments)

    signature = inspect.signature(command)
    parameters = [
        *(parameter for name, parameter in signature.parameters.items() if name != "reading"),
        *(_option(name, list[str] | None, None, *texts) for name, texts in OPTIONS.items()),
        _option("skip_bad_lines", bool, False, None, SKIP_HELP),
    ]
    run.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _option(name: str, kind: Any, default: Any, metavar: str | None, help: str) -> Any:
    flag = f"--{name.replace('_', '-')}"
    option = typer.Option(flag, metavar=metavar, help=help, rich_help_panel=PANEL)
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, option]
    )


def _parsed(name: str, value: str) -> str | bool | list[str]:
    if name == "edges":
        return [column.strip() for column in value.split(",")]
    return yes(value, "--header") if name == "header" else value
