"""What a centre's records mean: its indicators and their limits, its actions and its equipment."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from enum import StrEnum
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from kgweld.core.errors import InputError
from kgweld.core.kernels import Floats, Ints

FORMAT_VERSION = 1
WAIT, OUTAGE = EVENTS = ("wait", "outage")  # what happens to a grid without a dispatcher's doing
TOLERANCE = 1e-5  # of a limit's scale


class Kind(StrEnum):
    """The indicators and actions that a grid model knows. Records may hold others."""

    LOADING = "loading"
    VOLTAGE = "voltage"
    OUTPUT = "output"
    LOAD = "load"
    SETPOINT = "setpoint"  # no indicator, but a part of the state that a model can use
    REACTIVE = "reactive"  # likewise: a load's MVAr
    RAISE = "raise"
    LOWER = "lower"
    BOOST = "boost"
    BUCK = "buck"
    OPEN = "open"


@dataclass(frozen=True)
class Indicator:
    """A measured quantity of one piece of equipment, with its limits."""

    kind: str
    equipment: str
    unit: str | None = None
    low: float | None = None
    high: float | None = None
    optional: bool = False  # only another centre records it

    def __post_init__(self) -> None:
        low, high = (float(limit) for limit in self.bounds())
        if low > high:
            raise ValueError(f"the limits of {self.equipment} leave no range")

    def bounds(self) -> tuple[float, float]:
        return -np.inf if self.low is None else self.low, np.inf if self.high is None else self.high


@dataclass(frozen=True)
class Action:
    """Something that a dispatcher can do to one piece of equipment."""

    kind: str
    equipment: str
    amount: float = 0.0  # MW, or pu of voltage


@dataclass(frozen=True)
class Equipment:
    """A bus, line, generator or load: where it is connected, and its ratings."""

    kind: str
    at: list[str] = field(default_factory=list)  # its buses
    ratings: dict[str, float] = field(default_factory=dict)


USUAL: dict[str, dict[str, Any]] = {
    Kind.LOADING: {"unit": "%", "high": 100.0},
    Kind.VOLTAGE: {"unit": "pu", "low": 0.94, "high": 1.06},
    Kind.OUTPUT: {"unit": "MW"},
    Kind.LOAD: {"unit": "MW"},
}


@dataclass(frozen=True)
class Manifest:
    """The indicators, actions and equipment of a centre's records or of a grid model.

    States are arrays shaped (states, indicators), in the order of `indicators`.
    """

    indicators: dict[str, Indicator]
    actions: dict[str, Action]
    equipment: dict[str, Equipment] = field(default_factory=dict)

    @classmethod
    def of(cls, stored: Mapping[str, Any]) -> Manifest:
        """Build from the stored JSON.

        What an entry leaves out comes from its name, such as `loading:line-1`, or from `USUAL`.
        """
        if stored.get("format", FORMAT_VERSION) > FORMAT_VERSION:
            raise InputError("A later kgweld wrote it", "Upgrade kgweld.")

        def entries(section: str, kind: type) -> dict[str, Any]:
            found, keys = {}, [each.name for each in fields(kind)]
            for name, entry in stored.get(section, {}).items():
                for key in entry.keys() - set(keys):
                    problem = f"{name} has the unknown key {key!r}"
                    raise InputError(problem, f"Use: {', '.join(keys)}.")
                word, _, equipment = name.partition(":")
                entry = {"kind": word.strip().lower(), "equipment": equipment.strip()} | entry
                entry = USUAL.get(entry["kind"], {}) | entry
                found[name] = kind(**{key: entry[key] for key in keys if key in entry})
            return found

        return cls(
            entries("indicators", Indicator),
            entries("actions", Action),
            entries("equipment", Equipment),
        )

    def stored(self) -> dict[str, Any]:
        return {"format": FORMAT_VERSION, **asdict(self)}

    def states(self, table: pl.DataFrame) -> Floats:
        return table.select(pl.selectors.by_name(self.indicators)).to_numpy().astype(np.float64)

    @cached_property
    def _limits(self) -> tuple[Floats, Floats, Floats]:
        low, high = np.array([each.bounds() for each in self.indicators.values()]).T
        only = np.abs(np.where(np.isfinite(high), high, low))
        scale = np.where(np.isfinite(high - low), high - low, only)
        return low, high, np.where(np.isfinite(scale) & (scale > 0), scale, 1.0)

    def excess(self, states: Floats) -> Floats:
        """How far each value is past its limit, as a share of its range or of its only limit."""
        low, high, scale = self._limits
        excess = np.maximum(states - high, low - states) / scale
        return np.where(excess > TOLERANCE, excess, 0.0)

    def severity(self, states: Floats) -> Floats:
        """The sum of each state's `excess`, shaped (states,). It is 0 for a secure state."""
        return self.excess(states).sum(axis=-1)

    @cached_property
    def limit_names(self) -> list[str]:
        return [f"{name} too {side}" for name in self.indicators for side in ("low", "high")]

    def worst_limits(self, states: Floats) -> Ints:
        """Each state's worst violated limit, as a place in `limit_names`, or -1 if secure."""
        excess = self.excess(states)
        worst = excess.argmax(axis=1)
        is_high = states[np.arange(len(states)), worst] > self._limits[1][worst]
        return np.where(excess.any(axis=1), 2 * worst + is_high, -1)
