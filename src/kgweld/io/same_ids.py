"""The entities that two graphs call by the same IRI or UUID."""

import polars as pl

from kgweld.core.graph import ABSOLUTE_IRI, Graph
from kgweld.core.ids import are_distinctive
from kgweld.core.parameters import PARAMETERS

UUID = r"(?i)(?:^|[#:/])_?([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$"
MOST_NAMESPACES = 100  # that are put to the test, the largest first
NOT_BORNE_OUT = (
    "{:,} equal IRIs, such as {}, were not taken for the same entity: they may be equal by "
    "accident, and their facts agree no better than by chance. If they are, give them as seeds."
)


def same_ids_of(left: Graph, right: Graph) -> tuple[pl.DataFrame, tuple[str, ...]]:
    """The pairs of equal absolute IRIs, or of ids that end in one UUID, and notes on them.

    IRIs that chance could make equal, such as `ex:p1`, are left out if their facts speak against.
    """
    ours, theirs = _keyed(left, "left"), _keyed(right, "right")
    pairs = ours.join(theirs, on="key", maintain_order="left")
    iris = [rows.filter(pl.col("key").str.contains(":")) for rows in (ours, theirs, pairs)]
    # Each namespace counts for itself, as one may number its rows beside another's real names.
    space = pl.col("key").str.extract(r"^(.*[#/:])")
    *sides, shared = (
        rows.with_columns(space=space).partition_by("space", as_dict=True) for rows in iris
    )
    largest = sorted(shared, key=lambda space: (-shared[space].height, space))[:MOST_NAMESPACES]
    doubtful = pl.concat(
        [pairs.clear()]
        + [
            shared[space].drop("space")
            for space in largest
            if not are_distinctive(*(side[space]["key"] for side in sides))
        ]
    )
    if doubtful.is_empty() or _is_borne_out(doubtful, left, right):
        return pairs.select("left", "right"), ()
    note = NOT_BORNE_OUT.format(doubtful.height, doubtful["key"].min())
    return pairs.join(doubtful, "key", "anti").select("left", "right"), (note,)


def _keyed(graph: Graph, side: str) -> pl.DataFrame:
    uuid = pl.col(side).str.extract(UUID).str.to_lowercase()
    iri = pl.when(pl.col(side).str.contains(ABSOLUTE_IRI)).then(side)
    # Several IRIs may end in one UUID, which then tells none of them apart.
    key = pl.coalesce(pl.when(uuid.is_unique()).then(uuid), iri)
    return graph.entities["id"].to_frame(side).with_columns(key=key).drop_nulls()


def _is_borne_out(pairs: pl.DataFrame, left: Graph, right: Graph) -> bool:
    """Whether the pairs agree more than shuffled ones, in the properties that both ends have."""
    pairs = pairs.sort("key").gather_every(1 + pairs.height // PARAMETERS.most_examples)
    shuffled = pairs.with_columns(pl.col("right").shift()).drop_nulls()
    ours, theirs = _facts(left, pairs["left"]), _facts(right, pairs["right"])

    def agreement(pairs: pl.DataFrame) -> pl.Series:
        compared = pairs.join(ours, on="left").join(
            theirs, on=["right", "property", "language"], nulls_equal=True
        )
        return compared["values"].list.set_intersection(compared["values_right"]).list.len() > 0

    own, chance = agreement(pairs), agreement(shuffled).to_numpy()
    usual = chance.sum() / max(len(chance), 1)
    return own.is_empty() or own.to_numpy().mean() - usual >= PARAMETERS.borne_out * (1 - usual)


def _facts(graph: Graph, ids: pl.Series) -> pl.DataFrame:
    edges = graph.edges.select(entity="head", property="relation", value="tail")
    return (
        pl.concat([graph.attributes, edges], how="diagonal")
        .filter(pl.col("entity").is_in(ids.implode()))
        .group_by(pl.col("entity").alias(ids.name), "property", "language")
        .agg(values=pl.col("value").str.to_lowercase())
    )
