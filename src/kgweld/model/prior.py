"""How likely an entity is to have a counterpart, before any evidence about its candidates.

If shares p and q of the two graphs' n and m entities are linked, one more pair has the prior odds

    sqrt(p * q / (n * m)) / ((1 - p) * (1 - q)).

Estimated shares are tempered by `prior_trust`. The scorer's output leaves out a factor of
1 / max(n, m), so that it is free of the graphs' size.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats
from kgweld.core.parameters import PARAMETERS
from kgweld.core.settings import Side
from kgweld.model.strata import Strata

NEWTON_STEPS = 7
type BothStrata = Mapping[Side, Strata]


@dataclass(frozen=True)
class Prior:
    """Per trait, what it adds to the log-odds that an entity's counterpart is a candidate."""

    left: Mapping[str, float] = field(default_factory=dict)
    right: Mapping[str, float] = field(default_factory=dict)
    many: Side | None = None  # these entities choose freely, so the others' share does not matter
    caution: float = 0.0  # log-odds from the holdout, which false links cannot confirm

    def fitted(self, beliefs: Candidates, strata: BothStrata) -> Prior:
        """One step of EM, on the beliefs of all the pairs that were weighed."""
        left, right = (_regressed(side, beliefs, strata[side]) for side in Side)
        return replace(self, left=left, right=right)

    def offsets(self, strata: BothStrata) -> tuple[Floats, Floats]:
        """Per entity, the log-odds to add to each of its pairs."""
        offsets = []
        for side in Side:
            linked, alone = _log_shares(getattr(self, side), strata[side])
            linked += _scarcity(strata, side.other)
            odds = (linked - alone) * (side == self.many) if self.many else linked / 2 - alone
            offsets.append((odds + self.caution / 2).astype(np.float32))
        return offsets[0], offsets[1]

    def as_asked(self, side: Side, answered: Candidates, strata: BothStrata) -> Floats:
        """Per pair, the prior log-odds for entities of one side whose right pairs are scored 1."""
        linked, alone = _log_shares(_regressed(side, answered, strata[side]), strata[side])
        odds = (linked - alone)[getattr(answered, side)]
        if self.many is None:
            _, alone = _log_shares(getattr(self, side.other), strata[side.other])
            odds -= alone[getattr(answered, side.other)]
        return odds + _scarcity(strata, side.other)


def _regressed(side: Side, beliefs: Candidates, strata: Strata) -> dict[str, float]:
    """Logistic regression of the entities' total beliefs on their traits, with a ridge."""
    weighed = beliefs.ends()[side == Side.RIGHT]
    totals, members = np.minimum(beliefs.totals(side), 1)[weighed], strata.of_entity[weighed]
    linked, counts = (np.bincount(members, each, len(strata.traits)) for each in (totals, None))
    traits, linked, counts = strata.traits[counts > 0], linked[counts > 0], counts[counts > 0]
    weights, ridge = np.zeros(len(strata.names)), np.full(len(strata.names), PARAMETERS.trait_ridge)
    ridge[0] = PARAMETERS.share_ridge
    for _ in range(NEWTON_STEPS):
        shares = _sigmoid(traits @ weights)
        curvature = (traits.T * (counts * shares * (1 - shares))) @ traits + np.diag(ridge)
        weights += np.linalg.solve(curvature, (linked - counts * shares) @ traits - ridge * weights)
    return dict(zip(strata.names, weights.round(3).tolist(), strict=True))


def _log_shares(weights: Mapping[str, float], strata: Strata) -> tuple[Floats, Floats]:
    """Per entity, those of being linked and of being alone, as far as they are trusted."""
    shares = _sigmoid(strata.traits @ np.array([weights.get(name, 0) for name in strata.names]))
    shares = np.clip(shares, *PARAMETERS.overlap_range)
    linked, alone = np.array(PARAMETERS.prior_trust)[:, None] * np.log([shares, 1 - shares])
    return linked[strata.of_entity], alone[strata.of_entity]


def _sigmoid(log_odds: Floats) -> Floats:
    return (1 + np.tanh(log_odds / 2)) / 2


def _scarcity(strata: BothStrata, side: Side) -> float:
    """The fewer entities a side has, the likelier each of them is."""
    sizes = {each: max(len(strata[each].of_entity), 1) for each in Side}
    return float(np.log(max(sizes.values()) / sizes[side]))
