"""What the agreement of all corresponding fields is worth together."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats, Mask
from kgweld.features.values.comparisons import Comparison
from kgweld.features.values.correspondence import Compared, Correspondence, random_pairs
from kgweld.features.values.fields import Field
from kgweld.features.values.odds import MDistribution

MOST_PAIRS = 4000  # to learn from. Entities are numbered at random, so the first are a fair sample
FEWEST_REPEATS = 5
RELATIVE_DOUBT = 5.0
RELATIVE_FITS = 2
# In log-odds. EM takes imperfect counterparts for relatives too, and so counts too many.
RELATIVE_DISCOUNT = 2.2


class Weight(NamedTuple):
    """Per pair, in log-odds."""

    support: Floats
    against: Floats
    strongest: Floats


@dataclass(frozen=True)
class Weighing:
    """A pair is counterparts, unrelated, or relatives such as two plants on one site.

    Relatives agree in several fields at once, so adding up those fields would link them.
    """

    correspondences: list[Correspondence]
    novelty: Floats  # per correspondence, the share of it that the others do not repeat
    counterparts: list[MDistribution]
    relatives: list[MDistribution]
    related: float = 0.0  # the share of all pairs that are relatives

    @property
    def comparisons(self) -> list[Comparison]:
        return [each.comparison for each in self.correspondences]

    @classmethod
    def of(cls, correspondences: list[Correspondence], links: Candidates) -> "Weighing":
        counterparts = _closeness(correspondences, links)
        sample = random_pairs(links.shape, MOST_PAIRS).without(links)
        ratios = _ratios([each.compare(sample) for each in correspondences], counterparts, sample)
        ratios -= ratios.sum(axis=1, keepdims=True) / max(len(sample), 1)
        ratios /= np.linalg.norm(ratios, axis=1, keepdims=True) + 1e-9
        comparisons = [each.comparison for each in correspondences]
        restated = _restated([c.left for c in comparisons]) & _restated(
            [c.right for c in comparisons]
        )
        repeats = np.maximum(np.maximum(ratios @ ratios.T, 0) ** 2, restated).sum(axis=1)
        loose = [MDistribution.loose(2 / max(links.shape))] * len(correspondences)
        return cls(correspondences, 1 / np.maximum(repeats, 1), counterparts, loose)

    def learnt(self, links: Candidates, alike: Candidates, matched: float) -> "Weighing":
        """`alike` holds nearly all relatives, scored by the belief that they are counterparts."""
        sample = alike[:: 1 + len(alike) // (2 * MOST_PAIRS)]
        compared = [each.compare(sample) for each in self.correspondences]
        pairs = links.shape[0] * links.shape[1] * (len(sample) + 1) / (len(alike) + 1)
        counterparts = _closeness(self.correspondences, links)
        # A copy of a counterpart loses in the competition, but must not pass for a relative.
        prior = np.log((matched + 1e-3) / links.shape[0] / links.shape[1])
        others = np.logaddexp(0, self.novelty @ _ratios(compared, counterparts, sample) + prior)
        relatives, related = self.relatives, self.related or 1 / max(links.shape)
        for _ in range(RELATIVE_FITS if self.related else 2 * RELATIVE_FITS):
            log_odds = self.novelty @ _ratios(compared, relatives, sample) + np.log(related)
            members = np.maximum(1 - sample.score, 0) * np.exp(-np.logaddexp(0, others - log_odds))
            related = float(members.sum() + 0.01) / pairs
            relatives = [each.closeness(members, RELATIVE_DOUBT) for each in compared]
        return replace(self, counterparts=counterparts, relatives=relatives, related=related)

    def parts(self, pairs: Candidates) -> Floats:
        """Each correspondence's log-odds, shaped (correspondences, pairs)."""
        compared = [each.compare(pairs) for each in self.correspondences]
        return self.novelty[:, None] * _ratios(compared, self.counterparts, pairs)

    def weigh(self, pairs: Candidates) -> Weight:
        compared = [each.compare(pairs) for each in self.correspondences]
        ratios = _ratios(compared, self.counterparts, pairs)
        strongest = ratios.max(axis=0, initial=0)
        support = np.maximum(self.novelty @ np.maximum(ratios, 0), strongest)
        if self.related and len(compared) > 1:  # one field alone cannot depend on another
            log_odds = self.novelty @ _ratios(compared, self.relatives, pairs)
            support -= np.logaddexp(0, log_odds + np.log(self.related) - RELATIVE_DISCOUNT)
        return Weight(np.maximum(support, 0), self.novelty @ np.maximum(-ratios, 0), strongest)


def _restated(fields: list[Field]) -> Mask:
    """Per two fields, whether each fixes the other, as a town and its postcode do.

    Random pairs share a town too seldom to show that.
    """
    follows = np.zeros((len(fields), len(fields)), bool)
    for row, field in enumerate(fields):
        order = np.argsort(field.codes, kind="stable")
        repeats = np.flatnonzero(np.diff(field.codes[order]) == 0)[:MOST_PAIRS]
        first, second = field.entities[order[repeats]], field.entities[order[repeats + 1]]
        for column, other in enumerate(fields if len(repeats) >= FEWEST_REPEATS else []):
            rows = np.stack([other.rows(first), other.rows(second)])
            ours, theirs = other.codes[rows[:, (rows >= 0).all(axis=0)]]
            follows[row, column] = (ours == theirs).sum() >= max(0.9 * len(ours), FEWEST_REPEATS)
    return follows & follows.T


def _closeness(correspondences: list[Correspondence], links: Candidates) -> list[MDistribution]:
    sample = links[:MOST_PAIRS]
    return [each.compare(sample).closeness(sample.score) for each in correspondences]


def _ratios(compared: list[Compared], classes: list[MDistribution], pairs: Candidates) -> Floats:
    """Shaped (correspondences, pairs)."""
    rows = [each.log_ratio(closeness) for each, closeness in zip(compared, classes, strict=True)]
    return np.array(rows, np.float32).reshape(len(rows), len(pairs))
