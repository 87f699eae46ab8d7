"""Seeds that the graphs' own values speak against."""

import polars as pl

from kgweld.core.graph import IRI_DATATYPE, Graph

MOST_NAMED = 3


def contradiction_notes(seeds: pl.DataFrame, left: Graph, right: Graph) -> tuple[str, ...]:
    doubted = contradicted(seeds, left, right) if seeds.height else seeds
    if doubted.is_empty():
        return ()
    examples = ", ".join(f"({a}, {b})" for a, b in doubted.head(MOST_NAMED).iter_rows())
    return (
        f"The data contradicts {doubted.height:,} of the seeds, which were kept: {examples}"
        f"{', ...' if doubted.height > MOST_NAMED else ''}. "
        "Their ends do not agree with each other, and match other entities exactly.",
    )


def contradicted(seeds: pl.DataFrame, left: Graph, right: Graph) -> pl.DataFrame:
    """The seeds that share no rare text, and show at least two of three signs.

    The signs are that they share no text at all, and that either end shares a rare one with
    another entity. A text is rare if one entity of each graph has it.
    """
    pair = ["left", "right"]
    ours, theirs = _texts(left, "left"), _texts(right, "right")
    rare = ours.unique("text", keep="none").join(theirs.unique("text", keep="none"), "text")
    elsewhere = sum(pl.col(side).is_in(rare[side].implode()).cast(pl.Int8) for side in pair)
    doubted = seeds.select(pair).join(rare, pair, "anti", maintain_order="left")
    sharing = doubted.join(ours, "left").join(theirs, ["right", "text"], "semi")
    shares_none = ~pl.struct(pair).is_in(sharing.select(pair).to_struct().implode())
    has_texts = pl.all_horizontal(
        pl.col(side).is_in(texts[side].implode())
        for side, texts in zip(pair, (ours, theirs), strict=True)
    )
    return doubted.filter(has_texts, elsewhere + shares_none.cast(pl.Int8) >= 2)


def _texts(graph: Graph, side: str) -> pl.DataFrame:
    """Numbers are left out, as they are often equal by accident."""
    value = pl.col("value")
    return (
        graph.attributes.filter(
            pl.col("datatype").ne_missing(IRI_DATATYPE), value.str.contains(r"\p{L}")
        )
        .select(pl.col("entity").alias(side), text=value.str.to_lowercase())
        .unique()
    )
