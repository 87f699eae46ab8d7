"""Evidence from the kind of thing that an entity is, as all its relations show.

A film in one graph has a director, and in the other only a cast. Canonical correlation over the
links finds the mixtures of roles that go together, even where no relation has a counterpart.
"""

from types import MappingProxyType

import numpy as np

from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats, Ints
from kgweld.core.parameters import PARAMETERS
from kgweld.core.sparse import Csr
from kgweld.core.topology import Topology
from kgweld.features.context import AGAINST, FOR, Context, Evidence
from kgweld.features.structure.profiles import role_counts


class Kinds:
    """A source of evidence."""

    def __init__(self, left: Topology, right: Topology) -> None:
        self._traits = _traits(left), _traits(right)

    def __call__(self, context: Context) -> Evidence:
        return KindEvidence(*self._traits, context)


class KindEvidence(Evidence):
    kind = "relations"
    signs = MappingProxyType({"like kind": FOR, "other kind": AGAINST})

    def __init__(self, left: Csr, right: Csr, context: Context) -> None:
        links = Candidates.of_rows(context.left.likely)
        links = links[links.score > 0.5][: 2 * PARAMETERS.most_examples]
        ours, our_mean, our_axes = _whitened(left, links.left)
        theirs, their_mean, their_axes = _whitened(right, links.right)
        together = our_axes.T @ (ours.T @ theirs) @ their_axes
        forth, correlations, back = np.linalg.svd(together, full_matrices=False)
        count = PARAMETERS.kind_axes
        correlations = np.minimum(correlations[:count], 0.95)
        # On each axis, the weight of a squared gap in the log-odds of two normal variables.
        scale = np.sqrt(correlations**2 / (1 - correlations**2))
        stretch = scale * len(links) ** 0.5
        self._left = _placed(left, our_mean, our_axes @ forth[:, :count] * stretch)
        self._right = _placed(right, their_mean, their_axes @ back.T[:, :count] * stretch)
        self._squares = [np.einsum("ij,ij->i", p, p) for p in (self._left, self._right)]
        self._usual = np.float32(1 + scale @ scale / 4)

    def measure(self, pairs: Candidates) -> dict[str, Floats]:
        ours, theirs = self._left.take(pairs.left, axis=0), self._right.take(pairs.right, axis=0)
        dots = np.einsum("ij,ij->i", ours, theirs)
        squares = self._squares[0][pairs.left] + self._squares[1][pairs.right]
        gap = np.maximum(squares - 2 * dots, 0)
        return {
            "like kind": 4 * dots / (squares + self._usual),
            "other kind": np.log(1 + gap / self._usual),
        }


def _traits(graph: Topology) -> Csr:
    """Entity -> the commonest roles, valued by the logarithm of its edges in each."""
    counts = role_counts(graph, np.ones(graph.neighbours.width, np.float32))
    holders = np.bincount(counts.columns, minlength=counts.width)
    commonest = np.argsort(-holders, kind="stable")[: PARAMETERS.kind_roles]
    return Csr.of(counts.with_values(np.log(1 + counts.values)).matrix()[:, commonest])


def _whitened(traits: Csr, entities: Ints) -> tuple[Floats, Floats, Floats]:
    """Their centred traits, the mean, and the axes along which those have a length of about 1."""
    rows = traits.take(entities).matrix().toarray()
    mean = rows.sum(axis=0) / max(len(rows), 1)
    rows -= mean
    spreads, axes = np.linalg.eigh((rows.T @ rows).astype(float))
    lengths = np.sqrt(spreads + PARAMETERS.kind_doubt / 4)
    return rows, mean, axes / lengths


def _placed(traits: Csr, mean: Floats, axes: Floats) -> Floats:
    axes = axes.astype(np.float32)
    return traits.matrix() @ axes - mean @ axes
