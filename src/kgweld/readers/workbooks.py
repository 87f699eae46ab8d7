"""From an Excel workbook to rows of cells."""

import io
import re
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

import polars as pl

from kgweld.errors import InputError
from kgweld.readers.files import File
from kgweld.readers.folders import ZIP_ERRORS
from kgweld.readers.limits import check_unpacked

PROSE = r"(?i)\W*(read\s?me|licen[cs]e|notes?|info|about|legend|cover|contents|instructions)\b"
DECIMALS = 1e-9  # the library rounds numbers to this, when it makes text of them
Rows = Iterator[tuple[int, list[str]]]


def sheets(file: File) -> dict[str, Rows]:
    """The chosen sheet, or all that are visible and hold no prose, with their numbered rows."""
    import fastexcel

    try:
        _check_size(file)
        book = fastexcel.read_excel(file.content)
        names, chosen = book.sheet_names, file.options.sheet
        if chosen is not None and chosen not in names:
            raise InputError(
                f"It has no sheet {chosen!r}", f"Use one of: {', '.join(names)}.", file.path
            )
        wanted = [chosen] if chosen else [n for n in names if not re.match(PROSE, n)] or names
        texts = {name: _load(book, name, "string") for name in wanted}
        return {
            name: _rows(text.to_polars(), _load(book, name, "float").to_polars())
            for name, text in texts.items()
            if text.height and (chosen or text.visible == "visible")
        }
    except InputError:
        raise
    except (*ZIP_ERRORS, fastexcel.FastExcelError) as error:
        raise InputError(
            f"It is not a valid workbook ({str(error).splitlines()[0]})",
            "Save it again as .xlsx, without a password.",
            file.path,
        ) from error


def _load(book: Any, name: str, kind: str) -> Any:
    return book.load_sheet(name, header_row=None, skip_rows=0, dtypes=kind)


def _check_size(file: File) -> None:
    """The library holds a sheet as one rectangle, however few of its cells are filled."""
    with ZipFile(io.BytesIO(file.content)) as archive:
        size = sum(entry.file_size for entry in archive.infolist())
        check_unpacked(size, len(file.content), file.path)
        for name in filter(lambda name: "worksheets/" in name, archive.namelist()):
            filled = re.findall(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"[^>/]*>', archive.read(name))
            widest = max({letters for letters, _ in filled}, key=lambda c: (len(c), c), default=b"")
            width = sum(26**place * (c - 64) for place, c in enumerate(reversed(widest)))
            check_unpacked(8 * width * int(filled[-1][1] if filled else 0), size, file.path)


def _rows(texts: pl.DataFrame, numbers: pl.DataFrame) -> Rows:
    columns = []
    for text, number in zip(texts, numbers, strict=True):
        exact = number.round_sig_figs(15)
        lost = (exact - text.cast(pl.Float64, strict=False)).abs()
        is_rounded = lost.is_between(0, DECIMALS, closed="right").fill_null(False)
        text = exact.cast(pl.String).zip_with(is_rounded, text.fill_null(""))
        columns.append(text.str.replace(r"^(\d{4}-\d\d-\d\d) 00:00:00$", "$1").to_list())
    rows = enumerate(map(list, zip(*columns, strict=True)), 1)
    return ((line, cells) for line, cells in rows if any(cells))
