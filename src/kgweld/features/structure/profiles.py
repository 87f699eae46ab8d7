"""Evidence from the relations that lead to neighbours which are not matched yet."""

from types import MappingProxyType

import numpy as np

from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats
from kgweld.core.sparse import Csr, paired_dots
from kgweld.features.context import EITHER, FOR, Context, Evidence, SideBeliefs


class ProfileEvidence(Evidence):
    """Two entities that each have an unmatched spouse are more alike than two that do not."""

    kind = "relations"
    signs = MappingProxyType({"open relations": FOR, "left open": EITHER, "right open": EITHER})

    def __init__(self, context: Context) -> None:
        roles = context.roles
        mutual = np.sqrt(roles.left_within_right() * roles.right_within_left())
        translation = roles.support.with_values(mutual).keeping(mutual >= 0.05)
        left, self._right = _profiles(context.left), _profiles(context.right)
        self._translated = left.times(translation)
        self._left_norms = _norms(left, translation)
        self._right_norms = _norms(self._right, translation.transposed())

    def measure(self, pairs: Candidates) -> dict[str, Floats]:
        left, right = self._left_norms[pairs.left], self._right_norms[pairs.right]
        overlap = paired_dots(self._translated, self._right, pairs.left, pairs.right)
        return {
            "open relations": overlap / left / right,
            "left open": np.log(1 + left),
            "right open": np.log(1 + right),
        }


def _profiles(side: SideBeliefs) -> Csr:
    """Entity -> roles, valued by the root of how many unmatched neighbours it has in that role."""
    edges, roles = side.graph.neighbours, side.graph.roles
    unmatched = np.repeat(1 - side.matched[edges.columns], roles.lengths())
    listed = Csr(roles.starts[edges.starts], roles.columns, unmatched, roles.width)
    counts = Csr.of(listed.keeping(unmatched > 0.01).matrix())
    return counts.with_values(np.sqrt(counts.values))


def _norms(profiles: Csr, translation: Csr) -> Floats:
    return np.sqrt(profiles.weighted_squares(translation.totals()) + 0.1)
