"""From a distance to odds: how rarely chance comes as close, and how often counterparts do.

Every kind of value is judged on this one scale, so that evidence of any kind can be added up.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kgweld.core.kernels import Floats, Ints
from kgweld.core.parameters import PARAMETERS

SCALES = 4.0 ** np.arange(-12, 1)
PRIOR = np.array(PARAMETERS.closeness)
# For values that are equal or not, with nothing between.
DISCRETE_PRIOR = np.array([1 - PRIOR[-1], *[0] * (len(SCALES) - 2), PRIOR[-1]])
FITS = 8
KNOTS = 12_000


class Chance(NamedTuple):
    """Per pair, the share of unrelated pairs that would be closer, and exactly as close."""

    closer: Floats
    tied: Floats


@dataclass(frozen=True)
class UDistribution:
    """The distances of random pairs."""

    knots: Floats  # distinct distances, ascending, without zero and ending in infinity
    closer: Ints  # per knot, how many distances are above zero and below it
    as_close: Ints  # and how many equal it
    count: int  # with the zeros
    trusted: tuple[int, float]  # a rank and its distance, below which counterparts may be many
    power: float  # below it, the share is taken to shrink as this power of the distance

    @classmethod
    def of(cls, distances: Floats, entities: int, dimensions: int) -> UDistribution:
        """`entities` is the larger side's count, so one pair in that many may be counterparts.

        The power is estimated, and is at most the number of `dimensions` that the values fill.
        """
        sample = np.sort(distances[distances > 0])
        trusted = min(max(2 * len(distances) // entities, 4), len(sample) // 2)
        far = min(8 * trusted, len(sample) - 1)
        spread = np.log(sample[far] / sample[trusted]) if len(sample) else 0
        power = np.log((far + 2) / (trusted + 1)) / (spread + 1e-9)
        # Far distances need no fine steps, and few knots stay in the processor's cache.
        kept = sample[:KNOTS], sample[KNOTS :: len(sample) // KNOTS or 1], [np.inf]
        knots = np.unique(np.concatenate(kept))
        closer = sample.searchsorted(knots)
        return cls(
            knots,
            closer,
            sample.searchsorted(knots, "right") - closer,
            len(distances),
            (trusted, sample[trusted] if len(sample) else 0.0),
            float(np.clip(power, 1, dimensions)),
        )

    def chance(self, distances: Floats, equal: Floats) -> Chance:
        """`equal` is the chance of no distance at all, which depends on how common a value is."""
        rank, trusted = self.trusted
        if not trusted:
            return Chance(np.where(distances > 0, equal, 0), equal)
        knot = np.minimum(self.knots.searchsorted(distances), len(self.knots) - 1)
        closer, is_beyond = self.closer[knot].astype(float), distances < trusted
        closer[is_beyond] = (rank + 1) * (distances[is_beyond] / trusted) ** self.power
        as_close = self.as_close[knot] * ((self.knots[knot] == distances) & ~is_beyond)
        least = equal * (distances > 0)
        tied = np.maximum(np.minimum(as_close / self.count, 1 - least), equal)
        return Chance(np.minimum(closer / self.count * (distances > 0) + least, 1 - tied), tied)


@dataclass(frozen=True)
class MDistribution:
    """A class of pairs as a mixture: each share lies evenly among the closest at one scale."""

    shares: Floats

    def fitted(self, chance: Chance, members: Floats) -> MDistribution:
        """By EM, with this one as the prior. `members` weighs each pair."""
        closer, tied = (part[:, None] for part in chance)
        likelihoods = np.clip(SCALES - closer, 0, tied) / SCALES
        shares, doubt = self.shares, PARAMETERS.counterpart_doubt
        for _ in range(FITS):
            counts = (
                shares * ((members / (likelihoods @ shares)) @ likelihoods) + doubt * self.shares
            )
            shares = np.maximum(counts / counts.sum(), PARAMETERS.least_share * self.shares)
        return MDistribution(shares / shares.sum())

    def log_ratio(self, chance: Chance) -> Floats:
        """How much likelier this closeness is in the class than by chance."""
        within = np.append(0, np.minimum(SCALES[:, None] / SCALES, 1) @ self.shares)
        closer, as_close = (
            np.interp(share, np.append(0, SCALES), within)
            for share in (chance.closer, chance.closer + chance.tied)
        )
        return np.log((as_close - closer) / chance.tied).astype(np.float32)
