"""The links that the graphs state themselves, as `owl:sameAs` to an entity of the other."""

import polars as pl

from kgweld.core.graph import Graph
from kgweld.core.settings import Side
from kgweld.io.readers.identities import stating_identity

AMBIGUOUS = (
    "{:,} links that the graphs state, such as ({}, {}), were not taken as known, since they give "
    "an entity several counterparts."
)


def stated_links(
    left: Graph, right: Graph, many: Side | None
) -> tuple[pl.DataFrame, tuple[str, ...]]:
    """The pairs that are one-to-one or as `many` allows, and a note on the others."""
    forth, back = _pointing(left, right), _pointing(right, left)
    pairs = pl.concat([forth, back.select(left="right", right="left")]).unique().sort(pl.all())
    is_clear = pl.all_horizontal(pl.col(side).is_unique() for side in Side if side.other != many)
    others = pairs.filter(~is_clear)
    notes = (AMBIGUOUS.format(others.height, *others.row(0)),) if others.height else ()
    return pairs.filter(is_clear), notes


def _pointing(own: Graph, other: Graph) -> pl.DataFrame:
    values = own.attributes.filter(stating_identity(own.attributes["property"]))
    edges = own.edges.filter(stating_identity(own.edges["relation"]))
    theirs = other.entities["id"].implode()
    right = pl.col("right")
    values = values.select(left="entity", right="value")
    values = values.filter(right.is_in(theirs), ~right.is_in(own.entities["id"].implode()))
    # The graph may also say a little about the other's entity, such as its name.
    edges = edges.select(left="head", right="tail")
    return pl.concat([values, edges.filter(right.is_in(theirs), ~pl.col("left").is_in(theirs))])
