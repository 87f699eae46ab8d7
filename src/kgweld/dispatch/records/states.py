"""Reading grid states from a table, as people save it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from kgweld.core.errors import InputError
from kgweld.core.literals import PLACEHOLDER, as_number
from kgweld.grid.manifest import Kind, Manifest
from kgweld.io.readers.cells import Cells, frame_cells, read_cells
from kgweld.io.readers.files import open_file

SEPARATOR = "|"  # between the names in one cell
CONTROLS = (Kind.SETPOINT, Kind.REACTIVE)


def source_name(source: Any) -> str | None:
    return str(source) if isinstance(source, str | PathLike) else None


def table_cells(source: Any) -> Cells:
    """The cells of a file, a frame, or one state given as a mapping."""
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
    """A header without its case and spaces, for comparing."""
    return "".join(name.split()).casefold()


def respelt(cells: Cells, names: Iterable[str]) -> Cells:
    """Rename the columns that differ from one of these names only in case or spaces."""
    wanted = {spelling(name): name for name in names if name not in cells.frame.columns}
    found = {spelling(column): column for column in cells.frame.columns}
    renamed = {found[key]: name for key, name in wanted.items() if key in found}
    return replace(cells, frame=cells.frame.rename(renamed))


def texts(cells: Cells, column: str) -> pl.Series:
    """A column of text, which is all null if the table lacks it."""
    if column not in cells.frame.columns:
        return pl.Series(column, [None] * cells.frame.height, pl.String)
    return cells.frame[column].str.strip_chars().replace("", None)


def names_in(cell: str | None) -> list[str]:
    names = (name.strip() for name in (cell or "").split(SEPARATOR))
    return [name for name in names if not re.match(PLACEHOLDER, name)]


def parse_states(cells: Cells, manifest: Manifest) -> pl.DataFrame:
    """The states as a table of numbers, with a column for every indicator.

    It also has any `outages`, set-points and reactive loads that are given.
    """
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
    others, watched = columns - set(manifest.indicators), (f"{Kind.LOADING}:", f"{Kind.VOLTAGE}:")
    if unknown := [column for column in sorted(others) if spelling(column).startswith(watched)]:
        raise InputError(
            f"The limit on {listed(unknown)} is not known, so nothing could be called secure",
            "Remove the column, or build the graph from records that have it.",
        )
    present = {name: each for name, each in manifest.indicators.items() if name in columns}
    given = [c for c in cells.frame.columns if c in others and c.partition(":")[0] in CONTROLS]
    loadings = {name for name, each in present.items() if each.kind == Kind.LOADING}
    numbers = _numbers(cells, [*present, *given], set(needed), loadings)
    absent = [pl.lit(None, pl.Float64).alias(n) for n in manifest.indicators if n not in columns]
    outages = [texts(cells, "outages")] if "outages" in columns else []
    return numbers.with_columns(*absent, *outages)


def _numbers(
    cells: Cells, columns: list[str], needed: set[str], unsigned: set[str]
) -> pl.DataFrame:
    """Parse these columns as numbers.

    All cells are parsed as one column, since one file has one decimal mark.
    """
    text = pl.concat([cells.frame[column].alias("text") for column in columns])
    parsed = text.cast(pl.Float64, strict=False)
    if parsed.null_count() > text.null_count():
        without_units = pl.col("text").str.strip_chars(" MWVArpu%")
        parsed = text.to_frame().select(as_number(without_units)).to_series()
    numbers = parsed.to_numpy(writable=True).reshape(len(columns), -1)
    is_given = ~text.str.contains(PLACEHOLDER).fill_null(True).to_numpy().reshape(numbers.shape)
    is_due = is_given | np.array([[column in needed] for column in columns])
    for row, place in np.argwhere((is_due & ~np.isfinite(numbers)).T)[:1].tolist():
        cell = cells.frame[columns[place]][row]
        raise InputError(
            f"{columns[place]} is {'empty' if cell is None else f'{cell!r}, which is no number'}",
            "Fill in the gap, or delete the row's episode.",
            line=cells.lines[row],
        )
    # The sign of a loading only gives the direction of the flow.
    np.abs(numbers, out=numbers, where=np.array([[column in unsigned] for column in columns]))
    return pl.DataFrame(dict(zip(columns, numbers, strict=True)), nan_to_null=True)


def listed(names: Iterable[str], most: int = 3) -> str:
    names = list(names)
    shown = ", ".join(names[:most])
    return f"{shown} and {len(names) - most} more" if len(names) > most else shown
