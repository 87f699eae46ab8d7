"""The properties that a user pins to each other, or has ignored."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import product

import polars as pl

from kgweld.core.graph import Graph
from kgweld.core.names import called
from kgweld.features.values.fields import NAME
from kgweld.features.values.ids import ID
from kgweld.features.values.pairing import Pins
from kgweld.features.values.weighing import Weighing
from kgweld.io.readers.labels import label_entities
from kgweld.methods.numbering import Numbered


def ignoring(left: Graph, right: Graph, names: Collection[str]) -> tuple[Graph, Graph]:
    """The graphs without these properties and relations."""
    if not names:
        return left, right
    known = [
        *(name for graph in (left, right) for name in graph.attributes["property"].unique()),
        *(name for graph in (left, right) for name in graph.edges["relation"].unique()),
        *(
            name
            for graph in (left, right)
            for name in graph.edge_values["property"].drop_nulls().unique()
        ),
    ]
    ignored = [found for name in names for found in called(name, known, "--ignore")]
    return _without(left, ignored), _without(right, ignored)


def pinned(left: Graph, right: Graph, pins: Iterable[tuple[str, str]]) -> set[tuple[str, str]]:
    """The pairs by their full names. Every label property is the one field of names."""

    def fields(graph: Graph, name: str) -> list[str]:
        properties = graph.attributes["property"].unique().to_list()
        fields = {c: ID for s in graph.sources for c, role in s.columns.items() if role == "id"}
        fields |= {each: NAME if each in graph.label_properties else each for each in properties}
        return [fields[each] for each in called(name, list(fields), "--pin")]

    return {
        (a, b) for ours, theirs in pins for a in fields(left, ours) for b in fields(right, theirs)
    }


def compared_ids(
    sides: tuple[Numbered, Numbered], pins: Pins, same_ids: bool
) -> tuple[pl.Series, pl.Series]:
    """Each side's ids, or null where they may not be evidence."""

    def ids(number: int, side: Numbered) -> pl.Series:
        if any(pin[number] == ID for pin in pins):
            return side.entities["id"]
        return side.ids() if same_ids else side.no_ids()

    return ids(0, sides[0]), ids(1, sides[1])


def unused_pins(pins: Pins, weighing: Weighing | None) -> list[str]:
    comparisons = weighing.comparisons if weighing else []
    used = {pair for c in comparisons for pair in product(c.left.properties, c.right.properties)}
    return [
        f"The pin {ours or 'names'}={theirs or 'names'} had no effect: their values do not compare."
        for ours, theirs in sorted(set(pins) - used - {(NAME, NAME)})
    ]


def _without(graph: Graph, ignored: list[str]) -> Graph:
    attributes = graph.attributes.filter(~pl.col("property").is_in(ignored))
    labels = tuple(name for name in graph.label_properties if name not in ignored)
    return replace(
        graph,
        entities=label_entities(graph.entities["id"], attributes, labels),
        edges=graph.edges.filter(~pl.col("relation").is_in(ignored)),
        attributes=attributes,
        label_properties=labels,
        edge_values=graph.edge_values.filter(
            ~pl.any_horizontal(pl.col("relation", "property").is_in(ignored))
        ),
    )
