import numpy as np
import pytest

from kgweld.model.scorer import Examples, Scorer, _forward, _gradient


def examples(count, random):
    """Three candidates each. Only the second measurement tells which is right."""
    correct = np.tile([True, False, False], count)
    evidence = random.normal(size=(3 * count, 2)).astype(np.float32) * 0.2
    evidence[:, 1] += correct
    return Examples(
        np.arange(0, 3 * count + 1, 3), evidence, np.zeros(3 * count, np.float32), correct
    )


def test_gradient_equals_finite_differences():
    random = np.random.default_rng(0)
    batch = examples(5, random)
    parameters = random.normal(size=Scorer.start([0, 0]).parameters.shape) * 0.3

    def loss(parameters):
        log_odds = _forward(parameters, batch.evidence)[0]
        return (
            np.log(1 + np.exp(log_odds).reshape(-1, 3).sum(axis=1)).sum()
            - log_odds[batch.correct].sum()
        )

    direction = random.normal(size=parameters.shape)
    slope = (loss(parameters + 1e-6 * direction) - loss(parameters - 1e-6 * direction)) / 2e-6
    assert (_gradient(parameters, batch) * direction).sum() == pytest.approx(slope, rel=1e-4)


def test_learns_which_measurement_matters():
    random = np.random.default_rng(0)
    scorer = Scorer.start([3, 0]).fitted(examples(500, random))
    fresh = examples(200, random)
    assert (scorer.log_odds(fresh.evidence).reshape(-1, 3).argmax(axis=1) == 0).mean() > 0.95
