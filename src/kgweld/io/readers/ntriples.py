"""N-Triples and N-Quads, in which each line stands alone."""

from collections.abc import Callable, Iterator

import polars as pl

from kgweld.core.errors import InputError
from kgweld.core.graph import ATTRIBUTE_SCHEMA
from kgweld.io.readers.facts import text_frame
from kgweld.io.readers.files import File
from kgweld.io.readers.limits import LONGEST_FIELD

XSD_STRING = "http://www.w3.org/2001/XMLSchema#string"
IRI = r'<[a-zA-Z][a-zA-Z0-9+.-]*:[^ <>"\\]*>'
TRIPLE = rf'{IRI} {IRI} (?:{IRI}|"[^"\\]*"(?:@[a-z]+|\^\^{IRI})?)'
PLAIN, QUAD = rf"^{TRIPLE} \.$", rf"^({TRIPLE}) {IRI} \.$"
BLOCK = 1 << 25  # characters
Statement = tuple[str, str, str, str | None, str | None]


def read_lines(file: File, parse: Callable[[str], Iterator[Statement]]) -> pl.DataFrame:
    """The statements of a file, in order, with the columns of `ATTRIBUTE_SCHEMA`.

    Plain lines are cut up by polars, which is faster than parsing: benchmarks/ntriples.py measures
    it. The others go to `parse` one by one, so that an open quote swallows none of the next.
    """
    text, parts, start, first = file.text(), [], 0, 1
    while True:
        stop = text.find("\n", start + BLOCK)
        block = text[start:stop] if stop > 0 else text[start:]
        if "\r" in block:
            block = block.removesuffix("\r").replace("\r\n", "\n").replace("\r", "\n")
        lines = pl.Series("text", [block]).str.split("\n").explode().to_frame()
        parts.append(_statements(lines.with_row_index("line", first), file, parse))
        if stop < 0:
            return pl.concat(parts)
        start, first = stop + 1, first + lines.height


def _statements(
    lines: pl.DataFrame, file: File, parse: Callable[[str], Iterator[Statement]]
) -> pl.DataFrame:
    text, target = pl.col("text"), pl.col("field_2")
    if file.format == "nq":  # named graphs are read as one
        lines = lines.with_columns(text.str.replace(QUAD, "$1 ."))
    is_plain = text.str.contains(PLAIN) & (text.str.len_bytes() < LONGEST_FIELD)
    lines = lines.lazy().with_columns(is_plain=is_plain).collect()
    literal = target.str.slice(1).str.splitn('"', 2).struct
    is_literal, tag = target.str.starts_with('"'), literal[1].str.head(-2)
    datatype = pl.when(tag.str.starts_with("^")).then(tag.str.slice(3).str.head(-1))
    plain = (
        lines.lazy()
        .filter("is_plain")
        .select("line", text.str.slice(1).str.splitn("> ", 3).struct.unnest())
        .select(
            "line",
            entity="field_0",
            property=pl.col("field_1").str.slice(1),
            value=pl.when(is_literal).then(literal[0]).otherwise(target.str.slice(1).str.head(-3)),
            datatype=pl.when(is_literal).then(datatype.fill_null(XSD_STRING)),
            language=pl.when(is_literal & tag.str.starts_with("@")).then(tag.str.slice(1)),
        )
        .collect()
    )

    def others() -> Iterator[tuple[str | None, ...]]:
        for number, line, _ in lines.filter(~pl.col("is_plain")).iter_rows():
            try:
                yield from [(str(number), *statement) for statement in parse(line)]
            except InputError as error:
                file.options.bad_lines.report(
                    InputError(error.problem, error.remedy, file.path, number)
                )

    parsed = text_frame(others(), ["line", *ATTRIBUTE_SCHEMA]).cast({"line": pl.UInt32})
    return (plain.merge_sorted(parsed, "line") if parsed.height else plain).drop("line")
