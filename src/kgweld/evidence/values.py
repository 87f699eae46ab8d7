"""Evidence from the values of properties that correspond."""

from concurrent.futures import Executor
from dataclasses import dataclass, replace
from types import MappingProxyType

import numpy as np

from kgweld.candidates import Candidates
from kgweld.evidence.context import Context
from kgweld.evidence.records import Records
from kgweld.kernels import Floats, Mask, map_blocks
from kgweld.values.comparisons import Vectors
from kgweld.values.correspondence import Correspondence
from kgweld.values.fields import Fields
from kgweld.values.pairing import Pins, pair_fields
from kgweld.values.weighing import Weighing

UNIT = 5.0  # the log-odds of one unit of a measurement
USUAL_PRIOR = -4.5  # the log-odds that the fixed score starts from
FIRM = 0.5  # faint beliefs would keep each other alive where the graphs share nothing
HOPED_OVERLAP = 0.2
HOPELESS = 2.0  # in log-odds: pairs with less are not proposed
FEWEST_SAMPLES = 20_000
EARLY = 2  # rounds, after which the anchors give way to links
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

    def propose(self, workers: Executor) -> list[Candidates]:
        return [self.proposals]

    def measure(self, pairs: Candidates) -> dict[str, Floats]:
        support, against, strongest = self.weighing.weigh(pairs)
        left, right = (max(size - self.matched, 0.2 * size) for size in pairs.shape)
        # The more pairs there are for each link, the rarer an agreement has to be.
        surplus = np.log(left * right / (self.matched + 1)) + USUAL_PRIOR
        return {
            "values": (np.clip(support - surplus, 0, 2 * support) - against) / UNIT,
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
        self._texts = fields.text_vectors()
        records = Records(fields, similar_names.shape)
        self._alike = Candidates.union(records.alike(eligible, workers), similar_names)
        self.anchors = records.anchors(self._alike)

    def revised(self, known: ValueEvidence, beliefs: Candidates, rounds: int) -> ValueEvidence:
        """Learn from the beliefs after so many rounds."""
        firm = beliefs[beliefs.score > FIRM]
        # Pairing is slow, and only worth repeating while the links multiply.
        if rounds == EARLY or (rounds > EARLY and len(firm) > 3 * known.paired_on + 10):
            known = self.paired(beliefs, known)
        alike = Candidates.union(known.proposals.scored(np.zeros(len(known.proposals))), beliefs)
        matched = float((beliefs if rounds <= EARLY else firm).score.sum())
        return replace(known, weighing=known.weighing.learnt(beliefs, alike), matched=matched)

    def paired(self, beliefs: Candidates, known: ValueEvidence | None = None) -> ValueEvidence:
        """Find the corresponding properties afresh."""
        links = beliefs[beliefs.score > FIRM]
        comparisons = pair_fields(self._fields.sides, self._texts, links, self._pins)
        samples = max(FEWEST_SAMPLES, sum(links.shape))
        found = self._workers.map(Correspondence.of, comparisons, [samples] * len(comparisons))
        weighing = Weighing.of(list(found), links)
        # One more field hardly changes which pairs are worth a look.
        if known and len(_paired(weighing) - _paired(known.weighing)) <= len(comparisons) // 4:
            proposals = known.proposals
        else:
            proposals = self._promising(weighing)
        matched = max(float(links.score.sum()), HOPED_OVERLAP * min(links.shape))
        return ValueEvidence(weighing, proposals, matched, len(links))

    def _promising(self, weighing: Weighing) -> Candidates:
        comparisons = [each.comparison for each in weighing.correspondences]
        nearby = [c.nearby(self._alike.shape) for c in comparisons if isinstance(c, Vectors)]
        alike = Candidates.union(self._alike, *nearby)

        def has_hope(start: int, stop: int) -> Mask:
            weight = weighing.weigh(alike[start:stop])
            return weight.support - weight.against > HOPELESS

        return alike[np.concatenate(map_blocks(self._workers, has_hope, len(alike), BLOCK))]


def _paired(weighing: Weighing) -> set[tuple[tuple[str, ...], ...]]:
    comparisons = (each.comparison for each in weighing.correspondences)
    return {(each.left.properties, each.right.properties) for each in comparisons}
