import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from kgweld.core.candidates import Candidates
from kgweld.resolve.assignment import assign


def candidates(matrix):
    matrix = np.array(matrix, float)
    left, right = np.nonzero(matrix)
    return Candidates.of(left, right, matrix[left, right], matrix.shape)


def brute_force(rows, free):
    if not rows:
        return 0
    choices = [rows[0][column] + brute_force(rows[1:], free - {column}) for column in free]
    return max([brute_force(rows[1:], free), *choices])


def total_of_one_to_one(links):
    assert len(set(links.left)) == len(set(links.right)) == len(links)
    return float(links.score.astype(float).sum())


matrices = st.integers(1, 5).flatmap(
    lambda width: st.lists(
        st.lists(st.integers(-1, 9), min_size=width, max_size=width), min_size=1, max_size=5
    )
)


@given(matrices)
def test_equals_brute_force(matrix):
    best = brute_force(matrix, set(range(len(matrix[0]))))
    assert total_of_one_to_one(assign(candidates(matrix))) == best


@pytest.mark.parametrize("seed", range(20))
def test_equals_the_dense_solver(seed):
    random = np.random.default_rng(seed)
    shape = random.integers(20, 120, 2)
    matrix = random.random(shape) * (random.random(shape) < random.choice([0.03, 0.1, 0.9]))
    best = matrix[linear_sum_assignment(matrix, maximize=True)].sum()
    assert total_of_one_to_one(assign(candidates(matrix))) == pytest.approx(best)


def test_gives_up_the_best_pair_for_a_better_whole():
    links = assign(candidates([[0.95, 0.94], [0.93, 0.01]]))
    assert list(zip(links.left, links.right, strict=True)) == [(0, 1), (1, 0)]


def test_a_long_chain_shifts_as_a_whole():
    count = 100_000
    rows = np.arange(count)
    # Every row slightly prefers the next column, but the last has only its own.
    left, right = np.r_[rows, rows[:-1]], np.r_[rows, rows[1:]]
    scores = np.r_[np.full(count, 0.5), np.full(count - 1, 0.500001)]
    links = assign(Candidates.of(left, right, scores, (count, count)))
    assert np.array_equal(links.right, rows)
