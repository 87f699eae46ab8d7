import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from kgweld.core.candidates import Candidates
from kgweld.resolve.competition import compete


def beliefs(log_odds):
    log_odds = np.array(log_odds, float)
    left, right = np.indices(log_odds.shape).reshape(2, -1)
    pairs = Candidates.of(left, right, log_odds.ravel(), log_odds.shape)
    return compete(pairs).belief.reshape(log_odds.shape)


@given(arrays(float, array_shapes(min_dims=2, max_dims=2), elements=st.floats(-50, 50)))
def test_no_entity_believes_more_than_once(log_odds):
    found = beliefs(log_odds)
    assert found.min() >= 0
    assert max(found.sum(axis=0).max(), found.sum(axis=1).max()) <= 1 + 1e-5


@pytest.mark.parametrize("log_odds", [-4, -1, 0, 1, 4, 12])
def test_a_pair_without_rivals_stays_just_under_its_probability(log_odds):
    probability = 1 / (1 + np.exp(-log_odds))
    assert probability - 0.08 < beliefs([[log_odds]])[0, 0] <= probability


def test_look_alikes_share_their_belief():
    assert beliefs([[10, 10], [10, 10]]) == pytest.approx(0.5, abs=0.02)
    assert beliefs([[10.1, 10], [10, 10.1]]).max() < 0.7


def test_a_taken_candidate_leaves_the_other():
    assert beliefs([[6, 5], [14, -30]])[0, 1] > 0.9
