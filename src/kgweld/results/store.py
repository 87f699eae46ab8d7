"""All that is needed to explain and review a run, without its inputs."""

from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
import polars as pl

from kgweld.io.archives import open_archive, save_archive
from kgweld.methods.numbering import Numbered
from kgweld.methods.result import Matching
from kgweld.results.relations import shown_name
from kgweld.results.tables import SIDES, named_pairs

FORMAT_VERSION = 1
AGREEMENT_SCHEMA = dict.fromkeys([*SIDES, "left_property", "right_property"], pl.String)


@dataclass(frozen=True, repr=False, eq=False)
class EvidenceStore:
    """Everything is in the user's ids. `side` is `left` or `right`."""

    entities: pl.DataFrame  # side, id, label
    edges: pl.DataFrame  # side, head, relation, tail
    values: pl.DataFrame  # side, entity, property, value
    links: pl.DataFrame  # as links.csv
    rejected: pl.DataFrame  # left, right
    candidates: pl.DataFrame  # left, right, confidence, unit, and each kind of evidence's part
    agreements: pl.DataFrame  # left, right, left_property, right_property, log_odds

    @classmethod
    def of(
        cls, matching: Matching, links: pl.DataFrame, rejected: pl.DataFrame, *sides: Numbered
    ) -> "EvidenceStore":
        def both(table: str) -> pl.DataFrame:
            return pl.concat(
                getattr(own.graph, table).select(pl.lit(side).alias("side"), pl.all())
                for side, own in zip(SIDES, sides, strict=True)
            )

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
        values = both("attributes").drop("datatype", "language")
        return cls(
            both("entities"),
            both("edges"),
            values,
            links,
            rejected,
            candidates,
            pl.concat(agreements),
        )

    def save(self, path: Path) -> None:
        tables = {f"{name}.parquet": table for name, table in vars(self).items()}
        save_archive(path, {"format": str(FORMAT_VERSION), **tables})

    @classmethod
    def load(cls, path: Path) -> "EvidenceStore":
        remedy = "Give a folder that `kgweld align` wrote."
        with open_archive(path, "format", FORMAT_VERSION, remedy) as archive:
            return cls(*(pl.read_parquet(archive.read(f"{f.name}.parquet")) for f in fields(cls)))
