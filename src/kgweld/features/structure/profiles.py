"""Evidence from the relations that an entity has, whichever neighbours they lead to."""

from types import MappingProxyType

import numpy as np

from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats
from kgweld.core.sparse import Csr, paired_dots
from kgweld.core.topology import Topology
from kgweld.features.context import EITHER, FOR, Context, Evidence


class ProfileEvidence(Evidence):
    """Two entities that each have an unmatched spouse are more alike than two that do not."""

    kind = "relations"
    signs = MappingProxyType({"open relations": FOR, "left open": EITHER, "right open": EITHER})

    def __init__(self, context: Context) -> None:
        roles, sides = context.roles, context.sides(False)
        mutual = np.sqrt(roles.left_within_right() * roles.right_within_left())
        translation = roles.support.with_values(mutual).keeping(mutual >= 0.05)
        left, right = (role_counts(side.graph, 1 - side.matched) for side in sides)
        left, right = (counts.with_values(np.sqrt(counts.values)) for counts in (left, right))
        self._open = left.times(translation), right
        self._norms = _norms(left, translation), _norms(right, translation.transposed())

    def measure(self, pairs: Candidates) -> dict[str, Floats]:
        left, right = self._norms[0][pairs.left], self._norms[1][pairs.right]
        return {
            "open relations": paired_dots(*self._open, pairs.left, pairs.right) / left / right,
            "left open": np.log(1 + left),
            "right open": np.log(1 + right),
        }


def role_counts(graph: Topology, weights: Floats) -> Csr:
    """Entity -> roles, valued by the total weight of its neighbours in that role."""
    edges, roles = graph.neighbours, graph.roles
    each = np.repeat(weights[edges.columns], roles.lengths())
    listed = Csr(roles.starts[edges.starts], roles.columns, each, roles.width)
    return Csr.of(listed.keeping(each > 0.01).matrix())


def _norms(profiles: Csr, translation: Csr) -> Floats:
    return np.sqrt(profiles.weighted_squares(translation.totals()) + 0.1)
