"""Reading grid states from a table, as people save it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from kgweld.dispatch.manifest import Kind, Manifest
from kgweld.errors import InputError
from kgweld.readers.cells import Cells, frame_cells, read_cells
from kgweld.readers.files import open_file
from kgweld.spreadsheets import unescape_formulas
from kgweld.values.parsing import PLACEHOLDER, as_number

SEPARATOR = "|"  # between the names in one cell
CONTROLS = (Kind.SETPOINT, Kind.REACTIVE)


def source_name(source: Any) -> str | None:
    return str(source) if isinstance(source, str | PathLike) else None


def table_cells(source: Any) -> Cells:
    """A file, a frame, or one state as a mapping."""
    if isinstance(source, Mapping):
        row = {str(k): SEPARATOR.join(v) if isinstance(v, list) else v for k, v in source.items()}
        frame = pl.DataFrame(
            {k: [None if v is None else str(v)] for k, v in row.items()},
            dict.fromkeys(row, pl.String),
        )
        return Cells(frame, pl.Series([None], dtype=pl.Int64), named=True)
    cells = read_cells(open_file(Path(source))) if source_name(source) else frame_cells(source)
    cells = cells if cells.named or cells.frame.is_empty() else cells.with_header()
    if cells.frame.is_empty():
        raise InputError("It holds no states", "Give a header, and a row for each state.")
    joined = cells.frame.with_columns(pl.col(pl.List(pl.String)).list.join(SEPARATOR))
    return replace(cells, frame=joined)


def spelling(name: str) -> str:
    """What two ways to write a header have in common."""
    return re.sub(r"\s+", "", name).casefold()


def respelt(cells: Cells, names: Iterable[str]) -> Cells:
    """Columns that differ from these names only in case or spaces take those names."""
    wanted = {spelling(name): name for name in names if name not in cells.frame.columns}
    found = {spelling(column): column for column in cells.frame.columns}
    renamed = {found[key]: name for key, name in wanted.items() if key in found}
    return replace(cells, frame=cells.frame.rename(renamed))


def texts(cells: Cells, column: str) -> pl.Series:
    """A column of text, which is all null if the table lacks it."""
    if column not in cells.frame.columns:
        return pl.Series(column, [None] * cells.frame.height, pl.String)
    text = unescape_formulas(pl.col(column).str.strip_chars()).replace("", None)
    return cells.frame.select(text).to_series()


def names_in(cell: str | None) -> list[str]:
    names = (name.strip() for name in (cell or "").split(SEPARATOR))
    return [name for name in names if not re.match(PLACEHOLDER, name)]


def parse_states(cells: Cells, manifest: Manifest) -> pl.DataFrame:
    """`outages`, every indicator, and any set-points and reactive loads that are given."""
    controls = [f"{kind}:{name}" for kind in CONTROLS for name in manifest.equipment]
    cells = respelt(cells, ["outages", *manifest.indicators, *controls])
    columns = set(cells.frame.columns)
    needed = [name for name, each in manifest.indicators.items() if not each.optional]
    if missing := [name for name in needed if name not in columns]:
        if 2 * len(missing) > len(needed):
            raise InputError(
                f"It has only {len(needed) - len(missing)} of the {len(needed)} indicators, so it "
                "is of another grid, or uses other names",
                f"Its columns must have names like {missing[0]}.",
            )
        raise InputError(f"It lacks the column {listed(missing)}", "Add each indicator.")
    given = [
        name for name in cells.frame.columns if name.startswith(tuple(f"{k}:" for k in CONTROLS))
    ]
    present = list(dict.fromkeys([*(n for n in manifest.indicators if n in columns), *given]))
    numbers = _numbers(cells, present, needed)
    absent = [pl.lit(None, pl.Float64).alias(n) for n in manifest.indicators if n not in columns]
    return numbers.with_columns(texts(cells, "outages"), *absent)


def _numbers(cells: Cells, columns: list[str], needed: list[str]) -> pl.DataFrame:
    """All cells are parsed as one column, since one file has one decimal mark."""
    height = cells.frame.height
    text = pl.concat([cells.frame[column].alias("text") for column in columns])
    numbers = text.cast(pl.Float64, strict=False)
    if numbers.null_count() > text.null_count():
        numbers = (
            text.to_frame()
            .select(as_number(pl.col("text").str.strip_chars(" MWVArpu%")))
            .to_series()
        )
    numbers = numbers.set(~numbers.is_finite().fill_null(True), None)
    table = pl.DataFrame({c: numbers.slice(i * height, height) for i, c in enumerate(columns)})
    for column in (column for column in needed if table[column].has_nulls()):
        row = int(table[column].is_null().arg_true()[0])
        cell = cells.frame[column][row]
        raise InputError(
            f"{column} is {'empty' if cell is None else f'{cell!r}, which is no number'}",
            "Fill in the gap, or delete the row's episode.",
            line=cells.lines[row],
        )
    return table


def listed(names: Iterable[str], most: int = 3) -> str:
    names = list(names)
    return ", ".join(names[:most]) + f" and {len(names) - most} more" * (len(names) > most)
