"""What the agreement of each pair of corresponding fields is worth."""

from dataclasses import dataclass, replace

import numpy as np

from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats, Mask
from kgweld.core.parameters import PARAMETERS
from kgweld.core.settings import Side
from kgweld.features.values.comparisons import Comparison
from kgweld.features.values.correspondence import Correspondence, random_pairs
from kgweld.features.values.fields import Field
from kgweld.features.values.odds import MDistribution
from kgweld.runtime.workers import Workers


@dataclass(frozen=True)
class Weighing:
    """Fellegi and Sunter's weights, with fields that repeat each other sharing theirs."""

    correspondences: list[Correspondence]
    repeats: Floats  # (correspondences, correspondences): how far two say the same, from 0 to 1
    counterparts: list[MDistribution]

    @property
    def comparisons(self) -> list[Comparison]:
        return [each.comparison for each in self.correspondences]

    @classmethod
    def of(cls, correspondences: list[Correspondence], links: Candidates) -> Weighing:
        """Before anything is learnt about counterparts. The `links` are no random pairs."""
        count = len(correspondences)
        weighing = cls(correspondences, np.eye(count), [each.expected for each in correspondences])
        sample = random_pairs(links.shape, PARAMETERS.most_examples).without(links)
        ratios, _ = weighing.log_ratios(sample)
        ratios -= ratios.sum(axis=1, keepdims=True) / max(len(sample), 1)
        ratios /= np.linalg.norm(ratios, axis=1, keepdims=True) + 1e-9
        left, right = ([getattr(c, side) for c in weighing.comparisons] for side in Side)
        repeats = np.maximum(
            np.maximum(ratios @ ratios.T, 0) ** 2, _restated(left) & _restated(right)
        )
        return replace(weighing, repeats=np.maximum(repeats, np.eye(count)).round(3))

    def learnt(self, links: Candidates, workers: Workers) -> Weighing:
        """From links that are scored by their weight as examples."""
        counterparts = workers.here(
            lambda each: each.compare(links).closeness(links.score), self.correspondences
        )
        return replace(self, counterparts=counterparts)

    def log_ratios(self, pairs: Candidates) -> tuple[Floats, Floats]:
        """As learnt, and as expected beforehand of fields with one name.

        Both are shaped (correspondences, pairs), with 0 where a value is missing.
        """
        learnt, expected = np.zeros((2, len(self.correspondences), len(pairs)), np.float32)
        for row, each in enumerate(self.correspondences):
            compared = each.compare(pairs)
            learnt[row] = compared.log_ratio(self.counterparts[row])
            if each.comparison.left.key == each.comparison.right.key:
                expected[row] = compared.log_ratio(each.expected)
        return learnt, expected

    def counted_once(self, ratios: Floats) -> Floats:
        """Agreements that repeat each other share their weight, and mute their repeats' dissent."""
        repeats, sizes = self.repeats.astype(np.float32), np.abs(ratios)
        totals = np.where(ratios > 0, repeats @ np.maximum(ratios, 0), repeats @ sizes)
        return ratios * sizes / (totals + np.float32(1e-6))


def _restated(fields: list[Field]) -> Mask:
    """Per two fields, whether each fixes the other, as a town and its postcode do.

    Random pairs share a town too seldom to show that.
    """
    follows, fewest = np.zeros((len(fields), len(fields)), bool), PARAMETERS.fewest_repeats
    for row, field in enumerate(fields):
        order = np.argsort(field.codes, kind="stable")
        repeats = np.flatnonzero(np.diff(field.codes[order]) == 0)[: PARAMETERS.most_examples]
        first, second = field.entities[order[repeats]], field.entities[order[repeats + 1]]
        for column, other in enumerate(fields if len(repeats) >= fewest else []):
            rows = np.stack([other.rows(first), other.rows(second)])
            ours, theirs = other.codes[rows[:, (rows >= 0).all(axis=0)]]
            follows[row, column] = (ours == theirs).sum() >= max(0.9 * len(ours), fewest)
    return follows & follows.T
