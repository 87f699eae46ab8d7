"""Candidates from the walk: a neighbour, its match, and the entities around that match."""

from functools import partial

import numpy as np

from kgweld.evidence.context import Side
from kgweld.evidence.search import Search
from kgweld.evidence.topology import Topology
from kgweld.kernels import Floats, Ints, kernel
from kgweld.sparse import Rows, entries, length, value_at

FEWEST_CANDIDATES, MOST_CANDIDATES = 12, 32
ANY_RELATION = 0.1  # the worth of a shared neighbour when the relations do not agree


def search_through_fans(near: Side, far: Side, agreement: Rows) -> Search:
    """`agreement` maps near roles to far roles."""
    likely = near.matches.keeping(near.matches.values >= 0.1)
    queries = partial(_queries, near.graph, far.graph, likely, agreement)
    # Hubs are near everything, and would otherwise fill every list.
    appeal = far.appeal() / (1 + far.graph.degrees()) ** 0.25
    # In a dense graph, many entities share a few neighbours by chance.
    count = int(np.clip(far.graph.degrees().mean(), FEWEST_CANDIDATES, MOST_CANDIDATES))
    return Search.of(queries, near.searching, far.graph.members, appeal, count)


def _queries(near: Topology, far: Topology, matches: Rows, agreement: Rows, askers: Ints) -> Rows:
    return Rows(*_weighted_fans(near, far, matches, agreement, askers), len(far.fans.columns))


@kernel
def _weighted_fans(
    near: Topology, far: Topology, matches: Rows, agreement: Rows, askers: Ints
) -> tuple[Ints, Ints, Floats]:
    size = 0
    for asker in askers:
        for edge in entries(near.neighbours, asker):
            for match in entries(matches, near.neighbours.columns[edge]):
                size += length(far.fans, matches.columns[match])
    starts = np.zeros(len(askers) + 1, np.int32)
    fans, weights = np.empty(size, np.int32), np.empty(size, np.float32)
    count = 0
    for row in range(len(askers)):
        for edge in entries(near.neighbours, askers[row]):
            for match in entries(matches, near.neighbours.columns[edge]):
                centre = matches.columns[match]
                for fan in entries(far.fans, centre):
                    alike = 0.0
                    for role in entries(near.roles, edge):
                        agrees = value_at(
                            agreement, near.roles.columns[role], far.fans.columns[fan]
                        )
                        alike = max(alike, agrees)
                    weight = alike / np.sqrt(far.fans.values[fan])
                    weight += ANY_RELATION / np.sqrt(length(far.neighbours, centre))
                    fans[count], weights[count] = fan, matches.values[match] * weight
                    count += 1
        starts[row + 1] = count
    return starts, fans, weights
