"""The pairs that are most worth a person's time."""

import polars as pl

from kgweld.results.store import EvidenceStore
from kgweld.results.tables import SIDES

LENGTH = 1000


def review_queue(store: EvidenceStore) -> pl.DataFrame:
    """The pairs to review, as `left` and `right`: best first, with each entity once.

    An answer is worth most where a pair is doubtful, and where many neighbours learn from it.
    """
    given = store.links.filter(pl.col("origin") != "found")
    confidence = pl.col("confidence")
    pairs = store.candidates.select(*SIDES, "confidence").filter(confidence.is_between(0.05, 0.95))
    pairs = store.wanted(pairs)
    for side in SIDES:
        ends = store.edges.lazy().filter(side=side).unpivot(["head", "tail"], value_name=side)
        wanted = ends.filter(pl.col(side).is_in(pairs[side].implode()))
        degrees = wanted.group_by(side).len(f"{side}_degree").collect()
        pairs = pairs.join(given, side, "anti").join(degrees, side, "left")
    degree = pl.min_horizontal(pl.col("left_degree", "right_degree").fill_null(0))
    # Confirming a link changes less than finding one, so the peak lies under one half.
    worth = confidence * (1 - confidence) ** 2 * (1 + degree).sqrt()
    return (
        pairs.sort(worth, *SIDES, descending=[True, False, False])
        .filter(pl.col("left").is_first_distinct())
        .filter(pl.col("right").is_first_distinct())
        .select(SIDES)
        .head(LENGTH)
    )
