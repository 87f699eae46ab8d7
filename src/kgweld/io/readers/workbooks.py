"""From an Excel workbook to rows of cells."""

import io
import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import ParseError, fromstring
from zipfile import ZipFile

import polars as pl

from kgweld.core.errors import InputError
from kgweld.io.readers.files import File
from kgweld.io.readers.folders import ZIP_ERRORS
from kgweld.io.readers.limits import check_unpacked

PROSE = r"(?i)\W*(read\s?me|licen[cs]e|notes?|info|about|legend|cover|contents|instructions)\b"
MERGED = rb'mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"'
DECIMALS = 1e-9  # the library rounds numbers to this, when it makes text of them
Merged = list[tuple[int, int, int]]  # column, first row and last row, from 0
Rows = Iterator[tuple[int, list[str]]]


def sheets(file: File) -> dict[str, Rows]:
    """The chosen sheet, or all that are visible and hold no prose, with their numbered rows."""
    import fastexcel

    try:
        merged = _merged_cells(file)
        book = fastexcel.read_excel(file.content)
        names, chosen = book.sheet_names, file.options.sheet
        if chosen is not None and chosen not in names:
            raise InputError(
                f"It has no sheet {chosen!r}", f"Use one of: {', '.join(names)}.", file.path
            )
        wanted = [chosen] if chosen else [n for n in names if not re.match(PROSE, n)] or names
        texts = {name: _load(book, name, "string") for name in wanted}
        return {
            name: _rows(text.to_polars(), _load(book, name, "float").to_polars(), merged[name])
            for name, text in texts.items()
            if text.height and (chosen or text.visible == "visible")
        }
    except InputError:
        raise
    except (*ZIP_ERRORS, KeyError, ParseError, fastexcel.FastExcelError) as error:
        raise InputError(
            f"It is not a valid workbook ({str(error).splitlines()[0]})",
            "Save it again as .xlsx, without a password.",
            file.path,
        ) from error


def _load(book: Any, name: str, kind: str) -> Any:
    return book.load_sheet(name, header_row=None, skip_rows=0, dtypes=kind)


def _merged_cells(file: File) -> dict[str, Merged]:
    """The merged ranges of each sheet, which fastexcel does not report.

    It also checks the sheets' sizes.
    """
    with ZipFile(io.BytesIO(file.content)) as archive:
        size = sum(entry.file_size for entry in archive.infolist())
        check_unpacked(size, len(file.content), file.path)
        relations = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        targets = {each.attrib["Id"]: each.attrib["Target"] for each in relations}
        merged = {}
        for sheet in fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/*"):
            target = next(targets[v] for key, v in sheet.attrib.items() if key.endswith("}id"))
            text = archive.read(f"xl/{target.removeprefix('/xl/')}")
            filled = re.findall(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"[^>/]*>', text) or [(b"A", b"0")]
            columns = [_column(letters) for letters in {letters for letters, _ in filled}]
            # The library holds a sheet as one rectangle, from its first filled column.
            check_unpacked(8 * max(columns) * int(filled[-1][1]), size, file.path)
            merged[sheet.attrib["name"]] = [
                (_column(letters) - min(columns), int(first) - 1, int(last) - 1)
                for letters, first, last in re.findall(MERGED, text)
                if _column(letters) >= min(columns)
            ]
    return merged


def _column(letters: bytes) -> int:
    return sum(26**place * (letter - 64) for place, letter in enumerate(reversed(letters)))


def _rows(texts: pl.DataFrame, numbers: pl.DataFrame, merged: Merged) -> Rows:
    columns = []
    for text, number in zip(texts, numbers, strict=True):
        exact = number.round_sig_figs(15)
        lost = (exact - text.cast(pl.Float64, strict=False)).abs()
        is_rounded = lost.is_between(0, DECIMALS, closed="right").fill_null(False)
        text = exact.cast(pl.String).zip_with(is_rounded, text.fill_null(""))
        columns.append(text.str.replace(r"^(\d{4}-\d\d-\d\d) 00:00:00$", "$1").to_list())
    for column, first, last in merged:
        if column < len(columns) and (spanned := columns[column][first : last + 1]):
            columns[column][first : last + 1] = spanned[:1] * len(spanned)
    rows = enumerate(map(list, zip(*columns, strict=True)), 1)
    return ((line, cells) for line, cells in rows if any(cells))
