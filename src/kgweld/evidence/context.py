"""What every kind of evidence is given in a round, and what it must offer."""

from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Protocol, TypeAlias

import numpy as np

from kgweld.candidates import Candidates
from kgweld.evidence.relations import RoleAgreement, agree_roles
from kgweld.evidence.topology import Topology
from kgweld.kernels import Floats, Mask
from kgweld.sparse import Rows

NO_EVIDENCE = -4.5  # the log-odds of a pair whose measurements are all zero


@dataclass(frozen=True)
class Side:
    """One graph, and what is believed of its entities."""

    graph: Topology
    matches: Rows  # entity -> entities of the other graph, valued by belief
    matched: Floats  # each entity's total belief
    searching: Mask  # the entities that need new candidates

    def appeal(self) -> Floats:
        """How much each entity is worth proposing: less, the more likely it is taken."""
        return np.where(self.searching, 1 - 0.8 * self.matched, 0)


@dataclass(frozen=True)
class Context:
    left: Side
    right: Side
    roles: RoleAgreement

    @classmethod
    def of(
        cls,
        graphs: tuple[Topology, Topology],
        beliefs: Candidates,
        searching: tuple[Mask, Mask],
        workers: Executor,
    ) -> "Context":
        rows = beliefs.rows()
        left, right = (
            Side(graph, matches, np.minimum(matches.totals(), 1), asks)
            for graph, matches, asks in zip(
                graphs, (rows, rows.transposed()), searching, strict=True
            )
        )
        return cls(left, right, agree_roles(*graphs, rows, workers))


class Evidence(Protocol):
    """One kind of evidence, under one round's beliefs."""

    @property
    def kind(self) -> str:
        """What an explanation calls it."""

    @property
    def weights(self) -> Mapping[str, float]:
        """Each measurement's weight in log-odds, before any seed has been learnt from."""

    def propose(self, workers: Executor) -> list[Candidates]:
        """Pairs worth measuring."""

    def measure(self, pairs: Candidates) -> Mapping[str, Floats]:
        """Numbers of about unit size. A pair's numbers do not depend on the other pairs."""


EvidenceSource: TypeAlias = Callable[[Context], Evidence]
