"""A MATPOWER case, with a name for each piece of equipment."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from scipy.io import loadmat
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from kgweld.core.errors import InputError, reading
from kgweld.core.kernels import Floats, Ints, Mask
from kgweld.grid.manifest import Action, Equipment, Indicator, Kind, Manifest
from kgweld.runtime.extras import require

# MATPOWER's columns.
BUS_I, BUS_TYPE, PD, QD, GS, BS, AREA, VM, VA, BASE_KV, ZONE, VMAX, VMIN = range(13)
GEN_BUS, PG, QG, QMAX, QMIN, VG, MBASE, GEN_STATUS, PMAX, PMIN = range(10)
F_BUS, T_BUS, BR_R, BR_X, BR_B, RATE_A, RATE_B, RATE_C, TAP, SHIFT, BR_STATUS = range(11)
REFERENCE, ISOLATED = 3, 4

REDISPATCH_SHARE, VOLTAGE_STEP = 0.016, 0.02  # of the load, which is 100 MW on IEEE 39; pu
Case = str | PathLike[str] | Mapping[str, Any]


@dataclass(frozen=True, repr=False, eq=False)
class Grid:
    """A grid model: the MATPOWER tables of the equipment in service. Get one from `load_grid`."""

    base: float
    bus: Floats
    gen: Floats
    branch: Floats  # lines before transformers, as the solver numbers them
    openable: tuple[str, ...] | None = None  # by default, each branch that islands nothing

    def bus_rows(self, numbers: Floats) -> Ints:
        order = np.argsort(self.bus[:, BUS_I])
        return order[np.searchsorted(self.bus[order, BUS_I], numbers)]

    @cached_property
    def ends(self) -> Ints:
        return self.bus_rows(self.branch[:, [F_BUS, T_BUS]])

    @cached_property
    def gen_bus(self) -> Ints:
        return self.bus_rows(self.gen[:, GEN_BUS])

    @cached_property
    def load_bus(self) -> Ints:
        return np.flatnonzero(self.bus[:, [PD, QD]].any(axis=1))

    @cached_property
    def is_slack(self) -> Mask:
        return self.bus[self.gen_bus, BUS_TYPE] == REFERENCE

    @cached_property
    def is_rated(self) -> Mask:
        return self.branch[:, RATE_A] > 0

    @cached_property
    def names(self) -> dict[str, list[str]]:
        numbers = {
            "bus": self.bus[:, [BUS_I]],
            "line": self.branch[:, [F_BUS, T_BUS]],
            "gen": self.gen[:, [GEN_BUS]],
            "load": self.bus[self.load_bus][:, [BUS_I]],
        }
        return {
            kind: _distinct("-".join([kind, *map(str, row)]) for row in rows.astype(int))
            for kind, rows in numbers.items()
        }

    @cached_property
    def outage_names(self) -> list[str]:
        """The names of the branches and then the generators: the columns of an outage mask."""
        return self.names["line"] + self.names["gen"]

    @cached_property
    def columns(self) -> dict[str, slice]:
        """Where each kind of indicator stands in a state."""
        kinds = [each.kind for each in self.manifest.indicators.values()]
        starts = np.cumsum([0, *(kinds.count(kind) for kind in list(Kind)[:4])])
        return dict(zip(Kind, map(slice, starts[:-1], starts[1:]), strict=False))

    def is_whole(self, lines_out: Mask) -> bool:
        ends = self.ends[~lines_out].T
        links = coo_array((np.ones(ends.shape[1]), tuple(ends)), shape=(len(self.bus),) * 2)
        return bool(connected_components(links, directed=False)[0] == 1)

    @cached_property
    def is_bridge(self) -> Mask:
        """The branches whose outage islands the grid."""
        lines = np.arange(len(self.branch))
        return np.array([not self.is_whole(lines == line) for line in lines])

    def laplacian(self, lines_out: Mask) -> Floats:
        """The susceptance matrix of a DC power flow, shaped (buses, buses)."""
        matrix, (near, far) = np.zeros((len(self.bus),) * 2), self.ends.T
        np.add.at(matrix, (near, far), ~lines_out / -self.branch[:, BR_X])
        matrix += matrix.T
        return matrix - np.diag(matrix.sum(axis=1))

    def with_impedances_off(self, share: float, seed: int = 0) -> Grid:
        """The grid with each branch's impedance too high or too low by that share, at random."""
        signs = np.random.default_rng(seed).choice([-1, 1], (len(self.branch), 1))
        branch = self.branch.copy()
        branch[:, [BR_R, BR_X]] *= 1 + share * signs
        return replace(self, branch=branch)

    @cached_property
    def manifest(self) -> Manifest:
        names = self.names
        rated = np.array(names["line"])[self.is_rated].tolist()
        indicators = [
            *(Indicator(Kind.LOADING, name, "%", None, 100.0) for name in rated),
            *(
                Indicator(Kind.VOLTAGE, name, "pu", *limits)
                for name, limits in zip(
                    names["bus"], self.bus[:, [VMIN, VMAX]].tolist(), strict=True
                )
            ),
            *(
                Indicator(Kind.OUTPUT, name, "MW", None, most)
                for name, most in zip(names["gen"], self.gen[:, PMAX].tolist(), strict=True)
            ),
            *(Indicator(Kind.LOAD, name, "MW") for name in names["load"]),
        ]
        megawatts = float(f"{REDISPATCH_SHARE * self.bus[:, PD].sum():.0e}")
        steps = dict.fromkeys([Kind.RAISE, Kind.LOWER], megawatts)
        steps |= dict.fromkeys([Kind.BOOST, Kind.BUCK], VOLTAGE_STEP)
        lines = np.array(names["line"])[~self.is_bridge].tolist()
        actions = [
            *(Action(kind, name, step) for kind, step in steps.items() for name in names["gen"]),
            *(Action(Kind.OPEN, n) for n in lines if self.openable is None or n in self.openable),
        ]
        return Manifest(
            {f"{each.kind}:{each.equipment}": each for each in indicators},
            {f"{each.kind}:{each.equipment}": each for each in actions},
            self._equipment(),
        )

    def _equipment(self) -> dict[str, Equipment]:
        buses, none = np.array(self.names["bus"]), np.empty((len(self.bus), 0), int)
        parts = {
            "bus": (none, self.bus, {"kV": BASE_KV}),
            "line": (self.ends, self.branch, {"MVA": RATE_A, "r": BR_R, "x": BR_X, "b": BR_B}),
            "gen": (self.gen_bus[:, None], self.gen, {"max MW": PMAX, "max MVAr": QMAX}),
            "load": (self.load_bus[:, None], self.bus[self.load_bus], {"MW": PD, "MVAr": QD}),
        }
        return {
            name: Equipment(kind, buses[at].tolist(), {k: float(row[c]) for k, c in rated.items()})
            for kind, (places, rows, rated) in parts.items()
            for name, at, row in zip(self.names[kind], places, rows, strict=True)
        }


def load_grid(case: Case | Grid = "case39", openable: Iterable[str] | None = None) -> Grid:
    """Read a grid model.

    Args:
        case: A MATPOWER `.m` or `.mat` file, a PYPOWER dictionary, or a name such as `case39`.
        openable: The lines that may be opened. By default, all that island nothing.
    """
    require("grid", "A grid model")
    with reading("the case" if isinstance(case, Mapping | Grid) else case):
        grid = case if isinstance(case, Grid) else _read(case)
        if openable is None:
            return grid
        listed = openable if isinstance(openable, str) else ",".join(openable)
        lines = (name.strip() for name in listed.split(","))
        grid = replace(grid, openable=tuple(name for name in lines if name not in ("", "none")))
        if unknown := set(grid.openable or ()) - set(grid.names["line"]):
            example = grid.names["line"][0]
            raise InputError(f"It has no line {min(unknown)!r}", f"Write names like {example}.")
        return grid


def _read(case: Case) -> Grid:
    try:
        tables = case if isinstance(case, Mapping) else _tables(Path(case))
        grid = _in_service(tables)
        is_whole = grid.is_whole(np.zeros(len(grid.branch), bool))
    except InputError:
        raise
    except (OSError, KeyError, IndexError, ValueError, AttributeError, TypeError) as error:
        raise InputError(
            f"It cannot be read as a MATPOWER case ({error})",
            "Give a .m or .mat file, or a name such as case39.",
        ) from error
    problems = {
        "no generator at a reference bus": not grid.is_slack.any(),
        "several islands": not is_whole,
        "a branch without reactance": not grid.branch[:, BR_X].all(),
        "DC lines": np.size(tables.get("dcline", [])) > 0,
    }
    for problem in filter(problems.get, problems):
        raise InputError(f"It has {problem}", "Give one connected AC grid with a slack generator.")
    return grid


def _tables(path: Path) -> Mapping[str, Any]:
    from matpowercaseframes import CaseFrames

    name = str(path)
    if name.isidentifier() and name.startswith("case") and find_spec(f"pypower.{name}"):
        return getattr(import_module(f"pypower.{name}"), name)()
    if path.suffix == ".mat":
        return loadmat(path, simplify_cells=True)["mpc"]
    if re.search(rb"(?m)^[^%\n]*\bmpc\.\w+\(.*\)\s*=", path.read_bytes()):
        raise InputError(
            "It changes its tables with statements, which only MATLAB or Octave can run",
            "Load it there, and write it again with savecase.",
        )
    return CaseFrames(name).to_mpc()


def _in_service(case: Mapping[str, Any]) -> Grid:
    bus, gen, branch = (np.array(case[name], float, ndmin=2) for name in ("bus", "gen", "branch"))
    bus = bus[bus[:, BUS_TYPE] != ISOLATED]
    bus[bus[:, BASE_KV] <= 0, BASE_KV] = 1  # it plays no part in per-unit results
    gen = gen[(gen[:, GEN_STATUS] > 0) & np.isin(gen[:, GEN_BUS], bus[:, BUS_I])]
    joined = np.isin(branch[:, [F_BUS, T_BUS]], bus[:, BUS_I]).all(axis=1)
    branch = branch[(branch[:, BR_STATUS] > 0) & joined]
    branch[(branch[:, TAP] == 0) & (branch[:, SHIFT] != 0), TAP] = 1
    branch = branch[np.argsort(branch[:, TAP] != 0, kind="stable")]
    return Grid(float(case["baseMVA"]), bus, gen, branch)


def _distinct(names: Iterable[str]) -> list[str]:
    """Make names distinct: parallel lines and further units at a bus get `#2`, `#3` and so on."""
    seen: Counter[str] = Counter()
    distinct = []
    for name in names:
        seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name}#{seen[name]}")
    return distinct
