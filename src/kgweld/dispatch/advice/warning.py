"""Warnings for a stream of states."""

from os import PathLike
from typing import Any

import numpy as np
import polars as pl

from kgweld.core.errors import reading
from kgweld.core.kernels import Floats, Mask
from kgweld.dispatch.advice.binding import GridBinding
from kgweld.dispatch.graph.building import HORIZON
from kgweld.dispatch.graph.groups import DispatchGraph, load
from kgweld.dispatch.graph.precedents import drift
from kgweld.dispatch.graph.rules import Matcher
from kgweld.dispatch.records.states import parse_states, source_name, table_cells
from kgweld.grid.manifest import WAIT
from kgweld.grid.network import Case, Grid, load_grid

LIKELY = 0.5
BLOCK = 2000


def warn(
    graph: DispatchGraph | str | PathLike[str], states: Any, case: Case | Grid | None = None
) -> pl.DataFrame:
    """Assess each state of a frame or file for violations, drift and critical outages.

    The result has a row for each state.

    Columns: `row`; `status` (violated, drifting or secure); `risk`, the chance of a violation
    within three steps if nobody acts; the `limit` that is or would be broken; the next `outages`
    that would break a limit; and whether those are `verified` in the case or learnt from records.
    Where the graph has no records to go by, `risk` or `outages` is null.
    """
    grid, graph = None if case is None else load_grid(case), load(graph)
    binding = GridBinding(grid, graph) if grid else None
    with reading(source_name(states) or "the states"):
        table = parse_states(table_cells(states), graph.manifest)
        blocks = [_warnings(graph, block, binding) for block in table.iter_slices(BLOCK)]
    return pl.concat(blocks).with_row_index("row", 1)


def _warnings(
    graph: DispatchGraph, table: pl.DataFrame, binding: GridBinding | None
) -> pl.DataFrame:
    states = graph.manifest.states(table)
    worst = graph.manifest.worst_limits(states)
    risk, heading = _drift(graph, states)
    limits = np.where(worst >= 0, np.array(graph.manifest.limit_names)[worst], heading)
    status = np.select([worst >= 0, risk >= LIKELY], ["violated", "drifting"], "secure")
    outages: list[list[str] | None] = [None] * len(states)
    if (binding or graph.outage_rules) and (secure := worst < 0).any():
        names, critical = (
            _studied(binding, table.filter(secure)) if binding else _foreseen(graph, states[secure])
        )
        for row, flags in zip(np.flatnonzero(secure), critical, strict=True):
            outages[row] = [name for name, flag in zip(names, flags, strict=True) if flag]
    return pl.DataFrame(
        {
            "status": status,
            "risk": pl.Series(np.where(worst >= 0, 1, risk).round(3), nan_to_null=True),
            "limit": pl.Series(limits).set(pl.Series(status == "secure"), None),
            "outages": pl.Series(outages, dtype=pl.List(pl.String)),
            "verified": binding is not None,
        }
    )


def _drift(graph: DispatchGraph, states: Floats) -> tuple[Floats, Any]:
    """Each state's risk of a violation if nobody acts, and the likeliest limit to break.

    A state's groups are weighted by their numbers of recorded `wait`s.
    """
    waits = graph.transitions.filter(relation=WAIT)
    watched = np.bincount(graph.numbers(waits["head"]), waits["count"], len(graph.ids))
    weights = graph.groups_of(graph.matcher(states)) * watched
    totals = weights.sum(axis=1, keepdims=True)
    ends = weights @ drift(graph, HORIZON) / np.where(totals > 0, totals, np.nan)
    limit_of = {rule.name: rule.limit for rule in graph.rules}
    limits, limit = np.unique([limit_of[group] for group in graph.ids], return_inverse=True)
    return ends.sum(axis=1), limits[(ends @ np.eye(len(limits))[limit]).argmax(axis=1)]


def _studied(binding: GridBinding, table: pl.DataFrame) -> tuple[list[str], Mask]:
    return binding.grid.outage_names, binding.critical_outages(*binding.fitted(table))


def _foreseen(graph: DispatchGraph, states: Floats) -> tuple[list[str], Mask]:
    """The outages' names, and which the rules call critical, shaped (states, outages).

    An outage is flagged if at least half of the centres that have found it critical say so.
    """
    rules = graph.outage_rules
    names, outage = np.unique([rule.name for rule in rules], return_inverse=True)
    votes = Matcher(rules, graph.manifest)(states) @ np.eye(len(names))[outage]
    voters = [len({rule.centre for rule in rules if rule.name == name}) for name in names]
    return names.tolist(), 2 * votes >= voters
