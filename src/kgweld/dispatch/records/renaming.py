"""A centre with its own names for everything, to try fusion on."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from kgweld.dispatch.records.episodes import COLUMNS, Records
from kgweld.dispatch.records.states import SEPARATOR
from kgweld.grid.manifest import Manifest
from kgweld.grid.network import RATE_A, Grid


def rerated(grid: Grid, share: float, seed: int) -> Grid:
    """The grid with each branch's rating higher or lower by that share, at random."""
    branch = grid.branch.copy()
    branch[:, RATE_A] *= 1 + share * np.random.default_rng(seed).choice([-1, 1], len(branch))
    return replace(grid, branch=branch)


def renamed(records: Records, share: float, seed: int) -> tuple[Records, dict[str, str]]:
    """The records with random names and orders, and the new name for each old one.

    The equipment's ratings, other than MVA and kV, are off by that share.
    """
    random, old = np.random.default_rng(seed), records.manifest
    new = {
        name: "".join(random.choice(list("abcdefghijklmnopqrstuvwxyz0123456789"), 10))
        for name in [*old.indicators, *old.actions, *old.equipment]
    }

    def in_new_names(part: Mapping[str, Any]) -> dict[str, Any]:
        names = sorted(part, key=new.__getitem__)
        return {new[n]: replace(part[n], equipment=new[part[n].equipment]) for n in names}

    indicators, actions = in_new_names(old.indicators), in_new_names(old.actions)
    equipment = {}
    for name in sorted(old.equipment, key=new.__getitem__):
        each = old.equipment[name]
        errors = {key: share * random.choice([-1, 1]) for key in each.ratings}
        ratings = {
            key: float(value) if key in ("MVA", "kV") else value * (1 + errors[key])
            for key, value in each.ratings.items()
        }
        equipment[new[name]] = replace(each, at=sorted(new[b] for b in each.at), ratings=ratings)
    lists = pl.col("outages", "critical").str.split(SEPARATOR)
    table = (
        records.table.rename(new, strict=False)
        .select(*COLUMNS, *indicators)
        .with_columns(
            pl.col("action").replace(new),
            lists.list.eval(pl.element().replace(new)).list.join(SEPARATOR),
        )
    )
    return Records(table, Manifest(indicators, actions, equipment)), new
