"""Emergencies as a Gymnasium environment."""

from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kgweld.core.kernels import Mask
from kgweld.dispatch.advice.binding import GridBinding
from kgweld.dispatch.graph.groups import DispatchGraph, load
from kgweld.dispatch.graph.precedents import Routes
from kgweld.grid.events import Events
from kgweld.grid.network import Case, Grid, load_grid
from kgweld.grid.steering import MOST_STEPS, OPENING_COST, Simulator
from kgweld.runtime.extras import require

require("grid", "The environment")
import gymnasium  # noqa: E402

Observation = NDArray[np.float32]
LARGEST = 1e6
POOL = 250  # emergencies that are drawn together
STEP_COST = 0.02


class DispatchEnv(gymnasium.Env[Observation, np.int64]):
    """A Gymnasium environment in which each episode is one emergency.

    Observations are the `indicators`, and actions are numbered as in `actions`.

    The reward is the fall in severity less a small cost, plus 1 for a secure state. An action
    that islands the grid or makes it diverge ends the episode with -1. With a `graph`, the
    environment keeps to its catalogue and limits, and masks actions that have no precedent.
    """

    def __init__(
        self,
        case: Case | Grid = "case39",
        graph: DispatchGraph | str | PathLike[str] | None = None,
    ) -> None:
        grid, self._merits = load_grid(case), None
        if graph is None:
            self._simulator = Simulator(grid)
        else:
            self._simulator = binding = GridBinding(grid, load(graph))
            self._merits = binding.following(Routes(binding.graph))
        manifest = self._simulator.manifest
        self.indicators, self.actions = list(manifest.indicators), list(manifest.actions)
        self.observation_space = gymnasium.spaces.Box(-LARGEST, LARGEST, (len(self.indicators),))
        self.action_space = gymnasium.spaces.Discrete(len(self.actions))
        self._used, self._steps = POOL, 0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is not None or self._used == POOL:
            events = Events(self._simulator, int(self.np_random.integers(1 << 62)))
            self._pool, self._used = events.emergencies(POOL).after, 0
        self._now, self._steps = self._pool[np.array([self._used])], 0
        self._used += 1
        return self._observation(), self._info()

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        simulator, before = self._simulator, self._severity()
        after = simulator.act(self._now.points, np.array([action]))
        if not after.converged[0]:
            return self._observation(), -1.0, True, False, self._info()
        self._now, self._steps = after, self._steps + 1
        is_secure = self._severity() == 0
        cost = STEP_COST + (OPENING_COST if simulator.controls.is_opening[action] else 0)
        reward = before - self._severity() - cost + (1 if is_secure else 0)
        is_late = self._steps >= MOST_STEPS and not is_secure
        return self._observation(), reward, is_secure, is_late, self._info()

    def action_masks(self) -> Mask:
        """The actions that change something. With a graph, those of them that have a precedent."""
        usable = self._simulator.usable(self._now)[0]
        known = usable & (self._merits(self._now)[0] > 0) if self._merits else usable
        return known if known.any() else usable

    def _severity(self) -> float:
        return float(self._simulator.manifest.severity(self._now.states[0]))

    def _observation(self) -> Observation:
        return self._now.states[0].astype(np.float32)

    def _info(self) -> dict[str, Any]:
        return {"severity": self._severity()}
