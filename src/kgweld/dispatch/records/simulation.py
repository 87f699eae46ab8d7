"""Records of a simulated centre, whose dispatcher tries every action at each step."""

from collections.abc import Iterable, Iterator

import numpy as np
import polars as pl

from kgweld.core.errors import InputError
from kgweld.core.kernels import Ints, Mask
from kgweld.core.settings import Region, check_member
from kgweld.dispatch.records.episodes import Records, read_records
from kgweld.dispatch.records.states import SEPARATOR
from kgweld.grid.events import Events
from kgweld.grid.manifest import OUTAGE, WAIT, Kind
from kgweld.grid.network import Case, Grid, load_grid
from kgweld.grid.solver import Solved
from kgweld.grid.steering import Simulator
from kgweld.runtime.stages import Progress, Stages

EMERGENCIES_PER_WATCH, WATCH_STEPS = 4, 8
GROWTH = (0.0, 0.02)  # of the load, in each step of a watch
DISPATCHER_STEPS = 8
DIGITS = 6


def simulate(
    case: Case | Grid = "case39",
    episodes: int = 2000,
    *,
    centre: str | None = None,
    region: str = "all",
    openable: Iterable[str] | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Records:
    """Simulate so many emergencies, and a watch of rising load for every four of them.

    Args:
        case, openable: As for `load_grid`.
        centre: Its name. By default, the region's.
        region: `all`, or `west` or `east` for a centre that sees the outages of one half.
    """
    if episodes < 1:
        raise InputError(f"There cannot be {episodes} episodes", "Give 1 or more.")
    simulator, stages = Simulator(load_grid(case, openable)), Stages(progress)
    events = Events(simulator, seed, check_member("region", region, Region))
    with stages.stage("simulating", episodes) as advance:
        emergencies, numbers = events.emergencies(episodes), np.arange(episodes)
        parts = [_rows(simulator, numbers, emergencies.before, OUTAGE, studied=True)]
        parts += _watches(simulator, events, episodes)
        current, names = emergencies.after.copy(), np.array(list(simulator.manifest.actions))
        for move in simulator.steer(current, simulator.full_search(), steps=DISPATCHER_STEPS):
            acted = move.actions >= 0
            parts.append(
                _rows(simulator, move.rows[acted], move.before[acted], names[move.actions[acted]])
            )
            current[move.rows] = move.after
            advance(int(move.rows[0]))
        parts.append(_rows(simulator, numbers, current, None))
    table = pl.concat(parts).select(
        pl.lit(centre or ("centre" if region == Region.ALL else region)).alias("centre"),
        pl.col("episode").cast(pl.String).str.zfill(len(str(2 * episodes))),
        pl.int_range(pl.len()).over("episode").alias("step"),
        pl.exclude("episode"),
    )
    return read_records(table, simulator.manifest)


def _watches(simulator: Simulator, events: Events, emergencies: int) -> Iterator[pl.DataFrame]:
    """Episodes in which nobody acts. Each ends early if it breaks a limit."""
    count = emergencies // EMERGENCIES_PER_WATCH + 1
    numbers, current = emergencies + np.arange(count), events.secure_states(count)
    growth = np.random.default_rng(count).uniform(*GROWTH, count)
    for step in range(WATCH_STEPS + 1):
        following = simulator.solve(events.drifted(current.points, growth))
        goes_on = (simulator.manifest.severity(current.states) == 0) & following.converged
        goes_on &= step < WATCH_STEPS
        yield _rows(simulator, numbers[goes_on], current[goes_on], WAIT, studied=step % 2 == 0)
        yield _rows(simulator, numbers[~goes_on], current[~goes_on], None)
        numbers, current, growth = numbers[goes_on], following[goes_on], growth[goes_on]


def _rows(
    simulator: Simulator, episodes: Ints, solved: Solved, actions: object, studied: bool = False
) -> pl.DataFrame:
    """Solved states as rows of records.

    A `studied` state lists the next outages that would break a limit.
    """
    critical = None
    if studied:
        outages = simulator.critical_outages(solved)
        critical = _named(simulator.grid, outages).replace("", "none")
    return state_table(simulator.grid, solved).select(
        pl.lit(pl.Series("episode", episodes, pl.Int64)),
        pl.lit(actions, pl.String).alias("action"),
        pl.lit(critical, pl.String).alias("critical"),
        pl.all(),
    )


def state_table(grid: Grid, solved: Solved) -> pl.DataFrame:
    """Solved states as a table, with the columns that a user would give."""
    columns = [
        *grid.manifest.indicators,
        *(f"{Kind.SETPOINT}:{name}" for name in grid.names["gen"]),
    ]
    numbers = np.hstack([solved.states, solved.points.setpoint]).round(DIGITS)
    table = pl.DataFrame(numbers, dict.fromkeys(columns, pl.Float64), orient="row")
    return table.insert_column(0, _named(grid, solved.points.out).alias("outages"))


def _named(grid: Grid, outages: Mask) -> pl.Series:
    names = np.array(grid.outage_names)
    return pl.Series([SEPARATOR.join(names[row]) for row in outages], dtype=pl.String)
