"""Finding what a table's columns mean."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import combinations

import polars as pl

from kgweld.core.errors import InputError
from kgweld.core.graph import ABSOLUTE_IRI
from kgweld.core.names import last_step
from kgweld.io.readers.cells import INDEX, Cells
from kgweld.io.readers.options import ReadOptions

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
ID_SUFFIX = r"(?i:[\W_](id|ref|key|code|no|nr)|^code)$|I[dD]$"
TOTAL = r"(?i)^\s*(?:grand |sub-?|zwischen)?(?:totals?|sum|summe|gesamt|totale|totaal)[:.]?\s*$"
FRACTION = r"^[+-]?\d*[.,]\d+$"
NUMBER = r"^[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][+-]?\d+)?$"


@dataclass(frozen=True)
class EntityLayout:
    """A table with one entity in each row."""

    id: str


@dataclass(frozen=True)
class EdgeLayout:
    """A table with one edge or triple in each row."""

    head: str
    relation: str | None
    tail: str


def has_header(cells: Cells) -> bool:
    """Whether the first row names the columns.

    The first row is data if it holds what data holds: numbers, IRIs or values that recur.
    """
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


def without_totals(cells: Cells) -> tuple[Cells, list[int]]:
    """Drop footnotes and rows that say `Total` beside numbers. Also returns their lines."""
    frame = cells.frame.select(pl.col(pl.String))
    if not cells.named or frame.width < 2:
        return cells, []
    # The oil company has an id before its name.
    opening = pl.coalesce(pl.nth(0, 1)).str.contains(TOTAL)
    rows = []
    for row in frame.select(opening).to_series().arg_true():
        others = [cell for cell in frame.row(row) if cell][1:]
        if others and not re.search(r"[^\W\d]{2}", " ".join(others)):
            rows.append(row)
    is_note = frame.select(pl.all_horizontal(pl.nth(range(1, frame.width)).is_null())).to_series()
    first = (~is_note).arg_true().last()
    if isinstance(first, int) and is_note[-1] and cells.lines[first + 1] > cells.lines[first] + 1:
        rows += [r for r in range(first + 1, frame.height) if " " in (frame[r, 0] or "")]
    kept = pl.repeat(True, frame.height, eager=True).scatter(rows, False)
    return cells.where(kept), cells.lines.gather(rows).to_list()


def find_layout(cells: Cells, options: ReadOptions) -> EntityLayout | EdgeLayout:
    frame = cells.frame
    if stated := options.edges or cells.edges:
        head, *relation, tail = (_column(frame, name) for name in stated)
        return EdgeLayout(head, relation[0] if relation else None, tail)
    if options.id:
        return EntityLayout(_column(frame, options.id))
    counters = cells.row_numbers()
    columns = [c.name for c in frame if c.dtype == pl.String and c.name not in counters]
    indexes = (column for column in columns if re.match(INDEX, column))
    id_column = _first_named(columns, ID_NAMES) or next(indexes, None)
    name_column = _first_named(columns, ("name",))
    ends = _named_ends(columns, END_NAMES)
    # In a register of named things, a source is where a row came from.
    if ends and id_column and name_column and not _shared(frame, ends):
        return EntityLayout(id_column)
    if not (ends or id_column or name_column):
        ends = _named_ends(columns, VAGUE_END_NAMES) or _from_and_to(columns)
    if ends:
        return EdgeLayout(ends[0], _relation_between(frame, columns, ends), ends[1])
    if id_column:
        return EntityLayout(id_column)
    if 2 <= len(columns) <= 4 and (layout := _edges_by_content(frame, columns, cells.named)):
        return layout
    return EntityLayout(_key_column(frame, columns + counters))


def fitting_options(cells: Cells, options: ReadOptions) -> ReadOptions:
    """The options for one table of a folder: `id` and `edges` only if it has those columns."""

    def fits(names: Iterable[str]) -> bool:
        return all(_find_column(cells.frame, name) for name in names)

    return replace(
        options,
        id=options.id if options.id and fits([options.id]) else None,
        edges=options.edges if options.edges and fits(options.edges) else None,
    )


def _find_column(frame: pl.DataFrame, name: str) -> str | None:
    """The column that the user means, by its name or its position from 1."""
    if name in frame.columns:
        return name
    if name.isdecimal() and 1 <= int(name) <= frame.width:
        return frame.columns[int(name) - 1]
    return _first_named(frame.columns, (last_step(name),))


def _column(frame: pl.DataFrame, name: str) -> str:
    if found := _find_column(frame, name):
        return found
    raise InputError(f"There is no column {name!r}", f"Use one of: {', '.join(frame.columns)}.")


def _first_named(columns: list[str], names: tuple[str, ...]) -> str | None:
    matches = (
        c
        for name in names
        for c in sorted(columns, key=len)
        if last_step(c) == name and "/" not in c
    )
    return next(matches, None)


def _named_ends(columns: list[str], names: list[tuple[str, str]]) -> tuple[str, str] | None:
    for head, tail in names:
        for suffix in ("", "id", "node"):
            heads, tails = (_first_named(columns, (end + suffix,)) for end in (head, tail))
            if heads and tails:
                return heads, tails
    return None


def _from_and_to(columns: list[str]) -> tuple[str, str] | None:
    """End columns such as `from_bus` and `to_bus`, unless another holds the rows' own ids."""
    if any(re.search(ID_SUFFIX, c) and not re.match("(?i)from|to", c) for c in columns):
        return None
    things = [name[4:] for name in map(last_step, columns) if name.startswith("from")]
    return _named_ends(columns, [(f"from{t}", f"to{t}") for t in things if "date" not in t])


def _shared(frame: pl.DataFrame, ends: tuple[str, str]) -> int:
    """How many different values the two columns have in common."""
    return int(frame[ends[0]].unique().is_in(frame[ends[1]].implode()).sum())


def _relation_between(frame: pl.DataFrame, columns: list[str], ends: tuple[str, str]) -> str | None:
    # Gephi's `Type` only says whether an edge is directed.
    others = [
        c for c in columns if c not in ends and not frame[c].is_in(["Directed", "Undirected"]).all()
    ]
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
    """Guess the layout of an edge table from its values. None for a table of entities.

    The ends of edges are the two columns that share most values.
    """
    values = {column: frame[column].drop_nulls().unique() for column in columns}
    usual = (columns[0], columns[min(2, len(columns) - 1)])
    ends = max([usual, *combinations(columns[:3], 2)], key=lambda ends: _shared(frame, ends))
    unique = [column for column in columns if len(values[column]) == frame.height]
    linked = _shared(frame, ends) > len(values[ends[1]]) / 4
    # Under a header, a column of ids makes it a table of entities, unless it holds only edges.
    if named and (
        len(columns) == 4 or (unique and not linked) or (columns[0] in unique and len(columns) == 3)
    ):
        return None
    return EdgeLayout(ends[0], _relation_between(frame, columns, ends), ends[1])


def _key_column(frame: pl.DataFrame, columns: list[str]) -> str:
    """The first column that names each row once, preferring one that is called an id."""
    rows = frame.select(columns).n_unique()
    distinct = [frame[c] for c in columns if frame[c].drop_nulls().n_unique() == rows]
    # Measurements are often all different too.
    keys = [column.name for column in distinct if not column.str.contains(FRACTION).any()]
    called_id = [key for key in keys if re.search(ID_SUFFIX, key)]
    if not keys:
        raise InputError(
            "No column has a different value in each row, so none can be the id",
            "Name the id column with --id, or the ends of edges with --edges.",
        )
    return (called_id or keys)[0]
