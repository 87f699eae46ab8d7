"""Scoring links against a gold standard."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching

from kgweld.api.alignment import Alignment
from kgweld.core.settings import Side, check_member
from kgweld.io.readers.links import read_ids, read_links
from kgweld.io.seeds import PAIR

CONFIDENT = 0.9


@dataclass(frozen=True)
class Score:
    """Precision and recall in the open setting, where every entity was a candidate.

    Seeds are in none of these figures.
    """

    precision: float
    recall: float
    f1: float
    links: int
    judged: int  # links with an end that the gold, or the list without counterparts, knows
    correct: int
    gold: int  # the most gold pairs that can be links at once
    confident_precision: float  # of the judged links with confidence 0.9 or more
    confident_mean: float  # their mean confidence
    confident_share: float  # of all links


@dataclass(frozen=True)
class Ranking:
    """Ranking metrics in the closed setting, where only test entities were candidates."""

    hits_at_1: float
    hits_at_10: float
    mrr: float


def evaluate(
    links: Any, gold: Any, *, no_counterpart: Any = None, many: str | None = None
) -> Score:
    """Score an `Alignment`, or links in any form that `seeds` takes, against gold links.

    Args:
        no_counterpart: Ids known to have none, as a sequence or a file with one on each line.
        many: `left` or `right`, if several entities of that side may link to the same one.
            Recall is then over that side's entities in the gold.
    """
    side = None if many is None else check_member("side", many, Side)
    nothing = pl.Series(dtype=pl.String)
    made = read_links(links.links if isinstance(links, Alignment) else links, nothing).pairs
    ids = pl.concat([made["left"], made["right"]])
    truth = read_links(gold, ids, may_be_empty=no_counterpart is not None).pairs
    turned = truth.select(left="right", right="left")
    truth = max(truth.select(PAIR), turned, key=lambda pairs: pairs.join(made, on=PAIR).height)
    alone = nothing if no_counterpart is None else read_ids(no_counterpart)

    seeds, found = made.filter("is_seed"), made.filter(~pl.col("is_seed"))
    judged = found.filter(
        pl.any_horizontal(
            pl.col(end).is_in(pl.concat([truth[end], alone]).implode()) for end in PAIR
        )
    )
    truth = truth.join(seeds, on="left", how="anti").join(seeds, on="right", how="anti")
    correct = judged.join(truth, on=PAIR, how="semi")
    reachable = _most_links(truth, side)
    precision = _ratio(correct.height, judged.height)
    recall = _ratio(_most_links(correct, side), reachable)
    confident_found, confident_judged, confident_correct = (
        int((part["confidence"] >= CONFIDENT).sum()) for part in (found, judged, correct)
    )
    confidence = judged["confidence"]
    return Score(
        precision,
        recall,
        _ratio(2 * precision * recall, precision + recall),
        found.height,
        judged.height,
        correct.height,
        reachable,
        _ratio(confident_correct, confident_judged),
        _ratio(float(confidence.filter(confidence >= CONFIDENT).sum()), confident_judged),
        _ratio(confident_found, found.height),
    )


def rank(candidates: pl.DataFrame, gold: pl.DataFrame) -> Ranking:
    """Hits@1, Hits@10 and the mean reciprocal rank of the gold partners.

    `candidates` lists each left entity's best first. A partner that is not there is a miss.
    """
    ranked = candidates.with_columns(rank=pl.int_range(1, pl.len() + 1).over("left"))
    ranks = ranked.join(gold, on=PAIR, how="semi")["rank"].to_numpy()
    totals = ((ranks == 1).sum(), (ranks <= 10).sum(), (1 / ranks).sum())
    return Ranking(*(_ratio(float(total), gold.height) for total in totals))


def _most_links(pairs: pl.DataFrame, many: Side | None) -> int:
    """How many of the pairs can be links at once."""
    if many or pairs.is_empty():
        return pairs[many or "left"].n_unique()
    rows, columns = (pairs[side].rank("dense").to_numpy().astype(np.int32) for side in PAIR)
    matched = maximum_bipartite_matching(csr_array((np.ones(len(rows)), (rows, columns))))
    return int((matched >= 0).sum())


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
