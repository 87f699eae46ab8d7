"""A matching as tables in the user's ids."""

import json

import numpy as np
import polars as pl

from kgweld.core.candidates import Candidates
from kgweld.methods.learnt import IpeaModel, Learnt
from kgweld.methods.numbering import Numbered
from kgweld.methods.result import Matching

DIGITS = 4
GROUP_FLOOR = 0.5  # for a group to be the reason that an entity has no link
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
    matching: Matching, seeds: pl.DataFrame, groups: pl.DataFrame, left: Numbered, right: Numbered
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
        .join(groups, on=SIDES, how="left")
        .select(
            pl.exclude("group", "group_confidence"),
            pl.col("group").is_not_null().alias("ambiguous"),
            "group",
            "group_confidence",
        )
        .sort("confidence", *SIDES, descending=[True, False, False])
    )


def unmatched_table(
    matching: Matching,
    links: pl.DataFrame,
    groups: pl.DataFrame,
    wanted: list[pl.Series],
    left: Numbered,
    right: Numbered,
) -> pl.DataFrame:
    views = [
        ("left", "right", left, right, matching.beliefs),
        ("right", "left", right, left, matching.beliefs.swapped()),
    ]
    tables = []
    for (side, other_side, own, other, beliefs), ids in zip(views, wanted, strict=True):
        best = named_pairs(beliefs.best_of_each_left(), own, other)
        reason = (
            pl.when(pl.col("right").is_null())
            .then(pl.lit("no candidate"))
            .when(pl.col("group_confidence") >= GROUP_FLOOR)
            .then(pl.lit("ambiguous"))
            .when(pl.col("right").is_in(links[other_side].implode()))
            .then(pl.lit("candidate linked elsewhere"))
            .otherwise(pl.lit("below threshold"))
        )
        tables.append(
            own.entities.filter(own.mask(ids))
            .join(links, left_on="id", right_on=side, how="anti")
            .join(best, left_on="id", right_on="left", how="left")
            .join(
                other.entities.select(right="id", candidate_label="label"), on="right", how="left"
            )
            .join(groups, left_on=["id", "right"], right_on=[side, other_side], how="left")
            .select(
                pl.lit(side).alias("side"),
                "id",
                "label",
                pl.col("right").alias("candidate"),
                "candidate_label",
                "confidence",
                reason=reason,
                group=pl.when(pl.col("group_confidence") >= GROUP_FLOOR).then("group"),
            )
            .sort("confidence", "id", descending=[True, False], nulls_last=True)
        )
    return pl.concat(tables)


def named_groups(matching: Matching, left: Numbered, right: Numbered) -> pl.DataFrame:
    """Each pair that cannot be told apart from others, with its group as a JSON list of ids."""
    rows = []
    if matching.groups is not None:
        ids = {"left": left.entities["id"].to_list(), "right": right.entities["id"].to_list()}
        rows = [
            (
                ids["left"][ours],
                ids["right"][theirs],
                json.dumps(sorted(ids[side][member] for member in group), ensure_ascii=False),
                round(min(total, 1.0), DIGITS),
            )
            for ours, theirs, side, group, total in matching.groups.select(
                *SIDES, "side", "group", "total"
            ).iter_rows()
        ]
    schema = dict.fromkeys([*SIDES, "group"], pl.String) | {"group_confidence": pl.Float64}
    return pl.DataFrame(rows, schema, orient="row")


def named_model(learnt: Learnt, left: Numbered, right: Numbered) -> IpeaModel:
    return IpeaModel(
        **vars(learnt),
        left_ids=left.entities["id"].to_list(),
        right_ids=right.entities["id"].to_list(),
        left_relations=left.relations.to_list(),
        right_relations=right.relations.to_list(),
    )
