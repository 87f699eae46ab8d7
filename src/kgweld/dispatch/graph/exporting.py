"""A graph as tables for people, and for agents that learn."""

from os import PathLike
from pathlib import Path

import polars as pl

from kgweld.dispatch.graph.groups import DispatchGraph, load
from kgweld.dispatch.graph.precedents import Routes
from kgweld.dispatch.records.episodes import EPISODE, RESOLVED
from kgweld.grid.manifest import EVENTS
from kgweld.io.staging import csv_writer, json_writer, write_folder


def demonstrations(graph: DispatchGraph | str | PathLike[str]) -> pl.DataFrame:
    """A row for each action in the records. States are arrays in the order of the manifest."""
    graph = load(graph)
    state, severity = pl.col("state"), pl.col("severity")
    table = graph.records.select(
        *EPISODE,
        "step",
        "group",
        "action",
        resolved=pl.col("outcome") == RESOLVED,
        state=pl.Series(graph.states.astype("float32")),
        severity=graph.manifest.severity(graph.states),
    )
    return table.with_columns(
        next_state=state.shift(-1).over(EPISODE), next_severity=severity.shift(-1).over(EPISODE)
    ).filter(~pl.col("action").is_in(EVENTS))


def export(graph: DispatchGraph | str | PathLike[str], folder: str | PathLike[str]) -> list[Path]:
    """Write the demonstrations, action masks, groups and transitions. Returns the files."""
    graph = load(graph)
    routes = Routes(graph)
    masks = pl.DataFrame(routes.merits > 0, routes.actions, orient="row").cast(pl.Int8)
    files = {
        "manifest.json": json_writer(graph.manifest.stored()),
        "demonstrations.parquet": demonstrations(graph).write_parquet,
        "masks.csv": csv_writer(masks.insert_column(0, pl.Series("group", graph.ids))),
        **{
            f"{name}.csv": csv_writer(getattr(graph, name))
            for name in ("groups", "transitions", "overlaps", "translations")
        },
    }
    return write_folder(Path(folder), files, graph.inputs)
