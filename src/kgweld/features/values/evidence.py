"""Evidence from the values of properties that correspond."""

from dataclasses import dataclass, replace
from functools import partial
from operator import call
from types import MappingProxyType

import numpy as np

from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats, Mask
from kgweld.features.context import NO_EVIDENCE, Context, Evidence
from kgweld.features.text.vectors import spelling_vectors
from kgweld.features.values.bags import TokenBags
from kgweld.features.values.comparisons import Comparison, Vectors
from kgweld.features.values.correspondence import Correspondence, shared_rows
from kgweld.features.values.fields import Fields
from kgweld.features.values.pairing import Pins, pair_fields
from kgweld.features.values.weighing import Weighing
from kgweld.runtime.workers import Workers, blocks

UNIT = 5.0  # the log-odds of one unit of a measurement
FIRM = 0.85  # faint beliefs would keep each other alive where the graphs share nothing
SURE = 0.98
NEAREST_SHARE = 0.8  # of the distance to the next neighbour
HOPED_OVERLAP = 0.2
PAIRING_BELIEF = 0.2  # enough to pair properties on, and what each of a few copies gets
HOPELESS = 2.0  # in log-odds: pairs with less are not proposed
FEWEST_SAMPLES = 20_000
EARLY = 2  # rounds, after which the anchors give way to links


@dataclass(frozen=True)
class ValueEvidence(Evidence):
    """What has been learnt about the values. One round hands it to the next."""

    weighing: Weighing
    proposals: Candidates
    matched: float  # how many entities are believed to have a counterpart
    paired_on: int  # how many links the properties were paired on

    kind = "values"
    weights = MappingProxyType({"values": UNIT, "values against": 0.0, "strongest value": 0.0})

    def __call__(self, context: Context) -> "ValueEvidence":
        return self

    def measure(self, pairs: Candidates) -> dict[str, Floats]:
        support, against, strongest = self.weighing.weigh(pairs)
        left, right = (max(size - self.matched, 0.2 * size) for size in pairs.shape)
        # The more pairs there are for each link, the rarer an agreement has to be.
        surplus = np.log(left * right / (self.matched + 1)) + NO_EVIDENCE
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
        workers: Workers,
    ) -> None:
        self._fields, self._pins, self._workers = fields, pins, workers
        jobs = (
            partial(spelling_vectors, fields.texts),
            partial(TokenBags, fields, similar_names.shape),
        )
        self._texts, records = workers.here(call, jobs)
        self._alike = Candidates.union(records.alike(eligible, workers), similar_names)
        self._anchors = records.anchors(self._alike)
        self._searched: dict[object, Candidates] = {}

    def revised(self, known: ValueEvidence, beliefs: Candidates, rounds: int) -> ValueEvidence:
        """Learn from the beliefs after so many rounds."""
        firm = beliefs.score > FIRM
        # Pairing is slow, and only worth repeating while the links multiply.
        if rounds == EARLY or (rounds > EARLY and firm.sum() > 3 * known.paired_on + 10):
            links = beliefs[beliefs.score > PAIRING_BELIEF]
            known = self._weighed(self._compare(links), links, known)
        alike = Candidates.union(known.proposals.scored(np.zeros(len(known.proposals))), beliefs)
        rows = beliefs.rows()
        # An entity that surely has a counterpart counts, even if copies share the belief.
        totals = np.maximum(rows.totals()[beliefs.left], rows.column_totals()[beliefs.right])
        is_firm = firm | (totals > SURE) | (rounds <= EARLY)
        matched = float(beliefs.score[is_firm].sum())
        return replace(
            known, weighing=known.weighing.learnt(beliefs, alike, matched), matched=matched
        )

    def first(self, known: Candidates, free: tuple[Mask, Mask]) -> ValueEvidence:
        """Before there are beliefs, learn from the known links and from anchors."""
        links = Candidates.union(known, self._anchors.within(free))
        comparisons = self._compare(links)
        # Long vectors share no tokens, but a neighbour far nearer than any other is as good.
        long = [c for c in comparisons if isinstance(c, Vectors) and c.dimensions > 3]
        if long:
            links = Candidates.union(links, *(self._clearly_nearest(c).within(free) for c in long))
            links = links.scored(np.ones(len(links)))
            comparisons = self._compare(links)
        return self._weighed(comparisons, links, None)

    def _compare(self, links: Candidates) -> list[Comparison]:
        return pair_fields(self._fields.sides, self._texts, links, self._pins)

    def _clearly_nearest(self, vectors: Vectors) -> Candidates:
        pairs = self._nearby(vectors)
        _, ours, theirs = shared_rows(vectors.left, vectors.right, pairs)
        pairs = pairs.scored(1 / (vectors.distance(ours, theirs) + 1e-9))
        return pairs[pairs.rival_scores() < NEAREST_SHARE * pairs.score]

    def _nearby(self, vectors: Vectors) -> Candidates:
        key = vectors.left.properties, vectors.right.properties, vectors.points[1][0].tobytes()
        if key not in self._searched:
            self._searched[key] = vectors.nearby(self._alike.shape, self._workers.here)
        return self._searched[key]

    def _weighed(
        self, comparisons: list[Comparison], links: Candidates, known: ValueEvidence | None
    ) -> ValueEvidence:
        samples = max(FEWEST_SAMPLES, sum(links.shape))
        found = self._workers.here(Correspondence.of, comparisons, [samples] * len(comparisons))
        weighing = Weighing.of(found, links)
        # One more field hardly changes which pairs are worth a look.
        if known and len(_paired(weighing) - _paired(known.weighing)) <= len(comparisons) // 4:
            proposals = known.proposals
        else:
            proposals = self._promising(weighing)
        matched = max(float(links.score.sum()), HOPED_OVERLAP * min(links.shape))
        return ValueEvidence(weighing, proposals, matched, len(links))

    def _promising(self, weighing: Weighing) -> Candidates:
        nearby = [self._nearby(c) for c in weighing.comparisons if isinstance(c, Vectors)]
        alike = Candidates.union(self._alike, *nearby)

        def has_hope(block: slice) -> Mask:
            weight = weighing.weigh(alike[block])
            return weight.support - weight.against > HOPELESS

        return alike[np.concatenate(self._workers.here(has_hope, blocks(len(alike), 8192)))]


def _paired(weighing: Weighing) -> set[tuple[tuple[str, ...], ...]]:
    return {(each.left.properties, each.right.properties) for each in weighing.comparisons}
