"""How well two graphs fit as a whole, which decides how much one shared neighbour means.

False links cannot improve these figures.
"""

from dataclasses import dataclass
from types import MappingProxyType

import numpy as np
from scipy.sparse import csr_array, triu

from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats
from kgweld.core.parameters import PARAMETERS
from kgweld.core.topology import Topology
from kgweld.features.context import AGAINST, EITHER, Context, Evidence


@dataclass(frozen=True)
class Fit:
    """A source of evidence. A wedge is two seeds with a common neighbour that is no seed."""

    kept_edges: float  # the share of the edges between seeds that the other graph has too
    kept_wedges: float

    @classmethod
    def of(cls, left: Topology, right: Topology, seeds: Candidates) -> Fit:
        edges, wedges = [], []
        for graph, ends, is_seed in zip(
            (left, right), (seeds.left, seeds.right), seeds.ends(), strict=True
        ):
            around = graph.neighbours.matrix()[:, ends]
            centres = around[~is_seed & (np.diff(around.indptr) <= PARAMETERS.widest_wedge)]
            edges.append(triu(around[ends], 1, "csr"))
            wedges.append(triu(centres.T @ centres, 1, "csr"))
        # Two hubs have common neighbours by chance.
        weights = (1 + left.degrees()[seeds.left] * right.degrees()[seeds.right]) ** -0.5
        return cls(_kept(edges, weights), _kept(wedges, weights))

    def overlap(self) -> float:
        """The other graph keeps a wedge if it has its centre, and both its edges."""
        return min(self.kept_wedges / self.kept_edges**2, 1)

    def __call__(self, context: Context) -> Evidence:
        return FitEvidence(self, context)


class FitEvidence(Evidence):
    kind = "neighbours"
    signs = MappingProxyType(
        {"graphs: lost edges": EITHER, "graphs: lost wedges": AGAINST, "graphs: matched": EITHER}
    )

    def __init__(self, fit: Fit, context: Context) -> None:
        matched = max(side.matched.mean() for side in context.sides(False))
        self._figures = *-np.log([fit.kept_edges, fit.kept_wedges]), 2 * matched**0.5

    def measure(self, pairs: Candidates) -> dict[str, Floats]:
        columns = (np.full(len(pairs), figure, np.float32) for figure in self._figures)
        return dict(zip(self.signs, columns, strict=True))


def closed_cycles(left: Topology, right: Topology, links: Candidates) -> float:
    """The share of the edges between linked entities that both graphs have, beyond a forest.

    Links spread along edges, so even false ones keep those of a forest.
    """
    from scipy.sparse.csgraph import connected_components  # slow to import, and seldom needed

    ours, theirs = (
        graph.neighbours.matrix()[ends][:, ends]
        for graph, ends in ((left, links.left), (right, links.right))
    )
    kept = ours.minimum(theirs)
    forest = len(links) - connected_components(kept, directed=False)[0]
    closed, due = kept.nnz / 2 - forest, min(ours.nnz, theirs.nnz) / 2 - forest
    # Trees have no cycles to close, but only true links cover much of one.
    covered, imagined = len(links) / min(links.shape), PARAMETERS.fit_doubt[0]
    return (closed + imagined * covered / 2) / (due + imagined)


def _kept(counts: list[csr_array[np.float32]], weights: Floats) -> float:
    """Of two counts for each pair of seeds, the share of the lesser total that they agree on."""
    fewer = min(counts, key=lambda each: float(weights @ each @ weights))
    both, total = (
        float(weights @ each @ weights) for each in (counts[0].minimum(counts[1]), fewer)
    )
    cases = total**2 / (float(weights**2 @ fewer @ weights**2) + 1e-30)
    imagined, share = PARAMETERS.fit_doubt
    return max((cases * both / (total + 1e-30) + imagined * share) / (cases + imagined), 0.01)
