"""Finding candidates through an inverted index, with bounded work for each entity."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats, Ints, Mask, helper, kernel, prefetch
from kgweld.core.sparse import Csr, entries, length
from kgweld.runtime.workers import Workers

BUDGET = 2048  # index entries that one query may visit
SLOTS = 16 * BUDGET  # of the hash table in which a query adds up its scores


@dataclass(frozen=True)
class Search:
    """For each asker, the top `count` entities of `its query @ index`."""

    queries: Callable[[Ints], Csr]  # the weighted keys of some askers
    askers: Mask
    index: Csr  # the entities of each key
    count: int

    @classmethod
    def of(
        cls, queries: Callable[[Ints], Csr], askers: Mask, index: Csr, appeal: Floats, count: int
    ) -> Search:
        # Without the entities that have no appeal, long lists become short enough to visit.
        return cls(queries, askers, index.scaled(appeal), count)

    def block(self, rows: slice) -> tuple[Ints, Ints, Floats]:
        """Askers, entities and scores."""
        askers = (rows.start + np.flatnonzero(self.askers[rows])).astype(np.int32)
        best, scores = _best_overlaps(self.queries(askers), self.index, self.count)
        found = best >= 0
        return np.repeat(askers, found.sum(axis=1)), best[found], scores[found]

    def run(self, workers: Workers) -> Candidates:
        found = workers.map_blocks(self.block, len(self.askers))
        asker, entity, score = (np.concatenate(part) for part in zip(*found, strict=True))
        return Candidates.of(asker, entity, score, (len(self.askers), self.index.width))


def search_both_ways(
    keys: Csr, eligible: tuple[Mask, Mask], count: int, workers: Workers
) -> Candidates:
    """The pairs that share most keys. In `keys`, the right entities follow the left ones."""
    sides = keys.split(len(eligible[0]))

    def search(own: int, other: int) -> Search:
        index, appeal = sides[other].transposed(), eligible[other].astype(np.float32)
        return Search.of(sides[own].take, eligible[own], index, appeal, count)

    forth, back = workers.here(search, (0, 1), (1, 0))
    return Candidates.union(forth.run(workers), back.run(workers).swapped())


@kernel
def _best_overlaps(queries: Csr, index: Csr, count: int) -> tuple[Ints, Floats]:
    """Entities (-1 for none) and scores, both shaped (queries, count).

    A query visits only its rarest keys: a hub or a common word costs much and says little.
    """
    best = np.full((len(queries.starts) - 1, count), -1, np.int32)
    scores = np.zeros(best.shape, np.float32)
    owners = np.full(SLOTS, -1, np.int32)
    totals = np.zeros(SLOTS, np.float32)
    used = np.zeros(4 * BUDGET, np.uint32)
    mask = np.uint32(SLOTS - 1)
    for row in range(len(best)):
        _prefetch(queries, index, row)
        longest = _longest_affordable(queries, index, row)
        found = np.uint32(0)
        for entry in entries(queries, row):
            key, weight = queries.columns[entry], queries.values[entry]
            later = queries.columns[min(entry + 2, len(queries.columns) - 1)]
            for ahead in range(16, 80, 16):
                prefetch(index.columns, index.starts[later] + min(ahead, length(index, later)))
                prefetch(index.values, index.starts[later] + min(ahead, length(index, later)))
            if length(index, key) > longest:
                continue
            # Unsigned, so that Numba does not check each index for being negative.
            for posting in range(np.uint64(index.starts[key]), np.uint64(index.starts[key + 1])):
                entity = index.columns[posting]
                slot = np.uint32(entity) & mask
                while (owners[slot] != entity) & (owners[slot] >= 0):
                    slot = np.uint32(slot + np.uint32(1)) & mask
                used[found] = slot
                found += np.uint32(owners[slot] < 0)
                owners[slot] = entity
                totals[slot] += weight * index.values[posting]
            if found > 2 * BUDGET:
                break
        least = np.float32(0)
        for slot in used[:found]:
            if totals[slot] > least:
                least = _keep_best(best, scores, row, owners[slot], totals[slot])
            owners[slot], totals[slot] = -1, 0.0
    return best, scores


@helper
def _prefetch(queries: Csr, index: Csr, row: int) -> None:
    """The next query's lists, and where those of the one after it start."""
    last = len(queries.starts) - 2
    for entry in entries(queries, min(row + 2, last)):
        prefetch(index.starts, queries.columns[entry])
    for entry in entries(queries, min(row + 1, last)):
        first = index.starts[queries.columns[entry]]
        prefetch(index.columns, first)
        prefetch(index.values, first)


@helper
def _longest_affordable(queries: Csr, index: Csr, row: int) -> int:
    longest = BUDGET
    while longest > 1:
        cost = 0
        for entry in entries(queries, row):
            size = length(index, queries.columns[entry])
            cost += size * (size <= longest)
        if cost <= BUDGET:
            break
        longest >>= 1
    return longest


@helper
def _keep_best(best: Ints, scores: Floats, row: int, entity: int, score: float) -> np.float32:
    """Returns the score that the next entity has to beat."""
    place = best.shape[1] - 1
    while place > 0 and scores[row, place - 1] < score:
        best[row, place], scores[row, place] = best[row, place - 1], scores[row, place - 1]
        place -= 1
    best[row, place], scores[row, place] = entity, score
    return scores[row, -1]
