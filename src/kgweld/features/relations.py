"""Which relations of the two graphs correspond, judged by the edges between matched entities."""

from dataclasses import dataclass

import numpy as np

from kgweld.core.kernels import Floats, Ints, kernel
from kgweld.core.parameters import PARAMETERS
from kgweld.core.sparse import Csr, entries, find
from kgweld.core.topology import Topology
from kgweld.runtime.workers import Workers, blocks


@dataclass(frozen=True)
class RoleAgreement:
    """Expected edge counts under the current beliefs."""

    support: Csr  # left role -> right roles, valued by the edges that they share
    left_edges: Floats  # per left role, the edges with both ends matched
    right_edges: Floats

    def left_within_right(self) -> Floats:
        """Per entry of `support`, the share of the left role's edges that have the right role."""
        return self.support.values / (
            self.left_edges[self.support.row_of_entries()] + PARAMETERS.role_doubt
        )

    def right_within_left(self) -> Floats:
        return self.support.values / (
            self.right_edges[self.support.columns] + PARAMETERS.role_doubt
        )


def agree_roles(left: Topology, right: Topology, beliefs: Csr, workers: Workers) -> RoleAgreement:
    shape = (left.roles.width, right.roles.width)

    def count(rows: slice) -> Csr:
        ours, theirs, weights = _shared_edges(
            left, right, beliefs, rows.start, rows.stop, PARAMETERS.walked_belief
        )
        return Csr.summing(ours, theirs, weights, shape)

    parts = workers.here(count, blocks(left.neighbours.width))
    left_roles = np.concatenate([part.row_of_entries() for part in parts])
    right_roles = np.concatenate([part.columns for part in parts])
    weights = np.concatenate([part.values for part in parts])
    # Each edge was counted from one end. From the other, both roles are the inverses.
    support = Csr.summing(
        np.concatenate([left_roles, left_roles ^ 1]),
        np.concatenate([right_roles, right_roles ^ 1]),
        np.concatenate([weights, weights]),
        shape,
    )
    matched = beliefs.totals(), beliefs.column_totals()
    return RoleAgreement(support, *workers.here(_matched_edges, (left, right), matched))


def _matched_edges(graph: Topology, matched: Floats) -> Floats:
    per_group = (graph.members.matrix() @ matched) * matched[graph.role_groups.row_of_entries()]
    return np.bincount(
        graph.role_groups.columns, per_group, minlength=graph.role_groups.width
    ).astype(np.float32)


@kernel
def _shared_edges(
    left: Topology, right: Topology, beliefs: Csr, start: int, stop: int, faint: float
) -> tuple[Ints, Ints, Floats]:
    """Left role, right role and weight of each pair of edges whose ends both match."""
    size = 2 * int(left.neighbours.starts[stop] - left.neighbours.starts[start])
    while True:
        left_roles, right_roles = np.empty(size, np.int32), np.empty(size, np.int32)
        weights = np.empty(size, np.float32)
        count = 0
        for entity in range(start, stop):
            for match in entries(beliefs, entity):
                for left_edge in entries(left.neighbours, entity):
                    if left.neighbours.columns[left_edge] < entity:
                        continue
                    for far_match in entries(beliefs, left.neighbours.columns[left_edge]):
                        weight = beliefs.values[match] * beliefs.values[far_match]
                        if weight < faint:
                            continue
                        right_edge = find(
                            right.neighbours, beliefs.columns[match], beliefs.columns[far_match]
                        )
                        if right_edge < 0:
                            continue
                        for left_role in entries(left.roles, left_edge):
                            for right_role in entries(right.roles, right_edge):
                                if count < size:
                                    left_roles[count] = left.roles.columns[left_role]
                                    right_roles[count] = right.roles.columns[right_role]
                                    weights[count] = weight
                                count += 1
        if count <= size:
            return left_roles[:count], right_roles[:count], weights[:count]
        size = count
