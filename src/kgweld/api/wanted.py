"""The entities whose links a user asks for, by their classes."""

from collections.abc import Collection

import polars as pl

from kgweld.core.graph import Graph
from kgweld.core.names import called, last_step
from kgweld.features.values.classes import IS_CLASS

CLASS_COLUMNS = ("type", "class", "kind", "category", "instanceof", "p31")
SUBCLASS = ("subclassof", "p279")


def wanted_ids(left: Graph, right: Graph, classes: Collection[str]) -> list[pl.Series]:
    """Per graph, the members of these classes and of their subclasses. Without a class, all."""
    if not classes:
        return [graph.entities["id"] for graph in (left, right)]
    members = [_memberships(graph) for graph in (left, right)]
    below = pl.concat(_statements(graph, SUBCLASS) for graph in (left, right))
    known = pl.concat([rows["class"] for rows in (*members, below)]).unique().sort().to_list()
    labels = pl.concat([left.entities, right.entities]).filter(pl.col("id").is_in(known))
    found = set[str]()
    for name in classes:
        found.update(
            labels.filter(label=name)["id"].to_list() or called(name, known, "--only", "class")
        )
    while more := set(below.filter(pl.col("class").is_in(found))["id"]) - found:
        found |= more
    return [rows.filter(pl.col("class").is_in(found))["id"] for rows in members]


def _memberships(graph: Graph) -> pl.DataFrame:
    stated = graph.attributes.filter(IS_CLASS).select(id="entity", **{"class": "value"})
    return pl.concat([stated, _statements(graph, CLASS_COLUMNS)])


def _statements(graph: Graph, names: Collection[str]) -> pl.DataFrame:
    """The id and class of each value or edge whose property has one of these names."""
    parts = []
    for table in (graph.attributes, graph.edges):
        id, property, value = table.columns[:3]
        own = [name for name in table[property].unique() if last_step(name) in names]
        parts.append(table.filter(pl.col(property).is_in(own)).select(id=id, **{"class": value}))
    return pl.concat(parts)
