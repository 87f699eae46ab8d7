"""The shape of an entity's surroundings, by colour refinement, and anchors from equal shapes."""

import numpy as np
import polars as pl

from kgweld.core.candidates import Candidates
from kgweld.core.hashing import Hashes, mixed
from kgweld.core.kernels import Ints
from kgweld.core.parameters import PARAMETERS
from kgweld.core.topology import Topology

DEEPEST = 8  # steps


def refined(graph: Topology, colours: Hashes, edges: Hashes | int = 0) -> Hashes:
    """Each colour, mixed with those of the neighbours and of the `edges` to them."""
    around = graph.neighbours
    return mixed(colours) + row_sums(mixed(colours[around.columns] + edges), around.starts)


def row_sums(hashes: Hashes, starts: Ints) -> Hashes:
    """Overflow does no harm to a hash."""
    return np.diff(np.concatenate([np.zeros(1, np.uint64), np.cumsum(hashes)])[starts])


def shape_anchors(left: Topology, right: Topology) -> Candidates:
    """The pairs with a shape that no other entity has, where that can be no accident.

    By chance, the two holders of a shape are as often in one graph as in both. So the former tell
    how many of the latter are accidents, among shapes of one depth and degree.
    """
    graphs, shape = (left, right), (left.neighbours.width, right.neighbours.width)
    entities = pl.DataFrame(
        {
            "entity": np.concatenate([np.arange(count) for count in shape]),
            "is_right": np.repeat([False, True], shape),
            "band": np.concatenate([graph.bands() for graph in graphs]),
        }
    )
    colours = [mixed(graph.neighbours.lengths() + 1) for graph in graphs]
    # That is for graphs of one size. The more they differ, the more pairs are in the larger one.
    across_per_within = 2 * shape[0] * shape[1] / (shape[0] ** 2 + shape[1] ** 2)
    is_across, found = pl.col("is_across"), []
    for _ in range(DEEPEST):
        colours = list(map(refined, graphs, colours))
        pairs = (
            entities.with_columns(colour=np.concatenate(colours))
            .filter(pl.len().over("colour") == 2)
            .group_by("colour")
            .agg(
                pl.col("band").first(),
                left=pl.col("entity").first(),
                right=pl.col("entity").last(),
                is_across=pl.col("is_right").sum() == 1,
            )
        )
        accidents = (~is_across).sum().over("band") * across_per_within + 1
        found.append(
            pairs.filter(
                is_across, accidents <= PARAMETERS.chance_shapes * is_across.sum().over("band")
            )
        )
    pairs = pl.concat(found).select("left", "right").unique()
    pairs = pairs.filter(pl.col("left").is_unique(), pl.col("right").is_unique())
    return Candidates.of(pairs["left"].to_numpy(), pairs["right"].to_numpy(), 1.0, shape)
