"""Pairs of a left and a right entity: what every stage of matching takes and returns."""

from dataclasses import dataclass

import numpy as np

from kgweld.kernels import Floats, Ints, Mask
from kgweld.sparse import Rows


@dataclass(frozen=True)
class Candidates:
    """Distinct pairs of entity numbers with a score each, sorted by left and then by right."""

    left: Ints
    right: Ints
    score: Floats
    shape: tuple[int, int]

    @classmethod
    def of(
        cls, left: Ints, right: Ints, score: Floats | float, shape: tuple[int, int]
    ) -> "Candidates":
        """Build from pairs in any order, adding up the scores of those that repeat."""
        rows = Rows.summing(left, right, np.broadcast_to(score, left.shape), shape)
        return cls(rows.row_of_entries(), rows.columns, rows.values, shape)

    @classmethod
    def none(cls, shape: tuple[int, int]) -> "Candidates":
        return cls.of(np.empty(0, np.int32), np.empty(0, np.int32), 0.0, shape)

    @classmethod
    def union(cls, *parts: "Candidates") -> "Candidates":
        return cls.of(
            np.concatenate([part.left for part in parts]),
            np.concatenate([part.right for part in parts]),
            np.concatenate([part.score for part in parts]),
            parts[0].shape,
        )

    def __len__(self) -> int:
        return len(self.left)

    def __getitem__(self, chosen: Mask | slice) -> "Candidates":
        return Candidates(self.left[chosen], self.right[chosen], self.score[chosen], self.shape)

    def scored(self, score: Floats) -> "Candidates":
        return Candidates(self.left, self.right, score.astype(np.float32, copy=False), self.shape)

    def swapped(self) -> "Candidates":
        return Candidates.of(self.right, self.left, self.score, self.shape[::-1])

    def rows(self) -> Rows:
        starts = np.zeros(self.shape[0] + 1, np.int32)
        np.cumsum(np.bincount(self.left, minlength=self.shape[0]), out=starts[1:])
        return Rows(starts, self.right, self.score, self.shape[1])

    def ends(self) -> tuple[Mask, Mask]:
        """Which left and which right entities are in a pair."""
        left, right = np.zeros(self.shape[0], bool), np.zeros(self.shape[1], bool)
        left[self.left] = right[self.right] = True
        return left, right

    def within(self, entities: tuple[Mask, Mask]) -> "Candidates":
        return self[entities[0][self.left] & entities[1][self.right]]

    def without(self, others: "Candidates") -> "Candidates":
        return self[~self.among(others)] if len(others) else self

    def best_of_each_left(self) -> "Candidates":
        best = self[self.score >= self.rows().maxima()[self.left]]
        return best[np.diff(best.left, prepend=-1) > 0]

    def best_of_each_right(self) -> "Candidates":
        return self.swapped().best_of_each_left().swapped()

    def best_scores(self) -> tuple[Floats, Floats]:
        """Per pair, the best score of its left entity, and of its right one."""
        rows = self.rows()
        return rows.maxima()[self.left], rows.transposed().maxima()[self.right]

    def rival_scores(self) -> Floats:
        """Per pair, the best score of another pair that shares one of its entities, or 0."""
        rivals = []
        for entity, count in zip((self.left, self.right), self.shape, strict=True):
            best, second = np.zeros((2, count), np.float32)
            np.maximum.at(best, entity, self.score)
            is_best = self.score == best[entity]
            is_best &= np.bincount(entity[is_best], minlength=count)[entity] == 1
            np.maximum.at(second, entity[~is_best], self.score[~is_best])
            rivals.append(np.where(is_best, second[entity], best[entity]))
        return np.maximum(*rivals)

    def among(self, others: "Candidates") -> Mask:
        """Which of these pairs are also in `others`."""
        keys, wanted = np.append(others._keys(), np.iinfo(np.int64).max), self._keys()
        return np.equal(keys[np.searchsorted(keys, wanted)], wanted)

    def _keys(self) -> Ints:
        return self.left.astype(np.int64) * self.shape[1] + self.right
