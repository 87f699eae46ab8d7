"""Entities of one graph that no evidence can tell apart, found by colour refinement."""

import numpy as np
import polars as pl

from kgweld.core.hashing import Hashes, hash_texts, mixed
from kgweld.core.kernels import Ints, Mask
from kgweld.core.topology import Topology
from kgweld.features.values.fields import Field

MOST_ROUNDS = 64


def twin_classes(graph: Topology, names: pl.Series, fields: list[Field], free: Mask) -> Ints:
    """A number for each entity. Twins have equal names and values, and twins for neighbours.

    An entity that is not `free` to be linked, such as a seed, has no twin.
    """
    colours = hash_texts(names)
    colours[~free] = mixed(np.flatnonzero(~free))
    for field in fields:
        bits = field.codes.view(np.uint64)
        colours[field.entities] = mixed(mixed(colours[field.entities]) + bits)
    roles = _sums(mixed(graph.roles.columns), graph.roles.starts)
    edges, count = graph.neighbours, 0
    for _ in range(MOST_ROUNDS):
        distinct, classes = np.unique(colours, return_inverse=True)
        if len(distinct) in (count, len(colours)):
            return classes
        around = _sums(mixed(colours[edges.columns] + roles), edges.starts)
        colours, count = mixed(colours) + around, len(distinct)
    return np.arange(len(colours))


def _sums(hashes: Hashes, starts: Ints) -> Hashes:
    """Per row. Overflow does no harm to a hash."""
    return np.diff(np.concatenate([np.zeros(1, np.uint64), np.cumsum(hashes)])[starts])
