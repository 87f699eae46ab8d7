"""Ranking actions by a linear estimate of their effect, which needs no records and no AC flow."""

import numpy as np

from kgweld.core.kernels import Floats
from kgweld.grid.manifest import Kind
from kgweld.grid.network import BR_X, RATE_A
from kgweld.grid.solver import Solved
from kgweld.grid.steering import Simulator

ISLANDING = 1e-6


def sensitivities(simulator: Simulator, solved: Solved) -> Floats:
    """Each action's merit, 1 / (1 + estimated severity after it), shaped (states, actions).

    This is a `Ranker`. Actions that seem not to help come last and are not ruled out, since the
    estimate may be wrong.
    """
    severity = simulator.manifest.severity
    after = np.array(
        [severity(_estimates(simulator, solved[row : row + 1])) for row in range(len(solved))]
    )
    return 1 / (1 + after)


def _estimates(simulator: Simulator, solved: Solved) -> Floats:
    """A linear estimate of one state after each action, shaped (actions, indicators).

    With B the susceptance matrix, H the DC distribution factors, shaped (branches, buses), and t =
    H[:, from] - H[:, to] for the ends of line k:

        redispatch:      change in flows = H @ change in injections
        opening line k:  change in flows = t * flows[k] / (1 - t[k])
        set-points:      B[free] @ change in voltages = 0, for buses with no running unit

    Reactive flows are taken to stay as they are.
    """
    grid, controls, [state], [flows] = (
        simulator.grid,
        simulator.controls,
        solved.states,
        solved.flows,
    )
    actions, branches = np.arange(len(controls.opens)), len(grid.branch)
    before = solved.points[np.zeros_like(actions)]
    after = controls.apply(before, actions)[0]
    lines_out, moved = before.out[0, :branches], after.output - before.output
    susceptance = grid.laplacian(lines_out)
    near, far = grid.ends.T

    # Active power: distribution factors of a DC flow, for injections and for opened lines.
    angles = np.linalg.inv(susceptance + 1)
    shares = (angles[near] - angles[far]) * (~lines_out / grid.branch[:, BR_X])[:, None]
    change = moved @ shares[:, grid.gen_bus].T
    opening, line = np.nonzero(controls.opens)
    transfer = (shares[:, near[line]] - shares[:, far[line]]).T
    remaining = 1 - transfer[np.arange(len(line)), line]
    change[opening] = transfer * (flows[line] / np.maximum(remaining, ISLANDING))[:, None]
    rated, columns = grid.is_rated, grid.columns
    active = 100 * (flows + change)[:, rated] / grid.branch[rated, RATE_A]
    active_before = 100 * flows[rated] / grid.branch[rated, RATE_A]
    reactive = np.maximum(state[columns[Kind.LOADING]] ** 2 - active_before**2, 0)
    estimates = np.tile(state, (len(actions), 1))
    estimates[:, columns[Kind.LOADING]] = (
        np.sqrt(active**2 + reactive) * ~after.out[:, :branches][:, rated]
    )
    estimates[:, columns[Kind.OUTPUT]] = after.output

    # Voltage: the other buses follow the regulated ones. A unit at its reactive limit holds none.
    voltage = state[columns[Kind.VOLTAGE]]
    pushed = np.zeros((len(actions), len(grid.bus)))
    shortfall = before.setpoint - voltage[grid.gen_bus]
    step = after.setpoint - before.setpoint
    step = np.where(
        step * shortfall > 1e-6, 0, np.sign(step) * np.maximum(abs(step) - abs(shortfall), 0)
    )
    running = controls.running(before)[0]
    pushed[:, grid.gen_bus[running]] = step[:, running]
    free = ~np.isin(np.arange(len(grid.bus)), grid.gen_bus[running])
    pushed[:, free] = -np.linalg.solve(susceptance[free][:, free], susceptance[free] @ pushed.T).T
    estimates[:, columns[Kind.VOLTAGE]] += pushed
    estimates[opening[remaining < ISLANDING], columns[Kind.VOLTAGE]] = 0
    return estimates
