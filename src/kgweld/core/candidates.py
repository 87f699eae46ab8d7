"""Pairs of a left and a right entity: what every stage of matching takes and returns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kgweld.core.kernels import Floats, Ints, Mask, kernel
from kgweld.core.settings import Side
from kgweld.core.sparse import Csr, greatest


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
    ) -> Candidates:
        """Build from pairs in any order, adding up the scores of those that repeat."""
        return cls.of_rows(Csr.summing(left, right, np.broadcast_to(score, left.shape), shape))

    @classmethod
    def of_rows(cls, rows: Csr) -> Candidates:
        shape = len(rows.starts) - 1, rows.width
        return cls(rows.row_of_entries(), rows.columns, rows.values, shape)

    @classmethod
    def of_keys(cls, keys: Ints, shape: tuple[int, int]) -> Candidates:
        """Build from ascending numbers as `keys` gives them, with scores of 0."""
        left = keys // max(shape[1], 1)
        right = keys - left * shape[1]
        return cls(
            left.astype(np.int32), right.astype(np.int32), np.zeros(len(keys), np.float32), shape
        )

    @classmethod
    def joined(cls, parts: Sequence[Candidates]) -> Candidates:
        """Concatenate the parts.

        The result is sorted only if each part follows the one before.
        """
        return cls(
            np.concatenate([part.left for part in parts]),
            np.concatenate([part.right for part in parts]),
            np.concatenate([part.score for part in parts]),
            parts[0].shape,
        )

    @classmethod
    def none(cls, shape: tuple[int, int]) -> Candidates:
        return cls.of(np.empty(0, np.int32), np.empty(0, np.int32), 0.0, shape)

    @classmethod
    def union(cls, *parts: Candidates) -> Candidates:
        pairs = cls.joined(parts)
        return cls.of(pairs.left, pairs.right, pairs.score, pairs.shape)

    def __len__(self) -> int:
        return len(self.left)

    def __getitem__(self, chosen: Mask | Ints | slice) -> Candidates:
        if not isinstance(chosen, slice) and chosen.dtype == bool:
            chosen = np.flatnonzero(chosen)  # once, and not for each of the three arrays
        return Candidates(self.left[chosen], self.right[chosen], self.score[chosen], self.shape)

    def scored(self, score: Floats) -> Candidates:
        return Candidates(self.left, self.right, score.astype(np.float32, copy=False), self.shape)

    def swapped(self) -> Candidates:
        return Candidates.of(self.right, self.left, self.score, self.shape[::-1])

    def rows(self) -> Csr:
        starts = _starts(self.left, self.shape[0])
        return Csr(starts, self.right, self.score, self.shape[1])

    def distinct_lefts(self) -> tuple[Ints, Ints]:
        """The left entities, and each pair's place among them."""
        is_first = np.diff(self.left, prepend=-1) > 0
        return self.left[is_first], np.cumsum(is_first, dtype=np.int32) - 1

    def ends(self) -> tuple[Mask, Mask]:
        """Which left and which right entities are in a pair."""
        left, right = np.zeros(self.shape[0], bool), np.zeros(self.shape[1], bool)
        left[self.left] = right[self.right] = True
        return left, right

    def touching(self, entities: tuple[Mask, Mask]) -> Mask:
        return entities[0][self.left] | entities[1][self.right]

    def within(self, entities: tuple[Mask, Mask]) -> Candidates:
        return self[entities[0][self.left] & entities[1][self.right]]

    def without(self, others: Candidates) -> Candidates:
        return self[~self.among(others)] if len(others) else self

    def is_best_of_left(self) -> Mask:
        """Which pairs have their left entity's best score, shaped (pairs,).

        Of equal scores, the first is best.
        """
        return _first_best(self.left, self.score, self.shape[0])

    def is_best_of_right(self) -> Mask:
        return _first_best(self.right, self.score, self.shape[1])

    def best_of_each_left(self) -> Candidates:
        return self[self.is_best_of_left()]

    def best_of_each_right(self) -> Candidates:
        return self[self.is_best_of_right()]

    def totals(self, side: Side) -> Floats:
        """The sum of each entity's scores."""
        rows = self.rows()
        return rows.totals() if side == Side.LEFT else rows.column_totals()

    def best_by_entity(self) -> tuple[Floats, Floats]:
        """The best score of each left entity, and of each right one."""
        left, right = map(greatest, (self.left, self.right), (self.score,) * 2, self.shape)
        return left, right

    def best_scores(self) -> tuple[Floats, Floats]:
        """Per pair, the best score of its left entity, and of its right one."""
        left, right = self.best_by_entity()
        return left[self.left], right[self.right]

    def top_scores(self, side: Side, count: int) -> Floats:
        """Each entity's best scores, shaped (entities, count). They descend to 0 and no further."""
        top = np.zeros((self.shape[side == Side.RIGHT], count), np.float32)
        _keep_top(getattr(self, side), self.score, top)
        return top

    def rival_scores(self) -> Floats:
        """Per pair, the best score of another pair that shares one of its entities, or 0."""
        rivals = []
        for side in Side:
            best, second = self.top_scores(side, 2)[getattr(self, side)].T
            rivals.append(np.where(self.score == best, second, best))
        return np.maximum(*rivals)

    def among(self, others: Candidates) -> Mask:
        """Which of these pairs are also in `others`."""
        return _among(self.left, self.right, others.left, others.right)

    def keys(self) -> Ints:
        """Each pair as one number, left * shape[1] + right, in ascending order."""
        return self.left.astype(np.int64) * self.shape[1] + self.right


@kernel
def _starts(entities: Ints, count: int) -> Ints:
    starts = np.zeros(count + 1, np.int32)
    for pair in range(len(entities)):
        starts[entities[pair] + 1] = pair + 1
    for entity in range(count):
        starts[entity + 1] = max(starts[entity + 1], starts[entity])
    return starts


@kernel
def _first_best(entities: Ints, scores: Floats, count: int) -> Mask:
    best, places = np.zeros(count, np.float32), np.full(count, -1, np.int32)
    for pair in range(len(entities)):
        entity = entities[pair]
        if scores[pair] > best[entity] or (scores[pair] == best[entity] and places[entity] < 0):
            best[entity], places[entity] = scores[pair], pair
    is_best = np.zeros(len(entities), np.bool_)
    for place in places:
        if place >= 0:
            is_best[place] = True
    return is_best


@kernel
def _keep_top(entities: Ints, scores: Floats, top: Floats) -> None:
    for pair in range(len(entities)):
        entity, place = entities[pair], top.shape[1] - 1
        if scores[pair] > top[entity, place]:
            while place > 0 and top[entity, place - 1] < scores[pair]:
                top[entity, place] = top[entity, place - 1]
                place -= 1
            top[entity, place] = scores[pair]


@kernel
def _among(left: Ints, right: Ints, other_left: Ints, other_right: Ints) -> Mask:
    found, other = np.zeros(len(left), np.bool_), 0
    for pair in range(len(left)):
        ours = left[pair], right[pair]
        while other < len(other_left) and (other_left[other], other_right[other]) < ours:
            other += 1
        found[pair] = other < len(other_left) and (other_left[other], other_right[other]) == ours
    return found
