"""What every kind of evidence is given in a round, and what it must offer."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from kgweld.blocking.search import Search
from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats, Mask
from kgweld.core.parameters import PARAMETERS
from kgweld.core.settings import Side
from kgweld.core.sparse import Csr
from kgweld.core.topology import Topology
from kgweld.features.relations import RoleAgreement, agree_roles
from kgweld.runtime.workers import Workers

# Which way a larger measurement may move the score.
FOR, AGAINST, EITHER = 1, -1, 0


@dataclass(frozen=True)
class SideBeliefs:
    """One graph, and what is believed of its entities."""

    graph: Topology
    matches: Csr  # entity -> entities of the other graph, valued by belief
    likely: Csr  # those of the matches that a search walks through
    matched: Floats  # each entity's total belief
    searching: Mask  # the entities that need new candidates

    def appeal(self) -> Floats:
        """How much each entity is worth proposing: less, the more likely it is taken."""
        return np.where(self.searching, 1 - PARAMETERS.taken_discount * self.matched, 0)


@dataclass(frozen=True)
class Context:
    left: SideBeliefs
    right: SideBeliefs
    roles: RoleAgreement
    known: Mask  # the left entities whose link is taken as known
    barred: Candidates  # pairs that cannot be links
    many: Side | None

    @classmethod
    def of(
        cls,
        graphs: tuple[Topology, Topology],
        known: Candidates,
        held: Candidates,
        searching: tuple[Mask, Mask],
        barred: Candidates,
        many: Side | None,
        workers: Workers,
    ) -> Context:
        rows = Candidates.union(known, held).rows()
        left, right = (
            SideBeliefs(
                graph,
                matches,
                matches.keeping(matches.values >= PARAMETERS.walked_belief),
                np.minimum(matches.totals(), 1),
                asks,
            )
            for graph, matches, asks in zip(
                graphs, (rows, rows.transposed()), searching, strict=True
            )
        )
        return cls(left, right, agree_roles(*graphs, rows, workers), known.ends()[0], barred, many)

    def sides(self, backwards: bool) -> tuple[SideBeliefs, SideBeliefs]:
        return (self.right, self.left) if backwards else (self.left, self.right)


class Evidence(ABC):
    """One kind of evidence, under one round's beliefs."""

    kind: str  # what an explanation calls it
    signs: Mapping[str, int]  # of each measurement

    def searches(self, backwards: bool) -> list[Search]:
        """For pairs worth measuring. Left entities ask, or else the right ones."""
        return []

    @abstractmethod
    def measure(self, pairs: Candidates) -> Mapping[str, Floats]:
        """Numbers of about unit size, 0 for no evidence. They do not depend on the other pairs."""


type EvidenceSource = Callable[[Context], Evidence]
