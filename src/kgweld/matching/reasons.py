"""What each kind of evidence added to the pairs that a person may ask about."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from kgweld.candidates import Candidates
from kgweld.evidence.context import Evidence
from kgweld.kernels import Floats, Mask, rows_of_blocks
from kgweld.matching.scorer import Scorer


@dataclass(frozen=True)
class Reasons:
    pairs: Candidates
    parts: Mapping[str, Floats]  # per kind of evidence, a number for each pair
    unit: str = "log-odds"

    @classmethod
    def of(
        cls, beliefs: Candidates, evidence: list[Evidence], measured: list[Floats], scorer: Scorer
    ) -> "Reasons":
        """A kind's part is what the score would lose if its measurements were all zero."""
        kept = worth_explaining(beliefs)
        rows = rows_of_blocks(measured, kept)
        kinds = np.array([each.kind for each in evidence for _ in each.weights])
        whole = scorer.log_odds(rows)
        parts = {str(k): whole - scorer.log_odds(rows * (kinds != k)) for k in dict.fromkeys(kinds)}
        return cls(beliefs[kept], parts)


def worth_explaining(beliefs: Candidates) -> Mask:
    """Each entity's best candidate, each left one's runner-up, and any other with a chance."""
    best = beliefs.among(beliefs.best_of_each_left())
    second = beliefs.among(beliefs[~best].best_of_each_left())
    best_for_right = beliefs.score >= beliefs.rows().transposed().maxima()[beliefs.right]
    return best | second | best_for_right | (beliefs.score >= 0.02)
