"""Evidence from which properties and classes an entity has, whatever the values."""

from functools import partial
from types import MappingProxyType

import numpy as np
import polars as pl

from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats
from kgweld.core.parameters import PARAMETERS
from kgweld.core.sparse import Csr, paired_dots
from kgweld.features.context import AGAINST, FOR, Context, Evidence, EvidenceSource

MOST_PROPERTIES = 64  # of one entity, the rarest first


def property_source(
    left: pl.DataFrame, right: pl.DataFrame, shape: tuple[int, int]
) -> EvidenceSource:
    return partial(PropertyEvidence, _having(left, shape[0]), _having(right, shape[1]))


class PropertyEvidence(Evidence):
    """Properties correspond when the same matched entities have them."""

    kind = "properties"
    signs = MappingProxyType({"like properties": FOR, "property gap": AGAINST})

    def __init__(self, left: Csr, right: Csr, context: Context) -> None:
        ours, theirs = (
            side.with_values(np.ones_like(side.values)).matrix() for side in (left, right)
        )
        together = Csr.of((ours.T @ context.left.matches.matrix() @ theirs).tocsr())
        left_counts, right_counts = context.left.matched @ ours, context.right.matched @ theirs
        counts = left_counts[together.row_of_entries()], right_counts[together.columns]
        chance = counts[0] * counts[1] / (context.left.matched.sum() + 1)
        agreement = (together.values - chance) / np.sqrt(
            (counts[0] + PARAMETERS.count_doubt) * (counts[1] + PARAMETERS.count_doubt)
        )
        translation = together.with_values(agreement**2).keeping(
            agreement >= PARAMETERS.property_agreement
        )
        self._translated, self._right = left.times(translation), right
        self._lengths = [
            np.sqrt(side.weighted_squares(way.totals()))
            for side, way in ((left, translation), (right, translation.transposed()))
        ]

    def measure(self, pairs: Candidates) -> dict[str, Floats]:
        left, right = self._lengths[0][pairs.left], self._lengths[1][pairs.right]
        overlap = paired_dots(self._translated, self._right, pairs.left, pairs.right)
        return {
            "like properties": overlap / (left * right + 1),
            "property gap": np.abs(np.log((1 + left) / (1 + right))),
        }


def _having(values: pl.DataFrame, count: int) -> Csr:
    """Entity -> its properties, valued by their rarity."""
    held = (
        values.select("entity", column=pl.col("property").rank("dense") - 1)
        .unique()
        .with_columns(holders=pl.len().over("column"))
        .sort("entity", "holders", "column")
        .filter(pl.int_range(pl.len()).over("entity") < MOST_PROPERTIES)
    )
    entities, columns, holders = (column.to_numpy() for column in held)
    shape = count, values["property"].n_unique()
    return Csr.summing(entities, columns, np.sqrt(np.log((count + 1) / holders)), shape)
