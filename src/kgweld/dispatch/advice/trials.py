"""Measuring recommendations on fresh emergencies, beside the simpler ways to get them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from os import PathLike
from typing import Any

import numpy as np
import polars as pl
from scipy.stats import binomtest

from kgweld.core.errors import InputError
from kgweld.core.kernels import Floats, Ints, Mask
from kgweld.dispatch.advice.binding import GridBinding
from kgweld.dispatch.graph.groups import DispatchGraph, load
from kgweld.dispatch.graph.precedents import Neighbours, Routes
from kgweld.grid.events import Emergencies, Events
from kgweld.grid.manifest import EVENTS
from kgweld.grid.network import Case, Grid, load_grid
from kgweld.grid.sensitivities import sensitivities
from kgweld.grid.solver import Solved
from kgweld.grid.steering import MOST_STEPS, Policy, Ranker
from kgweld.runtime.stages import Progress, Stages

RECOMMENDED, GRAPH_ALONE = "recommended", "graph alone"
PLANS = 3  # where the model has misled, the dispatcher asks again
WORSE = 1e-6
TRIAL_STREAM = 1  # keeps these draws apart from `simulate`'s, whatever the two seeds


@dataclass(frozen=True)
class Trial:
    """One policy's results. Each array has a row for each emergency."""

    actions: Ints  # (emergencies, steps), padded with -1
    resolved: Mask
    worse: Mask  # some step raised the severity
    power_flows: Ints
    megawatts: Floats
    opened: Ints

    def summary(self) -> dict[str, Any]:
        """Each figure, and its 95% interval."""
        figures: dict[str, Any] = {}
        for name, values in vars(self).items():
            if values.dtype == bool:
                interval = binomtest(int(values.sum()), len(values)).proportion_ci(method="wilson")
            elif values.ndim == 1:
                interval = (
                    values.mean() + np.array([-1.96, 1.96]) * values.std() / len(values) ** 0.5
                )
            else:
                continue
            figures[name] = round(float(values.mean()), 4)
            figures[f"{name}_interval"] = [round(float(end), 4) for end in interval]
        return figures


def evaluate(
    graph: DispatchGraph | str | PathLike[str],
    case: Case | Grid = "case39",
    emergencies: int = 1000,
    *,
    impedance_error: float = 0.0,
    openable: Iterable[str] | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> dict[str, Any]:
    """Measure the recommendations and the other methods on fresh emergencies.

    Returns the fate of all `events` that were drawn, and the figures of each of the `methods`.

    Args:
        impedance_error: The share by which the screening model's impedances are off.
    """
    if emergencies < 1 or not 0 <= impedance_error < 1:
        raise InputError(
            "These settings leave nothing to measure",
            "Give 1 or more emergencies, and an error below 1.",
        )
    grid, graph = load_grid(case, openable), load(graph)
    truth, model = (
        GridBinding(grid, graph),
        GridBinding(grid.with_impedances_off(impedance_error), graph),
    )
    drawn = fresh_emergencies(truth, emergencies, seed)
    trials = compare(truth, model, drawn.after, progress)
    return {"events": drawn.events, "methods": {name: t.summary() for name, t in trials.items()}}


def fresh_emergencies(truth: GridBinding, count: int, seed: int) -> Emergencies:
    return Events(truth, [seed, TRIAL_STREAM]).emergencies(count)


def compare(
    truth: GridBinding, model: GridBinding, start: Solved, progress: Progress | None
) -> dict[str, Trial]:
    routes = Routes(model.graph)
    policies = {
        RECOMMENDED: model.policy(routes),
        GRAPH_ALONE: Policy([model.following(routes)]),
        "lookup table": Policy([_lookup_table(model)]),
        "nearest record": Policy([_nearest_record(model)]),
        "sensitivities": Policy([partial(sensitivities, model)]),
        "full search": model.full_search(),
    }
    trials = {}
    with Stages(progress).stage("evaluating", len(policies)) as advance:
        for name, policy in policies.items():
            trials[name] = play(truth, model, start, policy)
            advance(len(trials))
    return trials


def play(truth: GridBinding, model: GridBinding, start: Solved, policy: Policy) -> Trial:
    """Run a policy on each emergency: plan in `model`, and carry the plan out in `truth`.

    The planning is that of `recommend`.
    """
    count, severity = len(start), truth.manifest.severity
    current, rows = start.copy(), np.arange(count)
    actions, worse = np.full((count, MOST_STEPS), -1), np.zeros(count, bool)
    flows, megawatts = np.zeros(count, int), np.zeros(count)
    for _ in range(PLANS):
        seen = model.solve(current.points[rows])
        flows[rows] += 1
        rows, seen = rows[seen.converged], seen[seen.converged]
        promised = np.zeros(count, bool)
        for move in model.steer(seen, policy, current.states[rows] - seen.states):
            planned = rows[move.rows]
            flows[planned] += (~np.isnan(move.outcomes)).sum(axis=1)
            promised[planned] = severity(move.after.states) == 0
            step = (actions[planned] >= 0).sum(axis=1)
            acts = (move.actions >= 0) & (step < MOST_STEPS) & current.converged[planned]
            acting, before = planned[acts], current[planned[acts]]
            actions[acting, step[acts]] = move.actions[acts]
            points = truth.controls.apply(before.points, move.actions[acts])[0]
            current[acting] = after = truth.solve(points)
            megawatts[acting] += np.abs(points.output - before.points.output).sum(axis=1) / 2
            worse[acting] |= ~after.converged | (
                severity(after.states) > severity(before.states) + WORSE
            )
        rows = np.flatnonzero(promised & (severity(current.states) > 0) & (actions[:, -1] < 0))
    resolved = current.converged & (severity(current.states) == 0)
    opened = (truth.controls.is_opening[actions] & (actions >= 0)).sum(axis=1)
    return Trial(actions, resolved, worse, flows, megawatts, opened)


def _taken(graph: DispatchGraph) -> tuple[Ints, Ints]:
    """The records in which a dispatcher acted, and the actions."""
    acted = ~graph.records["action"].is_in(EVENTS).fill_null(True)
    actions = graph.records["action"].filter(acted).cast(pl.Enum(list(graph.manifest.actions)))
    return acted.arg_true().to_numpy(), actions.to_physical().to_numpy()


def _lookup_table(binding: GridBinding) -> Ranker:
    """A ranker by how often each action was taken under the same worst violated limit."""
    manifest, (rows, actions) = binding.graph.manifest, _taken(binding.graph)
    counts = np.zeros((len(manifest.limit_names) + 1, len(manifest.actions)))
    np.add.at(counts, (manifest.worst_limits(binding.graph.states[rows]), actions), 1)
    return lambda now: binding.from_graph(
        counts[manifest.worst_limits(binding.for_graph(now.states))]
    )


def _nearest_record(binding: GridBinding) -> Ranker:
    neighbours, (rows, actions) = Neighbours(binding.graph), _taken(binding.graph)

    def merits(now: Solved) -> Floats:
        distances = neighbours.squared_distances(binding.for_graph(now.states))
        nearest = [
            distances[:, rows[actions == action]].min(axis=1, initial=np.inf)
            for action in range(len(binding.graph.manifest.actions))
        ]
        return binding.from_graph(1 / (1 + np.abs(np.column_stack(nearest))))

    return merits
