"""The leaves of decision trees, as rules that people can read."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kgweld.core.kernels import Floats, Mask
from kgweld.grid.manifest import Manifest

SECURE, INSECURE = "within all limits", "past a limit"
Bounds = tuple[float | None, float | None]  # above the first, and at most the second


@dataclass(frozen=True)
class Rule:
    """A leaf of a decision tree: a worst violated limit, and bounds on some indicators."""

    name: str  # the group that it defines, or the outage that it warns of
    centre: str
    limit: str  # the worst violated one, `SECURE`, or `INSECURE` for any
    conditions: Mapping[str, Bounds]

    def __str__(self) -> str:
        words = [
            f"{indicator} {sign} {bound:g}"
            for indicator, bounds in self.conditions.items()
            for sign, bound in zip((">", "<="), bounds, strict=True)
            if bound is not None
        ]
        return " and ".join([self.limit, *words])

    def translated(self, names: Mapping[str, str]) -> Rule:
        indicator, _, side = self.limit.rpartition(" too ")
        return replace(
            self,
            limit=f"{names[indicator]} too {side}" if indicator else self.limit,
            conditions={names[name]: bounds for name, bounds in self.conditions.items()},
        )


class Matcher:
    """Tests many states against many rules at once."""

    def __init__(self, rules: Sequence[Rule], manifest: Manifest) -> None:
        self._manifest = manifest
        columns = {name: column for column, name in enumerate(manifest.indicators)}
        limits = {name: n for n, name in enumerate([INSECURE, SECURE, *manifest.limit_names], -2)}
        self._limits = np.array([limits[rule.limit] for rule in rules], int)
        shape = (max((len(rule.conditions) for rule in rules), default=0), len(rules))
        self._columns, self._bounds = np.zeros(shape, int), np.full((*shape, 2), np.nan)
        for number, rule in enumerate(rules):
            for place, (name, bounds) in enumerate(rule.conditions.items()):
                self._columns[place, number], self._bounds[place, number] = columns[name], bounds

    def same_limit(self, states: Floats) -> Mask:
        worst = self._manifest.worst_limits(states)[:, None]
        return (worst == self._limits) | ((worst >= 0) & (self._limits == -2))

    def __call__(self, states: Floats) -> Mask:
        """Which rules each state meets, shaped (states, rules).

        An indicator that a state lacks rules nothing out.
        """
        holds = self.same_limit(states)
        for columns, bounds in zip(self._columns, self._bounds, strict=True):
            values = states[:, columns]
            holds &= ~((values <= bounds[:, 0]) | (values > bounds[:, 1]))
        return holds


def grow_tree(
    states: Floats, names: Sequence[str], target: NDArray[Any], depth: int | None, leaf_size: int
) -> Iterator[tuple[dict[str, Bounds], Mask]]:
    """Each leaf's conditions and rows. Together the leaves cover every possible state."""
    from sklearn.tree import DecisionTreeClassifier

    rows = np.ones(len(states), bool)
    if len(states) < 2 * leaf_size:
        yield {}, rows
        return
    order = np.argsort(names)  # so that the order of columns decides no tie
    learner = DecisionTreeClassifier(
        criterion="entropy", max_depth=depth, min_samples_leaf=leaf_size, random_state=0
    )
    tree = learner.fit(states[:, order], np.unique(target, return_inverse=True)[1]).tree_
    pending: list[tuple[int, dict[str, Bounds], Mask]] = [(0, {}, rows)]
    while pending:
        node, conditions, rows = pending.pop()
        if tree.children_left[node] < 0:
            yield conditions, rows
            continue
        column = order[tree.feature[node]]
        below = states[:, column].astype(np.float32) <= tree.threshold[node]
        cut = _short_number(states[rows & below, column].max(), states[rows & ~below, column].min())
        low, high = conditions.get(name := names[column], (None, None))
        pending.append((tree.children_right[node], conditions | {name: (cut, high)}, rows & ~below))
        pending.append((tree.children_left[node], conditions | {name: (low, cut)}, rows & below))


def _short_number(low: float, high: float) -> float:
    """A number with few digits that is at least `low` and less than `high`."""
    shortened = (float(f"{(low + high) / 2:.{digits}g}") for digits in range(3, 18))
    return next((number for number in shortened if low <= number < high), float(low))
