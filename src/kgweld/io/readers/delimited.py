"""From CSV and other delimited text to rows of cells."""

import csv
import io
import re
from collections.abc import Iterator

from kgweld.core.errors import InputError
from kgweld.io.readers.files import File
from kgweld.io.readers.limits import LONGEST_FIELD, too_long

SAMPLE_CHARACTERS, DELIMITERS = 5_000, ",;\t|"
COMMENTS = re.compile(r"(?:[ \t]*(?:[#%][ #%].*|#\w+:.*|[#%]|sep=.|```\w*)?\r?\n)*")


def numbered_rows(file: File) -> Iterator[tuple[int, list[str]]]:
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
    text = text.rstrip().removesuffix("```") if "```" in comments else text
    delimiter = _delimiter(text, file)
    # Tab-separated text has no standard quoting: a quote there is often a part of the value.
    quoted = delimiter != "\t" or _is_quoted_tsv(text)
    csv.field_size_limit(LONGEST_FIELD)
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    line = first_line = comments.count("\n") + 1
    while True:
        try:
            for cells in reader:
                if any(cells):
                    yield line, cells
                line = first_line + reader.line_num
            return
        except csv.Error as error:
            if "limit" in str(error):
                raise too_long(file.path, line) from error
            problem = InputError(
                f"This row cannot be read ({error})",
                'Close each quoted value, and write a quote inside one as "".',
                file.path,
                line,
            )
            # An open quote has swallowed further lines, so where the row ends is anyone's guess.
            if first_line + reader.line_num > line + 1:
                raise problem from error
            file.options.bad_lines.report(problem)
            line += 1


def _delimiter(text: str, file: File) -> str:
    from clevercsv import Detector

    # Spaces separate the columns of an edge list, but only words in a .csv or .tsv file.
    spaced = not {".csv", ".tsv"} & {suffix.lower() for suffix in file.path.suffixes}
    sample = text if len(text) < SAMPLE_CHARACTERS else text[:SAMPLE_CHARACTERS].rsplit("\n", 1)[0]
    dialect = Detector().detect(sample, delimiters=list(DELIMITERS + " " if spaced else DELIMITERS))
    return (dialect and dialect.delimiter) or ("\t" if file.format == "tsv" else ",")


def _is_quoted_tsv(text: str) -> bool:
    """Whether every field that opens with a quote is one whole quoted value."""
    whole = r'(?:^|(?<=\t))"(?:[^"]|"")*+"(?=\t|\r?$)'
    return '"' in text and not re.search(r'(?m)(?:^|\t)"', re.sub(f"(?m){whole}", "", text))
