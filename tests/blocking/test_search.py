import numpy as np
import pytest
from scipy.sparse import csr_array

from kgweld.blocking.search import BUDGET, Search
from kgweld.core.sparse import Csr
from kgweld.runtime.execution import working


def best(queries, index, appeal, count):
    queries, index = Csr.of(csr_array(queries)), Csr.of(csr_array(index))
    everyone = np.ones(len(queries.starts) - 1, bool)
    with working(2) as workers:
        return (
            Search.of(queries.take, everyone, index, appeal, count)
            .run(workers)
            .rows()
            .matrix()
            .toarray()
        )


def test_equals_the_top_of_the_dense_product():
    random = np.random.default_rng(0)
    queries, index = (
        random.random(shape) * (random.random(shape) < 0.1) for shape in [(700, 50), (50, 200)]
    )
    appeal = random.random(200) * (random.random(200) < 0.8)
    product = queries @ index * appeal
    expected = product * (product >= np.sort(product)[:, [-5]])
    assert best(queries, index, appeal, 5) == pytest.approx(expected, abs=1e-5)


def test_skips_a_key_that_too_many_share():
    index = np.zeros((2, BUDGET + 1))
    index[0], index[1, 7] = 1, 1
    assert np.flatnonzero(best(np.ones((1, 2)), index, np.ones(BUDGET + 1), 5)).tolist() == [7]
