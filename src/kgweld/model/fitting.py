"""Fitting a scorer to examples. One method trains the starting weights and adapts them."""

from dataclasses import replace

import numpy as np

from kgweld.core.parameters import PARAMETERS, Fitting
from kgweld.model.examples import Examples
from kgweld.model.scorer import Scorer


def fitted(
    scorer: Scorer, examples: Examples, start: Scorer, how: Fitting = PARAMETERS.adapting
) -> Scorer:
    """Go on from `scorer` with Adam. The fewer the examples, the closer it stays to `start`."""
    count = examples.size
    if count == 0:
        return scorer
    centre = examples.measured.mean(axis=0)
    centred = examples._replace(measured=examples.measured - centre)
    batches = [centred.part(first, first + how.batch) for first in range(0, count, how.batch)]
    scorer, home = scorer.shifted(centre), start.shifted(centre).weights
    pull = np.full_like(home, how.network_penalty / count)
    pull[:, 0] = how.linear_penalty / count
    mean, square = np.zeros_like(home), np.zeros_like(home)
    steps = min(how.steps, how.passes * len(batches))
    for step in range(1, steps + 1):
        gradient = scorer.gradient(batches[step % len(batches)]) / min(how.batch, count)
        gradient += pull * (scorer.weights - home)
        mean += 0.1 * (gradient - mean)
        square += 0.01 * (gradient**2 - square)
        rate = how.step_size * (1 - step / steps) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        weights = scorer.weights - rate * mean / (np.sqrt(square) + 1e-6)
        weights[np.abs(weights) < 1e-6] = 0  # denormal numbers are slow to multiply
        scorer = replace(scorer, weights=weights).monotone()
    return scorer.shifted(-centre)
