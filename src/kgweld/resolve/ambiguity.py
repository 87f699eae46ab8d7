"""Candidates that cannot be told apart, such as the units of one plant or two symmetric bays."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Ints
from kgweld.core.parameters import PARAMETERS
from kgweld.core.settings import Side

FAINT = 0.01
TIE = 1e-3  # beliefs that differ by less than this share are equal
MOST_LISTED = 100
PAIR = ["left", "right"]


def evened(beliefs: Candidates, twins: tuple[Ints, Ints]) -> Candidates:
    """Twins share their belief equally. The loop's own choice among them is an accident."""
    sizes = [np.bincount(classes)[classes] for classes in twins]
    twinned, score = beliefs.touching((sizes[0] > 1, sizes[1] > 1)), beliefs.score.copy()
    pairs = beliefs[twinned]
    keys = twins[0][pairs.left].astype(np.int64) * len(twins[1]) + twins[1][pairs.right]
    block = np.unique(keys, return_inverse=True)[1]
    shares = sizes[0][pairs.left] * sizes[1][pairs.right]
    score[twinned] = np.bincount(block, pairs.score)[block] / shares
    return beliefs.scored(score)


def find_groups(
    beliefs: Candidates,
    names: tuple[pl.Series, pl.Series],
    twins: tuple[Ints, Ints],
    many: Side | None,
    is_flat: bool,
) -> pl.DataFrame:
    """A row for each pair with rivals that are its namesakes, its twins or tied with it.

    Beside `left` and `right` it has the `side` on which entities are alike, their `group`, its
    `total` belief, and whether the pair `may_stand` for the group.
    """
    pairs = beliefs[beliefs.score >= FAINT]
    table = pl.DataFrame({"left": pairs.left, "right": pairs.right, "belief": pairs.score})
    found = []
    for side, own_names, own_twins in zip(Side, names, twins, strict=True):
        if side == many:
            continue
        named = table.with_columns(name=own_names.gather(table[side]))
        for rows in (*_rival_groups(named, side, is_flat), _twin_groups(named, side, own_twins)):
            may_stand = pl.col("are_siblings") | (
                pl.col("group").list.len() <= PARAMETERS.largest_guess
            )
            columns = rows.select(*PAIR, "belief", "group", "total", may_stand=may_stand)
            found.append(columns.with_columns(side=pl.lit(side.value)))
    return (
        pl.concat(found, how="vertical_relaxed")
        .filter(pl.col("belief") < PARAMETERS.told_apart * pl.col("total"))
        .sort("total", "may_stand", "side", descending=True, maintain_order=True)
        .unique(PAIR, keep="first", maintain_order=True)
    )


def _rival_groups(pairs: pl.DataFrame, side: Side, is_flat: bool) -> Iterator[pl.DataFrame]:
    """Among the candidates of one entity, those with one name, and those with one belief."""
    other, belief = side.other, pl.col("belief")
    ordered = pairs.sort(other, "belief", side).with_columns(
        tie=(belief.log().diff().abs() > TIE).fill_null(True).cum_sum(),
        near=pl.when(
            belief >= PARAMETERS.sibling_belief * belief.max().over(other),
            belief.sum().over(other) > PARAMETERS.told_apart,
        ).then(0),
    )
    for key in ("name", "tie", "near") if is_flat else ("name", "tie"):
        yield (
            ordered.drop_nulls(key)
            .filter(pl.len().over(other, key) > 1)
            .with_columns(
                group=pl.col(side).over(other, key, mapping_strategy="join"),
                total=belief.sum().over(other, key),
                are_siblings=key != "tie",
            )
        )


def _twin_groups(pairs: pl.DataFrame, side: Side, twins: Ints) -> pl.DataFrame:
    classes = (
        pl.DataFrame({"twins": twins, "entity": np.arange(len(twins), dtype=np.int32)})
        .filter(pl.len().over("twins") > 1)
        .group_by("twins")
        .agg(group=pl.col("entity").head(MOST_LISTED), size=pl.len())
    )
    return (
        pairs.with_columns(twins=twins[pairs[side].to_numpy()])
        .join(classes, "twins", maintain_order="left")
        .with_columns(
            total=pl.col("belief") * pl.col("size"), are_siblings=pl.col("name").is_not_null()
        )
    )
