"""Candidates from the walk: a neighbour, its match, and the entities around that match."""

from functools import partial

import numpy as np

from kgweld.evidence.context import Side
from kgweld.evidence.search import Search
from kgweld.evidence.topology import Topology
from kgweld.kernels import Floats, Ints, kernel
from kgweld.sparse import Rows, entries, value_at

FEWEST_CANDIDATES, MOST_CANDIDATES = 12, 32
ANY_RELATION = 0.1  # the worth of a shared neighbour when the relations do not agree


def search_through_fans(near: Side, far: Side, agreement: Rows) -> Search:
    """`agreement` maps near roles to far roles."""
    queries = partial(_queries, near.graph, far.graph, near.likely, agreement)
    # Hubs are near everything, and would otherwise fill every list.
    appeal = far.appeal() / (1 + far.graph.degrees()) ** 0.25
    # In a dense graph, many entities share a few neighbours by chance.
    count = int(np.clip(far.graph.degrees().mean(), FEWEST_CANDIDATES, MOST_CANDIDATES))
    return Search.of(queries, near.searching, far.graph.members, appeal, count)


def _queries(near: Topology, far: Topology, matches: Rows, agreement: Rows, askers: Ints) -> Rows:
    """Each step of the walk is taken for all askers at once, so that its reads overlap."""
    edges = near.neighbours.take(askers)
    centres = matches.take(edges.columns)
    fans = far.fans.take(centres.columns)
    degrees = far.neighbours.starts[centres.columns + 1] - far.neighbours.starts[centres.columns]
    weights = _weights(
        near.roles.take(near.neighbours.places(askers)), centres, degrees, fans, agreement
    )
    starts = fans.starts[centres.starts[edges.starts]]
    return Rows(starts, far.fans.places(centres.columns), weights, len(far.fans.columns))


@kernel
def _weights(roles: Rows, centres: Rows, degrees: Ints, fans: Rows, agreement: Rows) -> Floats:
    """`roles` and `centres` have a row for each edge, and `fans` has one for each centre."""
    weights = np.empty(len(fans.columns), np.float32)
    for edge in range(len(roles.starts) - 1):
        for centre in entries(centres, edge):
            for fan in entries(fans, centre):
                alike = 0.0
                for role in entries(roles, edge):
                    alike = max(alike, value_at(agreement, roles.columns[role], fans.columns[fan]))
                weight = alike / np.sqrt(fans.values[fan]) + ANY_RELATION / np.sqrt(degrees[centre])
                weights[fan] = centres.values[centre] * weight
    return weights
