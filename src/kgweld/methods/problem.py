"""A matching task in numbers."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats, Mask
from kgweld.core.literals import is_counter
from kgweld.core.settings import Side
from kgweld.core.topology import Topology
from kgweld.features.encoders import Encoder, encode_names
from kgweld.features.structure.shapes import shape_anchors
from kgweld.features.values.fields import Fields
from kgweld.methods.numbering import Numbered, numbered_pairs
from kgweld.model.strata import Strata
from kgweld.runtime.workers import Workers


@dataclass(frozen=True)
class Problem:
    """Each tuple is (left, right)."""

    graphs: tuple[Topology, Topology]
    names: tuple[pl.Series, pl.Series]
    further_names: tuple[pl.DataFrame, pl.DataFrame]  # entity, name, is_synonym
    values: tuple[pl.DataFrame, pl.DataFrame]  # entity, property, value, datatype; no names
    edge_values: tuple[pl.DataFrame, pl.DataFrame]  # head, tail, edge, property, value
    ids: tuple[pl.Series, pl.Series]  # null where an id is no evidence
    seeds: Candidates
    rejected: Candidates
    pins: Collection[tuple[str, str]] = ()  # properties that are known to correspond
    meanings: tuple[Floats, Floats] | None = None  # an encoder's vectors of the names
    many: Side | None = None
    # Only for the papers' closed setting: the candidates, all known to have a counterpart.
    closed_to: tuple[Mask, Mask] | None = None

    @classmethod
    def of(
        cls,
        left: Numbered,
        right: Numbered,
        seeds: pl.DataFrame,
        rejected: pl.DataFrame,
        each: Callable[..., Any] = map,
    ) -> Problem:
        """`each` maps a function over the two sides."""
        sides = left, right
        return cls(
            tuple(each(Numbered.topology, sides)),
            _meaningful(*each(Numbered.names, sides, (right.graph, left.graph))),
            tuple(each(Numbered.further_names, sides, (right.graph, left.graph))),
            tuple(each(Numbered.values, sides)),
            tuple(each(Numbered.edge_values, sides)),
            (left.no_ids(), right.no_ids()),
            numbered_pairs(seeds, left, right),
            numbered_pairs(rejected, left, right),
        )

    def encoded(self, encoder: Encoder | None) -> Problem:
        if encoder is None:
            return self
        return replace(self, meanings=encode_names(encoder, self.names))

    def fields(self, workers: Workers) -> Fields | None:
        return Fields.of(self.values, self.names, self.ids, self.meanings, self.pins, workers)

    def strata(self) -> dict[Side, Strata]:
        return dict(zip(Side, map(Strata.of, self.graphs, self.names, self.values), strict=True))

    def anchors(self) -> Candidates:
        """What the loop starts from: the seeds or, for want of seeds and names, equal shapes."""
        if len(self.seeds) or self.has_names() or not self.has_structure():
            return self.seeds
        found = shape_anchors(*self.graphs).without(self.rejected)
        return found.within(self.unclaimed(self.seeds))

    def has_names(self) -> bool:
        return all(names.count() for names in self.names)

    def has_structure(self) -> bool:
        return all(graph.degrees().any() for graph in self.graphs)

    def unclaimed(self, known: Candidates) -> tuple[Mask, Mask]:
        """The entities that may be linked, given the pairs that are taken as known."""
        left, right = known.ends()
        left &= self.many != Side.RIGHT
        right &= self.many != Side.LEFT
        if self.closed_to is None:
            return ~left, ~right
        seeded = self.seeds.ends()
        return ~left & (self.closed_to[0] | seeded[0]), ~right & (self.closed_to[1] | seeded[1])


def _meaningful(left: pl.Series, right: pl.Series) -> tuple[pl.Series, pl.Series]:
    """`Turbine 7` and `Windrad 7` only count their rows. `Bus 7` and `BUS_7` are one numbering."""
    name = pl.first().drop_nulls()
    stem = name.first().str.to_lowercase().str.replace_all(r"[\W\d_]", "").alias("stem")
    ours, theirs = (side.to_frame().select(is_counter(name), stem).row(0) for side in (left, right))
    if ours[0] and theirs[0] and ours[1] != theirs[1]:
        return left.clear(len(left)), right.clear(len(right))
    return left, right
