"""The pairs that are most worth a person's time."""

import polars as pl

from kgweld.casebook import Casebook
from kgweld.results import SIDES

LENGTH = 1000


def review_queue(book: Casebook) -> pl.DataFrame:
    """`left` and `right`, best first, with each entity once.

    An answer is worth most where a pair is doubtful, and where many neighbours learn from it.
    """
    given = book.links.filter(pl.col("origin") != "found")
    pairs = book.candidates.select(*SIDES, "confidence")
    for side in SIDES:
        edges = book.edges.filter(side=side)
        degrees = (
            pl.concat([edges["head"], edges["tail"]])
            .alias(side)
            .value_counts(name=f"{side}_degree")
        )
        pairs = pairs.join(given, side, "anti").join(degrees, side, "left")
    degree = pl.min_horizontal(pl.col("left_degree", "right_degree").fill_null(0))
    confidence = pl.col("confidence")
    # Confirming a link changes less than finding one, so the peak lies under one half.
    worth = confidence * (1 - confidence) ** 2 * (1 + degree).sqrt()
    return (
        pairs.filter(confidence.is_between(0.05, 0.95))
        .sort(worth, *SIDES, descending=[True, False, False])
        .filter(pl.col("left").is_first_distinct())
        .filter(pl.col("right").is_first_distinct())
        .select(SIDES)
        .head(LENGTH)
    )
