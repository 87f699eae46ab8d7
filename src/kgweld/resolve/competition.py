"""From the scores of single pairs to beliefs that respect one-to-one."""

from typing import NamedTuple

import numpy as np

from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats, Mask, helper, kernel, prefetch
from kgweld.core.parameters import PARAMETERS
from kgweld.core.settings import Side
from kgweld.core.sparse import Csr, entries, length

# Passes over all pairs come first and last. Those between leave out the pairs that change nothing.
FIRST_PASSES, PASSES, LAST_PASSES = 3, 16, 1
NEGLIGIBLE = 3e-4  # as a share of an entity's offers
ECHO_REMOVED = PARAMETERS.echo_removed  # compiled into the kernels
AHEAD = 48  # pairs


class Outcome(NamedTuple):
    """Three numbers per pair."""

    belief: Floats
    left_freedom: Floats  # the chance that no other candidate takes the left entity
    right_freedom: Floats


def compete(log_odds: Candidates) -> Outcome:
    """Belief propagation over partial matchings. Scores are log-odds against "no counterpart"."""
    odds = log_odds.scored(_odds(log_odds)).rows()
    outcome = Outcome(*(np.zeros(len(log_odds), np.float32) for _ in Outcome._fields))
    freedom, totals = outcome.left_freedom, np.ones((odds.width, 2))
    matters = np.empty(len(log_odds), bool)
    _propagate(odds, freedom, totals, FIRST_PASSES)
    _conclude(odds, totals, outcome, matters)
    places = np.flatnonzero(matters)
    _propagate(odds.keeping(matters), own := freedom[places], totals, PASSES)
    freedom[places] = own
    _propagate(odds, freedom, totals, LAST_PASSES)
    _conclude(odds, totals, outcome, matters)
    return outcome


def choose_freely(log_odds: Candidates, many: Side) -> Outcome:
    """Each entity of the `many` side picks for itself, whoever else picks the same."""
    odds = _odds(log_odds)
    entity, free = getattr(log_odds, many), np.ones(len(odds), np.float32)
    return Outcome(odds / (1 + np.bincount(entity, odds)[entity]), free, free)


def _odds(log_odds: Candidates) -> Floats:
    odds = np.clip(log_odds.score, -30, 30)
    return np.exp(odds, out=odds)


@kernel
def _propagate(odds: Csr, left_freedom: Floats, totals: Floats, passes: int) -> None:
    """Each entity adds up its offers, and tells each candidate how free the others leave it.

    `totals` has each right entity's total and, in the same cache line, room for its next one.
    """
    offers = np.empty(_longest(odds))
    for _ in range(passes):
        for row in range(len(odds.starts) - 1):
            first, total = odds.starts[row], 1.0
            for pair in entries(odds, row):
                offers[pair - first] = odds.values[pair] * _freedom(
                    odds, left_freedom, totals, pair
                )
                total += offers[pair - first]
            for pair in entries(odds, row):
                left_freedom[pair] = 1 / (total - ECHO_REMOVED * offers[pair - first])
                totals[odds.columns[pair], 1] += odds.values[pair] * left_freedom[pair]
        for entity in range(len(totals)):
            totals[entity, 0], totals[entity, 1] = totals[entity, 1], 1.0


@kernel
def _conclude(odds: Csr, totals: Floats, outcome: Outcome, matters: Mask) -> None:
    """Fills in the beliefs, the right freedoms, and which pairs matter to either entity."""
    belief, left_freedom, right_freedom = outcome
    for row in range(len(odds.starts) - 1):
        total = 1.0
        for pair in entries(odds, row):
            right_freedom[pair] = _freedom(odds, left_freedom, totals, pair)
            total += odds.values[pair] * right_freedom[pair]
        for pair in entries(odds, row):
            views = right_freedom[pair] / total, left_freedom[pair] / totals[odds.columns[pair], 0]
            # The lesser view, so that no entity's beliefs add up to more than 1.
            belief[pair] = odds.values[pair] * min(views)
            matters[pair] = odds.values[pair] * max(views) > NEGLIGIBLE


@helper
def _freedom(odds: Csr, left_freedom: Floats, totals: Floats, pair: int) -> float:
    """That of the pair's right entity."""
    prefetch(totals, 2 * odds.columns[min(pair + AHEAD, len(odds.columns) - 1)])
    others = totals[odds.columns[pair], 0] - ECHO_REMOVED * odds.values[pair] * left_freedom[pair]
    return 1 / max(others, 1.0)


@helper
def _longest(rows: Csr) -> int:
    longest = 0
    for row in range(len(rows.starts) - 1):
        longest = max(longest, length(rows, row))
    return longest
