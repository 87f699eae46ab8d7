"""What each kind of evidence added to the pairs that a person may ask about."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats, Mask
from kgweld.features.context import Evidence
from kgweld.features.values.evidence import ValueEvidence


@dataclass(frozen=True)
class Reasons:
    pairs: Candidates
    parts: Mapping[str, Floats]  # per kind of evidence, a number for each pair
    unit: str = "log-odds"
    fields: Floats | None = None  # (correspondences, pairs): what the part of values is made of

    @classmethod
    def of(
        cls, pairs: Candidates, evidence: Sequence[Evidence], parts: Floats, prior: Floats
    ) -> Reasons:
        """From each measurement's part, shaped (pairs, measurements)."""
        kinds = np.array([each.kind for each in evidence for _ in each.signs])
        by_kind = {str(kind): parts[:, kinds == kind].sum(axis=1) for kind in dict.fromkeys(kinds)}
        fields = None
        for each in evidence:
            if isinstance(each, ValueEvidence):
                fields = each.shared_out(pairs, parts[:, kinds == each.kind])
        return cls(pairs, by_kind | {"prior": prior}, fields=fields)

    @classmethod
    def joined(cls, blocks: Sequence[Reasons]) -> Reasons:
        parts = {kind: np.concatenate([b.parts[kind] for b in blocks]) for kind in blocks[0].parts}
        fields = [block.fields for block in blocks if block.fields is not None]
        pairs = Candidates.joined([block.pairs for block in blocks])
        return cls(pairs, parts, fields=np.hstack(fields) if fields else None)


def worth_explaining(beliefs: Candidates) -> Mask:
    """Each entity's best candidate, each left one's runner-up, and any other with a chance."""
    best = beliefs.is_best_of_left()
    second = beliefs.scored(np.where(best, -1, beliefs.score)).is_best_of_left()
    return best | second | beliefs.is_best_of_right() | (beliefs.score >= 0.02)
