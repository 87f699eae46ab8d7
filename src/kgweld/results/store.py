"""All that is needed to explain and review a run, without its inputs."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from pathlib import Path

import numpy as np
import polars as pl

from kgweld.core.edge_values import TRIPLE
from kgweld.core.graph import Graph
from kgweld.core.names import local_name
from kgweld.io.archives import open_archive, save_archive
from kgweld.methods.numbering import Numbered
from kgweld.methods.result import Matching
from kgweld.results.relations import shown_name
from kgweld.results.tables import SIDES, named_pairs

FORMAT_VERSION = 2
NO_TEXT = pl.lit(None, pl.String)
AGREEMENT_SCHEMA = dict.fromkeys([*SIDES, "left_property", "right_property"], pl.String)


@dataclass(frozen=True, repr=False, eq=False)
class EvidenceStore:
    """Everything is in the user's ids. `side` is `left` or `right`."""

    entities: pl.DataFrame  # side, id, label, wanted
    edges: pl.DataFrame  # side, head, relation, tail, values (as text, or null)
    values: pl.DataFrame  # side, entity, property, value
    links: pl.DataFrame  # as links.csv, but also between entities that are not wanted
    rejected: pl.DataFrame  # left, right
    candidates: pl.DataFrame  # left, right, confidence, unit, and each kind of evidence's part
    agreements: pl.DataFrame  # left, right, left_property, right_property, log_odds

    @classmethod
    def of(
        cls,
        matching: Matching,
        links: pl.DataFrame,
        rejected: pl.DataFrame,
        wanted: list[pl.Series],
        *sides: Numbered,
    ) -> EvidenceStore:
        graphs = [side.graph for side in sides]
        reasons = matching.reasons
        pairs = matching.beliefs[
            matching.beliefs.among(reasons.pairs if reasons else matching.links)
        ]
        candidates = named_pairs(pairs, *sides).with_columns(
            unit=pl.lit(reasons.unit if reasons else None, pl.String),
            **{kind: part.astype(np.float64).round(2) for kind, part in reasons.parts.items()}
            if reasons
            else {},
        )
        agreements = [pl.DataFrame(schema=AGREEMENT_SCHEMA | {"log_odds": pl.Float64})]
        if matching.weighing and reasons and reasons.fields is not None:
            for each, ratios in zip(matching.weighing.correspondences, reasons.fields, strict=True):
                compared = each.comparison.left, each.comparison.right
                names = (
                    ", ".join(shown_name(name, side) for name in field.properties[:3])
                    for field, side in zip(compared, sides, strict=True)
                )
                rows = candidates.select(
                    *SIDES,
                    left_property=pl.lit(next(names)),
                    right_property=pl.lit(next(names)),
                    log_odds=ratios.astype(np.float64).round(2),
                )
                agreements.append(rows.filter(ratios != 0))
        return cls(
            _of_both(
                graph.entities.with_columns(wanted=pl.col("id").is_in(ids.implode()))
                for graph, ids in zip(graphs, wanted, strict=True)
            ),
            _of_both(map(_edges_with_values, graphs)),
            _of_both(graph.attributes.drop("datatype", "language") for graph in graphs),
            links,
            rejected,
            candidates,
            pl.concat(agreements),
        )

    def wanted(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """The pairs with an end that the user asked for."""
        if self.entities["wanted"].all():
            return pairs
        ids = (self.entities.filter("wanted", side=side)["id"].implode() for side in SIDES)
        return pairs.filter(pl.any_horizontal(map(pl.Expr.is_in, map(pl.col, SIDES), ids)))

    def save(self, path: Path) -> None:
        tables = {f"{name}.parquet": table for name, table in vars(self).items()}
        save_archive(path, {"format": str(FORMAT_VERSION), **tables})

    @classmethod
    def load(cls, path: Path) -> EvidenceStore:
        remedy = "Give a folder that `kgweld align` wrote."
        with open_archive(path, "format", FORMAT_VERSION, remedy) as archive:
            store = cls(*(pl.read_parquet(archive.read(f"{f.name}.parquet")) for f in fields(cls)))
            return _from_version_1(store) if archive.read("format") == b"1" else store


def _from_version_1(store: EvidenceStore) -> EvidenceStore:
    entities = store.entities.with_columns(wanted=True)
    return replace(store, entities=entities, edges=store.edges.with_columns(values=NO_TEXT))


def _of_both(tables: Iterable[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(
        table.select(pl.lit(side).alias("side"), pl.all())
        for side, table in zip(SIDES, tables, strict=True)
    )


def _edges_with_values(graph: Graph) -> pl.DataFrame:
    """Such as `from 1995, to 1998; from 2003`, for two parallel edges."""
    rows = graph.edge_values.drop_nulls("value")
    if rows.is_empty():
        return graph.edges.with_columns(values=NO_TEXT)
    names = {name: local_name(name) for name in rows["property"].unique()}
    # The rows are sorted, so a separator depends only on the row before.
    number = pl.struct(TRIPLE).rle_id()
    separator = pl.when(pl.col("edge").diff() != 0).then(pl.lit("; ")).otherwise(pl.lit(", "))
    text = pl.concat_str(
        pl.when(number.diff() == 0).then(separator),
        pl.col("property").replace_strict(names) + " " + pl.col("value"),
        ignore_nulls=True,
    )
    texts = rows.with_columns(values=text).group_by(TRIPLE).agg(pl.col("values").str.join())
    return graph.edges.join(texts, TRIPLE, "left", maintain_order="left")
