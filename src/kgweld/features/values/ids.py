"""Ids as one more property, where the other graph holds some of them too."""

from typing import NamedTuple

import polars as pl

from kgweld.core.ids import are_distinctive
from kgweld.core.literals import counts_rows

ID = "(id)"


class IdValues(NamedTuple):
    rows: pl.DataFrame  # entity, property, value, datatype
    is_doubtful: bool  # chance could make them equal, so links have to bear them out


def id_values(ids: pl.Series, other_ids: pl.Series, others: pl.DataFrame, pinned: bool) -> IdValues:
    """`ids` has one for each entity, or null. `others` are the other graph's values."""
    rows = ids.to_frame("value").select(
        entity=pl.int_range(pl.len(), dtype=pl.Int32),
        property=pl.lit(ID),
        value="value",
        datatype=pl.lit(None, pl.String),
    )
    rows = rows.drop_nulls("value")
    if pinned or rows.is_empty():
        return IdValues(rows, False)
    if rows.select(counts_rows(pl.col("value"))).item():
        return IdValues(rows.clear(), False)
    others = pl.concat(
        [
            others.select("property", "value"),
            other_ids.drop_nulls().to_frame("value").select(property=pl.lit(ID), value="value"),
        ]
    )
    holders = others.join(rows, "value", "semi")["property"].mode().sort()
    if holders.is_empty():
        return IdValues(rows.clear(), False)
    theirs = others.filter(property=holders[0])["value"].unique()
    return IdValues(rows, not are_distinctive(rows["value"], theirs))
