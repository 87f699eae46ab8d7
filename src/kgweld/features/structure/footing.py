"""How firmly a link stands without the neighbour that it is about to vouch for.

Any tree fits into any other, so a few false links and their leaves would confirm each other. Here
support flows from the known links and round cycles, but never straight back along an edge.
"""

import numpy as np

from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats, Ints, Mask, helper, kernel
from kgweld.core.sparse import Csr, entries, find
from kgweld.features.context import Context

PASSES = 3


def footings(context: Context, rarity: Floats) -> Floats:
    """Per left edge, from 0 to 1: the footing of the neighbour's link, without that edge."""
    left, best = context.left, Candidates.of_rows(context.left.likely).best_of_each_left()
    partners, beliefs = np.full(len(rarity), -1, np.int32), np.zeros_like(rarity)
    partners[best.left], beliefs[best.left] = best.right, best.score
    edges = left.graph.neighbours
    kept = _kept_edges(edges, context.right.graph.neighbours, partners)
    back = edges.keeping(kept).with_values(np.zeros(kept.sum()))
    # The kept edges run both ways, so their order by neighbour gives each one's reverse.
    reverse = np.argsort(back.columns, kind="stable")
    whole, without = _flow(back, reverse, rarity * beliefs, context.known)
    found = whole[edges.columns]
    found[kept] = without
    return found


@kernel
def _kept_edges(left: Csr, right: Csr, partners: Ints) -> Mask:
    kept = np.zeros(len(left.columns), np.bool_)
    for entity, partner in enumerate(partners):
        if partner >= 0:
            for edge in entries(left, entity):
                kept[edge] = find(right, partner, partners[left.columns[edge]]) >= 0
    return kept


@kernel
def _flow(edges: Csr, reverse: Ints, worth: Floats, known: Mask) -> tuple[Floats, Floats]:
    """The footing of each entity's link, and of each edge's far end without that edge."""
    whole, without = np.zeros(len(worth), np.float32), np.ones(len(reverse), np.float32)
    worths = worth[edges.columns]
    for _ in range(PASSES):
        for entity in range(len(worth)):
            total = np.inf if known[entity] else 0.0
            for edge in entries(edges, entity):
                total += worths[edge] * without[edge]
            whole[entity] = _saturated(total)
            for edge in entries(edges, entity):
                without[reverse[edge]] = _saturated(total - worths[edge] * without[edge])
    return whole, without


@helper
def _saturated(support: float) -> float:
    return 1 - 1 / (1 + 1.5 * max(support, 0)) ** 2
