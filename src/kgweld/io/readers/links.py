"""Pairs of ids: seeds, rejected pairs, gold links and earlier results."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from kgweld.core.errors import InputError
from kgweld.core.graph import ABSOLUTE_IRI, Source
from kgweld.core.iris import as_ids
from kgweld.io.readers.cells import Cells, frame_cells, read_cells
from kgweld.io.readers.facts import Facts, text_frame
from kgweld.io.readers.files import File, open_file
from kgweld.io.readers.rdf import SYNTAXES, read_rdf
from kgweld.io.readers.tables import clean_id

SAME_ENTITY = r"[#:](sameAs|exactMatch|equivalentClass|equivalentProperty)$"
VERDICT_NAME = r"(is[ _]?)?(label|match|same|correct|duplicate|gold)\W*$"
SOURCES = ["left_source", "right_source"]
YES, NO = ["1", "1.0", "true", "yes", "y"], ["0", "0.0", "false", "no", "n"]
HEADER_WORD = (
    r"(?i)^(?:left|right|source|target|subject|object|from|to|id|iri|uri|entity|ent|node|kg|graph"
    r"|[\W_]|[12ab]$)+$"
)


@dataclass(frozen=True)
class Links:
    """Pairs of ids as they were read, and where they came from."""

    pairs: pl.DataFrame  # left, right, line, is_seed, and confidence (or null)
    source: Source


def read_links(
    source: Any,
    known_ids: pl.Series,
    *,
    same: bool = True,
    may_be_empty: bool = False,
    source_names: list[str] | None = None,
) -> Links:
    """Read a file, a frame, a mapping or a sequence of pairs.

    `known_ids` tell a header from a first pair: a header holds none of them. Where a column
    says yes or no to each pair, `same` chooses which of the two are wanted. Two further columns
    of `source_names` become `left_source` and `right_source`.
    """
    file = open_file(Path(source)) if isinstance(source, str | PathLike) else None
    origin = file.source() if file else Source("the given pairs", "frame")
    cells = _file_cells(file, known_ids) if file else _object_cells(source)
    if cells.frame.is_empty():
        if not (cells.named or may_be_empty):
            raise InputError("It is empty", "Give a left and a right id on each line.", origin.name)
        cells = frame_cells(text_frame([], ["left", "right"]))
    frame = cells.frame.rename(_standard_names(cells, origin))
    cells = _with_verdict(Cells(frame, cells.lines, named=True), same, origin)
    if "predicate_id" in frame.columns:
        cells = _sssom_identities(cells, file, same)
    pairs = cells.frame.select(
        *(as_ids(ids, known_ids) for ids in cells.frame.select(clean_id(pl.col("left", "right")))),
        **_stated_sources(cells.frame, source_names or []),
        line=cells.lines,
        is_seed=_optional(frame, "origin").is_in(["seed", "same id"]).fill_null(False),
        confidence=_optional(frame, "confidence")
        .str.replace(",", ".")
        .cast(pl.Float64, strict=False),
    )
    incomplete = pairs.filter(pl.col("left").is_null() | pl.col("right").is_null())
    if incomplete.height:
        raise InputError(
            "This row lacks one of its two ids",
            "Fill it in, or delete the row.",
            origin.name,
            incomplete["line"][0],
        )
    return Links(
        pairs.unique(["left", "right", *SOURCES], keep="first", maintain_order=True), origin
    )


def read_ids(source: Any) -> pl.Series:
    """One id a line, or any sequence of ids."""
    is_path = isinstance(source, str | PathLike)
    ids = open_file(Path(source), "csv").text().splitlines() if is_path else map(str, source)
    return (
        pl.DataFrame({"id": list(ids)}, {"id": pl.String})
        .select(clean_id(pl.col("id")))["id"]
        .drop_nulls()
    )


def _stated_sources(frame: pl.DataFrame, names: list[str]) -> dict[str, pl.Expr]:
    others = frame.drop("left", "right").select(pl.col(pl.String))
    stated = [column.name for column in others if names and column.is_in(names).all()]
    stated = SOURCES if set(SOURCES) <= set(frame.columns) else stated
    if len(stated) != 2:
        return dict.fromkeys(SOURCES, pl.lit(None, pl.String))
    return {name: pl.col(column) for name, column in zip(SOURCES, stated, strict=True)}


def _alignment_cells(facts: Facts) -> pl.DataFrame:
    """The equivalences of an OAEI Alignment, whose namespace may or may not end in `#`."""

    def parts(rows: pl.DataFrame, name: str) -> pl.DataFrame:
        cell, part, value = rows.columns[:3]
        is_part = pl.col(part).str.contains(f"/alignment#?{name}$")
        return rows.filter(is_part).select(cell=cell, **{name: pl.col(value).str.strip_chars()})

    equal = parts(facts.attributes, "relation").filter(relation="=")
    for name in ("entity1", "entity2"):
        equal = equal.join(parts(facts.edges, name), "cell", maintain_order="left")
    return equal.select(head="entity1", tail="entity2")


def _file_cells(file: File, known_ids: pl.Series) -> Cells:
    if file.format in SYNTAXES:
        facts = read_rdf(file)
        same = facts.edges.filter(pl.col("relation").str.contains(SAME_ENTITY))
        same = pl.concat([same.select("head", "tail"), _alignment_cells(facts)])
        if same.is_empty():
            raise InputError(
                "It holds no owl:sameAs triples and no OAEI Alignment",
                "Give links as triples or as two columns of ids.",
                file.path,
            )
        return Cells(same, pl.Series([None] * same.height, dtype=pl.Int64), named=True)
    cells = read_cells(file)
    if cells.named or cells.frame.is_empty() or not _has_header(cells, known_ids):
        return cells
    return cells.with_header()


def _has_header(cells: Cells, known_ids: pl.Series) -> bool:
    if _named_sides(cells.first_row()):
        return True
    first = cells.first_row()[:2]
    if any(cell in known_ids or re.match(ABSOLUTE_IRI, cell.strip("<")) for cell in first):
        return False
    if all(not cell or re.match(HEADER_WORD, cell) for cell in first):
        return not all(cell.isdecimal() for cell in first)
    # Otherwise a header stands out from the ids under it, which are all numbered or all IRIs.
    below = cells.frame.slice(1, 100).to_series().drop_nulls()
    return len(below) > 0 and any(
        below.str.contains(mark).all() and not re.search(mark, first[0]) for mark in (r"\d", ":")
    )


def _object_cells(source: Any) -> Cells:
    if hasattr(type(source), "columns"):
        return frame_cells(source)
    pairs = source.items() if isinstance(source, Mapping) else source
    return frame_cells(text_frame(([str(a), str(b)] for a, b in pairs), ["left", "right"]))


def _named_sides(columns: list[str]) -> list[str]:
    lowered = {column.lower(): column for column in columns}
    for names in (("left", "right"), ("subject_id", "object_id")):
        if set(names) <= set(lowered):
            return [lowered[name] for name in names]
    return []


def _standard_names(cells: Cells, origin: Source) -> dict[str, str]:
    """Lower-case names, with the two id columns called left and right."""
    columns = cells.frame.columns
    if {"side", "candidate", "reason"} <= set(columns):
        raise InputError("It lists unmatched entities", "Give links.csv instead.", origin.name)
    counters = cells.row_numbers() if len(columns) > 2 else []
    ends = _named_sides(columns) or [column for column in columns if column not in counters][:2]
    if len(ends) < 2:
        raise InputError(
            "It has only one column", "Give a left and a right id on each line.", origin.name
        )
    lowered = {column.lower(): column for column in columns}
    others = {column: name for name, column in lowered.items() if name not in ("left", "right")}
    return others | dict(zip(ends, ("left", "right"), strict=True))


def _with_verdict(cells: Cells, same: bool, origin: Source) -> Cells:
    unclear = []
    for column in cells.frame.drop("left", "right", "ambiguous", strict=False).select(pl.col(str)):
        answers = column.str.strip_chars().str.to_lowercase()
        if answers.is_in(YES + NO).all():
            if re.match(VERDICT_NAME, column.name):
                return cells.where(answers.is_in(YES if same else NO).fill_null(False))
            if answers.is_in(NO[2:]).any():
                unclear.append(column.name)
    if unclear:
        raise InputError(
            f"Its column {unclear[0]!r} says no to some pairs",
            "Call it `match` if those are no links, or else delete it.",
            origin.name,
        )
    return cells


def _sssom_identities(cells: Cells, file: File | None, same: bool) -> Cells:
    """The rows of an SSSOM table that say "same", with their prefixes expanded."""
    is_same = pl.col("predicate_id").str.contains(SAME_ENTITY)
    negated = _optional(cells.frame, "predicate_modifier").is_not_null()
    # A list of rejected pairs may state them plainly, or negate them among true ones.
    is_same &= negated if not same and cells.frame.select(negated.any()).item() else ~negated
    is_same &= pl.all_horizontal(pl.col("left", "right").ne_missing("sssom:NoTermFound"))
    cells = cells.where(cells.frame.select(is_same.fill_null(False)).to_series())
    header = file.text() if file and file.format in ("csv", "tsv") else ""
    prefixes = dict(
        re.findall(r"""(?m)^#\s{2,}["']?([\w.-]+)["']?:\s+["']?(\w+:[^\s"']+)""", header)
    )
    ids = [pl.col(side) for side in ("left", "right")]
    expanded = [
        pl.coalesce(
            curie.str.extract(r"^([^:]+):").replace_strict(
                prefixes, default=None, return_dtype=pl.String
            )
            + curie.str.extract(r":(.*)"),
            curie,
        )
        for curie in ids
    ]
    return Cells(cells.frame.with_columns(expanded), cells.lines, named=True)


def _optional(frame: pl.DataFrame, column: str) -> pl.Expr:
    return pl.col(column) if column in frame.columns else pl.lit(None, pl.String)
