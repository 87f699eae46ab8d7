import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.sparse import csr_array

from kgweld.core.sparse import FILTER_SIZE, Csr, paired_dots

matrices = arrays(np.float32, (4, 6), elements=st.sampled_from([0, 0, 1, 2.5]))


@given(matrices, matrices)
def test_paired_dots_equal_the_dense_product(first, second):
    def spread(matrix):
        """Columns that all collide in the filter."""
        rows, columns = np.nonzero(matrix)
        return Csr.summing(rows, columns * FILTER_SIZE, matrix[rows, columns], (4, 6 * FILTER_SIZE))

    left, right = np.indices((4, 4), np.int32).reshape(2, -1)
    assert paired_dots(spread(first), spread(second), left, right) == pytest.approx(
        (first @ second.T).ravel()
    )


@given(matrices, st.lists(st.integers(0, 3)))
def test_selections_equal_dense_ones(matrix, chosen):
    rows, chosen = Csr.of(csr_array(matrix)), np.array(chosen, int)
    assert np.array_equal(rows.take(chosen).matrix().toarray(), matrix[chosen])
    assert np.array_equal(rows.keeping(rows.values > 1).matrix().toarray(), matrix * (matrix > 1))
    assert np.array_equal(rows.maxima(), matrix.max(axis=1))
