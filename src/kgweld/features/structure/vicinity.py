"""Evidence from two steps away, which reaches past missing edges and unmatched neighbours."""

from functools import partial
from types import MappingProxyType

import numpy as np

from kgweld.blocking.search import Search
from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats, Ints
from kgweld.core.parameters import PARAMETERS
from kgweld.core.sparse import Csr, paired_dots
from kgweld.core.topology import Topology
from kgweld.features.context import FOR, Context, Evidence, EvidenceSource, SideBeliefs
from kgweld.runtime.workers import Workers


def vicinity_source(left: Topology, right: Topology, workers: Workers) -> EvidenceSource:
    found = [search.run(workers) for search in workers.here(Vicinities.search, (left, right))]
    ours, theirs = workers.here(Vicinities, found)
    return partial(VicinityEvidence, ours, theirs)


class Vicinities:
    """For each entity, the few others that are best connected to it within two steps."""

    def __init__(self, close: Candidates) -> None:
        self.members = close[close.left != close.right].rows()
        self.holders = self.members.transposed()

    @staticmethod
    def search(graph: Topology) -> Search:
        edges, degrees = graph.neighbours, graph.degrees()
        everyone = np.arange(len(degrees))
        # Staying put for the first step makes the second reach the direct neighbours.
        first_steps = Csr.summing(
            np.concatenate([edges.row_of_entries(), everyone]),
            np.concatenate([edges.columns, everyone]),
            np.concatenate([(1 + degrees[edges.columns]) ** -0.5, np.ones_like(degrees)]),
            (len(degrees), len(degrees)),
        )
        return Search.of(
            first_steps.take, degrees > 0, edges, (1 + degrees) ** -0.25, PARAMETERS.vicinity
        )

    def norms(self, side: SideBeliefs) -> Floats:
        """The length of each vicinity's matched part, padded so that a faint one stays faint."""
        return np.sqrt(self.members.weighted_squares(side.matched) + 0.02)


class VicinityEvidence(Evidence):
    kind = "neighbours"
    signs = MappingProxyType({"vicinity": FOR})

    def __init__(self, left: Vicinities, right: Vicinities, context: Context) -> None:
        self._sides = [_View(left, context.left), _View(right, context.right)]

    def searches(self, backwards: bool) -> list[Search]:
        near, far = self._sides[::-1] if backwards else self._sides
        appeal = far.side.appeal() / far.norms
        return [
            Search.of(
                near.images,
                near.side.searching,
                far.vicinities.holders,
                appeal,
                PARAMETERS.vicinity_candidates,
            )
        ]

    def measure(self, pairs: Candidates) -> dict[str, Floats]:
        left, right = self._sides
        entities, row = pairs.distinct_lefts()
        overlap = paired_dots(left.images(entities), right.vicinities.members, row, pairs.right)
        return {"vicinity": 2 * overlap / left.norms[pairs.left] / right.norms[pairs.right]}


class _View:
    def __init__(self, vicinities: Vicinities, side: SideBeliefs) -> None:
        self.vicinities, self.side, self.norms = vicinities, side, vicinities.norms(side)

    def images(self, entities: Ints) -> Csr:
        """Their vicinities, carried over into the other graph."""
        return self.vicinities.members.through(entities, self.side.likely)
