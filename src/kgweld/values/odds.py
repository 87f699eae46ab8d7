"""From a distance to odds: how rarely chance comes as close, and how often counterparts do.

Every kind of value is judged on this one scale, so that evidence of any kind can be added up.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kgweld.kernels import Floats

SCALES = 4.0 ** np.arange(-12, 1)
# Before anything is learnt: mostly very close, and a tenth of the time no closer than chance.
PRIOR = np.array([0.36, *[0.06] * 4, *[0.05] * 4, *[0.04] * 2, 0.02, 0.1])
LEAST_SHARES = 0.2 * PRIOR  # or self-training would shrink onto exact copies
FITS = 8


class Chance(NamedTuple):
    """Per pair, the share of unrelated pairs that would be closer, and exactly as close."""

    closer: Floats
    tied: Floats


@dataclass(frozen=True)
class Unrelated:
    """The distances of random pairs."""

    distances: Floats  # ascending, without the zeros
    count: int  # with them
    trusted: int  # the place below which counterparts may make up much of the sample
    power: float  # below that place, the share is taken to shrink as this power of the distance

    @classmethod
    def of(cls, distances: Floats, entities: int, dimensions: int) -> "Unrelated":
        """`entities` is the larger side's count, so one pair in that many may be counterparts.

        The power is estimated, and is at most the number of `dimensions` that the values fill.
        """
        sample = np.sort(distances[distances > 0])
        trusted = min(max(2 * len(distances) // entities, 4), len(sample) // 2)
        far = min(8 * trusted, len(sample) - 1)
        spread = np.log(sample[far] / sample[trusted]) if len(sample) else 0
        power = np.log((far + 2) / (trusted + 1)) / (spread + 1e-9)
        return cls(sample, len(distances), trusted, float(np.clip(power, 1, dimensions)))

    def chance(self, distances: Floats, equal: Floats) -> Chance:
        """`equal` is the chance of no distance at all, which depends on how common a value is."""
        sample, trusted = self.distances, self.trusted
        if not len(sample):
            return Chance(np.where(distances > 0, equal, 0), equal)
        closer, as_close = sample.searchsorted(distances), sample.searchsorted(distances, "right")
        is_beyond = distances < sample[trusted]
        beyond = (trusted + 1) * np.minimum(distances / sample[trusted], 1) ** self.power
        share = np.where(is_beyond, beyond, closer) / self.count
        tied = np.maximum(np.where(is_beyond, 0, as_close - closer) / self.count, equal)
        return Chance(np.minimum(np.where(distances > 0, share + equal, 0), 1 - tied), tied)


@dataclass(frozen=True)
class Closeness:
    """A class of pairs as a mixture: each share lies evenly among the closest at one scale."""

    shares: Floats

    @classmethod
    def fitted(cls, chance: Chance, members: Floats, doubt: float) -> "Closeness":
        """By EM. `members` weighs each pair, and the prior weighs as much as `doubt` pairs."""
        closer, tied = (part[:, None] for part in chance)
        likelihoods = np.clip(SCALES - closer, 0, tied) / SCALES
        shares = PRIOR
        for _ in range(FITS):
            counts = shares * ((members / (likelihoods @ shares)) @ likelihoods) + doubt * PRIOR
            shares = np.maximum(counts / counts.sum(), LEAST_SHARES)
        return cls(shares / shares.sum())

    @classmethod
    def loose(cls, finest: float) -> "Closeness":
        """Spread over the scales from `finest` up."""
        used = min(finest, 1) <= SCALES
        return cls(used / used.sum())

    def log_ratio(self, chance: Chance) -> Floats:
        """How much likelier this closeness is in the class than by chance."""
        within = np.append(0, np.minimum(SCALES[:, None] / SCALES, 1) @ self.shares)
        closer, as_close = (
            np.interp(share, np.append(0, SCALES), within)
            for share in (chance.closer, chance.closer + chance.tied)
        )
        return np.log((as_close - closer) / chance.tied).astype(np.float32)
