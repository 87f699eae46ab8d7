import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgweld.blocking.nearby import nearby
from kgweld.features.values.comparisons import unit_factor
from kgweld.features.values.odds import PRIOR, Chance, MDistribution


@given(st.lists(st.floats(1e-6, 1), min_size=1, max_size=20))
def test_chance_alone_gives_even_odds_and_closer_never_counts_less(sizes):
    tied = np.array(sizes) / sum(sizes)
    ratios = np.exp(MDistribution(PRIOR).log_ratio(Chance(np.cumsum(tied) - tied, tied)))
    assert ratios @ tied == pytest.approx(1, abs=1e-4)
    assert (np.diff(np.log(ratios)) < 1e-4).all()


def test_learns_how_often_counterparts_disagree():
    random = np.random.default_rng(0)
    closer = random.random(5000) * np.where(random.random(5000) < 0.3, 0.999, 0.001)
    fitted = MDistribution(PRIOR).fitted(Chance(closer, np.full(5000, 1e-6)), np.ones(5000))
    assert fitted.shares[-1] == pytest.approx(0.3, abs=0.05)


@pytest.mark.parametrize("factor", [1, 1000, 0.3048])
def test_finds_the_unit_factor_among_errors(factor):
    random = np.random.default_rng(0)
    ours = random.lognormal(3, 1, 200)
    theirs = np.where(random.random(200) < 0.4, random.permutation(ours), ours) * factor
    assert unit_factor(ours, theirs) == pytest.approx(factor)


@pytest.mark.parametrize("width", [2, 40])
def test_nearby_finds_noisy_copies_among_few_pairs(width):
    random = np.random.default_rng(0)
    left = random.normal(size=(2000, width))
    pairs = nearby(left, left + random.normal(0, 0.005 * width, left.shape))
    assert (pairs.left == pairs.right).sum() > 1950
    assert len(pairs) <= 10 * len(left)
