"""Groups of entities that may have a counterpart more or less often than the others."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from kgweld.core.kernels import Floats, Ints
from kgweld.core.parameters import PARAMETERS
from kgweld.core.topology import Topology

BANDS = 10  # of degrees
BITS = 63  # an entity's traits are one number


@dataclass(frozen=True)
class Strata:
    """The entities of one stratum have the same traits: a band of degrees, properties and values.

    Hubs are linked far more often than leaves, and a register of chimneys lists no wind farm.
    """

    names: tuple[str, ...]  # of the traits. Every entity has the first
    traits: Floats  # (strata, traits), 0 or 1
    of_entity: Ints

    @classmethod
    def of(cls, graph: Topology, names: pl.Series, values: pl.DataFrame) -> Strata:
        bands = np.minimum(graph.bands(), BANDS - 1)
        patterns = 1 | 2 << bands
        named = pl.DataFrame({"entity": names.is_not_null().arg_true(), "property": "(name)"})
        having = pl.concat(
            [values.select("entity", "property").unique(), named], how="vertical_relaxed"
        )
        values = pl.concat([values, having.with_columns(value=pl.lit("*"))], how="diagonal_relaxed")
        common = _common_values(values, len(bands)).with_row_index("bit", 1 + BANDS)
        held = values.join(common, ["property", "value"])
        entities, bits = (held[column].cast(pl.Int64).to_numpy() for column in ("entity", "bit"))
        np.bitwise_or.at(patterns, entities, 1 << bits)
        traits = (
            "",
            *(f"degree {2**band - 1}+" for band in range(BANDS)),
            *common["property"] + "=" + common["value"],
        )
        distinct, of_entity = np.unique(patterns, return_inverse=True)
        return cls(
            traits, (distinct[:, None] >> np.arange(len(traits)) & 1).astype(float), of_entity
        )


def _common_values(values: pl.DataFrame, entities: int) -> pl.DataFrame:
    return (
        values.group_by("property", "value")
        .len()
        .filter(pl.col("len").is_between(PARAMETERS.least_stratum, entities - 1))
        .sort("len", "property", "value", descending=True)
        .head(BITS - 1 - BANDS)
    )
