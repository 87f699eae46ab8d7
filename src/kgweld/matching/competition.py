"""From the scores of single pairs to beliefs that respect one-to-one."""

from typing import NamedTuple

import numpy as np

from kgweld.candidates import Candidates
from kgweld.kernels import Floats, Mask, helper, kernel, prefetch
from kgweld.settings import Side
from kgweld.sparse import Rows, entries, length

# Passes over all pairs come first and last. Those between leave out the pairs that change nothing.
FIRST_PASSES, PASSES, LAST_PASSES = 3, 16, 1
NEGLIGIBLE = 3e-4  # as a share of an entity's offers
# Plain belief propagation (1.0) turns a slight lead among look-alikes into certainty.
ECHO_REMOVED = 0.8
AHEAD = 32  # pairs


class Outcome(NamedTuple):
    """Three numbers per pair."""

    belief: Floats
    left_freedom: Floats  # the chance that no other candidate takes the left entity
    right_freedom: Floats


def compete(log_odds: Candidates) -> Outcome:
    """Belief propagation over partial matchings. Scores are log-odds against "no counterpart"."""
    odds = log_odds.scored(_odds(log_odds)).rows()
    freedom = np.zeros(len(log_odds), np.float32)
    totals = _propagate(odds, freedom, np.ones(odds.width), FIRST_PASSES)
    matters = _conclude(odds, freedom, totals)[2]
    own = freedom[matters]
    totals = _propagate(odds.keeping(matters), own, totals, PASSES)
    freedom[matters] = own
    totals = _propagate(odds, freedom, totals, LAST_PASSES)
    belief, right_freedom, _ = _conclude(odds, freedom, totals)
    return Outcome(belief, freedom, right_freedom)


def choose_freely(log_odds: Candidates, many: Side) -> Outcome:
    """Each entity of the `many` side picks for itself, whoever else picks the same."""
    odds = _odds(log_odds)
    entity, free = getattr(log_odds, many), np.ones(len(odds), np.float32)
    return Outcome(odds / (1 + np.bincount(entity, odds)[entity]), free, free)


def _odds(log_odds: Candidates) -> Floats:
    odds = np.clip(log_odds.score, -30, 30)
    return np.exp(odds, out=odds)


@kernel
def _propagate(odds: Rows, left_freedom: Floats, totals: Floats, passes: int) -> Floats:
    """Each entity adds up its offers, and tells each candidate how free the others leave it.

    `totals` are those of the right entities. The left ones' freedoms are changed in place.
    """
    offers = np.empty(_longest(odds))
    for _ in range(passes):
        following = np.ones(len(totals))
        for row in range(len(odds.starts) - 1):
            first, total = odds.starts[row], 1.0
            for pair in entries(odds, row):
                offers[pair - first] = odds.values[pair] * _freedom(
                    odds, left_freedom, totals, pair
                )
                total += offers[pair - first]
                prefetch(following, odds.columns[pair])
            for pair in entries(odds, row):
                left_freedom[pair] = 1 / (total - ECHO_REMOVED * offers[pair - first])
                following[odds.columns[pair]] += odds.values[pair] * left_freedom[pair]
        totals = following
    return totals


@kernel
def _conclude(odds: Rows, left_freedom: Floats, totals: Floats) -> tuple[Floats, Floats, Mask]:
    """The beliefs, the right entities' freedoms, and the pairs that matter to either entity."""
    belief, right_freedom = np.empty_like(left_freedom), np.empty_like(left_freedom)
    matters = np.empty(len(belief), np.bool_)
    for row in range(len(odds.starts) - 1):
        total = 1.0
        for pair in entries(odds, row):
            right_freedom[pair] = _freedom(odds, left_freedom, totals, pair)
            total += odds.values[pair] * right_freedom[pair]
        for pair in entries(odds, row):
            views = right_freedom[pair] / total, left_freedom[pair] / totals[odds.columns[pair]]
            # The lesser view, so that no entity's beliefs add up to more than 1.
            belief[pair] = odds.values[pair] * min(views)
            matters[pair] = odds.values[pair] * max(views) > NEGLIGIBLE
    return belief, right_freedom, matters


@helper
def _freedom(odds: Rows, left_freedom: Floats, totals: Floats, pair: int) -> float:
    """That of the pair's right entity."""
    prefetch(totals, odds.columns[min(pair + AHEAD, len(odds.columns) - 1)])
    others = totals[odds.columns[pair]] - ECHO_REMOVED * odds.values[pair] * left_freedom[pair]
    return 1 / max(others, 1.0)


@helper
def _longest(rows: Rows) -> int:
    longest = 0
    for row in range(len(rows.starts) - 1):
        longest = max(longest, length(rows, row))
    return longest
