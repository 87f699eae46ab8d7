"""One graph's edges, indexed for matching."""

from typing import NamedTuple

import numpy as np

from kgweld.core.kernels import Floats, Ints, Mask
from kgweld.core.sparse import Csr


class Topology(NamedTuple):
    """A graph's edges as sparse matrices.

    Each edge appears twice: relation `r` gives role `2r` to its head and `2r + 1` to its tail.
    A role group is the set of entities that reach one entity in one role, such as everyone
    born in a city.
    """

    neighbours: Csr  # entity -> neighbours
    roles: Csr  # entry of `neighbours` -> the entity's roles towards it, valued by the group's size
    role_groups: Csr  # entity -> the roles in which others reach it
    members: Csr  # entry of `role_groups` -> the entities in that role group

    @classmethod
    def of(cls, heads: Ints, relations: Ints, tails: Ints, entities: int, kinds: int) -> Topology:
        # A loop would let an entity vouch for itself.
        heads, relations, tails = (part[heads != tails] for part in (heads, relations, tails))
        source, target = np.concatenate([heads, tails]), np.concatenate([tails, heads])
        role = np.concatenate([2 * relations, 2 * relations + 1])
        neighbours, neighbour_entry = _group(source, target, (entities, entities))
        role_groups, group = _group(target, role, (entities, 2 * kinds))
        roles = Csr.summing(
            neighbour_entry, role, role_groups.values[group], (len(neighbours.columns), 2 * kinds)
        )
        members = Csr.summing(
            group, source, np.ones(len(group)), (len(role_groups.columns), entities)
        )
        return cls(
            neighbours.with_values(np.ones(len(neighbours.columns))), roles, role_groups, members
        )

    def without(self, entities: Mask) -> Topology:
        """With no edge at these entities."""
        if not (entities & (self.degrees() > 0)).any():
            return self
        entry, role = self.roles.row_of_entries(), self.roles.columns
        heads, tails = self.neighbours.row_of_entries()[entry], self.neighbours.columns[entry]
        kept = (role % 2 == 0) & ~entities[heads] & ~entities[tails]
        sizes = len(entities), self.roles.width // 2
        return Topology.of(heads[kept], role[kept] // 2, tails[kept], *sizes)

    def degrees(self) -> Floats:
        return self.neighbours.lengths().astype(np.float32)

    def bands(self) -> Ints:
        """Each doubling of the degree has its own."""
        return np.log2(1 + self.degrees()).astype(np.int64)


def _group(rows: Ints, columns: Ints, shape: tuple[int, int]) -> tuple[Csr, Ints]:
    """Count equal (row, column) pairs, and give the entry that each pair went to."""
    keys, entry, counts = np.unique(
        rows.astype(np.int64) * shape[1] + columns, return_inverse=True, return_counts=True
    )
    return Csr.summing(keys // max(shape[1], 1), keys % max(shape[1], 1), counts, shape), entry
