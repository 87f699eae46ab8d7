"""Writing files so that a failure leaves the earlier ones as they were."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from kgweld.errors import InputError
from kgweld.spreadsheets import escape_formulas

Writer = Callable[[Path], object]
STAGING = ".kgweld-"


@contextmanager
def writing(place: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"The results could not be written ({error.strerror or error})",
            "Free some space, close programs that hold its files, or choose another place.",
            place,
        ) from error


def write_together(folder: Path, writers: Mapping[str, Writer]) -> list[Path]:
    """Every file is complete before the first takes the place of an earlier one."""
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder, prefix=STAGING) as staging:
            for name, write in writers.items():
                write(Path(staging, name))
            return [Path(staging, name).replace(folder / name) for name in writers]


def spare_inputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Refuse to write over an input, or into one."""
    outputs = list(outputs)
    for source in inputs:
        for output in outputs:
            if source.is_dir() and output.resolve().is_relative_to(source.resolve()):
                raise InputError(
                    f"It is inside the input {source}, so it would become part of that graph",
                    "Choose another output.",
                    output,
                )
            if source.exists() and output.exists() and source.samefile(output):
                raise InputError(
                    "This input would be overwritten by the results",
                    "Copy it elsewhere first, or choose another output.",
                    source,
                )


def csv_writer(table: pl.DataFrame) -> Writer:
    return table.with_columns(escape_formulas(pl.col(pl.String))).write_csv


def text_writer(text: str) -> Writer:
    return lambda path: path.write_text(text, encoding="utf-8", newline="\n")


def lines_writer(lines: pl.Series) -> Writer:
    return lambda path: lines.to_frame().write_csv(path, include_header=False, quote_style="never")
