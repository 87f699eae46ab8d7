"""A knowledge graph in the user's own ids."""

from dataclasses import dataclass, field, replace
from typing import Any

import polars as pl

EDGE_SCHEMA = dict.fromkeys(["head", "relation", "tail"], pl.String)
ATTRIBUTE_SCHEMA = dict.fromkeys(["entity", "property", "value", "datatype", "language"], pl.String)
EDGE_VALUE_SCHEMA = EDGE_SCHEMA | {"edge": pl.Int64, "property": pl.String, "value": pl.String}

RDF_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
IRI_DATATYPE = "@id"  # marks a value that is an IRI but no entity, such as a class
ABSOLUTE_IRI = r"^(?i:[a-z][a-z0-9+.-]*://|urn:|mailto:|tag:|doi:)."


@dataclass(frozen=True)
class Source:
    """One file or frame that was read, and how it was understood."""

    name: str
    format: str
    sha256: str | None = None
    columns: dict[str, str] = field(default_factory=dict)  # column -> what it was read as
    sheet: str | None = None  # of a workbook with several


@dataclass(frozen=True, repr=False, eq=False)
class Graph:
    """Entities, the edges between them and their literal values. Get one from `kgweld.read`.

    No row repeats, and `entities` lists every id that the others use. Parallel edges are one row
    of `edges`. In `edge_values` they are numbered from 1, and one without values has a null row.
    """

    entities: pl.DataFrame  # id, label (or null)
    edges: pl.DataFrame  # head, relation, tail
    attributes: pl.DataFrame  # entity, property, value as written, datatype, language
    label_properties: tuple[str, ...] = ()
    sources: tuple[Source, ...] = ()
    origin: str | None = None  # the path that it was read from
    notes: tuple[str, ...] = ()  # what a user should know about how it was read
    skipped_lines: int = 0
    # head, relation, tail, edge, property, value
    edge_values: pl.DataFrame = field(
        default_factory=lambda: pl.DataFrame(schema=EDGE_VALUE_SCHEMA)
    )
    synonym_properties: tuple[str, ...] = ()  # those that hold further names

    def labels(self) -> pl.DataFrame:
        """The rows of `attributes` that are names."""
        return self.attributes.filter(pl.col("property").is_in(self.label_properties))

    def without(self, ids: pl.Series) -> Graph:
        """The graph without these entities and their facts."""

        def kept(table: pl.DataFrame, *columns: str) -> pl.DataFrame:
            return table.filter(~pl.any_horizontal(pl.col(columns).is_in(ids.implode())))

        return replace(
            self,
            entities=kept(self.entities, "id"),
            edges=kept(self.edges, "head", "tail"),
            attributes=kept(self.attributes, "entity"),
            edge_values=kept(self.edge_values, "head", "tail"),
        )

    def counts(self) -> dict[str, Any]:
        return {
            "entities": self.entities.height,
            "labelled": self.entities["label"].count(),
            "edges": self.edges.height,
            "relations": self.edges["relation"].n_unique(),
            "values": self.attributes.height,
            "edge_values": self.edge_values["value"].count(),
            "properties": self.attributes["property"].n_unique(),
            "label_properties": list(self.label_properties),
            "skipped_lines": self.skipped_lines,
        }

    def __repr__(self) -> str:
        return (
            f"Graph({self.entities.height:,} entities, {self.edges.height:,} edges, "
            f"{self.attributes.height:,} values)"
        )
