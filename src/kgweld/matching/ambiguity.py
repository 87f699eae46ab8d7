"""Candidates that cannot be told apart, such as the units of one plant or two symmetric bays."""

import numpy as np
import polars as pl

from kgweld.candidates import Candidates
from kgweld.kernels import Floats
from kgweld.matching.assignment import assign
from kgweld.settings import Side
import os

FAINT = 0.01
TIE = 1e-3  # beliefs that differ by less than this share are equal
CLEAR = 0.9  # a pair with this share of its group's belief has been told apart
LIKELY = 0.5
# A tie hides one right answer, so a guess among more would mostly be wrong. Namesakes may all be right.
LARGEST_TIE = 2


def groups(beliefs: Candidates, names: tuple[pl.Series, pl.Series]) -> pl.DataFrame:
    """A row for each pair that is in a group: `left`, `right`, the `side` whose entities are alike,
    the `group` as a list of those, and its `total` belief."""
    pairs = beliefs[beliefs.score >= FAINT]
    table = pl.DataFrame({"left": pairs.left, "right": pairs.right, "belief": pairs.score})
    belief, found = pl.col("belief"), []
    for side, other, own_names in (("left", "right", names[0]), ("right", "left", names[1])):
        ordered = table.with_columns(name=own_names.gather(table[side])).sort(other, "belief", side)
        tie = (belief.log().diff().abs() > TIE).fill_null(True).cum_sum()
        for key, rows in (("name", ordered.drop_nulls("name")), ("tie", ordered.with_columns(tie=tie))):
            members = rows.filter(pl.len().over(other, key) > 1).with_columns(
                side=pl.lit(side),
                group=pl.col(side).over(other, key, mapping_strategy="join"),
                total=belief.sum().over(other, key),
                size=pl.len().over(other, key),
            )
            may_guess = pl.col("size") <= (len(own_names) if key == "name" else int(os.environ.get("TIE",LARGEST_TIE)))
            found.append(members.select("left", "right", "belief", "side", "group", "total", may_guess=may_guess))
    return (
        pl.concat(found)
        .filter(belief < CLEAR * pl.col("total"))
        .sort("may_guess", "total", "side", descending=True, maintain_order=True)
        .unique(["left", "right"], keep="first", maintain_order=True)
    )


def choose_links(
    beliefs: Candidates, grouped: pl.DataFrame, threshold: float, many: Side | None
) -> Candidates:
    """A group gets one link if it is likely as a whole, unless the threshold asks for more."""
    guessed = grouped.filter("may_guess", pl.col("total") >= threshold, threshold <= LIKELY)
    pooled = Candidates.of(guessed["left"].to_numpy(), guessed["right"].to_numpy(), 1.0, beliefs.shape)
    passing = beliefs[(beliefs.score >= threshold) | beliefs.among(pooled)]
    if many == Side.LEFT:
        return passing.best_of_each_left()
    return passing.swapped().best_of_each_left().swapped() if many else assign(passing)
