"""From similarities to probabilities, calibrated on the seeds that training has not seen."""

import numpy as np

from kgweld.candidates import Candidates
from kgweld.kernels import Floats, Mask
from kgweld.matching import overlap
from kgweld.matching.competition import Outcome, compete
from kgweld.matching.exam import Exam
from kgweld.matching.scorer import Scorer

FITS = 3


def calibrate(
    pairs: Candidates, cosines: Floats, exam: Exam, degrees: tuple[Floats, Floats]
) -> Candidates:
    """The chance that each pair is right. Its score is its similarity."""
    best = np.add(*pairs.best_scores())
    evidence = np.column_stack([4 * pairs.score, 4 * (best - 2 * pairs.score), 2 * cosines])
    scorer = Scorer.start([2.5, -2.0, 0.0, 0.0, 0.0])
    leanings = np.zeros_like(degrees[0]), np.zeros_like(degrees[1])

    def weigh(kept: Mask) -> Outcome:
        some = pairs[kept]
        shift = leanings[0][some.left] + leanings[1][some.right]
        return compete(some.scored(scorer.log_odds(evidence[kept]) + shift))

    allowed = ~pairs.among(exam.decoys)
    asked = evidence[allowed & pairs.touching(exam.asked())]
    for _ in range(FITS * (len(exam.hidden) > 0)):
        scorer = scorer.fitted(exam.questions(pairs[allowed], asked, weigh(allowed)))
    if len(exam.decoys):
        leanings = overlap.leanings(exam, pairs[allowed].scored(weigh(allowed).belief), degrees)
    return pairs.scored(weigh(np.ones_like(allowed)).belief)
