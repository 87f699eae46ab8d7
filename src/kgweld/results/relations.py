"""The relations and properties of the two graphs that correspond, as a table."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from kgweld.core.candidates import Candidates
from kgweld.features.relations import agree_roles
from kgweld.features.values.comparisons import Numbers
from kgweld.features.values.fields import MEANING, NAME
from kgweld.features.values.ids import ID
from kgweld.features.values.weighing import Weighing
from kgweld.methods.numbering import Numbered
from kgweld.methods.problem import Problem
from kgweld.methods.result import Matching
from kgweld.results.tables import DIGITS, SIDES
from kgweld.runtime.workers import Workers

LEAST_SUPPORT, LEAST_SHARE = 3, 0.2  # for a pair to be listed
CLEAR = 0.5  # in log-odds: the agreement of two values that counts as support
SCHEMA = {
    **dict.fromkeys([*SIDES, "direction"], pl.String),
    "support": pl.Int64,
    **dict.fromkeys(["left_share", "right_share"], pl.Float64),
    "kind": pl.String,
    "factor": pl.Float64,
}


def relations_table(
    problem: Problem, matching: Matching, left: Numbered, right: Numbered, workers: Workers
) -> pl.DataFrame:
    links = Candidates.union(matching.links, problem.seeds)
    links = links.scored(np.ones(len(links)))
    properties = _properties(matching.weighing, links, left, right) if matching.weighing else ()
    return (
        pl.concat(
            [
                pl.DataFrame(list(properties), SCHEMA, orient="row"),
                _relations(problem, links, left, right, workers),
            ],
            how="diagonal",
        )
        .with_columns(pl.col("left_share", "right_share").round(DIGITS))
        .filter(
            pl.col("support") >= LEAST_SUPPORT,
            pl.max_horizontal("left_share", "right_share") >= LEAST_SHARE,
        )
        .sort("support", *SIDES, "direction", "kind", descending=[True, *[False] * 4])
    )


def _relations(
    problem: Problem, links: Candidates, left: Numbered, right: Numbered, workers: Workers
) -> pl.DataFrame:
    roles = agree_roles(*problem.graphs, links.rows(), workers)
    left_role, right_role = roles.support.row_of_entries(), roles.support.columns
    support = roles.support.values.astype(np.float64)
    table = pl.DataFrame(
        {
            "left": left.relations.gather(left_role // 2),
            "right": right.relations.gather(right_role // 2),
            "direction": pl.Series(["same", "inverse"]).gather(right_role % 2),
            "support": support.astype(np.int64),
            "left_share": support / roles.left_edges[left_role],
            "right_share": support / roles.right_edges[right_role],
        }
    )
    # The inverse role would say the same again.
    return table.filter(left_role % 2 == 0).with_columns(kind=pl.lit("relation"))


def _properties(
    weighing: Weighing, links: Candidates, left: Numbered, right: Numbered
) -> Iterator[tuple[Any, ...]]:
    for correspondence, closeness in zip(
        weighing.correspondences, weighing.counterparts, strict=True
    ):
        comparison = correspondence.comparison
        fields = comparison.left, comparison.right
        support = int((correspondence.compare(links).log_ratio(closeness) > CLEAR).sum())
        shares = [
            support / max(int((field.rows(ends) >= 0).sum()), 1)
            for field, ends in zip(fields, (links.left, links.right), strict=True)
        ]
        factor = float(f"{comparison.factor:.4g}") if isinstance(comparison, Numbers) else None
        names = [
            [shown_name(name, side) for name in field.properties]
            for field, side in zip(fields, (left, right), strict=True)
        ]
        # A point in one property answers both a latitude and a longitude.
        width = max(map(len, names))
        for ours, theirs in zip(*(each * (width // len(each)) for each in names), strict=False):
            yield ours, theirs, "same", support, *shares, comparison.kind, factor


def shown_name(name: str, side: Numbered) -> str:
    return next(iter(side.graph.label_properties), ID) if name in (NAME, MEANING) else name
