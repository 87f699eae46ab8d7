"""The properties that a user pins to each other, or has ignored."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import product

import polars as pl

from kgweld.errors import InputError
from kgweld.graph import Graph
from kgweld.readers.labels import label_entities, short_name
from kgweld.values.fields import NAME
from kgweld.values.pairing import Pins
from kgweld.values.weighing import Weighing


def ignoring(left: Graph, right: Graph, names: Collection[str]) -> tuple[Graph, Graph]:
    """The graphs without these properties and relations."""
    if not names:
        return left, right
    known = [
        *(name for graph in (left, right) for name in graph.attributes["property"].unique()),
        *(name for graph in (left, right) for name in graph.edges["relation"].unique()),
    ]
    ignored = [found for name in names for found in called(name, known, "--ignore")]
    return _without(left, ignored), _without(right, ignored)


def pinned(left: Graph, right: Graph, pins: Iterable[tuple[str, str]]) -> set[tuple[str, str]]:
    """The pairs by their full names. Every label property is the one field of names."""

    def fields(graph: Graph, name: str) -> list[str]:
        found = called(name, graph.attributes["property"].unique().to_list(), "--pin")
        return [NAME if each in graph.label_properties else each for each in found]

    return {
        (a, b) for ours, theirs in pins for a in fields(left, ours) for b in fields(right, theirs)
    }


def unused_pins(pins: Pins, weighing: Weighing | None) -> list[str]:
    comparisons = weighing.comparisons if weighing else []
    used = {pair for c in comparisons for pair in product(c.left.properties, c.right.properties)}
    return [
        f"The pin {ours or 'names'}={theirs or 'names'} had no effect: their values do not compare."
        for ours, theirs in sorted(set(pins) - used - {(NAME, NAME)})
    ]


def called(name: str, known: list[str], option: str) -> list[str]:
    found = [name] if name in known else [each for each in known if _ends_in(each, name)]
    if not found:
        raise InputError(
            f"No column or property is called {name!r}",
            f"Give {option} one of: {', '.join(sorted(set(known))[:20]) or '(there are none)'}.",
        )
    return found


def _ends_in(full: str, name: str) -> bool:
    if "." in name:  # as in CIM's IdentifiedObject.name
        return full.endswith((f"#{name}", f"/{name}"))
    return short_name(full) == short_name(name)


def _without(graph: Graph, ignored: list[str]) -> Graph:
    attributes = graph.attributes.filter(~pl.col("property").is_in(ignored))
    labels = tuple(name for name in graph.label_properties if name not in ignored)
    return replace(
        graph,
        entities=label_entities(graph.entities["id"], attributes, labels),
        edges=graph.edges.filter(~pl.col("relation").is_in(ignored)),
        attributes=attributes,
        label_properties=labels,
    )
