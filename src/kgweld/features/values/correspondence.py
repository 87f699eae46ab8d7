"""Two fields that say the same thing, and how close chance brings their values."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats, Ints, Mask
from kgweld.features.values.comparisons import Categories, Codes, Comparison
from kgweld.features.values.fields import Field
from kgweld.features.values.odds import DISCRETE_PRIOR, PRIOR, Chance, MDistribution, UDistribution


class Compared(NamedTuple):
    """Some pairs, in one correspondence."""

    present: Mask  # which have both values
    chance: Chance  # of those
    expected: MDistribution  # before anything is learnt

    def closeness(self, members: Floats) -> MDistribution:
        return self.expected.fitted(self.chance, members[self.present])

    def log_ratio(self, closeness: MDistribution) -> Floats:
        """A missing value is no evidence."""
        ratios = np.zeros(len(self.present), np.float32)
        ratios[self.present] = closeness.log_ratio(self.chance)
        return ratios


@dataclass(frozen=True, eq=False)
class Correspondence:
    comparison: Comparison
    unrelated: UDistribution

    @classmethod
    def of(cls, comparison: Comparison, samples: int) -> Correspondence:
        sizes = len(comparison.left.entities), len(comparison.right.entities)
        pairs = random_pairs(sizes, samples)
        distances = comparison.distance(pairs.left, pairs.right)
        return cls(comparison, UDistribution.of(distances, max(sizes), comparison.dimensions))

    @property
    def expected(self) -> MDistribution:
        is_discrete = isinstance(self.comparison, Codes | Categories)
        return MDistribution(DISCRETE_PRIOR if is_discrete else PRIOR)

    def compare(self, pairs: Candidates) -> Compared:
        left, right = self.comparison.left, self.comparison.right
        present, ours, theirs = shared_rows(left, right, pairs)
        # The lesser share, since one graph may repeat a value only by listing a thing twice.
        shares = left.peers[ours] / len(left.peers), right.peers[theirs] / len(right.peers)
        equal = np.minimum(*shares).astype(np.float64)
        distances = self.comparison.distance(ours, theirs)
        return Compared(present, self.unrelated.chance(distances, equal), self.expected)


def shared_rows(left: Field, right: Field, pairs: Candidates) -> tuple[Mask, Ints, Ints]:
    """Which pairs have both fields, and the rows of those in each."""
    ours, theirs = left.rows(pairs.left), right.rows(pairs.right)
    present = (ours >= 0) & (theirs >= 0)
    return present, ours[present], theirs[present]


def random_pairs(shape: tuple[int, int], count: int) -> Candidates:
    random, count = np.random.default_rng(0), min(count, 4 * shape[0] * shape[1])
    left, right = (random.integers(size, size=count) for size in shape)
    return Candidates.of(left, right, 1.0, shape)
