"""Whether ids that two graphs share can be equal by accident."""

import math

import polars as pl

from kgweld.core.literals import is_dense
from kgweld.core.parameters import PARAMETERS

LONGEST = 32  # characters of an id that are looked at


def are_distinctive(left: pl.Series, right: pl.Series) -> bool:
    """Whether far more of the ids are equal than if both sides drew them at random.

    They would be drawn from all the texts that have, in each place, a character seen there.
    """
    shared = left.is_in(right.implode()).sum()
    if not shared or any(pl.select(is_dense(pl.lit(ids))).item() for ids in (left, right)):
        return False
    ids = pl.concat([left, right]).str.tail(LONGEST).str.pad_start(LONGEST)
    texts = math.prod(ids.str.slice(place, 1).n_unique() for place in range(LONGEST))
    return shared * texts >= PARAMETERS.beyond_chance * len(left) * len(right)
