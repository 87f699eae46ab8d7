"""The one-to-one integer programme, solved exactly."""

import heapq

import numpy as np

from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Ints, kernel
from kgweld.core.sparse import Csr, entries

RESOLUTION = 1 << 30  # whole-number weights keep the arithmetic exact


def assign(candidates: Candidates) -> Candidates:
    """The pairs of greatest total score that use no entity twice. Any entity may stay unmatched."""
    useful = candidates[candidates.score > 0]
    scale = RESOLUTION / float(useful.score.max(initial=1.0))
    weights = np.ceil(useful.score.astype(np.float64) * scale).astype(np.int64)
    return useful[_best_matching(useful.rows(), weights)[useful.left] == useful.right]


@kernel
def _best_matching(rows: Csr, weights: Ints) -> Ints:
    """Each row's column, or -1, by shortest augmenting paths.

    Every row may give up at the cost of its profit, which keeps each search local. SciPy's sparse
    solver resets all columns for each row, which is quadratic on one large component.
    """
    row_count, columns = len(rows.starts) - 1, rows.columns.astype(np.int64)
    column_of, row_of = np.full(row_count, -1, np.int64), np.full(rows.width, -1, np.int64)
    profit, price = np.zeros(row_count, np.int64), np.zeros(rows.width, np.int64)
    distance, reached_from = np.zeros(rows.width, np.int64), np.zeros(rows.width, np.int64)
    seen_by, settled = np.full(rows.width, -1, np.int64), np.zeros(rows.width, np.int64)
    for root in range(row_count):
        queue = [(0, 0)]
        queue.pop()
        # The cheapest way to end found so far: `last_row` takes `last_column`, or gives up if -1.
        shortest, last_row, last_column = 0, root, -1
        row, so_far, settled_count = root, 0, 0
        while True:
            if so_far + profit[row] < shortest:
                shortest, last_row, last_column = so_far + profit[row], row, -1
            for entry in entries(rows, row):
                column = columns[entry]
                path = so_far + profit[row] + price[column] - weights[entry]
                if path >= shortest or (seen_by[column] == root and path >= distance[column]):
                    continue
                seen_by[column], distance[column], reached_from[column] = root, path, row
                if row_of[column] < 0:
                    shortest, last_row, last_column = path, row, column
                else:
                    heapq.heappush(queue, (path, column))
            while queue and queue[0][0] > distance[queue[0][1]]:
                heapq.heappop(queue)
            if not queue or queue[0][0] >= shortest:
                break
            so_far, column = heapq.heappop(queue)
            settled[settled_count] = column
            settled_count += 1
            row = row_of[column]
        for column in settled[:settled_count]:
            price[column] += shortest - distance[column]
            profit[row_of[column]] -= shortest - distance[column]
        profit[root] = -shortest
        row, column = last_row, last_column
        while True:
            column_of[row], freed = column, column_of[row]
            if column >= 0:
                row_of[column] = row
            if row == root:
                break
            row, column = reached_from[freed], freed
    return column_of
