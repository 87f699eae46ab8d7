"""Drawing secure states, and the outages that make emergencies of them."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from kgweld.core.errors import InputError
from kgweld.core.kernels import Floats, Mask
from kgweld.core.settings import Region
from kgweld.grid.network import AREA, PD, PG, PMAX, QD, VG, VMAX, VMIN
from kgweld.grid.solver import Points, Solved
from kgweld.grid.steering import Simulator

LOAD_LEVELS, NOISE = (0.80, 1.05), 0.05  # the noise is for each area, and again for each bus
ONE_LINE, A_GENERATOR = 0.60, 0.15  # the other events take two lines
VOLTAGE_MARGIN = 0.01
SLACK_SCHEDULE = 0.928  # of its maximum, which is 600 MW on IEEE 39
SCHEDULES = (-0.01, -0.02, -0.03, -0.04, 0.01)  # pu, added to all set-points
BATCH, PATIENCE = 500, 5  # so many draws in a row may all be of no use


@dataclass(frozen=True)
class Emergencies:
    """Secure states, and the same states after outages that broke a limit."""

    before: Solved
    after: Solved
    events: dict[str, int]  # what became of all the outages that were drawn


class Events:
    """Draws random secure states of a grid, and outages within a region."""

    def __init__(
        self, simulator: Simulator, seed: int | list[int], region: Region = Region.ALL
    ) -> None:
        self._simulator, self._grid = simulator, simulator.grid
        self._random, self._seen = np.random.default_rng(seed), _seen_from(simulator, region)

    def secure_states(self, count: int) -> Solved:
        found, manifest = list[Solved](), self._simulator.manifest
        while (have := sum(map(len, found))) < count:
            solved = self._scheduled(self._operating_points(BATCH))
            found.append(solved[self._is_secure(solved)])
            if len(found) == PATIENCE and have < PATIENCE:
                worst = manifest.worst_limits(solved.states[solved.converged])
                cause = (
                    manifest.limit_names[np.bincount(worst + 1).argmax() - 1]
                    if len(worst)
                    else "no solution"
                )
                raise InputError(
                    f"The case is next to never secure before any outage (mostly: {cause})",
                    "Correct that limit or the case's set-points.",
                )
        return Solved.join(found)[:count]

    def emergencies(self, count: int) -> Emergencies:
        befores, afters, fates = list[Solved](), list[Solved](), list[str]()
        while (have := fates.count("emergency")) < count:
            before = self.secure_states(BATCH)
            after, fate = self._struck(before)
            kept = np.flatnonzero(fate == "emergency")[: count - have]
            fates += fate[: kept[-1] + 1 if have + len(kept) == count else None].tolist()
            befores.append(before[kept])
            afters.append(after[kept])
            if len(befores) == PATIENCE and "emergency" not in fates:
                raise InputError(
                    f"None of {len(fates):,} outages broke a limit",
                    "Give a case with real ratings and voltage limits.",
                )
        return Emergencies(Solved.join(befores), Solved.join(afters), dict(Counter(fates)))

    def drifted(self, points: Points, growth: Floats) -> Points:
        """The points after each load has grown by about `growth`, and the units have followed."""
        load = points.load * (1 + growth[:, None] + self._noise(points.load.shape) / 10)
        controls, more = self._simulator.controls, (load - points.load).real.sum(axis=1)
        followed = controls.shared(points.output, controls.running(points), more)
        return replace(points, load=load, output=points.output + followed)

    def _is_secure(self, solved: Solved) -> Mask:
        return solved.converged & (self._simulator.manifest.severity(solved.states) == 0)

    def _scheduled(self, points: Points) -> Solved:
        """Solve the points, shifting the voltage set-points where that makes one secure.

        Light load lifts the voltages. Left at one schedule, only heavy load would be secure.
        """
        solved = self._simulator.solve(points)
        for shift in SCHEDULES:
            rows = np.flatnonzero(~self._is_secure(solved))
            tried = self._simulator.solve(replace(points, setpoint=points.setpoint + shift)[rows])
            solved[rows[self._is_secure(tried)]] = tried[self._is_secure(tried)]
        return solved

    def _noise(self, shape: tuple[int, ...]) -> Floats:
        return self._random.normal(0, NOISE, shape)

    def _operating_points(self, count: int) -> Points:
        grid, controls = self._grid, self._simulator.controls
        loads = grid.bus[grid.load_bus]
        areas, area = np.unique(loads[:, AREA], return_inverse=True)
        scale = self._random.uniform(*LOAD_LEVELS, (count, 1))
        scale = scale * (1 + self._noise((count, len(areas)))[:, area])
        load = scale * (1 + self._noise(scale.shape)) * (loads[:, PD] + 1j * loads[:, QD])
        losses = np.clip(grid.gen[:, PG].sum() / loads[:, PD].sum(), 1, 1.05)
        needed = losses * load.real.sum(axis=1)
        level = needed[:, None] / max(grid.gen[:, PG].sum(), 1e-9)
        most = grid.gen[:, PMAX] * np.where(grid.is_slack, SLACK_SCHEDULE, 1)
        output = np.minimum(level * grid.gen[:, PG], most)
        others = np.broadcast_to(~grid.is_slack, output.shape)
        output += controls.shared(output, others, needed - output.sum(axis=1))
        low, high = grid.bus[grid.gen_bus][:, [VMIN, VMAX]].T
        margin = np.minimum(VOLTAGE_MARGIN, (high - low) / 2)
        setpoint = np.clip(grid.gen[:, VG], low + margin, high - margin)
        out = np.zeros((count, len(grid.outage_names)), bool)
        return Points(load, output, np.tile(setpoint, (count, 1)), out)

    def _struck(self, before: Solved) -> tuple[Solved, NDArray[np.str_]]:
        simulator, branches = self._simulator, len(self._grid.branch)
        is_line = np.arange(len(self._seen)) < branches
        lines, units = np.flatnonzero(self._seen & is_line), np.flatnonzero(self._seen & ~is_line)
        outages = np.zeros(before.points.out.shape, bool)
        for row, draw in zip(outages, self._random.random(len(before)), strict=True):
            pool = units if ONE_LINE <= draw < ONE_LINE + A_GENERATOR and len(units) else lines
            size = min(2 if draw >= ONE_LINE + A_GENERATOR else 1, len(pool))
            row[self._random.choice(pool, size, replace=False)] = True
        points, covered = simulator.controls.trip(before.points, outages)
        after = simulator.solve(points)
        islanded = ~after.converged
        islanded[islanded] = [not self._grid.is_whole(row[:branches]) for row in outages[islanded]]
        fates = {
            "islanded": islanded,
            "no reserve": ~covered,
            "diverged": ~after.converged,
            "harmless": simulator.manifest.severity(after.states) == 0,
        }
        return after, np.select(list(fates.values()), list(fates), "emergency")


def _seen_from(simulator: Simulator, region: Region) -> Mask:
    grid = simulator.grid
    inside = np.ones(len(grid.bus), bool)
    if region != Region.ALL:
        place = np.linalg.eigh(grid.laplacian(np.zeros(len(grid.branch), bool)))[1][:, 1]
        half = place > np.median(place)
        inside = half == (half[0] == (region == Region.WEST))
    return np.concatenate([inside[grid.ends].any(axis=1), inside[grid.gen_bus] & ~grid.is_slack])
