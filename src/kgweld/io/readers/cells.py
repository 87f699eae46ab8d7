"""From delimited text, a workbook, Parquet or a data frame to a table of text cells."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import polars as pl

from kgweld.core.errors import InputError
from kgweld.io.readers.delimited import numbered_rows
from kgweld.io.readers.facts import text_frame
from kgweld.io.readers.files import File
from kgweld.io.readers.limits import check_columns, check_unpacked
from kgweld.io.readers.workbooks import sheets
from kgweld.io.spreadsheets import unescaped

# What pandas calls an index without a name, in CSV and in Parquet.
INDEX = r"\(column 1\)$|Unnamed: 0$|__index_level_0__$"
FLOATS = (pl.Float32, pl.Float64)
SAMPLE_ROWS = 100


@dataclass(frozen=True)
class Cells:
    """A table in which every cell is text or null.

    Delimited text keeps its first row, which may not be a header.
    """

    frame: pl.DataFrame
    lines: pl.Series  # where each row starts
    named: bool  # whether the column names are the user's
    edges: tuple[str, ...] | None = None  # the columns of edges, where the format says so

    def first_row(self) -> list[str]:
        return [(cell or "").strip() for cell in self.frame.row(0)]

    def with_header(self) -> Cells:
        """Take the first row for the column names."""
        names: list[str] = []
        header, rest = self.first_row(), Cells(self.frame[1:], self.lines[1:], self.named)
        # Under headings that span several columns, the other names fill both rows.
        if rest.frame.height and not all(header) and header[0] and header[0] == rest.first_row()[0]:
            return rest.with_header()
        for position, name in enumerate(header, 1):
            names.append(
                name if name and name not in names else f"{name} (column {position})".strip()
            )
        frame = self.frame.rename(dict(zip(self.frame.columns, names, strict=True)))
        # Files that were joined end to end repeat their header.
        differs = [column.ne_missing(column[0]) for column in self.frame]
        is_data = pl.select(pl.any_horizontal(differs)).to_series()
        return Cells(frame, self.lines, named=True).where(is_data)

    def row_numbers(self) -> list[str]:
        """The columns that only count the rows."""
        indexes = [column for column in self.frame if re.match(INDEX, column.name)]
        return [index.name for index in indexes if index.str.contains(r"^\d+$").all()]

    def where(self, rows: pl.Series) -> Cells:
        return replace(self, frame=self.frame.filter(rows), lines=self.lines.filter(rows))


def read_tables(file: File) -> dict[Path, Cells]:
    """The tables of a file, by path. Several sheets are named as if the workbook were a folder."""
    if file.format == "parquet":
        return {file.path: _parquet_cells(file)}
    if file.format != "xlsx":
        return {file.path: _row_cells(numbered_rows(file), file)}
    found = sheets(file)
    return {
        file.path / name if len(found) > 1 else file.path: _row_cells(rows, file)
        for name, rows in found.items()
    }


def read_cells(file: File) -> Cells:
    """The one table of a file. A workbook with several sheets is an error."""
    tables = read_tables(file) or {file.path: _row_cells(iter([]), file)}
    if len(tables) > 1:
        names = ", ".join(path.name for path in tables)
        raise InputError(f"It has several sheets ({names})", "Save the right one alone.", file.path)
    return next(iter(tables.values()))


def _parquet_cells(file: File) -> Cells:
    try:
        table = pl.scan_parquet(file.content)
        check_columns(width := len(table.collect_schema()), file.path)
        check_unpacked(
            width * table.select(pl.len()).collect().item(), len(file.content), file.path
        )
        return frame_cells(table)
    except pl.exceptions.PolarsError as error:
        reason = str(error).splitlines()[0]
        raise InputError(
            f"It is not valid Parquet: {reason}", "Export it again.", file.path
        ) from error


def frame_cells(frame: Any) -> Cells:
    """Cells of a polars or pandas frame. Lists of text or whole numbers are many-valued."""
    is_polars = isinstance(frame, pl.DataFrame | pl.LazyFrame)
    frame = frame.lazy().collect() if is_polars else _from_pandas(frame)
    while structs := [name for name, kind in frame.schema.items() if kind == pl.Struct]:
        frame = frame.unnest(structs, separator="/")
    texts = pl.DataFrame([_as_text(column) for column in frame])
    return Cells(texts, pl.int_range(1, texts.height + 1, eager=True), named=True)


def _from_pandas(frame: Any) -> pl.DataFrame:
    """Convert a pandas frame column by column, since polars' own conversion needs pyarrow."""
    unnamed_count = frame.index.names == [None] and frame.index.dtype.kind == "i"
    frame = frame.reset_index(drop=unnamed_count)
    return pl.DataFrame(
        pl.Series(
            str(name), column.astype(object).where(column.notna(), None).tolist(), strict=False
        )
        for name, column in frame.items()
    )


def _as_text(column: pl.Series) -> pl.Series:
    if column.dtype.is_float():
        # A column of whole-number ids becomes floats as soon as one is missing.
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    if isinstance(column.dtype, pl.List | pl.Array) and column.dtype.inner in FLOATS:
        # A vector is one value. As many, it would lose its order and its repeats.
        return pl.select(
            ("[" + pl.lit(column).cast(pl.List(pl.String)).list.join(", ") + "]").alias(column.name)
        ).to_series()
    if column.dtype in (pl.List, pl.Array):
        items = [
            None if cell is None else [str(item) for item in cell if item is not None]
            for cell in column.to_list()
        ]
        return pl.Series(column.name, items, pl.List(pl.String))
    if column.dtype in (pl.Binary, pl.Duration, pl.Object):
        return pl.Series(
            column.name, [None if cell is None else str(cell) for cell in column], pl.String
        )
    return column.cast(pl.String)


def _row_cells(rows: Iterator[tuple[int, list[str]]], file: File) -> Cells:
    sample = list(islice(rows, SAMPLE_ROWS))
    if not sample:
        return Cells(pl.DataFrame(), pl.Series(dtype=pl.Int64), named=False)
    sample = sample[_title_rows(sample) :]
    width = len(sample[0][1])
    check_columns(width, file.path)
    lines: list[int] = []

    def padded() -> Iterator[list[str]]:
        for line, cells in chain(sample, rows):
            if len(cells) != width:
                if any(cells[width:]):
                    problem = f"This row has {len(cells)} fields, but the first has {width}"
                    remedy = "Put quotes around any value that holds the separator."
                    file.options.bad_lines.report(InputError(problem, remedy, file.path, line))
                    continue
                cells = (cells + [""] * width)[:width]
            lines.append(line)
            yield cells

    frame = text_frame(padded(), [f"column {position + 1}" for position in range(width)])
    frame = frame.select(pl.all().replace("", None))
    filled = [unescaped(column) for column in frame if column.count()]
    return Cells(pl.DataFrame(filled), pl.Series(lines), named=False)


def _title_rows(sample: list[tuple[int, list[str]]]) -> int:
    """How many rows stand above the table. A title fills one cell, where the table fills more."""
    filled = [sum(map(bool, cells)) for _, cells in sample]
    usual = max(Counter(filled[-20:]).items(), key=lambda each: each[::-1])[0]
    if usual == 1:
        return 0
    full = next(row for row, count in enumerate(filled) if 2 * count > usual)

    def is_title(row: int) -> bool:
        line, cells = sample[row]
        is_set_off = sample[full][0] - line > full - row or cells[0].endswith(":")
        # A header may leave cells empty too, such as the first one, above an index.
        return is_set_off or (filled[row] == 1 and bool(cells[0] or usual > 2))

    return next((row for row in range(full) if not is_title(row)), full)
