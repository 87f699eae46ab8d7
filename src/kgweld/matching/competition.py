"""From the scores of single pairs to beliefs that respect one-to-one."""

from typing import NamedTuple

import numpy as np

from kgweld.candidates import Candidates
from kgweld.kernels import Floats, Ints, helper, kernel
from kgweld.settings import Side

PASSES = 20
# Plain belief propagation (1.0) turns a slight lead among look-alikes into certainty.
ECHO_REMOVED = 0.8


class Outcome(NamedTuple):
    """Three numbers per pair."""

    belief: Floats
    left_freedom: Floats  # the chance that no other candidate takes the left entity
    right_freedom: Floats


def compete(log_odds: Candidates) -> Outcome:
    """Belief propagation over partial matchings. Scores are log-odds against "no counterpart"."""
    odds = _odds(log_odds)
    return Outcome(*_propagate(log_odds.left, log_odds.right, odds, *log_odds.shape))


def choose_freely(log_odds: Candidates, many: Side) -> Outcome:
    """Each entity of the `many` side picks for itself, whoever else picks the same."""
    odds = _odds(log_odds)
    entity, free = getattr(log_odds, many), np.ones(len(odds), np.float32)
    return Outcome(odds / (1 + np.bincount(entity, odds)[entity]), free, free)


def _odds(log_odds: Candidates) -> Floats:
    return np.exp(np.clip(log_odds.score, -30, 30)).astype(np.float64)


@kernel
def _propagate(
    left: Ints, right: Ints, odds: Floats, left_count: int, right_count: int
) -> tuple[Floats, Floats, Floats]:
    left_freedom, right_freedom = np.ones(len(odds)), np.ones(len(odds))
    left_total, right_total = np.ones(left_count), np.ones(right_count)
    for _ in range(PASSES):
        _answer(left, odds, right_freedom, left_total, left_freedom)
        _answer(right, odds, left_freedom, right_total, right_freedom)
    _answer(left, odds, right_freedom, left_total, np.ones(len(odds)))  # only for the totals
    belief = np.empty(len(odds), np.float32)
    for pair in range(len(odds)):
        # The lesser view, so that no entity's beliefs add up to more than 1.
        belief[pair] = odds[pair] * min(
            right_freedom[pair] / left_total[left[pair]],
            left_freedom[pair] / right_total[right[pair]],
        )
    return belief, left_freedom, right_freedom


@helper
def _answer(entity: Ints, odds: Floats, offered: Floats, total: Floats, freedom: Floats) -> None:
    """Each entity adds up its offers, and tells each candidate how free the others leave it."""
    for index in range(len(total)):
        total[index] = 1.0
    for pair in range(len(odds)):
        total[entity[pair]] += odds[pair] * offered[pair]
    for pair in range(len(odds)):
        freedom[pair] = 1 / (total[entity[pair]] - ECHO_REMOVED * odds[pair] * offered[pair])
