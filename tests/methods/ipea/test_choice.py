import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import Bounds, LinearConstraint, milp

from kgweld.core.candidates import Candidates
from kgweld.core.settings import Choice
from kgweld.methods.ipea.choice import choose, defer_acceptance

matrices = st.tuples(st.integers(1, 7), st.integers(1, 7), st.integers(0, 1000)).map(
    lambda drawn: np.random.default_rng(drawn[2]).random(drawn[:2], np.float32)
)


def every_pair(matrix):
    rows, columns = np.indices(matrix.shape)
    return Candidates.of(rows.ravel(), columns.ravel(), matrix.ravel(), matrix.shape)


@given(matrices, st.integers(1, 4))
def test_the_programme_reaches_the_optimum_of_the_papers_formulation(matrix, k):
    height, width = matrix.shape
    in_top_k = ((-matrix).argsort(0).argsort(0) < k) | ((-matrix).argsort(1).argsort(1) < k)
    once = np.vstack([np.kron(np.eye(height), np.ones(width)), np.tile(np.eye(width), height)])
    optimum = milp(
        -matrix.ravel(),
        integrality=1,
        bounds=Bounds(0, in_top_k.ravel()),
        constraints=LinearConstraint(once, ub=1),
        options={"mip_rel_gap": 0},
    )
    chosen = choose(every_pair(matrix), Choice.PROGRAMME, k)
    assert chosen.score.sum() == pytest.approx(-optimum.fun, abs=1e-5)
    assert in_top_k[chosen.left, chosen.right].all()
    assert len(set(chosen.left)) == len(set(chosen.right)) == len(chosen)


def test_only_the_programme_solves_a_case_like_figure_5():
    similarities = every_pair(
        np.array(
            [
                [0.90, 0.10, 0.10, 0.10],
                [0.85, 0.70, 0.75, 0.10],
                [0.10, 0.20, 0.72, 0.10],
                [0.10, 0.10, 0.10, 0.80],
            ]
        )
    )
    answers = {choice: choose(similarities, choice, 4).right.tolist() for choice in Choice}
    assert answers == {
        Choice.INDEPENDENT: [0, 0, 2, 3],
        Choice.DEFERRED_ACCEPTANCE: [0, 2, 1, 3],
        Choice.PROGRAMME: [0, 1, 2, 3],
    }


@given(matrices)
def test_deferred_acceptance_leaves_no_pair_that_would_rather_have_each_other(matrix):
    pairs = every_pair(matrix)
    pairs = pairs[pairs.score > 0.3]
    held = defer_acceptance(pairs)
    assert len(set(held.left)) == len(set(held.right)) == len(held)
    left, right = held.rows().maxima(), held.swapped().rows().maxima()
    assert (pairs.score <= np.maximum(left[pairs.left], right[pairs.right])).all()
