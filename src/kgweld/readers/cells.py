"""From delimited text, Parquet or a data frame to a table of text cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

import polars as pl

from kgweld.errors import InputError
from kgweld.readers.facts import text_frame
from kgweld.readers.files import File

# What pandas calls an index without a name, in CSV and in Parquet.
INDEX = r"\(column 1\)$|Unnamed: 0$|__index_level_0__$"
SAMPLE_CHARACTERS = 10_000
FLOATS = (pl.Float32, pl.Float64)
SAMPLE_ROWS = 100
LONGEST_FIELD = 1 << 24
COMMENTS = re.compile(r"(?:[ \t]*(?:[#%][ #%].*|#\w+:.*|[#%]|sep=.)?\r?\n)*")


@dataclass(frozen=True)
class Cells:
    """Every cell is text or null. Delimited text keeps its first row: it may not be a header."""

    frame: pl.DataFrame
    lines: pl.Series  # where each row starts
    named: bool  # whether the column names are the user's

    def first_row(self) -> list[str]:
        return [(cell or "").strip() for cell in self.frame.row(0)]

    def with_header(self) -> "Cells":
        """Take the first row for the column names."""
        names: list[str] = []
        for position, name in enumerate(self.first_row(), 1):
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

    def where(self, rows: pl.Series) -> "Cells":
        return Cells(self.frame.filter(rows), self.lines.filter(rows), self.named)


def read_cells(file: File) -> Cells:
    if file.format != "parquet":
        return _delimited_cells(file)
    try:
        return frame_cells(pl.read_parquet(file.content))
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
    """Column by column, since polars' own conversion needs pyarrow."""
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


def _delimited_cells(file: File) -> Cells:
    rows = _numbered_rows(file)
    sample = list(islice(rows, SAMPLE_ROWS))
    if not sample:
        return Cells(pl.DataFrame(), pl.Series(dtype=pl.Int64), named=False)
    sample = sample[_title_rows([cells for _, cells in sample]) :]
    width = len(sample[0][1])
    lines: list[int] = []

    def padded() -> Iterator[list[str]]:
        for line, cells in chain(sample, rows):
            if len(cells) != width:
                if any(cells[width:]):
                    raise InputError(
                        f"This row has {len(cells)} fields, but the first has {width}",
                        "Put quotes around any value that holds the separator.",
                        file.path,
                        line,
                    )
                cells = (cells + [""] * width)[:width]
            lines.append(line)
            yield cells

    frame = text_frame(padded(), [f"column {position + 1}" for position in range(width)])
    frame = frame.select(pl.all().replace("", None))
    filled = [column for column in frame if column.count()]
    return Cells(pl.DataFrame(filled), pl.Series(lines), named=False)


def _title_rows(sample: list[list[str]]) -> int:
    """How many rows stand above the table. A title fills one cell, where the table fills more."""
    filled = [sum(map(bool, cells)) for cells in sample]
    if Counter(filled[-20:]).most_common(1)[0][0] == 1:
        return 0
    # A header may leave its first cell empty, above an index.
    return next(row for row, cells in enumerate(sample) if filled[row] > 1 or not cells[0])


def _numbered_rows(file: File) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not empty, with the line on which it starts."""
    text = file.text()
    if "\0" in text:
        raise InputError(
            "It holds a NUL byte, so it is not a text table",
            "Save it as CSV, or name its encoding with --encoding.",
            file.path,
            text.count("\n", 0, text.index("\0")) + 1,
        )
    comments = found[0] if (found := COMMENTS.match(text)) else ""
    text = text[len(comments) :]
    delimiter = _delimiter(text, file)
    # Tab-separated text has no standard quoting: a quote there is often a part of the value.
    quoted = delimiter != "\t" or _is_quoted_tsv(text)
    csv.field_size_limit(max(LONGEST_FIELD, csv.field_size_limit()))
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    line = first_line = comments.count("\n") + 1
    try:
        for cells in reader:
            if any(cells):
                yield line, cells
            line = first_line + reader.line_num
    except csv.Error as error:
        raise InputError(
            f"This row cannot be read ({error})",
            'Close each quoted value, and write a quote inside one as "".',
            file.path,
            line,
        ) from error


def _delimiter(text: str, file: File) -> str:
    from clevercsv import Detector

    # Spaces separate the columns of an edge list, but only words in a .csv or .tsv file.
    spaced = not {".csv", ".tsv"} & {suffix.lower() for suffix in file.path.suffixes}
    sample = text if len(text) < SAMPLE_CHARACTERS else text[:SAMPLE_CHARACTERS].rsplit("\n", 1)[0]
    dialect = Detector().detect(sample, delimiters=list(",;\t|" + " " * spaced))
    return (dialect and dialect.delimiter) or ("\t" if file.format == "tsv" else ",")


def _is_quoted_tsv(text: str) -> bool:
    """Whether every field that opens with a quote is one whole quoted value."""
    whole = r'(?:^|(?<=\t))"(?:[^"]|"")*+"(?=\t|\r?$)'
    return '"' in text and not re.search(r'(?m)(?:^|\t)"', re.sub(f"(?m){whole}", "", text))
