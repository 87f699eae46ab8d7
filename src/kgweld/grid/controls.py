"""What actions and outages do to operating points."""

from dataclasses import replace

import numpy as np

from kgweld.core.kernels import Floats, Ints, Mask
from kgweld.grid.manifest import Kind, Manifest
from kgweld.grid.network import PMAX, PMIN, VMAX, VMIN, Grid
from kgweld.grid.solver import Points

SLACK_SHARE = 0.98  # of its maximum: the rest is left for losses
NEGLIGIBLE = 1e-6


class Controls:
    """Applies actions and outages to operating points.

    Actions are numbered as in the manifest. `megawatts` and `volts` are shaped (actions,
    generators), and `opens` is shaped (actions, `Grid.outage_names`).
    """

    def __init__(self, grid: Grid, manifest: Manifest) -> None:
        self._grid = grid
        actions = list(manifest.actions.values())
        kinds, targets = np.array([(each.kind, each.equipment) for each in actions]).T[..., None]
        amounts = np.array([[each.amount] for each in actions])
        unit = targets == np.array(grid.names["gen"])
        # Units at one bus hold one voltage.
        same_bus = unit @ (grid.gen_bus[:, None] == grid.gen_bus)
        self.megawatts = amounts * unit * ((kinds == Kind.RAISE) * 1.0 - (kinds == Kind.LOWER))
        self.volts = amounts * same_bus * ((kinds == Kind.BOOST) * 1.0 - (kinds == Kind.BUCK))
        self.opens = (kinds == Kind.OPEN) & (targets == np.array(grid.outage_names))
        self.is_opening = self.opens.any(axis=1)
        self.most = grid.gen[:, PMAX] * np.where(grid.is_slack, SLACK_SHARE, 1)

    def running(self, points: Points) -> Mask:
        return ~points.out[:, len(self._grid.branch) :]

    def apply(self, points: Points, actions: Ints) -> tuple[Points, Mask]:
        """Apply one action to each point. Returns the new points, and which of them changed."""
        grid, running, wanted = self._grid, self.running(points), self.megawatts[actions]
        up, down = self._room(points.output, running)
        own, others = np.clip(wanted, -down, up), running & (wanted == 0)
        balance = self.shared(points.output, others, -own.sum(axis=1))
        # A unit moves only as far as the others can make up for it.
        moved = np.sign(own) * np.abs(balance.sum(axis=1, keepdims=True))
        low, high = grid.bus[grid.gen_bus][:, [VMIN, VMAX]].T
        volts = self.volts[actions]
        setpoint = np.where(
            volts != 0, np.clip(points.setpoint + volts, low, high), points.setpoint
        )
        after = Points(
            points.load, points.output + moved + balance, setpoint, points.out | self.opens[actions]
        )
        change = np.abs(moved) + np.abs(setpoint - points.setpoint) * running
        return after, (change.sum(axis=1) > NEGLIGIBLE) | (after.out != points.out).any(axis=1)

    def trip(self, points: Points, outages: Mask) -> tuple[Points, Mask]:
        """The points after further outages, and whether the reserve covers the lost output."""
        after = replace(points, out=points.out | outages)
        running = self.running(after)
        lost = (points.output * ~running).sum(axis=1)
        balance = self.shared(points.output, running, lost)
        covered = np.abs(balance.sum(axis=1) - lost) < NEGLIGIBLE
        return replace(after, output=points.output * running + balance), covered

    def shared(self, output: Floats, units: Mask, megawatts: Floats) -> Floats:
        """Share a change in total output among the `units`, shaped (points, generators).

        Each unit takes a part by its size, as far as it has room.
        """
        up, down = self._room(output, units)
        room, parts = np.where(megawatts[:, None] > 0, up, down), np.zeros_like(output)
        for _ in range(room.shape[1]):
            sizes, rest = self.most * (parts < room), np.abs(megawatts) - parts.sum(axis=1)
            if not (sizes.any(axis=1) & (rest > NEGLIGIBLE / 10)).any():
                break
            share = rest / np.maximum(sizes.sum(axis=1), NEGLIGIBLE)
            parts = np.minimum(parts + sizes * share[:, None], room)
        return parts * np.sign(megawatts)[:, None]

    def _room(self, output: Floats, units: Mask) -> tuple[Floats, Floats]:
        up, down = self.most - output, output - self._grid.gen[:, PMIN]
        return np.maximum(up, 0) * units, np.maximum(down, 0) * units

    def single_outages(self) -> Mask:
        """A row for each branch and generator that can fail and leave a grid to solve."""
        grid = self._grid
        can_fail = np.concatenate([~grid.is_bridge, ~grid.is_slack])
        return np.eye(len(can_fail), dtype=bool)[can_fail]
