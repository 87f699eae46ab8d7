"""The built-in example: two centres on IEEE 39, from simulation to measured recommendations."""

import json
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from kgweld.core.kernels import Ints
from kgweld.dispatch.advice.advisor import Advisor
from kgweld.dispatch.advice.binding import GridBinding
from kgweld.dispatch.advice.trials import GRAPH_ALONE, RECOMMENDED, compare, fresh_emergencies, play
from kgweld.dispatch.example.page import render
from kgweld.dispatch.graph.building import build
from kgweld.dispatch.graph.fusing import fuse
from kgweld.dispatch.graph.groups import DispatchGraph
from kgweld.dispatch.graph.precedents import Routes
from kgweld.dispatch.records.renaming import renamed, rerated
from kgweld.dispatch.records.simulation import simulate, state_table
from kgweld.grid.manifest import Kind
from kgweld.grid.network import Grid, load_grid
from kgweld.grid.solver import Solved
from kgweld.grid.steering import Policy
from kgweld.io.staging import (
    Writer,
    check_folder,
    csv_writer,
    json_writer,
    text_writer,
    write_folder,
)
from kgweld.runtime.stages import Progress, Stages

RATINGS_DIFFER = 0.02
FILES = (
    *("summary.json", "report.html", "emergencies.json", "emergencies.csv", "stream.csv"),
    *("west.csv", "west.manifest.json", "east.csv", "east.manifest.json"),
    *("west.zip", "east.zip", "renamed.zip", "fused.zip"),
)


def demo(
    folder: str | PathLike[str],
    *,
    episodes: int = 2000,
    emergencies: int = 1000,
    seed: int = 0,
    progress: Progress | None = None,
) -> dict[str, Any]:
    """Write the records, graphs, test emergencies and a page. Returns its `summary.json`."""
    grid = load_grid()
    check_folder(Path(folder), FILES, [])
    centres = {
        "west": (grid, "west"),
        "east": (grid, "east"),
        "renamed": (rerated(grid, RATINGS_DIFFER, seed), "east"),
    }
    records = {
        name: simulate(case, episodes, region=region, seed=3 * seed + number, progress=progress)
        for number, (name, (case, region)) in enumerate(centres.items())
    }
    records["renamed"] = renamed(records["renamed"], RATINGS_DIFFER, seed)[0]
    with Stages(progress).stage("building"):
        graphs = {name: build(each) for name, each in records.items()}
        graphs["fused"] = fuse(graphs["west"], graphs["east"])
        renamed_fused = fuse(graphs["west"], graphs["renamed"])
    binding = GridBinding(grid, graphs["fused"])
    drawn = fresh_emergencies(binding, emergencies, seed)
    trials = compare(binding, binding, drawn.after, progress)
    alone = {name: _resolved_alone(grid, graphs[name], drawn.after) for name in ("west", "east")}
    methods = {name: trial.summary() for name, trial in trials.items()}
    summary = {
        "resolved": methods[RECOMMENDED]["resolved"],
        "power_flows": methods[RECOMMENDED]["power_flows"],
        "best_centre_resolved": max(alone.values()),
        "fused_resolved": methods[GRAPH_ALONE]["resolved"],
        "renamed_fused_resolved": _resolved_alone(grid, renamed_fused, drawn.after),
        "centre_resolved": alone,
        "events": drawn.events,
        "methods": methods,
    }
    actions, table = trials[RECOMMENDED].actions, state_table(grid, drawn.after)
    paths = [list(_path(binding, drawn.after[np.array([n])], a)) for n, a in enumerate(actions)]
    # The page shows a telling case: an overload that takes about three steps to clear.
    overload = drawn.after.states[:, grid.columns[Kind.LOADING]].max(axis=1) > 120
    shown = np.lexsort(
        (np.abs((actions >= 0).sum(axis=1) - 3), ~overload, ~trials[RECOMMENDED].resolved)
    )[0]
    advice = Advisor(graphs["fused"], grid).recommend(table[int(shown)])
    ends = np.vstack([paths[shown][0].states, paths[shown][-1].states])
    files: dict[str, Writer] = {
        "summary.json": json_writer(summary),
        "report.html": text_writer(render(graphs["fused"], advice, ends, summary)),
        "emergencies.json": text_writer(_replay(binding, paths, actions)),
        "emergencies.csv": csv_writer(table),
        "stream.csv": csv_writer(state_table(grid, drawn.before).head(20)),
        **records["west"].writers("west.csv"),
        **records["east"].writers("east.csv"),
        **{f"{name}.zip": graph.writer() for name, graph in graphs.items()},
    }
    write_folder(Path(folder), files, [])
    return summary


def _resolved_alone(grid: Grid, graph: DispatchGraph, start: Solved) -> float:
    binding = GridBinding(grid, graph)
    policy = Policy([binding.following(Routes(graph))])
    return round(float(play(binding, binding, start, policy).resolved.mean()), 4)


def _path(binding: GridBinding, state: Solved, actions: Ints) -> Iterator[Solved]:
    yield state
    for action in actions[actions >= 0]:
        yield (state := binding.act(state.points, np.array([action])))


def _replay(binding: GridBinding, paths: list[list[Solved]], actions: Ints) -> str:
    """Each emergency with the full operating point after each action, for any other solver."""
    grid, names = binding.grid, list(binding.manifest.actions)

    def by_name(kind: str, values: Any) -> dict[str, float]:
        return dict(zip(grid.names[kind], values[0].round(6).tolist(), strict=True))

    def point(state: Solved) -> dict[str, Any]:
        return {
            "outages": np.array(grid.outage_names)[state.points.out[0]].tolist(),
            "output_mw": by_name("gen", state.points.output),
            "setpoint_pu": by_name("gen", state.points.setpoint),
            "secure": bool(binding.manifest.severity(state.states)[0] == 0),
        }

    emergencies = (
        {
            "load_mw": by_name("load", path[0].points.load.real),
            "load_mvar": by_name("load", path[0].points.load.imag),
            **point(path[0]),
            "actions": [
                {"action": names[action], **point(state)}
                for action, state in zip(taken, path[1:], strict=False)
            ],
        }
        for path, taken in zip(paths, actions, strict=True)
    )
    return "[\n" + ",\n".join(map(json.dumps, emergencies)) + "\n]\n"
