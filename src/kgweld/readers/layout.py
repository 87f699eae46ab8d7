"""Finding what a table's columns mean."""

import re
from dataclasses import dataclass
from itertools import combinations

import polars as pl

from kgweld.errors import InputError
from kgweld.graph import ABSOLUTE_IRI
from kgweld.readers.cells import ROW_NUMBERS, Cells
from kgweld.readers.labels import short_name
from kgweld.readers.options import ReadOptions

ID_NAMES = ("id", "iri", "uri", "uuid", "mrid", "identifier", "key")
RELATION_NAMES = ("relation", "predicate", "property", "relationship", "rel", "type", "label", "p")
END_NAMES = [
    ("subject", "object"),
    ("head", "tail"),
    ("source", "target"),
    ("src", "dst"),
    ("s", "o"),
]
# In a table of entities these are dates, or references such as a line's two buses.
VAGUE_END_NAMES = [
    ("from", "to"),
    ("start", "end"),
    ("node1", "node2"),
    ("entity", "value"),
    ("h", "t"),
]
NUMBER = r"^[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][+-]?\d+)?$"


@dataclass(frozen=True)
class EntityLayout:
    """One entity a row."""

    id: str


@dataclass(frozen=True)
class EdgeLayout:
    """One edge or triple a row."""

    head: str
    relation: str | None
    tail: str


def has_header(cells: Cells) -> bool:
    """The first row is data if it holds what data holds: numbers, IRIs or values that recur."""
    first = cells.first_row()
    if _named_ends(first, END_NAMES + VAGUE_END_NAMES) or _first_named(first, ("id",)):
        return True
    if len(first) > 4:
        return not any(re.match(NUMBER, cell) and "." in cell for cell in first)
    body = cells.frame.slice(1)
    shapes = body.head(1000).select(pl.all().str.replace_all(r"\d+", "0"))
    for cell, column in zip(first, body.columns, strict=True):
        numbered_alike = re.search(r"\d", cell) and re.sub(r"\d+", "0", cell) in shapes[column]
        recurs = body.select(pl.any_horizontal(pl.all() == cell).any()).item()
        if numbered_alike or recurs or re.match(f"{NUMBER}|{ABSOLUTE_IRI}", cell.strip("<>")):
            return False
    return True


def find_layout(
    frame: pl.DataFrame, named: bool, options: ReadOptions
) -> EntityLayout | EdgeLayout:
    columns = [name for name, kind in frame.schema.items() if kind == pl.String]
    if options.edges:
        head, *relation, tail = (_column(frame, name) for name in options.edges)
        return EdgeLayout(head, relation[0] if relation else None, tail)
    # One --id serves a whole folder, whose edge tables do not have that column.
    if options.id and not (_named_ends(columns, END_NAMES) and options.id not in columns):
        return EntityLayout(_column(frame, options.id))
    id_column = _first_named(columns, ID_NAMES)
    describes_entities = id_column or _first_named(columns, ("name",))
    if ends := _named_ends(columns, END_NAMES + ([] if describes_entities else VAGUE_END_NAMES)):
        return EdgeLayout(ends[0], _relation_between(frame, columns, ends), ends[1])
    if id_column:
        return EntityLayout(id_column)
    if 2 <= len(columns) <= 4 and (layout := _edges_by_content(frame, columns, named)):
        return layout
    return EntityLayout(_key_column(frame, columns))


def _column(frame: pl.DataFrame, name: str) -> str:
    """The column that the user means, by its name or its position from 1."""
    if found := name if name in frame.columns else _first_named(frame.columns, (short_name(name),)):
        return found
    if name.isdecimal() and 1 <= int(name) <= frame.width:
        return frame.columns[int(name) - 1]
    raise InputError(f"There is no column {name!r}", f"Use one of: {', '.join(frame.columns)}.")


def _first_named(columns: list[str], names: tuple[str, ...]) -> str | None:
    matches = (
        c
        for name in names
        for c in sorted(columns, key=len)
        if short_name(c) == name and "/" not in c
    )
    return next(matches, None)


def _named_ends(columns: list[str], names: list[tuple[str, str]]) -> tuple[str, str] | None:
    for head, tail in names:
        for suffix in ("", "id", "node"):
            heads, tails = (_first_named(columns, (end + suffix,)) for end in (head, tail))
            if heads and tails:
                return heads, tails
    return None


def _relation_between(frame: pl.DataFrame, columns: list[str], ends: tuple[str, str]) -> str | None:
    others = [column for column in columns if column not in ends]
    if named := _first_named(others, RELATION_NAMES):
        return named
    between = columns[columns.index(ends[0]) + 1 : columns.index(ends[1])]
    if len(between) == 1 and len(columns) == 3:
        return between[0]
    # A lone further column is the relation, unless it holds weights.
    return (
        others[0] if len(others) == 1 and not frame[others[0]].str.contains(NUMBER).all() else None
    )


def _edges_by_content(frame: pl.DataFrame, columns: list[str], named: bool) -> EdgeLayout | None:
    """The ends of edges are the two columns that share most values."""
    values = {column: frame[column].drop_nulls().unique() for column in columns}

    def shared(ends: tuple[str, str]) -> int:
        return int(values[ends[0]].is_in(values[ends[1]].implode()).sum())

    usual = (columns[0], columns[min(2, len(columns) - 1)])
    ends = max([usual, *combinations(columns[:3], 2)], key=shared)
    unique = [column for column in columns if len(values[column]) == frame.height]
    linked = shared(ends) > len(values[ends[1]]) / 4
    # Under a header, a column of ids makes it a table of entities, unless it holds only edges.
    if named and (
        len(columns) == 4 or (unique and not linked) or (columns[0] in unique and len(columns) == 3)
    ):
        return None
    return EdgeLayout(ends[0], _relation_between(frame, columns, ends), ends[1])


def _key_column(frame: pl.DataFrame, columns: list[str]) -> str:
    """The first column that names each row once, preferring one that is called an id."""
    keys = [c for c in columns if frame[c].drop_nulls().n_unique() == frame.height]
    called_id = [
        key for key in keys if re.search(r"(?i:[\W_](id|key|code|no|nr)|^code)$|I[dD]$", key)
    ]
    real = [key for key in keys if not re.match(ROW_NUMBERS, key)]
    if not keys:
        raise InputError(
            "No column has a different value in each row, so none can be the id",
            "Name the id column with --id, or the ends of edges with --edges.",
        )
    return (called_id or real or keys)[0]
