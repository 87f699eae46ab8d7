"""Evidence from the values of properties that correspond."""

from concurrent.futures import Executor
from dataclasses import dataclass, replace
from types import MappingProxyType

import numpy as np

from kgweld.candidates import Candidates
from kgweld.evidence.context import Context
from kgweld.evidence.records import Records
from kgweld.kernels import Floats, Mask, map_blocks
from kgweld.sparse import Rows
from kgweld.values.comparisons import Vectors
from kgweld.values.correspondence import Correspondence
from kgweld.values.fields import Fields
from kgweld.values.pairing import Pins, pair_fields
from kgweld.values.weighing import Weighing, E

UNIT = 5.0  # the log-odds of one unit of a measurement
USUAL_PRIOR = -4.5  # the log-odds that the fixed score starts from
FIRM = 0.5  # faint beliefs would keep each other alive where the graphs share nothing
HOPED_OVERLAP = 0.2
HOPELESS = 2.0  # in log-odds: pairs with less are not proposed
FEWEST_SAMPLES = 20_000
BLOCK = 16_384


@dataclass(frozen=True)
class ValueEvidence:
    """What has been learnt about the values. One round hands it to the next."""

    weighing: Weighing
    proposals: Candidates
    matched: float  # how many entities are believed to have a counterpart
    paired_on: int  # how many links the properties were paired on

    weights = MappingProxyType({"values": UNIT, "values against": 0.0, "strongest value": 0.0})

    def __call__(self, context: Context) -> "ValueEvidence":
        return self

    def learnt(self, beliefs: Candidates, done) -> "ValueEvidence":
        links = beliefs[beliefs.score > FIRM]
        if done <= 2: links = beliefs
        alike = Candidates.union(self.proposals.scored(np.zeros(len(self.proposals))), beliefs)
        weighing = self.weighing.learnt(beliefs, alike)
        return replace(self, weighing=weighing, matched=float(links.score.sum()))

    def propose(self, workers: Executor) -> list[Candidates]:
        return [self.proposals]

    def measure(self, pairs: Candidates) -> dict[str, Floats]:
        support, against, strongest = self.weighing.weigh(pairs)
        left, right = (max(size - self.matched, 0.2 * size) for size in pairs.shape)
        # Rare agreements are there to be found among so many pairs, and have to outweigh them.
        surplus = max(np.log(left * right / (self.matched + 1)) + USUAL_PRIOR, 0)
        return {
            "values": (np.maximum(support - surplus, 0) - against) / UNIT,
            "values against": against / UNIT,
            "strongest value": strongest / UNIT,
        }


class Values:
    """The part that no belief changes."""

    def __init__(
        self,
        fields: Fields,
        pins: Pins,
        similar_names: Candidates,
        eligible: tuple[Mask, Mask],
        workers: Executor,
    ) -> None:
        self._fields, self._pins, self._workers = fields, pins, workers
        self._texts: Rows = fields.text_vectors()
        records = Records(fields, similar_names.shape)
        self._alike = Candidates.union(records.alike(eligible, workers), similar_names)
        self.anchors = records.anchors(self._alike)

    def paired(self, beliefs: Candidates) -> ValueEvidence:
        """Find the corresponding properties afresh."""
        links = beliefs[beliefs.score > FIRM]
        comparisons = pair_fields(self._fields.sides, self._texts, links, self._pins)
        samples = max(FEWEST_SAMPLES, sum(links.shape))
        found = self._workers.map(Correspondence.of, comparisons, [samples] * len(comparisons))
        weighing = Weighing.of(list(found), links)
        nearby = [each.nearby(links.shape) for each in comparisons if isinstance(each, Vectors)]
        alike = Candidates.union(self._alike, *nearby)
        if E("V",0): print(len(links), len(alike), [(c.left.key[:14], c.right.key[:14], c.kind[:3], round(float(w),2)) for c, w in zip(comparisons, weighing.novelty)][:14])

        def is_promising(start: int, stop: int) -> Mask:
            weight = weighing.weigh(alike[start:stop])
            return weight.support - weight.against > HOPELESS

        promising = np.concatenate(map_blocks(self._workers, is_promising, len(alike), BLOCK))
        matched = max(float(links.score.sum()), HOPED_OVERLAP * min(links.shape))
        return ValueEvidence(weighing, alike[promising], matched, len(links))
