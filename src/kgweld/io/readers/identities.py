"""Statements such as `owl:sameAs`, which give an entity's id elsewhere."""

import polars as pl

from kgweld.core.graph import IRI_DATATYPE
from kgweld.core.names import last_step

IDENTITY_NAMES = ("sameas", "exactmatch")


def stating_identity(names: pl.Series) -> pl.Series:
    """Which of these relations or properties say that two things are one."""
    return names.is_in([name for name in names.unique() if last_step(name) in IDENTITY_NAMES])


def with_identities_as_values(
    edges: pl.DataFrame, attributes: pl.DataFrame, declared: pl.Series
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The edges and attributes, where an id that only such statements mention is a value.

    As an empty entity, it would take the counterpart of the entity that it stands for.
    """
    is_identity = stating_identity(edges["relation"])
    if not is_identity.any():
        return edges, attributes
    others = edges.filter(~is_identity)
    described = pl.concat([others["head"], others["tail"], attributes["entity"], declared])
    has_head, has_tail = (edges[end].is_in(described.implode()) for end in ("head", "tail"))
    is_value = is_identity & (has_head != has_tail)
    values = edges.select(
        entity=pl.when(has_head).then("head").otherwise("tail"),
        property="relation",
        value=pl.when(has_head).then("tail").otherwise("head"),
        datatype=pl.lit(IRI_DATATYPE),
        language=pl.lit(None, pl.String),
    )
    attributes = pl.concat([attributes, values.filter(is_value)]).unique(maintain_order=True)
    return edges.filter(~is_value), attributes
