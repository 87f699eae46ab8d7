"""What either method makes of a problem."""

from dataclasses import dataclass

from kgweld.candidates import Candidates
from kgweld.model import Learnt


@dataclass(frozen=True)
class Matching:
    """Scores are confidences. Seeds are in neither set of pairs."""

    beliefs: Candidates  # every pair that was weighed
    links: Candidates
    learnt: Learnt | None = None
    notes: tuple[str, ...] = ()
