"""Options that several commands share."""

import os
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from kgweld.core.settings import Device, Ipea, Method

AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Output = Annotated[Path, typer.Option("-o", "--output", metavar="DIR", help="The folder to write.")]
OutputFile = Annotated[
    Path, typer.Option("-o", "--output", metavar="FILE", help="Its suffix chooses the format.")
]
Threshold = Annotated[
    float, typer.Option(metavar="P", min=0, max=1, help="The least confidence of a link.")
]
SameIds = Annotated[
    bool, typer.Option(help="Take equal IRIs, UUIDs and distinctive ids as evidence.")
]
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
            settings[name] = yes(value, "--ipea") if kind is bool else _converted(kind, value)
        except KeyError:
            message = f"give NAME=VALUE, with one of: {', '.join(settings)}"
            raise typer.BadParameter(message, param_hint="--ipea") from None
    return Ipea(**settings)


def _converted(kind: type, value: str) -> Any:
    """The value as that type.

    Text that does not convert is passed on, so that `Ipea` says what it takes.
    """
    try:
        return kind(value)
    except ValueError:
        return value


def assignments(texts: list[str] | None, option: str, form: str) -> list[tuple[str, str]]:
    if any("=" not in text for text in texts or []):
        raise typer.BadParameter(f"give {form}", param_hint=option)
    return [text.partition("=")[::2] for text in texts or []]


def limit_threads(count: int | None) -> None:
    """Limit the thread pools of the numeric libraries.

    Call this before the libraries are imported, since they size their pools then.
    """
    if count is not None and count > 0:
        pools = ("POLARS_MAX", "OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "RAYON_NUM")
        os.environ.update({f"{pool}_THREADS": str(count) for pool in pools})


def single(files: list[Path] | None, option: str) -> Path | None:
    """The one file given for an option, or None. Several are an error.

    The parser would otherwise keep the last of several files, without a word.
    """
    if files and len(files) > 1:
        raise typer.BadParameter("give it once, with all the pairs in one file", param_hint=option)
    return files[0] if files else None


def yes(value: str, option: str) -> bool:
    if value not in ("yes", "no"):
        raise typer.BadParameter("give yes or no", param_hint=option)
    return value == "yes"
