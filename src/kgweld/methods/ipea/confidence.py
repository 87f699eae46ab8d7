"""From similarities to probabilities, calibrated on the seeds that training has not seen."""

import numpy as np

from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats, Mask
from kgweld.core.parameters import PARAMETERS
from kgweld.features.context import EITHER
from kgweld.model.fitting import fitted
from kgweld.model.holdout import Holdout
from kgweld.model.prior import BothStrata, Prior
from kgweld.model.scorer import Scorer
from kgweld.resolve.competition import Outcome, compete

FITS, UNITS = 6, 16
# Before any fit: a high similarity counts, and so does the gap to the best rivals.
START = {"similarity": 2.5, "gap": -2.0, "structure": 0.0, "relations": 0.0, "attributes": 0.0}
NO_EVIDENCE = -5.0


def calibrate(
    pairs: Candidates, cosines: Floats, holdout: Holdout, strata: BothStrata
) -> Candidates:
    """The pairs, scored by the chance that each is right.

    They come scored by similarity, and `cosines` is shaped (pairs, views).
    """
    best = np.add(*pairs.best_scores())
    measured = np.column_stack([4 * pairs.score, 4 * (best - 2 * pairs.score), 2 * cosines])
    scorer = start = Scorer.untrained(dict.fromkeys(START, EITHER), UNITS)
    start.weights[:, 0] = [*START.values(), NO_EVIDENCE]
    prior, questions = Prior(), holdout.questions(PARAMETERS.imagined_overlap)

    def weigh(kept: Mask) -> Outcome:
        some, (left, right) = pairs[kept], prior.offsets(strata)
        return compete(
            some.scored(scorer.log_odds(measured[kept]) + left[some.left] + right[some.right])
        )

    allowed = ~pairs.among(holdout.decoys)
    some, asked = pairs[allowed], measured[allowed & pairs.touching(questions.asked)]
    for _ in range(FITS if len(holdout.hidden) else 0):
        outcome = weigh(allowed)
        scorer = fitted(scorer, questions.examples(some, asked, outcome, prior, strata), start)
        prior = prior.fitted(some.scored(outcome.belief), strata)
    return pairs.scored(weigh(np.ones_like(allowed)).belief)
