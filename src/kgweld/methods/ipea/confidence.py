"""From similarities to probabilities, calibrated on the seeds that training has not seen."""

import numpy as np

from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats, Mask
from kgweld.model import overlap
from kgweld.model.holdout import Holdout
from kgweld.model.scorer import Scorer
from kgweld.resolve.competition import Outcome, compete

FITS = 3


def calibrate(
    pairs: Candidates, cosines: Floats, holdout: Holdout, degrees: tuple[Floats, Floats]
) -> Candidates:
    """The pairs, scored by the chance that each is right.

    They come scored by similarity, and `cosines` is shaped (pairs, views).
    """
    best = np.add(*pairs.best_scores())
    evidence = np.column_stack([4 * pairs.score, 4 * (best - 2 * pairs.score), 2 * cosines])
    scorer = Scorer.start([2.5, -2.0, 0.0, 0.0, 0.0])
    prior_offsets = np.zeros_like(degrees[0]), np.zeros_like(degrees[1])

    def weigh(kept: Mask) -> Outcome:
        some = pairs[kept]
        shift = prior_offsets[0][some.left] + prior_offsets[1][some.right]
        return compete(some.scored(scorer.log_odds(evidence[kept]) + shift))

    allowed = ~pairs.among(holdout.decoys)
    asked = evidence[allowed & pairs.touching(holdout.asked())]
    for _ in range(FITS if len(holdout.hidden) else 0):
        scorer = scorer.fitted(holdout.examples(pairs[allowed], asked, weigh(allowed)))
    if len(holdout.decoys):
        prior_offsets = overlap.prior_offsets(
            holdout, pairs[allowed].scored(weigh(allowed).belief), degrees
        )
    return pairs.scored(weigh(np.ones_like(allowed)).belief)
