"""Entity tables, edge lists and triple tables, alone or as the parts of one graph."""

import re
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import PurePath

import polars as pl

from kgweld.core import edge_values
from kgweld.core.errors import InputError, reading
from kgweld.core.graph import ABSOLUTE_IRI, Source
from kgweld.core.names import last_step
from kgweld.io.readers.cells import Cells
from kgweld.io.readers.facts import Facts, plain_values
from kgweld.io.readers.labels import LABEL_NAMES
from kgweld.io.readers.layout import (
    FRACTION,
    ID_SUFFIX,
    NUMBER,
    EdgeLayout,
    EntityLayout,
    find_layout,
    fitting_options,
    has_header,
    without_totals,
)
from kgweld.io.readers.options import ReadOptions

UNNAMED_RELATION = "linked"
FACT_KINDS = ["id", "edge", "value"]  # in the tables that `fuse` writes
EDGE_VALUES = "edge_values"  # their column of JSON objects
REFERENCE_NAME = r"(?i:parent)|^(?i:from|to)(?![a-z])"
PLURAL = r"(?<=s)es$|(?<=[^us])s$"
QUOTED_LITERAL = r'(?s)^"(?<text>.*)"(?:@(?<language>[\w-]+)|\^\^<?(?<datatype>[^<>"]+)>?)?$'


@dataclass(frozen=True)
class Table:
    """A table whose header and layout have been found."""

    source: Source
    frame: pl.DataFrame
    layout: EntityLayout | EdgeLayout
    options: ReadOptions  # those that applied to it
    notes: tuple[str, ...]

    @property
    def stem(self) -> str:
        return self.source.sheet or PurePath(self.source.name).name.split(".")[0]

    def subjects(self) -> pl.Series:
        layout = self.layout
        return self.frame[layout.id if isinstance(layout, EntityLayout) else layout.head]


def clean_id(text: pl.Expr) -> pl.Expr:
    """An id without space around it or an IRI's angle brackets; null if nothing is left."""
    return text.str.strip_chars().str.replace(r"^<(.*:.*)>$", "$1").replace("", None)


def understand(
    cells: Cells, source: Source, options: ReadOptions, in_folder: bool = False
) -> Table | None:
    """Find a table's header and layout, and check that each row has its ids. None if empty."""
    if cells.frame.height and not cells.named:
        header = has_header(cells) if options.header is None else options.header
        cells = cells.with_header() if header else cells
    if cells.frame.is_empty():
        return None
    place = f"{source.name}, sheet {source.sheet}" if source.sheet else source.name
    cells, totals = without_totals(cells)
    if cells.frame.is_empty():
        return None
    options = fitting_options(cells, options) if in_folder else options
    with reading(source.name):
        layout = find_layout(cells, options)
    keys = [column for column in vars(layout).values() if column]
    frame = cells.frame.drop(set(cells.row_numbers()) - set(keys)).with_columns(
        clean_id(pl.lit(cells.frame[key])) for key in keys
    )
    if _states_kinds(frame, layout):
        frame = frame.with_columns(cells.frame[keys[-1]].fill_null(""))  # a value stays as it is
    gaps = frame.select(pl.coalesce(pl.when(pl.col(k).is_null()).then(pl.lit(k)) for k in keys))
    for row in gaps.to_series().is_not_null().arg_true():
        problem = f"This row has nothing in {gaps.item(row, 0)!r}"
        remedy = "Fill it in, or choose other columns with --id or --edges."
        options.bad_lines.report(InputError(problem, remedy, place, cells.lines[row]))
    notes = tuple(
        f"{place}, line {line}: left out, as a total or a footnote." for line in totals[:10]
    )
    return Table(source, frame.drop_nulls(keys), layout, options, notes)


def _states_kinds(frame: pl.DataFrame, layout: EntityLayout | EdgeLayout) -> bool:
    is_fused = layout == EdgeLayout("subject", "predicate", "object") and "kind" in frame.columns
    return is_fused and frame["kind"].is_in(FACT_KINDS).all()


def table_facts(tables: list[Table], other_ids: list[pl.Series]) -> list[Facts]:
    """The facts of each table.

    A value refers to an entity if any part of the graph has that id.
    """
    _check_ids_are_distinct([table for table in tables if isinstance(table.layout, EntityLayout)])
    if not tables:
        return []
    known = pl.concat([*other_ids, *(table.subjects() for table in tables)]).unique()
    stems = [re.sub(PLURAL, "", last_step(table.stem)) for table in tables]
    return [
        _entity_facts(table, table.layout, known, stems)
        if isinstance(table.layout, EntityLayout)
        else _edge_facts(table, table.layout, known)
        for table in tables
    ]


def _check_ids_are_distinct(tables: list[Table]) -> None:
    """Refuse two entity tables whose shared numeric ids seem to name different things.

    Tables with the same ids describe the same entities, but each may just count its rows.
    """
    for first, second in combinations(tables, 2):
        ours, theirs = first.subjects(), second.subjects()
        shared = ours.filter(ours.is_in(theirs.implode()) & ours.str.contains(r"^\d+$"))
        both_named = all(
            any(last_step(column) in LABEL_NAMES for column in table.frame.columns)
            for table in (first, second)
        )
        if len(shared) and (both_named or last_step(ours.name) != last_step(theirs.name)):
            raise InputError(
                f"Its id {shared[0]} is also an id in {first.source.name}",
                "Prefix the ids of different things (bus-1, line-1), or join the two tables.",
                second.source.name,
            )


def _entity_facts(table: Table, layout: EntityLayout, known: pl.Series, stems: list[str]) -> Facts:
    roles = {layout.id: "id"}
    facts = Facts(table.source)
    edges, values = [facts.edges], [facts.attributes]
    for column in table.frame.drop(layout.id):
        cells = pl.DataFrame({"head": table.subjects(), "tail": column})
        cells = (cells.explode("tail") if column.dtype == pl.List else cells).drop_nulls()
        cells = cells.select("head", pl.lit(column.name).alias("relation"), "tail")
        target = clean_id(pl.col("tail"))
        # pandas writes the id 1 as 1.0 in a column with gaps.
        whole = (
            pl.when(target.is_in(known.implode()))
            .then(target)
            .otherwise(target.str.strip_suffix(".0"))
        )
        references = cells.with_columns(whole).drop_nulls()
        if _refers_to_entities(references, known, stems):
            roles[column.name] = "relation"
            edges.append(references)
        else:
            roles[column.name] = "value"
            values.append(plain_values(cells))
    repeated = table.frame.height - table.subjects().n_unique()
    note = f"{table.source.name}: {repeated:,} rows repeat an id, and add to that entity's values."
    return Facts(
        replace(table.source, columns=roles),
        pl.concat(edges),
        pl.concat(values),
        table.subjects(),
        (*table.notes, note) if repeated else table.notes,
    )


def _refers_to_entities(cells: pl.DataFrame, known: pl.Series, stems: list[str]) -> bool:
    targets = cells["tail"].unique()
    if targets.is_empty() or _share(cells["head"] == cells["tail"]) > 0.5:
        return False
    if _share(targets.is_in(known.implode())) < 0.8:
        return False
    # A count or a year is among ids 1 to n by accident, so numbers need the column's word for it.
    name = cells["relation"][0]
    mentions_table = any(stem in last_step(name) for stem in stems if len(stem) > 2)
    called_reference = mentions_table or re.search(f"{ID_SUFFIX}|{REFERENCE_NAME}", name)
    return bool(called_reference) or _share(targets.str.contains(NUMBER)) < 0.5


def _edge_facts(table: Table, layout: EdgeLayout, known: pl.Series) -> Facts:
    ends = {column: role for role, column in vars(layout).items() if column}
    source = replace(table.source, columns=dict.fromkeys(table.frame.columns, "edge value") | ends)
    frame, further = table.frame, table.frame.drop(ends)
    relation = frame[layout.relation] if layout.relation else pl.lit(table.stem or UNNAMED_RELATION)
    triples = frame.select(head=table.subjects(), relation=relation, tail=frame[layout.tail])
    if layout.relation is None:
        return Facts(source, triples, edge_values=edge_values.from_columns(triples, further))
    if _states_kinds(frame, layout):
        return _stated_facts(source, triples, frame)
    is_literal = pl.col("tail").str.starts_with('"') & pl.col("tail").str.contains(QUOTED_LITERAL)
    is_literal = (is_literal & ~pl.col("tail").is_in(known.implode())) | pl.col("relation").is_in(
        _literal_properties(triples, known)
    )
    parts = pl.col("tail").str.extract_groups(QUOTED_LITERAL).struct
    attributes = triples.filter(is_literal).select(
        entity="head",
        property="relation",
        value=pl.coalesce(parts["text"], "tail"),
        datatype=parts["datatype"],
        language=parts["language"],
    )
    is_edge = triples.select(~is_literal).to_series()
    edges, further = triples.filter(is_edge), further.filter(is_edge) if further.width else further
    return Facts(source, edges, attributes, edge_values=edge_values.from_columns(edges, further))


def _stated_facts(source: Source, triples: pl.DataFrame, frame: pl.DataFrame) -> Facts:
    kind, values = frame["kind"], plain_values(triples)
    values = values.with_columns(frame[c] for c in ("datatype", "language") if c in frame.columns)
    edges, ids = triples.filter(kind == "edge"), triples["head"]
    facts = Facts(source, edges, values.filter(kind == "value"), ids)
    if EDGE_VALUES not in frame.columns:
        return facts
    try:
        valued = edge_values.from_json(edges, frame[EDGE_VALUES].filter(kind == "edge"))
    except (ValueError, AttributeError, RecursionError) as error:
        problem = f"A cell of {EDGE_VALUES!r} holds no JSON object"
        raise InputError(problem, "Correct it, or empty it.", source.name) from error
    return replace(facts, edge_values=valued)


def _literal_properties(triples: pl.DataFrame, known: pl.Series) -> list[str]:
    """Properties whose objects are no known entities, and are names or look unlike any id."""
    tail = pl.col("tail")
    marks = [r"\s", r"^\d+$", FRACTION, r"^\d{4}-\d\d-\d\d"]
    unlike_ids = [tail.str.contains(m) for m in marks if _share(known.str.contains(m)) < 0.05]
    if _share(known.str.contains(ABSOLUTE_IRI)) > 0.9:
        unlike_ids.append(~tail.str.contains(ABSOLUTE_IRI))
    shares = triples.group_by("relation").agg(
        known=(tail.is_in(known.implode()) & (tail != pl.col("head"))).mean(),
        unlike=pl.any_horizontal(tail.is_null(), *unlike_ids).mean(),
    )
    return [
        name
        for name, known_share, unlike_share in shares.iter_rows()
        if known_share < 0.5 and (unlike_share > 0.5 or last_step(name) in (*LABEL_NAMES, "type"))
    ]


def _share(flags: pl.Series) -> float:
    return int(flags.sum()) / max(len(flags), 1)
