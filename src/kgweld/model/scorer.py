"""Combining evidence: a fixed additive score, and a correction fitted to this pair of graphs."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from kgweld.core.kernels import Floats, Ints, Mask
from kgweld.features.context import NO_EVIDENCE

HIDDEN_UNITS = 16
BATCH = 64
FIRST_STEPS, LATER_STEPS = 400, 200
STEP_SIZE = 0.007
SCALE = 2.0  # of the centred measurements, which sets how freely the correction grows
# Per example, so that a few seeds leave the score close to the fixed one.
NETWORK_PENALTY, LINEAR_PENALTY = 20.0, 2.0


class Examples(NamedTuple):
    """Entities with a known answer, each with its candidates in consecutive rows."""

    starts: Ints
    evidence: Floats  # (rows, measurements)
    freedom: Floats  # the log of the chance that no rival takes the candidate
    correct: Mask  # true on no row of a example whose answer is "no counterpart"

    def part(self, first: int, last: int) -> "Examples":
        starts = self.starts[first : last + 1]
        rows = slice(starts[0], starts[-1])
        return Examples(
            starts - starts[0], self.evidence[rows], self.freedom[rows], self.correct[rows]
        )


@dataclass(frozen=True)
class Scorer:
    fixed: Floats  # (measurements,)
    centre: Floats | None  # (measurements,), or None until it has been fitted
    # Rows: the measurements, a constant, then the output weights. Columns: linear, then hidden.
    parameters: Floats

    @classmethod
    def start(cls, weights: list[float]) -> "Scorer":
        shape = (len(weights) + 2, 1 + HIDDEN_UNITS)
        parameters = np.random.default_rng(0).normal(0, len(weights) ** -0.5, shape)
        parameters[-1] = parameters[:, 0] = 0
        return cls(np.array(weights, np.float32), None, parameters.astype(np.float32))

    def log_odds(self, evidence: Floats) -> Floats:
        """Against "no counterpart", for evidence shaped (pairs, measurements)."""
        fixed = evidence @ self.fixed + np.float32(NO_EVIDENCE)
        if self.centre is None:
            return fixed
        return fixed + _forward(self.parameters, (evidence - self.centre) * SCALE)[0]

    def fitted(self, examples: Examples) -> "Scorer":
        """Continue fitting with Adam, by softmax over each example's candidates and "none"."""
        count = len(examples.starts) - 1
        if count == 0:
            return self
        centre = examples.evidence.mean(axis=0) if self.centre is None else self.centre
        prepared = examples._replace(
            evidence=(examples.evidence - centre) * SCALE,
            freedom=examples.freedom + replace(self, centre=None).log_odds(examples.evidence),
        )
        batches = [prepared.part(first, first + BATCH) for first in range(0, count, BATCH)]
        penalty = np.full_like(self.parameters, NETWORK_PENALTY / count)
        penalty[:, 0] = LINEAR_PENALTY / count
        parameters = self.parameters.copy()
        mean, square = np.zeros_like(parameters), np.zeros_like(parameters)
        steps = FIRST_STEPS if self.centre is None else LATER_STEPS
        for step in range(1, steps + 1):
            gradient = _gradient(parameters, batches[step % len(batches)]) / min(BATCH, count)
            gradient += penalty * parameters
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            rate = STEP_SIZE * (1 - step / steps) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
            parameters -= rate * mean / (np.sqrt(square) + 1e-6)
        parameters[np.abs(parameters) < 1e-6] = 0  # denormal numbers are slow to multiply
        return Scorer(self.fixed, centre, parameters)


def _forward(parameters: Floats, evidence: Floats) -> tuple[Floats, Floats]:
    """The correction, and the hidden units behind it, shaped (units, pairs)."""
    units = parameters[:-2].T @ evidence.T
    units += parameters[-2, :, None]
    hidden = np.maximum(units[1:], 0, out=units[1:])
    return units[0] + parameters[-1, 1:] @ hidden, hidden


def _gradient(parameters: Floats, batch: Examples) -> Floats:
    correction, hidden = _forward(parameters, batch.evidence)
    odds = np.exp(np.clip(correction + batch.freedom, -30, 60))
    totals = 1 + np.add.reduceat(odds, batch.starts[:-1])
    error = odds / np.repeat(totals, np.diff(batch.starts)) - batch.correct
    unit_errors = np.vstack([error, np.outer(parameters[-1, 1:], error) * (hidden > 0)])
    gradient = np.zeros_like(parameters)
    gradient[:-2] = (unit_errors @ batch.evidence).T
    gradient[-2] = unit_errors.sum(axis=1)
    gradient[-1, 1:] = hidden @ error
    return gradient
