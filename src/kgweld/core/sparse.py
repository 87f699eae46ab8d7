"""A sparse matrix in a form that Numba kernels can take."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from kgweld.core.kernels import Floats, Ints, Mask, helper, kernel, prefetch

# A table of this size, keyed by a column's low bits, rules out most searches of a row.
FILTER_SIZE = 1 << 13
AHEAD = 6  # rows


class Csr(NamedTuple):
    """A CSR matrix. Row `i` is `columns[starts[i]:starts[i + 1]]`, in ascending order."""

    starts: Ints
    columns: Ints
    values: Floats
    width: int

    @classmethod
    def of(cls, matrix: csr_array[np.float32]) -> Csr:
        matrix.sum_duplicates()
        return cls._wrapping(matrix)

    @classmethod
    def _wrapping(cls, matrix: csr_array[np.float32]) -> Csr:
        # Fixed types, so that each kernel is compiled once.
        return cls(
            matrix.indptr.astype(np.int32, copy=False),
            matrix.indices.astype(np.int32, copy=False),
            matrix.data.astype(np.float32, copy=False),
            int(matrix.shape[1]),
        )

    @classmethod
    def summing(
        cls, rows: Ints, columns: Ints, values: Floats | Ints, shape: tuple[int, int]
    ) -> Csr:
        """Build from entries in any order, adding up those that repeat."""
        return cls.of(csr_array((values.astype(np.float32), (rows, columns)), shape=shape))

    def matrix(self) -> csr_array[np.float32]:
        shape = (len(self.starts) - 1, self.width)
        return csr_array((self.values, self.columns, self.starts), shape=shape)

    def times(self, other: Csr) -> Csr:
        """The matrix product, with the columns of each row unsorted.

        Sorting would double its cost. `find` cannot search the result.
        """
        return Csr._wrapping(self.matrix() @ other.matrix())

    def through(self, rows: Ints, other: Csr) -> Csr:
        """The given rows of the product with `other`, unsorted and not summed.

        A column appears in a row once for each term of its sum.
        """
        first = self.take(rows)
        second = other.take(first.columns)
        values = second.values * np.repeat(first.values, second.lengths())
        return Csr(second.starts[first.starts], second.columns, values, other.width)

    def transposed(self) -> Csr:
        return Csr.of(self.matrix().T.tocsr())

    def lengths(self) -> Ints:
        return np.diff(self.starts)

    def row_of_entries(self) -> Ints:
        return np.repeat(np.arange(len(self.starts) - 1, dtype=np.int32), self.lengths())

    def totals(self) -> Floats:
        return self.matrix() @ np.ones(self.width, np.float32)

    def column_totals(self) -> Floats:
        return self.matrix().T @ np.ones(len(self.starts) - 1, np.float32)

    def with_values(self, values: Floats) -> Csr:
        return self._replace(values=values.astype(np.float32, copy=False))

    def weighted_squares(self, weights: Floats) -> Floats:
        """Each row's squared length, with a weight for each column."""
        return self.with_values(self.values**2).matrix() @ weights

    def unit(self) -> Csr:
        """Each row scaled to length 1."""
        lengths = np.sqrt(self.with_values(self.values**2).totals())
        return self.with_values(self.values / np.repeat(lengths, self.lengths()))

    def take(self, rows: Ints) -> Csr:
        return Csr(*_taken(self, rows.astype(np.int32, copy=False)), self.width)

    def places(self, rows: Ints) -> Ints:
        """The positions in `columns` and `values` of the entries that `take(rows)` gives."""
        firsts = self.starts[rows]
        lengths = self.starts[rows + 1] - firsts
        shifts = np.repeat(firsts - np.cumsum(lengths, dtype=np.int32) + lengths, lengths)
        return shifts + np.arange(len(shifts), dtype=np.int32)

    def split(self, row: int) -> tuple[Csr, Csr]:
        """The rows before this one, and the others."""
        cut = self.starts[row]
        return (
            Csr(self.starts[: row + 1], self.columns[:cut], self.values[:cut], self.width),
            Csr(self.starts[row:] - cut, self.columns[cut:], self.values[cut:], self.width),
        )

    def keeping(self, kept: Mask) -> Csr:
        """Only the entries for which `kept` holds."""
        # NumPy asks for huge pages, which make large arrays much faster. Numba does not.
        room = int(np.count_nonzero(kept)) + 1
        starts, columns = np.zeros_like(self.starts), np.empty(room, np.int32)
        _keep(self, kept, into := Csr(starts, columns, np.empty(room, np.float32), self.width))
        return Csr(starts, columns[:-1], into.values[:-1], self.width)

    def scaled(self, factors: Floats) -> Csr:
        """Each column times its factor, without those whose factor is 0."""
        factors = factors.astype(np.float32)
        kept = self.keeping((factors > 0).take(self.columns))
        kept.values[:] *= factors.take(kept.columns)
        return kept

    def maxima(self) -> Floats:
        """Each row's greatest value, or 0."""
        return greatest(self.row_of_entries(), self.values, len(self.starts) - 1)


def greatest(groups: Ints, values: Floats, count: int) -> Floats:
    """Each group's greatest value, or 0."""
    found = np.zeros(count, np.float32)
    np.maximum.at(found, groups, values)
    return found


@kernel
def _taken(rows: Csr, wanted: Ints) -> tuple[Ints, Ints, Floats]:
    starts, firsts = (
        np.zeros(len(wanted) + 1, np.int32),
        np.zeros(len(wanted) + 4 * AHEAD, np.int32),
    )
    for place in range(len(wanted)):
        prefetch(rows.starts, wanted[min(place + 8 * AHEAD, len(wanted) - 1)])
        firsts[place] = rows.starts[wanted[place]]
        starts[place + 1] = starts[place] + length(rows, wanted[place])
    columns, values = np.empty(starts[-1], rows.columns.dtype), np.empty(starts[-1], np.float32)
    for place in range(len(wanted)):
        prefetch(rows.columns, firsts[place + 4 * AHEAD])
        prefetch(rows.values, firsts[place + 4 * AHEAD])
        for entry, count in enumerate(range(starts[place], starts[place + 1]), firsts[place]):
            columns[count], values[count] = rows.columns[entry], rows.values[entry]
    return starts, columns, values


@kernel
def _keep(rows: Csr, kept: Mask, into: Csr) -> None:
    """Copy the `kept` entries to `into`.

    Every entry is written, which spares a branch. So `into` has room for one more.
    """
    count = 0
    for row in range(len(rows.starts) - 1):
        for entry in entries(rows, row):
            into.columns[count], into.values[count] = rows.columns[entry], rows.values[entry]
            count += kept[entry]
        into.starts[row + 1] = count


@helper
def prefetch_row(rows: Csr, wanted: Ints, place: int) -> None:
    """Prefetch the rows that a loop over `wanted`, now at `place`, will soon read.

    It loads the start of a later row, and the entries of a nearer one.
    """
    last = len(wanted) - 1
    prefetch(rows.starts, wanted[min(place + 2 * AHEAD, last)])
    row = wanted[min(place + AHEAD, last)]
    for entry in range(rows.starts[row], min(rows.starts[row + 1], rows.starts[row] + 64) + 15, 16):
        prefetch(rows.columns, entry)
        prefetch(rows.values, entry)


@helper
def entries(rows: Csr, row: int) -> range:
    return range(rows.starts[row], rows.starts[row + 1])


@helper
def length(rows: Csr, row: int) -> int:
    return int(rows.starts[row + 1] - rows.starts[row])


@helper
def find(rows: Csr, row: int, column: int) -> int:
    """The position of an entry, or -1."""
    low, count = int(rows.starts[row]), length(rows, row)
    if count == 0:
        return -1
    while count > 1:
        half = count >> 1
        low += half * (rows.columns[low + half] <= column)
        count -= half
    return low if rows.columns[low] == column else -1


@helper
def value_at(rows: Csr, row: int, column: int) -> float:
    position = find(rows, row, column)
    return rows.values[position] if position >= 0 else 0.0


@kernel
def paired_dots(first: Csr, second: Csr, first_rows: Ints, second_rows: Ints) -> Floats:
    """The dot product of each pair of rows. Fastest when equal `first_rows` stand together.

    Only `second` needs its rows in order.
    """
    dots = np.zeros(len(first_rows), np.float32)
    # The first row is spread over a table, so that the second can be read against it without
    # branches. The few entries that collide there are looked up instead.
    columns, values = np.full(FILTER_SIZE, -1, np.int32), np.zeros(FILTER_SIZE, np.float32)
    collided, collisions, row = np.empty(FILTER_SIZE, np.int32), 0, -1
    for pair in range(len(first_rows)):
        prefetch_row(second, second_rows, pair)
        if first_rows[pair] != row:
            if row >= 0:
                for entry in entries(first, row):
                    columns[first.columns[entry] & (FILTER_SIZE - 1)] = -1
            collisions, row = 0, first_rows[pair]
            if length(first, row) > len(collided):
                collided = np.empty(length(first, row), np.int32)
            for entry in entries(first, row):
                slot = first.columns[entry] & (FILTER_SIZE - 1)
                if columns[slot] < 0:
                    columns[slot], values[slot] = first.columns[entry], first.values[entry]
                else:
                    collided[collisions] = entry
                    collisions += 1
        dot = np.float32(0)
        start, stop = second.starts[second_rows[pair]], second.starts[second_rows[pair] + 1]
        # Unsigned, so that Numba does not check each index for being negative.
        for entry in range(np.uint64(start), np.uint64(stop)):
            slot = second.columns[entry] & (FILTER_SIZE - 1)
            weight = values[slot] * second.values[entry]
            dot += weight if columns[slot] == second.columns[entry] else np.float32(0)
        for index in range(collisions):
            entry = collided[index]
            dot += first.values[entry] * value_at(second, second_rows[pair], first.columns[entry])
        dots[pair] = dot
    return dots
