"""Evidence from one way of comparing texts: the cosine, and its lead over the rivals'."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats
from kgweld.core.parameters import PARAMETERS
from kgweld.core.settings import Side
from kgweld.core.sparse import Csr, paired_dots
from kgweld.features.context import AGAINST, EITHER, FOR, Context, Evidence
from kgweld.runtime.workers import Workers, blocks

EQUAL = 1e-5  # cosines that differ by less were rounded differently


class Comparable(Protocol):
    def compare(self, pairs: Candidates) -> tuple[Floats, Floats]:
        """Per pair: 1 if both entities have something to compare, and their cosine."""


class Sided(NamedTuple):
    """A sparse vector for each entity of each graph."""

    left: Csr
    right: Csr

    @classmethod
    def of(cls, vectors: Csr, first_right: int) -> Sided:
        return cls(*vectors.split(first_right))

    def dots(self, pairs: Candidates) -> Floats:
        return paired_dots(self.left, self.right, pairs.left, pairs.right)

    def held(self, pairs: Candidates) -> Floats:
        """1 where both entities have a vector, and otherwise 0."""
        left, right = (
            side.starts[entities + 1] > side.starts[entities]
            for side, entities in zip(self, (pairs.left, pairs.right), strict=True)
        )
        return (left & right).astype(np.float32)

    def compare(self, pairs: Candidates) -> tuple[Floats, Floats]:
        return self.held(pairs), self.dots(pairs)

    def exclusive(self, many: Side | None) -> Sided:
        """Vectors whose dot product adds 1 / (left holders * right holders) for a shared token.

        The holders on the `many` side count as one, since they may all be right.
        """

        def shares(side: Side, vectors: Csr) -> Csr:
            holders = np.bincount(vectors.columns, minlength=vectors.width)[vectors.columns]
            return vectors.with_values(1 / np.where(side == many, 1, holders).astype(np.float32))

        return Sided(*map(shares, Side, self))


@dataclass(frozen=True)
class Similarity:
    """A source of evidence. Its `name` opens those of its measurements."""

    kind: str
    name: str
    vectors: Comparable
    alike: Candidates  # the pairs that searches have found, with their cosines
    exclusive: Sided | None

    @classmethod
    def of(
        cls,
        kind: str,
        name: str,
        vectors: Comparable,
        alike: Candidates,
        many: Side | None,
        workers: Workers,
    ) -> Similarity:
        cosines = workers.here(
            lambda some: vectors.compare(alike[some])[1], blocks(len(alike), 16_384)
        )
        alike = alike.scored(np.concatenate(cosines))
        # A name's letters are too common to be anyone's own.
        exclusive = vectors.exclusive(many) if isinstance(vectors, Sided) else None
        return cls(kind, name, vectors, alike[alike.score > 0], exclusive)

    def __call__(self, context: Context) -> Evidence:
        return SimilarityEvidence(self, context)


class SimilarityEvidence(Evidence):
    """A cosine of 0.5 means little in itself. That no rival passes 0.2 means the same anywhere."""

    def __init__(self, source: Similarity, context: Context) -> None:
        signs = {"present": EITHER, "cosine": FOR, "lesser lead": FOR, "greater lead": FOR}
        signs |= {"lead over the crowd": FOR, "lag": AGAINST}
        signs |= {"exclusive tokens": FOR} if source.exclusive else {}
        self.kind, self.signs = source.kind, {f"{source.name}: {n}": s for n, s in signs.items()}
        self._vectors, self._exclusive = source.vectors, source.exclusive
        rivals = source.alike.without(context.barred)
        # Where many may link to one, they are no rivals of each other.
        sides = [context.many] if context.many else Side
        self._best = {side: rivals.top_scores(side, PARAMETERS.crowd) for side in sides}

    def measure(self, pairs: Candidates) -> dict[str, Floats]:
        present, cosine = self._vectors.compare(pairs)
        leads, crowds = [], []
        for side, scores in self._best.items():
            best = scores.take(getattr(pairs, side), axis=0)
            rival = np.where(np.abs(cosine - best[:, 0]) < EQUAL, best[:, 1], best[:, 0])
            leads.append(present * (cosine - rival))
            crowds.append(present * (cosine - best[:, -1]))
        lesser, greater = np.minimum(leads[0], leads[-1]), np.maximum(leads[0], leads[-1])
        measured = [present, 2 * cosine, *(_rooted(lead) for lead in (lesser, greater))]
        measured += [crowds[0] + crowds[-1], np.maximum(-lesser - greater, 0)]
        if self._exclusive:
            measured.append(np.log(1 + 2 * self._exclusive.dots(pairs)))
        return dict(zip(self.signs, measured, strict=True))


def _rooted(leads: Floats) -> Floats:
    """The first small lead matters most."""
    return 2 * leads / np.sqrt(np.abs(leads) + np.float32(0.05))
