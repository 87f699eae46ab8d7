"""Learning which fields correspond, and how closely counterparts agree in them."""

from dataclasses import dataclass

import numpy as np

from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Mask
from kgweld.core.parameters import PARAMETERS
from kgweld.features.values.comparisons import Codes, Vectors
from kgweld.features.values.correspondence import Correspondence, shared_rows
from kgweld.features.values.field_pairs import FieldPair, comparisons_of
from kgweld.features.values.fields import Fields
from kgweld.features.values.odds import MDistribution
from kgweld.features.values.pairing import Pins, pair_fields
from kgweld.features.values.weighing import Weighing
from kgweld.runtime.workers import Workers


@dataclass(frozen=True)
class ValueHabits:
    """What links have shown about the values. `Weighing` explains the figures."""

    pairs: tuple[FieldPair, ...] = ()
    paired_on: int = 0  # how many links
    repeats: tuple[tuple[float, ...], ...] = ()
    counterparts: tuple[tuple[float, ...], ...] = ()


class Values:
    """The fields of two graphs. What is worked out from a pairing of them is kept for reuse."""

    def __init__(
        self, fields: Fields, pins: Pins, shape: tuple[int, int], workers: Workers
    ) -> None:
        self._fields, self._pins, self._shape, self._workers = fields, pins, shape, workers
        self._compared: dict[tuple[FieldPair, ...], list[Correspondence]] = {}
        self._searched: dict[object, Candidates] = {}

    def first(self, known: Candidates, anchors: Candidates, free: tuple[Mask, Mask]) -> ValueHabits:
        """Anchors only show which fields correspond. They may be siblings, so teach no more."""
        links = Candidates.union(known, anchors.within(free))
        pairs = pair_fields(self._fields, links, self._pins)
        # Among long vectors, a neighbour far nearer than any other is as good as an anchor.
        comparisons = comparisons_of(pairs, self._fields)
        if long := [c for c in comparisons if isinstance(c, Vectors) and c.dimensions > 3]:
            links = Candidates.union(links, *(self._clearly_nearest(c).within(free) for c in long))
            links = links.scored(np.ones(len(links)))
            pairs = pair_fields(self._fields, links, self._pins)
        return self._paired(pairs, links)

    def paired_on(self, beliefs: Candidates) -> ValueHabits:
        links = beliefs[beliefs.score > PARAMETERS.pairing_belief]
        return self._paired(pair_fields(self._fields, links, self._pins), links)

    def learnt(self, habits: ValueHabits, links: Candidates) -> ValueHabits:
        weighing = self.weighing(habits).learnt(links, self._workers)
        return _habits(habits.pairs, habits.paired_on, weighing)

    def weighing(self, habits: ValueHabits) -> Weighing:
        counterparts = [MDistribution(np.array(shares)) for shares in habits.counterparts]
        repeats = np.reshape(habits.repeats, (len(counterparts), len(counterparts)))
        return Weighing(self._correspondences(habits.pairs), repeats, counterparts)

    def alike(self, habits: ValueHabits) -> Candidates:
        """The pairs with near vectors or equal codes."""
        comparisons = self.weighing(habits).comparisons
        found = (self._nearby(each) for each in comparisons if isinstance(each, Vectors | Codes))
        return Candidates.union(Candidates.none(self._shape), *found)

    def _paired(self, pairs: tuple[FieldPair, ...], links: Candidates) -> ValueHabits:
        return _habits(pairs, len(links), Weighing.of(self._correspondences(pairs), links))

    def _correspondences(self, pairs: tuple[FieldPair, ...]) -> list[Correspondence]:
        if pairs not in self._compared:
            comparisons = comparisons_of(pairs, self._fields)
            samples = [max(PARAMETERS.random_pairs, sum(self._shape))] * len(comparisons)
            self._compared = {pairs: self._workers.here(Correspondence.of, comparisons, samples)}
        return self._compared[pairs]

    def _clearly_nearest(self, vectors: Vectors) -> Candidates:
        pairs = self._nearby(vectors)
        _, ours, theirs = shared_rows(vectors.left, vectors.right, pairs)
        pairs = pairs.scored(1 / (vectors.distance(ours, theirs) + 1e-9))
        return pairs[pairs.rival_scores() < PARAMETERS.anchor_lead * pairs.score]

    def _nearby(self, comparison: Vectors | Codes) -> Candidates:
        first = comparison.points[1][0].tobytes() if isinstance(comparison, Vectors) else None
        key = comparison.left.properties, comparison.right.properties, first
        if key not in self._searched:
            self._searched[key] = comparison.nearby(self._shape, self._workers.here)
        return self._searched[key]


def _habits(pairs: tuple[FieldPair, ...], paired_on: int, weighing: Weighing) -> ValueHabits:
    counterparts = tuple(tuple(each.shares.tolist()) for each in weighing.counterparts)
    return ValueHabits(pairs, paired_on, tuple(map(tuple, weighing.repeats.tolist())), counterparts)
