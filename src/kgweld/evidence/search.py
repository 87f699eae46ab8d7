"""Finding candidates through an inverted index, with bounded work for each entity."""

from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial

import numpy as np

from kgweld.candidates import Candidates
from kgweld.kernels import Floats, Ints, Mask, helper, kernel, map_blocks
from kgweld.sparse import Rows, entries, length

BUDGET = 2048  # index entries that one query may visit
SLOTS = 4 * BUDGET  # of the hash table in which a query adds up its scores


def search(
    queries: Callable[[Ints], Rows],
    askers: Mask,
    index: Rows,
    appeal: Floats,
    count: int,
    workers: Executor,
) -> Candidates:
    """For each asker, the top `count` entities of `its query @ index`, scaled by their `appeal`.

    `queries` gives the weighted keys of a block of askers, and `index` the entities of each key.
    """
    # Without the entities that have no appeal, long lists become short enough to visit.
    index = index.keeping(appeal[index.columns] > 0)
    rows = np.flatnonzero(askers).astype(np.int32)
    block = partial(_search_block, queries, rows, index, appeal.astype(np.float32), count)
    found = map_blocks(workers, block, len(rows), 512)
    asker, entity, score = (np.concatenate(part) for part in zip(*found, strict=True))
    return Candidates.of(asker, entity, score, (len(askers), index.width))


def search_both_ways(
    keys: Rows, eligible: tuple[Mask, Mask], count: int, workers: Executor
) -> Candidates:
    """The pairs that share most keys. In `keys`, the right entities follow the left ones."""
    left = keys.take(np.arange(len(eligible[0])))
    right = keys.take(len(eligible[0]) + np.arange(len(eligible[1])))
    left_appeal, right_appeal = (mask.astype(np.float32) for mask in eligible)
    return Candidates.union(
        search(left.take, eligible[0], right.transposed(), right_appeal, count, workers),
        search(right.take, eligible[1], left.transposed(), left_appeal, count, workers).swapped(),
    )


def _search_block(
    queries: Callable[[Ints], Rows],
    rows: Ints,
    index: Rows,
    appeal: Floats,
    count: int,
    start: int,
    stop: int,
) -> tuple[Ints, Ints, Floats]:
    best, scores = _best_overlaps(queries(rows[start:stop]), index, appeal, count)
    found = best >= 0
    return np.repeat(rows[start:stop], found.sum(axis=1)), best[found], scores[found]


@kernel
def _best_overlaps(queries: Rows, index: Rows, appeal: Floats, count: int) -> tuple[Ints, Floats]:
    """Entities (-1 for none) and scores, both shaped (queries, count).

    A query visits only its rarest keys: a hub or a common word costs much and says little.
    """
    best = np.full((len(queries.starts) - 1, count), -1, np.int32)
    scores = np.zeros(best.shape, np.float32)
    owners = np.full(SLOTS, -1, np.int32)
    totals = np.zeros(SLOTS, np.float32)
    used = np.zeros(SLOTS, np.int32)
    for row in range(len(best)):
        longest = _longest_affordable(queries, index, row)
        found = 0
        for entry in entries(queries, row):
            key = queries.columns[entry]
            if length(index, key) > longest:
                continue
            for posting in entries(index, key):
                entity = index.columns[posting]
                slot = entity & (SLOTS - 1)
                while owners[slot] != entity and owners[slot] >= 0:
                    slot = (slot + 1) & (SLOTS - 1)
                used[found] = slot
                found += owners[slot] < 0
                owners[slot] = entity
                totals[slot] += queries.values[entry] * index.values[posting]
            if found > 2 * BUDGET:
                break
        for slot in used[:found]:
            entity = owners[slot]
            _keep_best(best, scores, row, entity, totals[slot] * appeal[entity])
            owners[slot], totals[slot] = -1, 0.0
    return best, scores


@helper
def _longest_affordable(queries: Rows, index: Rows, row: int) -> int:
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
def _keep_best(best: Ints, scores: Floats, row: int, entity: int, score: float) -> None:
    place = best.shape[1] - 1
    if score <= scores[row, place]:
        return
    while place > 0 and scores[row, place - 1] < score:
        best[row, place], scores[row, place] = best[row, place - 1], scores[row, place - 1]
        place -= 1
    best[row, place], scores[row, place] = entity, score
