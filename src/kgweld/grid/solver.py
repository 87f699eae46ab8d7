"""AC power flows with reactive limits, many at a time."""

from dataclasses import dataclass, replace

import numpy as np

from kgweld.core.kernels import Floats, Ints, Mask
from kgweld.core.settings import available_cores
from kgweld.grid.network import QMAX, QMIN, RATE_A, TAP, VA, Grid

MOST_ITERATIONS, MISMATCH = 30, 1e-6  # MVA
BATCH_VALUES = 1 << 19  # rows times branches, which bounds the solver's memory
FEWEST_FOR_THREADS = 200
UNLIMITED = 1e6  # MVAr


@dataclass(frozen=True)
class Points:
    """Operating points, one in each row."""

    load: Floats  # MW + 1j * MVAr
    output: Floats  # MW
    setpoint: Floats  # pu
    out: Mask  # branches, then generators

    def __len__(self) -> int:
        return len(self.load)

    def __getitem__(self, rows: Ints | Mask | slice) -> Points:
        return Points(*(part[rows] for part in vars(self).values()))

    def __setitem__(self, rows: Ints | Mask, others: Points) -> None:
        for name, part in vars(self).items():
            part[rows] = getattr(others, name)

    @classmethod
    def join(cls, parts: list[Points]) -> Points:
        columns = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(*map(np.concatenate, columns))


@dataclass(frozen=True)
class Solved:
    """Operating points with their power flow results.

    Where the grid islands or the flow diverges, a state is all NaN.
    """

    points: Points  # with the slack's actual output
    states: Floats  # (points, indicators)
    flows: Floats  # (points, branches): MW into the first end

    def __len__(self) -> int:
        return len(self.states)

    def __getitem__(self, rows: Ints | Mask | slice) -> Solved:
        return Solved(self.points[rows], self.states[rows], self.flows[rows])

    def __setitem__(self, rows: Ints | Mask, others: Solved) -> None:
        self.points[rows], self.states[rows], self.flows[rows] = vars(others).values()

    @classmethod
    def join(cls, parts: list[Solved]) -> Solved:
        return cls(
            Points.join([part.points for part in parts]),
            np.concatenate([part.states for part in parts]),
            np.concatenate([part.flows for part in parts]),
        )

    def copy(self) -> Solved:
        return self[np.arange(len(self))]

    @property
    def converged(self) -> Mask:
        return ~np.isnan(self.states[:, 0])


class Solver:
    """Solves the AC power flows of one grid with lightsim2grid."""

    def __init__(self, grid: Grid) -> None:
        from lightsim2grid.algorithm import ReactiveLimits
        from lightsim2grid.network import init_from_matpower

        self.grid = grid
        gen = grid.gen.copy()
        # The slack always holds its voltage, as in MATPOWER's and pandapower's defaults.
        gen[grid.is_slack, QMIN], gen[grid.is_slack, QMAX] = -UNLIMITED, UNLIMITED
        case = {"baseMVA": grid.base, "bus": grid.bus, "gen": gen, "branch": grid.branch}
        self._model = init_from_matpower(case)
        self._model.change_algorithm("NROuter_KLU")
        self._model.clear_outer_loops()
        self._model.add_outer_loop(ReactiveLimits())
        self._start = np.exp(1j * np.deg2rad(grid.bus[:, VA]))

    def solve(self, points: Points) -> Solved:
        size = max(BATCH_VALUES // len(self.grid.branch), 1)
        starts = range(0, max(len(points), 1), size)
        return Solved.join([self._solve(points[start : start + size]) for start in starts])

    def _solve(self, points: Points) -> Solved:
        from lightsim2grid.lightsim2grid_cpp import ScenarioSweepCPP

        grid, branches = self.grid, len(self.grid.branch)
        if not len(points):
            width = len(grid.manifest.indicators)
            return Solved(points, np.empty((0, width)), np.empty((0, branches)))
        sweep = ScenarioSweepCPP(self._model)
        sweep.change_algorithm("NROuter_KLU")
        sweep.compute_gen_results = True
        sweep.nb_thread = available_cores() if len(points) >= FEWEST_FOR_THREADS else 1
        lines = int((grid.branch[:, TAP] == 0).sum())
        for setter, values in (
            (sweep.modify_load_p, points.load.real),
            (sweep.modify_load_q, points.load.imag),
            (sweep.modify_gen_p, points.output),
            (sweep.modify_gen_v, points.setpoint),
            (sweep.set_contingency_lines, points.out[:, :lines]),
            (sweep.set_contingency_trafos, points.out[:, lines:branches]),
            (sweep.set_contingency_gens, points.out[:, branches:]),
        ):
            setter(np.ascontiguousarray(values))
        sweep.compute(self._start, MOST_ITERATIONS, MISMATCH)
        ends = np.array(sweep.compute_branch_results()).view(np.complex128)
        loading = (
            100 * np.abs(ends).max(axis=2)[:, grid.is_rated] / grid.branch[grid.is_rated, RATE_A]
        )
        output = np.array(sweep.get_gen_results()[..., 0])
        states = np.hstack([loading, np.abs(sweep.get_voltages()), output, points.load.real])
        states[~np.array(sweep.converged_mask())] = np.nan
        return Solved(replace(points, output=output), states, ends[..., 0].real.copy())
