"""Choosing seeds from known links in the ways that people come by theirs."""

from enum import StrEnum

import numpy as np
import polars as pl

WRONG_SHARE = 0.05
CORNER_STEPS = 20


class SeedKind(StrEnum):
    RANDOM = "random"
    HUBS = "hubs"  # the famous entities
    CORNER = "corner"  # one part of the graph
    WRONG = "wrong"  # random, and one in twenty is wrong


def chosen_seeds(
    gold: pl.DataFrame, left_edges: pl.DataFrame, count: int, kind: str = SeedKind.RANDOM
) -> pl.DataFrame:
    """So many of the `gold` links, which must be in random order. Edges have head and tail."""
    ends = pl.concat(
        left_edges.select(left=near, neighbour=far)
        for near, far in (("head", "tail"), ("tail", "head"))
    )
    match SeedKind(kind):
        case SeedKind.HUBS:
            gold = _ranked(gold, ends.group_by("left").agg(merit=pl.len()))
        case SeedKind.CORNER:
            gold = _ranked(
                gold, _closeness(ends, gold.join(ends, "left", "semi", maintain_order="left"))
            )
        case SeedKind.WRONG:
            order, wrong = np.arange(gold.height), round(WRONG_SHARE * min(count, gold.height))
            order[:wrong] = np.roll(order[:wrong], 1)
            gold = gold.with_columns(gold["right"].gather(order))
    return gold.head(count)


def _ranked(gold: pl.DataFrame, merits: pl.DataFrame) -> pl.DataFrame:
    gold = gold.join(merits, "left", "left", maintain_order="left")
    return gold.sort("merit", descending=True, nulls_last=True, maintain_order=True).drop("merit")


def _closeness(ends: pl.DataFrame, links: pl.DataFrame) -> pl.DataFrame:
    """How often random walks from the first link pass along each edge of an entity."""
    ends = ends.with_columns(degree=pl.len().over("left"))
    start = visits = links.head(1).select("left", merit=1.0)
    for _ in range(CORNER_STEPS):
        moved = visits.join(ends, "left").select(
            left="neighbour", merit=0.9 * pl.col("merit") / pl.col("degree")
        )
        visits = pl.concat([start, moved]).group_by("left").agg(pl.col("merit").sum())
    per_edge = (pl.col("merit") / pl.col("degree")).round_sig_figs(6)
    return visits.join(ends.unique("left"), "left").select("left", merit=per_edge)
