"""Three ways from similarities to links: the paper's programme, and the two that it replaces."""

import numpy as np

from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats, Ints, Mask
from kgweld.core.settings import Choice
from kgweld.resolve.assignment import assign


def choose(similarities: Candidates, choice: Choice, k: int) -> Candidates:
    top = similarities[np.minimum(*ranks(similarities)) < k]
    ways = {
        Choice.PROGRAMME: assign,
        Choice.DEFERRED_ACCEPTANCE: defer_acceptance,
        Choice.INDEPENDENT: Candidates.best_of_each_left,
    }
    return ways[choice](top)


def mutually_best(pairs: Candidates) -> Mask:
    return np.maximum(*ranks(pairs)) == 0


def defer_acceptance(pairs: Candidates) -> Candidates:
    """The stable matching. Both sides rank by the same scores, so there is only one."""
    lefts, rights = pairs.left.tolist(), pairs.right.tolist()
    wishes: list[list[int]] = [[] for _ in range(pairs.shape[0])]
    order = np.argsort(-pairs.score, kind="stable")
    for pair in order[::-1].tolist():
        wishes[lefts[pair]].append(pair)
    place, held = np.argsort(order).tolist(), dict[int, int]()
    for suitor in range(len(wishes)):
        while wishes[suitor]:
            offer = wishes[suitor].pop()
            rival = held.setdefault(rights[offer], offer)
            if rival == offer:
                break
            if place[offer] < place[rival]:
                held[rights[offer]], suitor = offer, lefts[rival]
    return pairs[np.isin(np.arange(len(pairs)), list(held.values()))]


def ranks(pairs: Candidates) -> tuple[Ints, Ints]:
    """Each pair's place in its row and in its column, from 0."""
    return _places(pairs.left, pairs.score), _places(pairs.right, pairs.score)


def _places(groups: Ints, scores: Floats) -> Ints:
    order = np.lexsort((-scores, groups))
    places = np.empty_like(order)
    places[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return places
