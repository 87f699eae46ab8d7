"""Several graphs as one, in which every fact keeps its source."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from kgweld.core.edge_values import as_json
from kgweld.core.graph import Graph
from kgweld.fusion.conflicts import resolve


@dataclass(frozen=True, repr=False, eq=False)
class Merged:
    """The tables of a fused graph.

    Ids and names are the fused ones. Columns that start with `source_` hold the inputs' own.
    """

    sources: tuple[str, ...]
    members: pl.DataFrame  # id, source, source_id, label: a row for each entity of each input
    edges: pl.DataFrame  # head, relation, tail, source, source_relation, inverted
    attributes: pl.DataFrame  # entity, property, value, datatype, language, source, source_property
    conflicts: pl.DataFrame  # entity, property, language, source, value, kept
    terms: pl.DataFrame  # source, kind, source_name, name, inverted: those that were merged
    notes: tuple[str, ...]
    edge_values: pl.DataFrame  # as `edges`, with edge, property and value
    inputs: tuple[Path, ...] = ()  # which no output may overwrite

    @property
    def entities(self) -> pl.DataFrame:
        """A row for each fused entity.

        It has the `id`, the first `label`, and the `source` and `source_id` that the id comes from.
        """
        first = pl.col("source", "source_id").first()
        return self.members.group_by("id", maintain_order=True).agg(
            pl.col("label").drop_nulls().first(), first
        )

    def parallel_edges(self) -> pl.DataFrame:
        """`edges` with a row for each parallel edge, and its `values` as a JSON object or null."""
        listed = as_json(self.edge_values).drop("edge")
        return self.edges.join(listed, self.edges.columns, "left", maintain_order="left_right")

    def counts(self) -> dict[str, Any]:
        return {
            "sources": list(self.sources),
            "entities": self.members["id"].n_unique(),
            "merged_entities": self.members.filter(pl.col("id").is_duplicated())["id"].n_unique(),
            "edges": self.edges.n_unique(["head", "relation", "tail"]),
            "values": self.attributes.n_unique(["entity", "property", "value", "language"]),
            "merged_terms": self.terms.height,
            "conflicts": self.conflicts.n_unique(["entity", "property", "language"]),
        }


def merge(
    graphs: Mapping[str, Graph],
    members: pl.DataFrame,
    terms: pl.DataFrame,
    rules: Mapping[str, str],
    notes: tuple[str, ...],
) -> Merged:
    members = _with_ids(members)
    edges, edge_values, attributes = [], [], []
    for name, graph in graphs.items():
        own = members.filter(source=name)
        ids = own["source_id"], own["id"]
        edges.append(_fused_edges(graph.edges, name, ids, terms))
        edge_values.append(_fused_edges(graph.edge_values, name, ids, terms))
        attributes.append(
            _renamed(graph.attributes, "property", name, terms)
            .with_columns(pl.col("entity").replace_strict(*ids, return_dtype=pl.String))
            .drop("inverted")
        )
    kept, conflicts = resolve(pl.concat(attributes), rules, list(graphs))
    all_edges, valued = pl.concat(edges), pl.concat(edge_values)
    return Merged(tuple(graphs), members, all_edges, kept, conflicts, terms, notes, valued)


def _fused_edges(
    edges: pl.DataFrame, source: str, ids: tuple[pl.Series, pl.Series], terms: pl.DataFrame
) -> pl.DataFrame:
    head, tail, inverted = pl.col("head"), pl.col("tail"), pl.col("inverted")
    return (
        _renamed(edges, "relation", source, terms)
        .with_columns(pl.col("head", "tail").replace_strict(*ids, return_dtype=pl.String))
        .with_columns(
            head=pl.when(inverted).then(tail).otherwise(head),
            tail=pl.when(inverted).then(head).otherwise(tail),
        )
    )


def _with_ids(members: pl.DataFrame) -> pl.DataFrame:
    """Give each member the id of its fused entity.

    A cluster takes its first member's id. If another has that, it gets its source as a prefix.
    """
    key = ["first_source", "first_id"]
    firsts = members.select(*key, id="first_id").unique(key, maintain_order=True)
    firsts = firsts.with_columns(is_prefixed=False)
    # Ids that were never changed come first, and so stay.
    while (taken := ~firsts["id"].is_first_distinct()).any():
        prefixed = pl.concat_str("first_source", "id", separator=":")
        firsts = firsts.with_columns(
            id=pl.when(taken).then(prefixed).otherwise("id"),
            is_prefixed=taken | firsts["is_prefixed"],
        ).sort("is_prefixed", maintain_order=True)
    return members.join(firsts, key, maintain_order="left").select(
        "id", "source", "source_id", "label"
    )


def _renamed(facts: pl.DataFrame, kind: str, source: str, terms: pl.DataFrame) -> pl.DataFrame:
    merged = terms.filter(source=source, kind=kind).select("source_name", "name", "inverted")
    return facts.join(
        merged, left_on=kind, right_on="source_name", how="left", maintain_order="left"
    ).select(
        *(pl.coalesce("name", kind).alias(kind) if c == kind else c for c in facts.columns),
        pl.lit(source).alias("source"),
        pl.col(kind).alias(f"source_{kind}"),
        pl.col("inverted").fill_null(False),
    )
