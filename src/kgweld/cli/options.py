"""Options that several commands share."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from kgweld.settings import Device, Ipea, Method

PANEL = "Reading (once for every graph, or once for each; auto finds it out)"


def _reading(name: str, metavar: str, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help, rich_help_panel=PANEL)


Formats = Annotated[
    list[str] | None, _reading("--format", "FORMAT", "nt, nq, ttl, trig, rdf, csv, tsv or parquet.")
]
Encodings = Annotated[
    list[str] | None, _reading("--encoding", "NAME", "The encoding of text files.")
]
Headers = Annotated[
    list[str] | None,
    _reading("--header", "yes|no", "Whether a table's first row names its columns."),
]
Ids = Annotated[
    list[str] | None, _reading("--id", "COLUMN", "The id column of a table of entities.")
]
Edges = Annotated[
    list[str] | None,
    _reading("--edges", "COLUMNS", "HEAD,TAIL or HEAD,RELATION,TAIL in a table of edges."),
]
Labels = Annotated[
    list[str] | None, _reading("--label", "NAME", "The column or property that holds the names.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Output = Annotated[Path, typer.Option("-o", "--output", metavar="DIR", help="The folder to write.")]
OutputFile = Annotated[
    Path, typer.Option("-o", "--output", metavar="FILE", help="Its suffix chooses the format.")
]
Threshold = Annotated[
    float, typer.Option(metavar="P", min=0, max=1, help="The least confidence of a link.")
]
SameIds = Annotated[bool, typer.Option(help="Link equal absolute IRIs and UUIDs.")]
Methods = Annotated[Method, typer.Option(help="fast, or the paper's model, which needs PyTorch.")]
Devices = Annotated[Device, typer.Option(help="Where --method ipea runs.")]
Encoders = Annotated[
    str | None,
    typer.Option(metavar="MODEL", help="Compare names by meaning: a hub name or a folder."),
]
IpeaSettings = Annotated[
    list[str] | None,
    typer.Option("--ipea", metavar="NAME=VALUE", help=f"Set one of: {', '.join(asdict(Ipea()))}."),
]


def chosen_method(method: Method, changes: list[str] | None) -> Method | Ipea:
    if not changes:
        return method
    if method != Method.IPEA:
        raise typer.BadParameter("it needs --method ipea", param_hint="--ipea")
    settings = asdict(Ipea())
    for name, value in assignments(changes, "--ipea", "NAME=VALUE"):
        try:
            kind = type(settings[name])
            settings[name] = _yes(value, "--ipea") if kind is bool else _converted(kind, value)
        except KeyError:
            message = f"give NAME=VALUE, with one of: {', '.join(settings)}"
            raise typer.BadParameter(message, param_hint="--ipea") from None
    return Ipea(**settings)


def _converted(kind: type, value: str) -> Any:
    """Text that does not convert is passed on, so that `Ipea` says what it takes."""
    try:
        return kind(value)
    except ValueError:
        return value


def assignments(texts: list[str] | None, option: str, form: str) -> list[tuple[str, str]]:
    if any("=" not in text for text in texts or []):
        raise typer.BadParameter(f"give {form}", param_hint=option)
    return [text.partition("=")[::2] for text in texts or []]


def single(files: list[Path] | None, option: str) -> Path | None:
    """The parser would otherwise keep the last of several files, without a word."""
    if files and len(files) > 1:
        raise typer.BadParameter("give it once, with all the pairs in one file", param_hint=option)
    return files[0] if files else None


def read_options(graphs: int, **given: list[str] | None) -> list[dict[str, Any]]:
    """The keyword arguments of `kgweld.read`, for each graph."""
    options: list[dict[str, Any]] = [{} for _ in range(graphs)]
    for name, values in given.items():
        if values and len(values) not in (1, graphs):
            raise typer.BadParameter("give it once, or once for each graph", param_hint=f"--{name}")
        for chosen, value in zip(options, (values or []) * graphs, strict=False):
            if value != "auto":
                chosen[name] = _parsed(name, value)
    return options


def _parsed(name: str, value: str) -> str | bool | list[str]:
    if name == "edges":
        return [column.strip() for column in value.split(",")]
    return _yes(value, "--header") if name == "header" else value


def _yes(value: str, option: str) -> bool:
    if value not in ("yes", "no"):
        raise typer.BadParameter("give yes or no", param_hint=option)
    return value == "yes"
