"""Entities of one graph that no evidence can tell apart, found by colour refinement."""

import numpy as np
import polars as pl

from kgweld.core.hashing import Hashes, hash_texts, mixed
from kgweld.core.kernels import Ints, Mask
from kgweld.core.topology import Topology
from kgweld.features.structure.shapes import refined, row_sums
from kgweld.features.values.fields import Field

MOST_ROUNDS = 64


def twin_classes(
    graph: Topology,
    names: pl.Series,
    further: list[tuple[Ints, Hashes]],
    fields: list[Field],
    free: Mask,
) -> Ints:
    """A number for each entity. Twins have equal names and values, and twins for neighbours.

    `further` has entities with a hash of more that tells them apart. An entity that is not
    `free` to be linked, such as a seed, has no twin.
    """
    colours = hash_texts(names)
    colours[~free] = mixed(np.flatnonzero(~free))
    for entities, hashes in further:
        np.add.at(colours, entities, hashes)
    for field in fields:
        bits = field.codes.view(np.uint64)
        colours[field.entities] = mixed(mixed(colours[field.entities]) + bits)
    roles, count = row_sums(mixed(graph.roles.columns), graph.roles.starts), 0
    for _ in range(MOST_ROUNDS):
        distinct, classes = np.unique(colours, return_inverse=True)
        if len(distinct) in (count, len(colours)):
            return classes
        colours, count = refined(graph, colours, roles), len(distinct)
    return np.arange(len(colours))
