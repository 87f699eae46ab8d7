"""Candidates from the walk: a neighbour, its match, and the entities around that match."""

from functools import partial

import numpy as np

from kgweld.blocking.search import Search
from kgweld.core.kernels import Floats, Ints, kernel
from kgweld.core.parameters import PARAMETERS
from kgweld.core.sparse import Csr, entries, value_at
from kgweld.core.topology import Topology
from kgweld.features.context import SideBeliefs


def search_through_role_groups(near: SideBeliefs, far: SideBeliefs, agreement: Csr) -> Search:
    """`agreement` maps near roles to far roles."""
    queries = partial(_queries, near.graph, far.graph, near.likely, agreement)
    # Hubs are near everything, and would otherwise fill every list.
    appeal = far.appeal() / (1 + far.graph.degrees()) ** 0.25
    # In a dense graph, many entities share a few neighbours by chance.
    count = int(np.clip(far.graph.degrees().mean(), *PARAMETERS.neighbour_candidates))
    return Search.of(queries, near.searching, far.graph.members, appeal, count)


def _queries(near: Topology, far: Topology, matches: Csr, agreement: Csr, askers: Ints) -> Csr:
    """Each step of the walk is taken for all askers at once, so that its reads overlap."""
    edges = near.neighbours.take(askers)
    centres = matches.take(edges.columns)
    role_groups = far.role_groups.take(centres.columns)
    degrees = far.neighbours.starts[centres.columns + 1] - far.neighbours.starts[centres.columns]
    roles = near.roles.take(near.neighbours.places(askers))
    plain = PARAMETERS.any_relation / np.sqrt(np.maximum(degrees, 1))
    weights = _weights(roles, centres, plain, role_groups, agreement)
    starts = role_groups.starts[centres.starts[edges.starts]]
    return Csr(
        starts, far.role_groups.places(centres.columns), weights, len(far.role_groups.columns)
    )


@kernel
def _weights(roles: Csr, centres: Csr, plain: Floats, role_groups: Csr, agreement: Csr) -> Floats:
    """`roles` and `centres` have a row for each edge, and the others have one for each centre."""
    weights = np.empty(len(role_groups.columns), np.float32)
    for edge in range(len(roles.starts) - 1):
        for centre in entries(centres, edge):
            for group in entries(role_groups, centre):
                alike = 0.0
                for role in entries(roles, edge):
                    alike = max(
                        alike, value_at(agreement, roles.columns[role], role_groups.columns[group])
                    )
                weight = alike / np.sqrt(role_groups.values[group]) + plain[centre]
                weights[group] = centres.values[centre] * weight
    return weights
