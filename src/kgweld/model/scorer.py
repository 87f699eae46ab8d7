"""Combining a pair's measurements into log-odds, by a small monotone network.

    score = linear(x) + sum of relu(rising(x)) - sum of relu(falling(x))

A measurement with a sign can move the score only that way, whatever the others are.
"""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from kgweld.core.kernels import Floats
from kgweld.model.examples import Examples

WEIGHTS = Path(__file__).with_name("weights.json")
WEIGHTS_VARIABLE = "KGWELD_WEIGHTS"  # names another file, to measure with held-out weights
FORMAT_VERSION = 1


@dataclass(frozen=True, eq=False)
class Scorer:
    signs: Mapping[str, int]  # of each measurement, in the order of the rows
    # Rows: the measurements, then a constant. Columns: linear, then rising and falling by turns.
    weights: Floats

    @classmethod
    def untrained(cls, signs: Mapping[str, int], units: int, seed: int = 0) -> Scorer:
        """Its units are faint and random, so that fitting can take them different ways."""
        weights = np.random.default_rng(seed).normal(0, 0.05, (len(signs) + 1, 1 + units))
        weights[:, 0] = 0
        return cls(signs, weights.astype(np.float32)).monotone()

    @classmethod
    def trained(cls) -> Scorer:
        """With the weights that were trained across many tasks."""
        return _read(Path(os.environ.get(WEIGHTS_VARIABLE, WEIGHTS)))

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> Scorer:
        rows = saved["measurements"]
        weights = [*(row["weights"] for row in rows.values()), saved["constant"]]
        return cls({name: row["sign"] for name, row in rows.items()}, np.array(weights, np.float32))

    def as_json(self) -> dict[str, Any]:
        *rows, constant = ([float(str(weight)) for weight in row] for row in self.weights)
        measurements = {
            name: {"sign": sign, "weights": row}
            for (name, sign), row in zip(self.signs.items(), rows, strict=True)
        }
        return {"format": FORMAT_VERSION, "measurements": measurements, "constant": constant}

    def reading(self, signs: Mapping[str, int]) -> Scorer:
        """For these measurements, in this order. The others are 0, and so are new ones' weights."""
        rows = dict(zip(self.signs, self.weights, strict=False))
        weights = [rows.get(name, 0 * self.weights[-1]) for name in signs]
        return Scorer(signs, np.stack([*weights, self.weights[-1]]))

    def log_odds(self, measured: Floats) -> Floats:
        """Against "no counterpart", for measurements shaped (pairs, measurements)."""
        return self._outputs @ self._units(measured)

    def parts(self, measured: Floats) -> tuple[Floats, float]:
        """What each measurement adds, shaped like `measured`, and the log-odds without any.

        These are integrated gradients from zero, so they add up to the score.
        """
        start = self.weights[-1, :, None]
        rise = self.weights[:-1].T @ measured.T
        blank = np.zeros((1, len(self.signs)), np.float32)
        gain = self._units(measured) - self._units(blank)
        is_flat = np.abs(rise) < 1e-3
        slopes = np.where(is_flat, start > 0, gain / np.where(is_flat, 1, rise))
        slopes[0] = 1
        parts = measured * ((self.weights[:-1] * self._outputs) @ slopes).T
        return parts, float(self.log_odds(blank)[0])

    def answered(self, examples: Examples) -> Examples:
        """With this scorer's own answers where none is known."""
        chances = _chances(self.log_odds(examples.measured), examples)
        known = examples.correct
        return examples._replace(correct=np.where(np.isnan(known), chances, known))

    def gradient(self, batch: Examples) -> Floats:
        """Of the log loss of a softmax over each example's candidates and "no counterpart"."""
        units = self._units(batch.measured)
        chances = _chances(self._outputs @ units, batch)
        right = (chances + np.float32(1e-30)) * batch.correct
        # Of several right answers, any will do.
        has_several = batch.totals(batch.correct) > 1.5
        error = chances - np.divide(
            right, batch.totals(right), batch.correct.copy(), where=has_several
        )
        errors = (units > 0) * error
        errors[0] = error
        return np.vstack([(errors @ batch.measured).T, errors.sum(axis=1)]) * self._outputs

    def monotone(self) -> Scorer:
        """With 0 for each weight that goes against its measurement's sign."""
        signs = np.outer([*self.signs.values(), 0], self._outputs)
        return replace(self, weights=self.weights * (self.weights * signs >= 0))

    def shifted(self, by: Floats) -> Scorer:
        """The same function of measurements from which `by` was taken away."""
        weights = self.weights.copy()
        weights[-1] += by @ weights[:-1]
        return replace(self, weights=weights)

    @property
    def _outputs(self) -> Floats:
        outputs = np.ones(self.weights.shape[1], np.float32)
        outputs[2::2] = -1
        return outputs

    def _units(self, measured: Floats) -> Floats:
        """Shaped (1 + units, pairs)."""
        units = self.weights[:-1].T @ measured.T
        units += self.weights[-1, :, None]
        np.maximum(units[1:], 0, out=units[1:])
        return units


def _chances(log_odds: Floats, examples: Examples) -> Floats:
    odds = np.exp(np.clip(log_odds + examples.offsets, -30, 60))
    return odds / (1 + examples.totals(odds))


@cache
def _read(path: Path) -> Scorer:
    return Scorer.from_json(json.loads(path.read_text("utf-8")))
