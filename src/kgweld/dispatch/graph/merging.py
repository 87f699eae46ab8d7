"""One graph from several that use the same names."""

from dataclasses import replace
from functools import reduce

import numpy as np
import polars as pl

from kgweld.core.errors import InputError
from kgweld.dispatch.graph.groups import DispatchGraph
from kgweld.grid.manifest import Manifest

NO_OVERLAPS = pl.DataFrame(schema={"left": pl.String, "right": pl.String, "overlap": pl.Float64})
NO_TRANSLATIONS = pl.DataFrame(schema=dict.fromkeys(["centre", "name", "own_name"], pl.String))
EQUIVALENT, FEWEST_STATES, FAINT = 0.5, 5, 0.05


def merged(graphs: list[DispatchGraph]) -> DispatchGraph:
    """Merge graphs that use the same names.

    Every tree is kept. Two groups become one if they mostly catch the same states.
    """
    return reduce(_merge, graphs)


def _merge(left: DispatchGraph, right: DispatchGraph) -> DispatchGraph:
    if shared := set(left.centres) & set(right.centres):
        raise InputError(
            f"Two graphs are of a centre called {min(shared)!r}",
            "Give each its own name in the column `centre`, or build from all its records at once.",
        )
    ours, theirs = left.manifest, right.manifest
    further = {n: replace(each, optional=True) for n, each in theirs.indicators.items()}
    manifest = Manifest(
        {**ours.indicators, **further, **ours.indicators},
        {**ours.actions, **theirs.actions, **ours.actions},
        {**ours.equipment, **theirs.equipment, **ours.equipment},
    )
    both = DispatchGraph(
        manifest,
        pl.concat([left.records, right.records], how="diagonal"),
        left.rules + right.rules,
        left.outage_rules + right.outage_rules,
        pl.concat([left.overlaps, right.overlaps]),
        pl.concat([left.translations, right.translations]),
        left.inputs + right.inputs,
    )
    overlaps = _overlaps(both, len(left.ids))
    is_equivalent = (pl.col("overlap") > EQUIVALENT) & (pl.col("states") >= FEWEST_STATES)
    equivalent = overlaps.filter(is_equivalent).unique("left", keep="first", maintain_order=True)
    names = dict(equivalent.unique("right", keep="first").select("right", "left").iter_rows())
    overlaps = pl.concat([both.overlaps, overlaps.drop("states")])
    return replace(
        both,
        records=both.records.with_columns(pl.col("group").replace(names)),
        rules=tuple(replace(rule, name=names.get(rule.name, rule.name)) for rule in both.rules),
        overlaps=overlaps.with_columns(pl.col("left", "right").replace(names)).filter(
            pl.col("left") != pl.col("right")
        ),
    )


def _overlaps(both: DispatchGraph, first_right: int) -> pl.DataFrame:
    """Jaccard's index of the states that a left and a right group catch, for each such pair.

    It is taken over both centres' states, so each tree also meets states that it has not seen.
    """
    caught = both.groups_of(both.matcher(both.states)).astype(np.float32)
    ours, theirs = caught[:, :first_right], caught[:, first_right:]
    shared = ours.T @ theirs
    overlap = shared / np.maximum(ours.sum(axis=0)[:, None] + theirs.sum(axis=0) - shared, 1)
    left, right = np.nonzero(overlap >= FAINT)
    ids = pl.Series(both.ids)
    return pl.DataFrame(
        {
            "left": ids.gather(left),
            "right": ids.gather(first_right + right),
            "overlap": overlap[left, right].astype(float).round(3),
            "states": shared[left, right],
        }
    ).sort("overlap", descending=True, maintain_order=True)
