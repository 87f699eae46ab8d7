"""A graph's states and actions, in the terms of a grid model."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl

from kgweld.core.errors import InputError
from kgweld.core.kernels import Floats, Mask
from kgweld.dispatch.graph.groups import DispatchGraph
from kgweld.dispatch.graph.precedents import Routes
from kgweld.dispatch.records.states import listed, names_in
from kgweld.grid.manifest import Kind
from kgweld.grid.network import PD, PG, QD, Grid
from kgweld.grid.sensitivities import sensitivities
from kgweld.grid.solver import Points, Solved
from kgweld.grid.steering import Policy, Ranker, Simulator

MISFIT = {Kind.LOADING: 15.0, Kind.VOLTAGE: 0.02}  # what a model may get wrong about a state
IMBALANCE = 0.02  # of the load
TIERS = 3


class GridBinding(Simulator):
    """A simulator of a grid that uses a dispatch graph's limits and action catalogue.

    These override the case's own. `for_graph` puts the columns of states in the graph's order, and
    `from_graph` puts those of the graph's action merits in the simulator's.
    """

    def __init__(self, grid: Grid, graph: DispatchGraph) -> None:
        ours, theirs = grid.manifest, graph.manifest
        needed = {name for name, each in theirs.indicators.items() if not each.optional}
        if unlike := sorted(needed - set(ours.indicators)) or sorted(
            set(ours.indicators) - set(theirs.indicators)
        ):
            raise InputError(
                f"The case is not the graph's grid: only one of them has {listed(unlike)}",
                "Give the right case. Its equipment is named like bus-4, line-4-14 and gen-30.",
            )
        manifest = replace(
            ours,
            indicators={name: theirs.indicators[name] for name in ours.indicators},
            actions={
                name: replace(action, amount=theirs.actions[name].amount or action.amount)
                for name, action in ours.actions.items()
                if name in theirs.actions
            },
        )
        super().__init__(grid, manifest)
        self.graph = graph
        self.for_graph = _reordering(manifest.indicators, theirs.indicators, np.nan)  # of states
        self.from_graph = _reordering(theirs.actions, manifest.actions, 0)  # of actions' merits

    def following(self, routes: Routes) -> Ranker:
        return lambda solved: self.from_graph(routes.rank(self.for_graph(solved.states)))

    def policy(self, routes: Routes) -> Policy:
        """The policy of `recommend`: try the best actions by precedent and by sensitivities."""
        return Policy([self.following(routes), partial(sensitivities, self)], tiers=TIERS)

    def fitted(self, table: pl.DataFrame) -> tuple[Solved, Floats]:
        """Solve the measured states in the grid model, and return the solution and its bias.

        The bias is measured minus solved, shaped (states, indicators).
        """
        measured = self.manifest.states(table)
        solved = self.solve(self._points(table, measured))
        bias, names = measured - solved.states, list(self.manifest.indicators)
        remedy = "Check the state's outages, and that the case is of this grid."
        if not solved.converged.all():
            raise InputError("The case has no solution for the state", remedy)
        imbalance = IMBALANCE * np.abs(self.grid.bus[:, PD]).sum()
        for kind, most in (MISFIT | {Kind.OUTPUT: imbalance}).items():
            misses = np.abs(bias) * np.isin(names, names[self.grid.columns[kind]])
            row, column = np.unravel_index(misses.argmax(), misses.shape)
            if misses[row, column] > most:
                raise InputError(
                    f"The case does not fit the state: {names[column]} is "
                    f"{measured[row, column]:.4g}, but {solved.states[row, column]:.4g} in it",
                    remedy,
                )
        return solved, bias

    def _points(self, table: pl.DataFrame, measured: Floats) -> Points:
        grid, columns = self.grid, self.grid.columns

        def given(kind: Kind, names: list[str], otherwise: Floats) -> Floats:
            wanted = [f"{kind}:{name}" for name in names]
            present = [name for name in wanted if name in table.columns]
            stated = table.select(pl.selectors.by_name(present)).to_numpy()
            stated = _reordering(present, wanted, np.nan)(stated.reshape(len(table), -1))
            return np.where(np.isnan(stated), otherwise, stated)

        load, base = measured[:, columns[Kind.LOAD]], grid.bus[grid.load_bus]
        scale = np.divide(load, base[:, PD], np.ones_like(load), where=base[:, PD] != 0)
        voltage = measured[:, columns[Kind.VOLTAGE]][:, grid.gen_bus]
        return Points(
            load + 1j * given(Kind.REACTIVE, grid.names["load"], scale * base[:, QD]),
            measured[:, columns[Kind.OUTPUT]].copy(),
            given(Kind.SETPOINT, grid.names["gen"], voltage),
            self._outages(table, measured),
        )

    def _outages(self, table: pl.DataFrame, measured: Floats) -> Mask:
        """Which branches and generators are out, shaped (states, `Grid.outage_names`).

        Without an `outages` column, a line with no flow or a unit with no output counts as out.
        """
        grid, names = self.grid, self.grid.outage_names
        if "outages" not in table.columns:
            lines = np.zeros((len(table), len(grid.branch)), bool)
            lines[:, grid.is_rated] = measured[:, grid.columns[Kind.LOADING]] == 0
            idle = (measured[:, grid.columns[Kind.OUTPUT]] == 0) & (grid.gen[:, PG] > 0)
            return np.hstack([lines & ~grid.is_bridge, idle & ~grid.is_slack])
        outages = [names_in(cell) for cell in table["outages"]]
        if unknown := {name for out in outages for name in out} - set(names):
            raise InputError(
                f"The outage {listed(sorted(unknown))} is no line or generator of the case",
                f"Write them like {names[0]}|{names[-1]}.",
            )
        return np.array([np.isin(names, out) for out in outages])


def _reordering(
    names: Iterable[str], wanted: Iterable[str], missing: float
) -> Callable[[Floats], Floats]:
    """A function that puts columns under `names` in the order of `wanted`."""
    places = {name: place for place, name in enumerate(names)}
    order = np.array([places.get(name, -1) for name in wanted], int)
    return lambda values: np.hstack([values, np.full((len(values), 1), missing)])[:, order]
