"""From records to a dispatch graph."""

from collections.abc import Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from kgweld.core.kernels import Floats, Ints, Mask
from kgweld.core.settings import Tree, available_cores, check_member
from kgweld.dispatch.graph.groups import DispatchGraph
from kgweld.dispatch.graph.merging import NO_OVERLAPS, NO_TRANSLATIONS, merged
from kgweld.dispatch.graph.rules import INSECURE, SECURE, Bounds, Rule, grow_tree
from kgweld.dispatch.records.episodes import EPISODE, manifest_path, read_records
from kgweld.dispatch.records.states import names_in
from kgweld.grid.manifest import EVENTS, WAIT, Manifest
from kgweld.runtime.execution import working

LEAF_SIZE, DEPTH = 20, 2
HORIZON = 3  # steps, within which drift is foreseen
WARNING_LEAF_SIZE, WARNING_DEPTH, MOST_STUDIES = 5, 6, 5000


def build(
    records: Any, manifest: Manifest | str | PathLike[str] | None = None, *, tree: str = "limit"
) -> DispatchGraph:
    """Group each centre's states with decision trees, and link the groups by the actions taken.

    Args:
        records: A CSV or Parquet file, a frame, or what `simulate` returns.
        manifest: By default the one beside the file, or else the usual limits.
        tree: `limit` splits first on the worst violated limit. `plain` only goes by the action.
    """
    chosen, read = check_member("tree", tree, Tree), read_records(records, manifest)
    centres = [_centre(table, read.manifest, chosen) for table in read.table.partition_by("centre")]
    paths = [read.source, read.source and manifest_path(read.source), manifest]
    return replace(
        merged(centres),
        notes=read.notes,
        inputs=tuple(Path(p) for p in paths if isinstance(p, str | PathLike)),
    )


def _centre(table: pl.DataFrame, manifest: Manifest, tree: Tree) -> DispatchGraph:
    centre, states = table["centre"][0], manifest.states(table)
    leaves = _leaves(table, states, manifest, tree)
    rules = tuple(Rule(f"{centre}-{n}", centre, *leaf) for n, leaf in enumerate(leaves, 1))
    outage_rules = tuple(_outage_rules(table, states, manifest))
    graph = DispatchGraph(manifest, table, rules, outage_rules, NO_OVERLAPS, NO_TRANSLATIONS)
    groups = pl.Series("group", graph.ids).gather(graph.matcher(states).argmax(axis=1))
    return replace(graph, records=table.with_columns(groups))


def _leaves(
    table: pl.DataFrame, states: Floats, manifest: Manifest, tree: Tree
) -> Iterator[tuple[str, dict[str, Bounds]]]:
    names, worst = list(manifest.indicators), manifest.worst_limits(states)
    actions = table["action"].fill_null(WAIT).to_numpy().astype(str)
    if (worst < 0).any():
        # Secure states are told apart by how soon they break a limit if nobody acts.
        rows = (worst < 0) & (table["action"] == WAIT).fill_null(False).to_numpy()
        soon = steps_to_violation(table, worst >= 0)[rows]
        for conditions, _ in grow_tree(states[rows], names, soon, 2 * DEPTH, LEAF_SIZE):
            yield SECURE, conditions
    limits = {manifest.limit_names[limit]: worst == limit for limit in np.unique(worst[worst >= 0])}
    depth = DEPTH if tree == Tree.LIMIT else None
    for limit, rows in sorted(limits.items()) if tree == Tree.LIMIT else [(INSECURE, worst >= 0)]:
        acted = rows & ~np.isin(actions, EVENTS)
        for conditions, _ in grow_tree(states[acted], names, actions[acted], depth, LEAF_SIZE):
            yield limit, conditions


def steps_to_violation(table: pl.DataFrame, violated: Mask | pl.Series) -> Ints:
    """For each record, how many `wait`s lead to a violation. 0 if not within the horizon."""
    waited, soon = pl.lit(True), []
    for steps in range(1, HORIZON + 1):
        waited &= pl.col("action").shift(1 - steps) == WAIT
        soon.append(pl.when(waited & pl.col("violated").shift(-steps)).then(steps))
    steps_of = pl.coalesce(*soon, 0).over(EPISODE)
    return table.with_columns(violated=violated).select(steps_of).to_series().to_numpy()


def _outage_rules(table: pl.DataFrame, states: Floats, manifest: Manifest) -> list[Rule]:
    """Rules that predict critical outages.

    There is a tree for each outage that the centre's N-1 studies have found critical.
    """
    is_studied = table["critical"].is_not_null().to_numpy() & (manifest.severity(states) == 0)
    rows = np.flatnonzero(is_studied)
    rows = rows[:: len(rows) // MOST_STUDIES + 1]
    studies = [set(names_in(cell)) for cell in table["critical"].gather(rows)]

    def rules(outage: str) -> list[Rule]:
        critical = np.array([outage in study for study in studies])
        names = list(manifest.indicators)
        leaves = grow_tree(states[rows], names, critical, WARNING_DEPTH, WARNING_LEAF_SIZE)
        return [
            Rule(outage, table["centre"][0], SECURE, conditions)
            for conditions, members in leaves
            if critical[members].mean() >= 0.5
        ]

    with working(available_cores()) as workers:
        found = workers.here(rules, sorted(set().union(*studies)))
    return [rule for some in found for rule in some]
