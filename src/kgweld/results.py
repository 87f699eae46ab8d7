"""A matching as tables in the user's ids."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl

from kgweld.candidates import Candidates
from kgweld.evidence.relations import agree_roles
from kgweld.matching.numbering import Numbered
from kgweld.matching.problem import Problem
from kgweld.matching.result import Matching
from kgweld.model import Learnt, Model

DIGITS = 4
LEAST_SUPPORT, LEAST_SHARE = 3, 0.2  # for a pair of relations to be listed
SIDES = ("left", "right")


def named_pairs(pairs: Candidates, left: Numbered, right: Numbered) -> pl.DataFrame:
    return pl.DataFrame(
        {
            "left": left.entities["id"].gather(pairs.left),
            "right": right.entities["id"].gather(pairs.right),
            "confidence": pairs.score.astype(np.float64).round(DIGITS),
        }
    )


def links_table(
    matching: Matching, seeds: pl.DataFrame, left: Numbered, right: Numbered
) -> pl.DataFrame:
    found = named_pairs(matching.links, left, right).with_columns(origin=pl.lit("found"))
    given = seeds.select(*SIDES, confidence=pl.lit(1.0), origin="origin")
    rivals = named_pairs(matching.beliefs.without(matching.links).best_of_each_left(), left, right)
    rivals = rivals.rename({"right": "runner_up", "confidence": "runner_up_confidence"})
    return (
        pl.concat([given, found])
        .join(left.entities.select(left="id", left_label="label"), on="left")
        .join(right.entities.select(right="id", right_label="label"), on="right")
        .join(rivals, on="left", how="left")
        .select(*SIDES, "confidence", "left_label", "right_label", "origin", *rivals.columns[1:])
        .sort("confidence", "left", descending=[True, False])
    )


def unmatched_table(
    matching: Matching, links: pl.DataFrame, left: Numbered, right: Numbered
) -> pl.DataFrame:
    views = [
        ("left", "right", left, right, matching.beliefs),
        ("right", "left", right, left, matching.beliefs.swapped()),
    ]
    tables = []
    for side, other_side, own, other, beliefs in views:
        best = named_pairs(beliefs.best_of_each_left(), own, other)
        reason = (
            pl.when(pl.col("right").is_null())
            .then(pl.lit("no candidate"))
            .when(pl.col("right").is_in(links[other_side].implode()))
            .then(pl.lit("candidate linked elsewhere"))
            .otherwise(pl.lit("below threshold"))
        )
        tables.append(
            own.entities.join(links, left_on="id", right_on=side, how="anti")
            .join(best, left_on="id", right_on="left", how="left")
            .join(
                other.entities.select(right="id", candidate_label="label"), on="right", how="left"
            )
            .select(
                pl.lit(side).alias("side"),
                "id",
                "label",
                pl.col("right").alias("candidate"),
                "candidate_label",
                "confidence",
                reason=reason,
            )
            .sort("confidence", "id", descending=[True, False], nulls_last=True)
        )
    return pl.concat(tables)


def named_model(learnt: Learnt, left: Numbered, right: Numbered) -> Model:
    return Model(
        **vars(learnt),
        left_ids=left.entities["id"].to_list(),
        right_ids=right.entities["id"].to_list(),
        left_relations=left.relations.to_list(),
        right_relations=right.relations.to_list(),
    )


def relations_table(
    problem: Problem, matching: Matching, left: Numbered, right: Numbered
) -> pl.DataFrame:
    certain = Candidates.union(matching.links, problem.seeds)
    with ThreadPoolExecutor(1) as worker:
        roles = agree_roles(*problem.graphs, certain.scored(np.ones(len(certain))).rows(), worker)
    left_role, right_role = roles.support.row_of_entries(), roles.support.columns
    support = roles.support.values.astype(np.float64)
    table = pl.DataFrame(
        {
            "left": left.relations.gather(left_role // 2),
            "right": right.relations.gather(right_role // 2),
            "direction": pl.Series(["same", "inverse"]).gather(right_role % 2),
            "support": support.astype(np.int64),
            "left_share": (support / roles.left_edges[left_role]).round(DIGITS),
            "right_share": (support / roles.right_edges[right_role]).round(DIGITS),
        }
    )
    return table.filter(
        left_role % 2 == 0,  # the inverse role would say the same again
        pl.col("support") >= LEAST_SUPPORT,
        pl.max_horizontal("left_share", "right_share") >= LEAST_SHARE,
    ).sort("support", *SIDES, "direction", descending=[True, False, False, False])
