"""What a graph's transitions say: which actions lead to a goal, and where waiting leads."""

from functools import cached_property

import numpy as np
import polars as pl

from kgweld.core.kernels import Floats, Mask
from kgweld.dispatch.graph.groups import DispatchGraph
from kgweld.dispatch.records.episodes import UNRESOLVED
from kgweld.grid.manifest import EVENTS, WAIT

DISCOUNT, ROUNDS = 0.9, 30
SAME_LIMIT = 0.01  # the weight of groups that share only their worst limit with a state
SAMPLES, STRANGE = 200, 2.0


class Routes:
    """The values of groups and actions for reaching a goal, by value iteration on the records.

    A group's `worth` is the chance of reaching the goal by doing as dispatchers did, discounted for
    each step. It is 1 in the goal. Elsewhere, with n(g, a, t) recorded moves from group g to t by
    action a:

        merits[g, a] = DISCOUNT * sum over t of n(g, a, t) * worth[t]
        worth[g] = sum over a of merits[g, a] / visits[g]

    `visits` counts the moves from a group and the unresolved episodes that ended in it.
    """

    def __init__(self, graph: DispatchGraph, goal: Mask | None = None) -> None:
        """`goal`, shaped (groups,), marks the groups to reach: by default the secure ones."""
        goal = graph.is_secure if goal is None else goal
        self._graph, self.actions = graph, list(graph.manifest.actions)
        moves = graph.transitions.filter(~pl.col("relation").is_in(EVENTS))
        head, counts = graph.numbers(moves["head"]), moves["count"].to_numpy()
        tail = graph.numbers(moves["tail"].fill_null(moves["head"]))
        is_open = moves["tail"].is_null().to_numpy()
        # An episode that stops after an action says by its outcome whether the action secured.
        stated = moves["success"].to_numpy() if (goal == graph.is_secure).all() else 0.0
        stuck = graph.records.filter(pl.col("action").is_null(), outcome=UNRESOLVED)["group"]
        visits = np.bincount(head, counts, len(goal))
        visits += np.bincount(graph.numbers(stuck), minlength=len(goal))
        self.worth = goal.astype(float)
        for _ in range(ROUNDS):
            gains = DISCOUNT * counts * np.where(is_open, stated, self.worth[tail])
            self.worth = np.where(
                goal, 1, np.bincount(head, gains, len(goal)) / np.maximum(visits, 1)
            )
        action = moves["relation"].cast(pl.Enum(self.actions)).to_physical().to_numpy()
        self.merits = np.zeros((len(goal), len(self.actions)))  # (groups, actions)
        np.add.at(self.merits, (head, action), gains)
        self.moves = moves.with_columns(gain=gains)

    def rank(self, states: Floats) -> Floats:
        """Each action's merit, shaped (states, actions)."""
        graph = self._graph
        weights = graph.groups_of(graph.matcher(states)).astype(float)
        return (
            weights + SAME_LIMIT * graph.groups_of(graph.matcher.same_limit(states))
        ) @ self.merits

    def remoteness(self, states: Floats) -> Floats:
        """How far each state is from the goal: 1 minus the best `worth` of its groups.

        It is 0 in the goal, and 1 where no recorded path leads to it.
        """
        groups = self._graph.groups_of(self._graph.matcher(states))
        return 1 - (groups * self.worth).max(axis=1)


def drift(graph: DispatchGraph, steps: int) -> Floats:
    """The chance that so many `wait`s lead from each group to each insecure one.

    It is shaped (groups, groups).
    """
    waits = graph.transitions.filter(relation=WAIT).drop_nulls("tail")
    chances = np.zeros((len(graph.ids),) * 2)
    heads, tails = graph.numbers(waits["head"]), graph.numbers(waits["tail"])
    np.add.at(chances, (heads, tails), waits["count"].to_numpy())
    chances /= np.maximum(chances.sum(axis=1, keepdims=True), 1)
    chances[~graph.is_secure] = np.eye(len(chances))[~graph.is_secure]
    return np.linalg.matrix_power(chances, steps) * ~graph.is_secure


class Neighbours:
    """Distances to the records, in standard deviations of the indicators that all of them have."""

    def __init__(self, graph: DispatchGraph) -> None:
        self._episodes = graph.records.select(pl.struct("centre", "episode").rle_id()).to_numpy().T
        states = graph.states
        self._known = ~np.isnan(states).any(axis=0)
        self._mean, spread = states[:, self._known].mean(axis=0), states[:, self._known].std(axis=0)
        self._spread = np.maximum(spread, 1e-3 * np.abs(self._mean) + 1e-9)
        self._points = self._standardised(states)
        self._lengths = (self._points**2).sum(axis=1)

    def _standardised(self, states: Floats) -> Floats:
        return ((states[:, self._known] - self._mean) / self._spread).astype(np.float32)

    def _squares(self, points: Floats) -> Floats:
        return self._lengths - 2 * points @ self._points.T + (points**2).sum(axis=1, keepdims=True)

    def squared_distances(self, states: Floats) -> Floats:
        return self._squares(self._standardised(states))

    @cached_property
    def _usual(self) -> float:
        """The squared distance within which 95% of records have a record of another episode."""
        rows = slice(None, None, len(self._points) // SAMPLES + 1)
        others = self._episodes != self._episodes[:, rows].T
        nearest = np.where(others, self._squares(self._points[rows]), np.inf).min(axis=1)
        return float(np.quantile(nearest, 0.95, method="higher"))

    def is_strange(self, states: Floats) -> Mask:
        return self.squared_distances(states).min(axis=1) > STRANGE**2 * self._usual
