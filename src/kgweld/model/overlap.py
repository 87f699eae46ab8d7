"""How many entities have a counterpart, judged by comparing them with those in the holdout."""

import math

import numpy as np

from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats, Ints
from kgweld.core.settings import Side
from kgweld.model.holdout import DECOYS_PER_HIDDEN, Holdout

IN_HOLDOUT = 1 / (1 + DECOYS_PER_HIDDEN)  # the share that the scorer was fitted to
LEAST, MOST = 0.03, 0.97  # the shares that are believed
CAUTION = 0.1  # in log-odds: the scorer does better on the holdout, which it was fitted to


def prior_offsets(
    holdout: Holdout, beliefs: Candidates, degrees: tuple[Floats, Floats]
) -> tuple[Floats, Floats]:
    """Per entity, log-odds to add because its like have a counterpart more or less often."""
    firm = beliefs[beliefs.score > 0.02]
    firm = firm.scored(firm.score**4)
    sides = [
        _Side(name, holdout, beliefs, firm, own) for name, own in zip(Side, degrees, strict=True)
    ]
    # A small graph inside a large one overlaps fully, however many the large one leaves over.
    overlap = max(side.overlap() for side in sides)
    # Each side carries about half of the shift in the odds, m / (1 - m).
    common = 0.5 * math.log(overlap / IN_HOLDOUT) - CAUTION
    left, right = (
        common + 0.55 * np.log((1 - IN_HOLDOUT) / (1 - side.share_by_degree())) for side in sides
    )
    return left, right


class _Side:
    def __init__(
        self, name: Side, holdout: Holdout, beliefs: Candidates, firm: Candidates, degree: Floats
    ) -> None:
        self._hidden, self._decoys = getattr(holdout.hidden, name), getattr(holdout.decoys, name)
        seeds = np.concatenate([getattr(holdout.shown, name), self._hidden, self._decoys])
        self._others = np.delete(np.arange(len(degree)), seeds)
        self._matched = beliefs.totals(name)
        # Only near certainty counts here, since even orphans gather many faint beliefs.
        self._firm = firm.totals(name)
        self._band = np.log2(1 + degree).astype(np.int32)

    def overlap(self) -> float:
        """Where the other entities lie between decoys (0) and hidden seeds (1) in firm matches."""
        floor = _mean(self._firm, self._decoys)
        span = max(_mean(self._firm, self._hidden) - floor, 1e-9)
        return min(max((_mean(self._firm, self._others) - floor) / span, LEAST), MOST)

    def share_by_degree(self) -> Floats:
        """If entities gather half the belief of hidden seeds of their degree, half have a match."""
        share = self._mean_by_band(self._others) / (self._mean_by_band(self._hidden) + 1e-9)
        return np.clip(share, LEAST, MOST).astype(np.float32)[self._band]

    def _mean_by_band(self, entities: Ints) -> Floats:
        sums = np.bincount(self._band[entities], self._matched[entities], self._band.max() + 1)
        counts = np.bincount(self._band[entities], minlength=len(sums))
        # A band with few entities is drawn towards the overall mean.
        return (sums + 5 * _mean(self._matched, entities)) / (counts + 5)


def _mean(values: Floats | Ints, entities: Ints) -> float:
    return float(values[entities].sum()) / max(len(entities), 1)
