"""Leading a grid out of an emergency: propose actions, try them in the solver, take the best."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from kgweld.core.kernels import Floats, Ints, Mask
from kgweld.grid.controls import Controls
from kgweld.grid.manifest import Manifest
from kgweld.grid.network import Grid
from kgweld.grid.solver import Points, Solved, Solver

MOST_STEPS = 12
OPENING_COST = 0.005  # in severity: an open line leaves the grid more fragile
LEAST_GAIN = 1e-3  # a smaller one is within the error of any model
TRIAL_VALUES = 1 << 23  # states are steered in batches, whose trials hold so many numbers

# For some states, each action's merit, shaped (states, actions). Only positive ones are tried.
type Ranker = Callable[[Solved], Floats]


@dataclass(frozen=True)
class Policy:
    """Which actions to try in the solver at each step.

    Each ranker's best `width` actions are tried. While none helps, so are its next best, for up to
    `tiers` rounds in all.
    """

    rankers: Sequence[Ranker]
    width: int = 3
    tiers: int = 1


@dataclass(frozen=True)
class Move:
    """One step of `steer`, for the `rows` of the starting states that were not yet at the goal."""

    rows: Ints
    before: Solved
    after: Solved
    actions: Ints  # -1 where nothing helped
    outcomes: Floats  # (rows, actions): the severity after each, NaN if it was not tried
    allowed: Mask  # (rows, actions): tried, and no worse


class Simulator:
    """A grid model that can be solved and acted on."""

    def __init__(self, grid: Grid, manifest: Manifest | None = None) -> None:
        """A `manifest` may set other limits for the grid's indicators, and choose its actions."""
        self.grid, self.manifest = grid, manifest or grid.manifest
        self.controls, self.solve = Controls(grid, self.manifest), Solver(grid).solve

    def act(self, points: Points, actions: Ints) -> Solved:
        """The state after one action for each point."""
        return self.solve(self.controls.apply(points, actions)[0])

    def full_search(self) -> Policy:
        count = len(self.manifest.actions)
        return Policy([lambda solved: np.ones((len(solved), count))], width=count)

    def steer(
        self,
        start: Solved,
        policy: Policy,
        bias: Floats | None = None,
        remoteness: Callable[[Floats], Floats] | None = None,
        steps: int = MOST_STEPS,
    ) -> Iterator[Move]:
        """Lead the states towards the goal, and yield each step.

        No step raises the severity, or takes any violation past the worst one at the start.

        Args:
            bias: What the model gets wrong about each starting state. It is added to every result.
            remoteness: How far states are from the goal, which by default is to be secure.
        """
        bias = np.zeros_like(start.states) if bias is None else bias
        distance = remoteness or self.manifest.severity
        current = replace(start.copy(), states=start.states + bias)
        ceiling = self.manifest.excess(current.states).max(axis=1)
        size = max(TRIAL_VALUES // (start.states.shape[1] * policy.width * len(policy.rankers)), 1)
        for first in range(0, len(start), size):
            rows = np.arange(first, min(first + size, len(start)))
            for _ in range(steps):
                if not len(rows := rows[distance(current.states[rows]) > 0]):
                    break
                move = self._move(rows, current[rows], policy, bias[rows], ceiling[rows], distance)
                yield move
                current[rows] = move.after
                rows = rows[move.actions >= 0]

    def _move(
        self,
        rows: Ints,
        before: Solved,
        policy: Policy,
        bias: Floats,
        ceiling: Floats,
        distance: Callable[[Floats], Floats],
    ) -> Move:
        merits = [ranker(before) for ranker in policy.rankers]
        shape = merits[0].shape
        move = Move(
            rows, before, before.copy(), np.full(len(rows), -1), np.full(shape, np.nan),
            np.zeros(shape, bool),
        )  # fmt: skip
        severity, remote = self.manifest.severity(before.states), distance(before.states)
        usable = self.usable(before)
        for _ in range(policy.tiers):
            tried = np.zeros(shape, bool)
            for merit in merits:
                untried = usable & ~tried & np.isnan(move.outcomes) & (move.actions < 0)[:, None]
                tried |= _best(merit * untried, policy.width)
            row, action = np.nonzero(tried)
            if not len(row):
                break
            trials = self.act(before.points[row], action)
            trials.states[:] += bias[row]
            excess = self.manifest.excess(trials.states)
            outcome = np.where(trials.converged, excess.sum(axis=1), np.inf)
            allowed = (outcome <= severity[row]) & (excess.max(axis=1) <= ceiling[row])
            move.outcomes[row, action], move.allowed[row, action] = outcome, allowed
            left = np.full(len(row), np.inf)
            left[allowed] = distance(trials.states[allowed])
            helps = np.flatnonzero((left < remote[row] - LEAST_GAIN) | (left == 0))
            cost = left + OPENING_COST * self.controls.is_opening[action]
            # Among actions that all arrive, the first ranker's favourite is taken.
            order = helps[np.lexsort((-merits[0][row, action][helps], cost[helps], row[helps]))]
            best = order[np.diff(row[order], prepend=-1) > 0]
            move.actions[row[best]], move.after[row[best]] = action[best], trials[best]
        return move

    def usable(self, solved: Solved) -> Mask:
        """Which actions would change each state, shaped (states, actions)."""
        count = len(self.manifest.actions)
        row, action = np.divmod(np.arange(len(solved) * count), count)
        return self.controls.apply(solved.points[row], action)[1].reshape(-1, count)

    def critical_outages(self, solved: Solved, bias: Floats | None = None) -> Mask:
        """Which next outages would break a limit, shaped (states, `Grid.outage_names`)."""
        outages = self.controls.single_outages()
        row, outage = np.divmod(np.arange(len(solved) * len(outages)), len(outages))
        before = solved.points[row]
        points, covered = self.controls.trip(before, outages[outage])
        after = self.solve(points)
        after.states[:] += 0 if bias is None else bias[row]
        breaks = ~covered | ~after.converged | (self.manifest.severity(after.states) > 0)
        return (breaks & (points.out != before.out).any(axis=1)).reshape(-1, len(outages)) @ outages


def _best(merits: Floats, count: int) -> Mask:
    best = np.zeros(merits.shape, bool)
    np.put_along_axis(best, np.argsort(-merits, kind="stable")[:, :count], True, axis=1)
    return best & (merits > 0)
