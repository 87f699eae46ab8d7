"""Evidence from the values of properties that correspond."""

from dataclasses import dataclass
from types import MappingProxyType

import numpy as np

from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats
from kgweld.core.parameters import PARAMETERS
from kgweld.features.context import AGAINST, FOR, Context, Evidence
from kgweld.features.values.comparisons import Codes
from kgweld.features.values.fields import NAME
from kgweld.features.values.weighing import Weighing


@dataclass(frozen=True)
class ValueEvidence(Evidence):
    """Agreement is measured against what it takes to single out one entity of the larger graph."""

    weighing: Weighing

    kind = "values"
    signs = MappingProxyType(
        {
            "values: agreement up to chance": FOR,
            "values: agreement beyond chance": FOR,
            "values: strongest agreement": FOR,
            "values: further agreement": FOR,
            "values: agreement beside names": FOR,
            "values: equal code": FOR,
            "values: disagreement": AGAINST,
            "values: strongest disagreement": AGAINST,
            "values: further disagreement": AGAINST,
            "values: share that differs": AGAINST,
            "values: other code": AGAINST,
            "values: like-named fields that differ": AGAINST,
            "values: their share": AGAINST,
        }
    )

    def __call__(self, context: Context) -> ValueEvidence:
        return self

    def measure(self, pairs: Candidates) -> dict[str, Floats]:
        ratios, expected = self.weighing.log_ratios(pairs)
        comparisons, counted = self.weighing.comparisons, self.weighing.counted_once(ratios)
        is_key = np.array([isinstance(each, Codes) and each.is_key for each in comparisons], bool)
        is_name = np.array(
            [c.left.properties == c.right.properties == (NAME,) for c in comparisons], bool
        )
        chance = np.float32(np.log(max(pairs.shape) + PARAMETERS.unseen_texts))
        strongest, worst = ratios.max(axis=0, initial=0), -ratios.min(axis=0, initial=0)
        agreements, disagreement = np.maximum(counted, 0), np.maximum(-counted, 0).sum(axis=0)
        agreement = np.maximum(agreements.sum(axis=0), strongest)
        # An agreement counts for one field at most, however rare its value.
        agreeing = np.minimum(agreements, 2).sum(axis=0)
        # False links would teach that these fields may differ, so this much is not learnt.
        differing = np.maximum(-expected[~is_name], 0).sum(axis=0)
        measured = (
            2 * np.minimum(agreement / chance, 1),
            2 * np.log(1 + np.maximum(agreement - chance, 0) / 8),
            np.minimum(strongest / chance, 2),
            np.log(1 + 2 * (agreement - strongest) / chance),
            np.log(1 + 2 * agreements[~is_name].sum(axis=0) / chance),
            np.minimum(ratios[is_key].max(axis=0, initial=0) / chance, 1) ** 4 * 2,
            2 * np.log(1 + disagreement / 6),
            worst / 2,
            np.log(1 + np.maximum(disagreement - worst, 0)),
            3 * disagreement / (disagreement + agreeing + 1),
            -np.minimum(ratios, expected)[is_key].min(axis=0, initial=0) / 2,
            np.log(1 + differing),
            3 * differing / (differing + agreeing + 1),
        )
        return dict(zip(self.signs, measured, strict=True))

    def shared_out(self, pairs: Candidates, parts: Floats) -> Floats:
        """The measurements' parts of the score, divided among the fields that caused them.

        `parts` is shaped (pairs, measurements), and the result (correspondences, pairs).
        """
        weights = self.weighing.counted_once(np.add(*self.weighing.log_ratios(pairs)))
        signs, shares = np.array(list(self.signs.values())), np.zeros_like(weights)
        for sign in (FOR, AGAINST):
            own = np.maximum(sign * weights, 0)
            shares += own / (own.sum(axis=0) + 1e-9) * parts[:, signs == sign].sum(axis=1)
        return shares
