"""What each kind of evidence added to the pairs that a person may ask about."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats, Mask
from kgweld.features.context import Evidence
from kgweld.model.scorer import Scorer


@dataclass(frozen=True)
class Reasons:
    pairs: Candidates
    parts: Mapping[str, Floats]  # per kind of evidence, a number for each pair
    unit: str = "log-odds"


def kinds_parts(
    evidence: Sequence[Evidence], measured: Floats, scorer: Scorer
) -> dict[str, Floats]:
    """A kind's part is what the score would lose if its measurements were all zero."""
    kinds = np.array([each.kind for each in evidence for _ in each.weights])
    whole = scorer.log_odds(measured)
    return {str(k): whole - scorer.log_odds(measured * (kinds != k)) for k in dict.fromkeys(kinds)}


def worth_explaining(beliefs: Candidates) -> Mask:
    """Each entity's best candidate, each left one's runner-up, and any other with a chance."""
    best = beliefs.is_best_of_left()
    second = beliefs.scored(np.where(best, -1, beliefs.score)).is_best_of_left()
    return best | second | beliefs.is_best_of_right() | (beliefs.score >= 0.02)
