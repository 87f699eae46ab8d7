"""A matching task in numbers."""

from dataclasses import dataclass

import polars as pl

from kgweld.candidates import Candidates
from kgweld.evidence.topology import Topology
from kgweld.kernels import Mask
from kgweld.matching.numbering import Numbered, numbered_pairs


@dataclass(frozen=True)
class Problem:
    """Each tuple is (left, right)."""

    graphs: tuple[Topology, Topology]
    names: tuple[pl.Series, pl.Series]
    values: tuple[pl.DataFrame, pl.DataFrame]  # entity, property, value, datatype; no names
    seeds: Candidates
    rejected: Candidates
    # Only for the papers' closed setting: the candidates, all known to have a counterpart.
    closed_to: tuple[Mask, Mask] | None = None

    @classmethod
    def of(
        cls, left: Numbered, right: Numbered, seeds: pl.DataFrame, rejected: pl.DataFrame
    ) -> "Problem":
        return cls(
            (left.topology(), right.topology()),
            (left.names(right.graph), right.names(left.graph)),
            (left.values(), right.values()),
            numbered_pairs(seeds, left, right),
            numbered_pairs(rejected, left, right),
        )

    def unclaimed(self, known: Candidates) -> tuple[Mask, Mask]:
        """The entities that may be linked, given the pairs that are taken as known."""
        left, right = known.ends()
        if self.closed_to is None:
            return ~left, ~right
        seeded = self.seeds.ends()
        return ~left & (self.closed_to[0] | seeded[0]), ~right & (self.closed_to[1] | seeded[1])
