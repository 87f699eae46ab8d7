from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgweld.model.examples import Examples
from kgweld.model.fitting import fitted
from kgweld.model.scorer import Scorer

SIGNS = {"noise": 0, "signal": 1}
seeds = st.integers(0, 10_000)


def examples(count, random):
    """Three candidates each. Only the second measurement tells which is right."""
    correct = np.tile([True, False, False], count)
    measured = random.normal(size=(3 * count, 2)).astype(np.float32) * 0.2
    measured[:, 1] += correct
    offsets = np.zeros(3 * count, np.float32)
    return Examples(np.arange(0, 3 * count + 1, 3), measured, offsets, correct.astype(np.float32))


def measurements(scorer, seed):
    return np.random.default_rng(seed).uniform(0, 2, (20, len(scorer.signs))).astype(np.float32)


def test_gradient_equals_finite_differences():
    random = np.random.default_rng(0)
    batch, scorer = examples(5, random), Scorer(SIGNS, random.normal(size=(3, 9)) * 0.3)

    def loss(weights):
        log_odds = replace(scorer, weights=weights).log_odds(batch.measured)
        totals = 1 + np.exp(log_odds).reshape(-1, 3).sum(axis=1)
        return np.log(totals).sum() - log_odds[batch.correct > 0].sum()

    step = random.normal(size=scorer.weights.shape) * 1e-6
    change = (loss(scorer.weights + step) - loss(scorer.weights - step)) / 2
    assert (scorer.gradient(batch) * step).sum() == pytest.approx(change, rel=1e-4)


def test_many_examples_teach_what_matters_and_a_few_change_little():
    random, start = np.random.default_rng(0), Scorer.untrained(SIGNS, 8)
    few, many = (fitted(start, examples(count, random), start) for count in (1, 500))
    fresh = examples(200, random)
    assert (many.log_odds(fresh.measured).reshape(-1, 3).argmax(axis=1) == 0).mean() > 0.95
    assert np.abs(few.weights - start.weights).max() < 0.1


@given(seeds)
def test_a_measurement_moves_the_trained_score_only_its_own_way(seed):
    scorer = Scorer.trained()
    measured, signs = measurements(scorer, seed), np.array(list(scorer.signs.values()))
    better = measured + signs * measurements(scorer, seed + 1)
    assert (scorer.log_odds(better) >= scorer.log_odds(measured)).all()


@given(seeds)
def test_the_parts_add_up_to_the_score(seed):
    scorer = Scorer.trained()
    measured = measurements(scorer, seed)
    parts, blank = scorer.parts(measured)
    assert parts.sum(axis=1) + blank == pytest.approx(scorer.log_odds(measured), abs=0.02)
