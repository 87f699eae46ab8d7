"""Evidence from two steps away, which reaches past missing edges and unmatched neighbours."""

from concurrent.futures import Executor
from functools import partial
from types import MappingProxyType

import numpy as np

from kgweld.candidates import Candidates
from kgweld.evidence.context import Context, EvidenceSource, Side
from kgweld.evidence.search import search
from kgweld.evidence.topology import Topology
from kgweld.kernels import Floats, Mask
from kgweld.sparse import Rows, paired_dots

SIZE = 32
CANDIDATES = 6


def vicinity_source(left: Topology, right: Topology, workers: Executor) -> EvidenceSource:
    return partial(VicinityEvidence, Vicinities(left, workers), Vicinities(right, workers))


class Vicinities:
    """For each entity, the few others that are best connected to it within two steps."""

    def __init__(self, graph: Topology, workers: Executor) -> None:
        edges, degrees = graph.neighbours, graph.degrees()
        everyone = np.arange(len(degrees))
        # Staying put for the first step makes the second reach the direct neighbours.
        first_steps = Rows.summing(
            np.concatenate([edges.row_of_entries(), everyone]),
            np.concatenate([edges.columns, everyone]),
            np.concatenate([(1 + degrees[edges.columns]) ** -0.5, np.ones_like(degrees)]),
            (len(degrees), len(degrees)),
        )
        close = search(first_steps.take, degrees > 0, edges, (1 + degrees) ** -0.25, SIZE, workers)
        self.members = close[close.left != close.right].rows()
        self.holders = self.members.transposed()

    def norms(self, side: Side) -> Floats:
        """The length of each vicinity's matched part, padded so that a faint one stays faint."""
        return np.sqrt(self.members.weighted_squares(side.matched) + 0.02)

    def images(self, side: Side, wanted: Mask) -> Rows:
        """The wanted entities' vicinities, carried over into the other graph."""
        members = self.members.keeping(np.repeat(wanted, self.members.lengths()))
        return members.times(side.matches.keeping(side.matches.values >= 0.1))


class VicinityEvidence:
    kind = "neighbours"
    weights = MappingProxyType({"vicinity": 2.0})

    def __init__(self, left: Vicinities, right: Vicinities, context: Context) -> None:
        self._left, self._right, self._context = left, right, context
        self._left_norms, self._right_norms = left.norms(context.left), right.norms(context.right)
        self._images = left.images(context.left, np.ones_like(context.left.searching))
        self._back = right.images(context.right, context.right.searching)

    def propose(self, workers: Executor) -> list[Candidates]:
        left, right = self._context.left, self._context.right
        left_appeal, right_appeal = (
            left.appeal() / self._left_norms,
            right.appeal() / self._right_norms,
        )
        return [
            search(
                self._images.take,
                left.searching,
                self._right.holders,
                right_appeal,
                CANDIDATES,
                workers,
            ),
            search(
                self._back.take,
                right.searching,
                self._left.holders,
                left_appeal,
                CANDIDATES,
                workers,
            ).swapped(),
        ]

    def measure(self, pairs: Candidates) -> dict[str, Floats]:
        overlap = paired_dots(self._images, self._right.members, pairs.left, pairs.right)
        return {"vicinity": overlap / self._left_norms[pairs.left] / self._right_norms[pairs.right]}
