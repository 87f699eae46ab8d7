"""What either method makes of a problem."""

from dataclasses import dataclass

import polars as pl

from kgweld.core.candidates import Candidates
from kgweld.features.values.weighing import Weighing
from kgweld.methods.learnt import Learnt
from kgweld.methods.reasons import Reasons


@dataclass(frozen=True)
class Matching:
    """Scores are confidences. Seeds are in neither set of pairs."""

    beliefs: Candidates  # every pair that was weighed
    links: Candidates
    learnt: Learnt | None = None
    notes: tuple[str, ...] = ()
    groups: pl.DataFrame | None = None  # see `ambiguity.find_groups`
    reasons: Reasons | None = None
    weighing: Weighing | None = None  # the corresponding properties
    resumed_rounds: int = 0
