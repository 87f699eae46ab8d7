"""What one file says, before it joins the others in a graph."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice

import polars as pl

from kgweld.core import edge_values
from kgweld.core.graph import ATTRIBUTE_SCHEMA, EDGE_SCHEMA, EDGE_VALUE_SCHEMA, Graph, Source
from kgweld.io.readers.identities import with_identities_as_values
from kgweld.io.readers.labels import find_label_properties, find_synonym_properties, label_entities


@dataclass(frozen=True)
class Facts:
    """The edges, attributes and declared ids of one file or table."""

    source: Source
    edges: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=EDGE_SCHEMA))
    attributes: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=ATTRIBUTE_SCHEMA))
    declared: pl.Series = field(default_factory=lambda: pl.Series(dtype=pl.String))  # listed ids
    notes: tuple[str, ...] = ()
    edge_values: pl.DataFrame = field(
        default_factory=lambda: pl.DataFrame(schema=EDGE_VALUE_SCHEMA)
    )


def build_graph(parts: list[Facts], label: str | None = None) -> Graph:
    edges = pl.concat(part.edges for part in parts).unique(maintain_order=True)
    attributes = pl.concat(part.attributes for part in parts).unique(maintain_order=True)
    valued = edge_values.numbered([part.edge_values for part in parts])
    declared = pl.concat([*(part.declared for part in parts), valued["head"], valued["tail"]])
    edges, attributes = with_identities_as_values(edges, attributes, declared)
    mentions = [edges["head"], edges["tail"], attributes["entity"], declared]
    ids = pl.concat(mentions).unique().sort().alias("id")
    label_properties = find_label_properties(attributes, label)
    return Graph(
        label_entities(ids, attributes, label_properties),
        edges,
        attributes,
        label_properties,
        tuple(part.source for part in parts),
        notes=tuple(note for part in parts for note in part.notes),
        edge_values=valued,
        synonym_properties=find_synonym_properties(attributes, label_properties),
    )


def plain_values(values: pl.DataFrame) -> pl.DataFrame:
    """Attributes from the three columns entity, property and value."""
    values = values.rename(dict(zip(values.columns, ATTRIBUTE_SCHEMA, strict=False)))
    return values.with_columns(datatype=pl.lit(None, pl.String), language=pl.lit(None, pl.String))


def text_frame(rows: Iterable[Iterable[str | None]], columns: Iterable[str]) -> pl.DataFrame:
    """A frame of text columns, from rows.

    It is built in small batches, since many Python objects at once would slow the garbage
    collector.
    """
    schema = dict.fromkeys(columns, pl.String)
    remaining, frames = iter(rows), [pl.DataFrame(schema=schema)]
    while batch := list(islice(remaining, 1000)):
        frames.append(
            pl.DataFrame(dict(zip(schema, zip(*batch, strict=True), strict=True)), schema)
        )
    return pl.concat(frames, rechunk=True)
