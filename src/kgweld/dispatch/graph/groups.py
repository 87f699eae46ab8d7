"""A dispatch graph: groups of states, and the actions that led from one to another."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from kgweld.core.errors import InputError
from kgweld.core.kernels import Floats, Ints, Mask
from kgweld.dispatch.graph.rules import SECURE, Matcher, Rule
from kgweld.dispatch.records.episodes import EPISODE, RESOLVED
from kgweld.grid.manifest import Manifest
from kgweld.io.archives import open_archive, save_archive
from kgweld.io.staging import Writer, spare_inputs, write_together

FORMAT_VERSION = 1
EXAMPLES = 3


@dataclass(frozen=True, repr=False, eq=False)
class DispatchGraph:
    """Groups of grid states, linked by the actions that dispatchers took.

    Get one from `build`, `fuse` or `load`. Groups and transitions follow from its records.
    """

    manifest: Manifest
    records: pl.DataFrame  # as in a records file, and the `group` of each
    rules: tuple[Rule, ...]  # a group that was merged has one from each centre
    outage_rules: tuple[Rule, ...]
    overlaps: pl.DataFrame  # left, right, overlap: groups of two centres that share some states
    translations: pl.DataFrame  # centre, name, own_name: what a centre calls equipment
    inputs: tuple[Path, ...] = ()
    notes: tuple[str, ...] = ()  # about the records that it has just been built from

    @cached_property
    def ids(self) -> list[str]:
        return list(dict.fromkeys(rule.name for rule in self.rules))

    @cached_property
    def centres(self) -> list[str]:
        return list(dict.fromkeys(rule.centre for rule in self.rules))

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher(self.rules, self.manifest)

    @cached_property
    def states(self) -> Floats:
        return self.manifest.states(self.records)

    @cached_property
    def is_secure(self) -> Mask:
        """Which groups are within all limits, shaped (groups,)."""
        return np.isin(self.ids, [rule.name for rule in self.rules if rule.limit == SECURE])

    @cached_property
    def _group_of_rule(self) -> Mask:
        return np.array([rule.name for rule in self.rules])[:, None] == np.array(self.ids)

    def groups_of(self, rules: Mask) -> Mask:
        """Each state's groups, shaped (states, groups), from the matcher's (states, rules)."""
        return rules.astype(np.float32) @ self._group_of_rule > 0

    def numbers(self, ids: pl.Series) -> Ints:
        return ids.cast(pl.Enum(self.ids)).to_physical().to_numpy()

    @cached_property
    def groups(self) -> pl.DataFrame:
        """A row for each group: id, rule, centres, states, and the mean of each indicator."""
        rules = pl.DataFrame(
            [(rule.name, str(rule), rule.centre) for rule in self.rules],
            ["id", "rule", "centres"],
            orient="row",
        )
        indicators = pl.selectors.by_name(self.manifest.indicators)
        means = self.records.group_by(id="group").agg(
            pl.len().alias("states"), indicators.mean().round(5)
        )
        return (
            rules.group_by("id", maintain_order=True)
            .agg(pl.col("rule").str.join("; or "), pl.col("centres").str.join("|"))
            .join(means, "id", maintain_order="left")
        )

    @cached_property
    def transitions(self) -> pl.DataFrame:
        """A row for each move between groups that a centre has recorded.

        The columns are head, relation, tail, centre, count, the `success` rate of the episodes, and
        some `episodes` as examples. Where records stop after an action, its tail is null.
        """
        return (
            self.records.with_columns(tail=pl.col("group").shift(-1).over(EPISODE))
            .drop_nulls("action")
            .group_by(head="group", relation="action", tail="tail", centre="centre")
            .agg(
                count=pl.len(),
                success=(pl.col("outcome") == RESOLVED).mean().round(4),
                episodes=pl.col("episode").unique(maintain_order=True).head(EXAMPLES).str.join("|"),
            )
            .sort("head", "relation", "tail", "centre")
        )

    def counts(self) -> dict[str, Any]:
        return {
            "centres": self.centres,
            "episodes": self.records.n_unique(EPISODE),
            "states": self.records.height,
            "indicators": len(self.manifest.indicators),
            "groups": len(self.ids),
            "merged": len(self.rules) - len(self.ids),
            "transitions": self.transitions.height,
            "translated": self.translations.height,
        }

    def write(self, path: str | PathLike[str]) -> None:
        """Write the graph as one zip file.

        `kgweld align` reads its two tables whose names have no underscore.
        """
        path = Path(path)
        if path.suffix.lower() != ".zip":
            raise InputError("A dispatch graph is a zip file", "End its name in .zip.", path)
        spare_inputs([path], self.inputs)
        write_together(path.parent, {path.name: self.writer()})

    def writer(self) -> Writer:
        rules = {"groups": self.rules, "outages": self.outage_rules}
        members: dict[str, pl.DataFrame | str] = {
            "_format": str(FORMAT_VERSION),
            "_manifest.json": json.dumps(self.manifest.stored()),
            "_rules.json": json.dumps(rules, default=asdict),
            **{f"_{name}.parquet": getattr(self, name) for name in _TABLES},
            "groups.parquet": self.groups,
            "transitions.parquet": self.transitions.drop_nulls("tail"),
        }
        return partial(save_archive, members=members)

    def __repr__(self) -> str:
        return f"DispatchGraph({len(self.ids):,} groups, {self.transitions.height:,} transitions)"


_TABLES = ("records", "overlaps", "translations")


def load(source: DispatchGraph | str | PathLike[str]) -> DispatchGraph:
    """Open a graph that `DispatchGraph.write` wrote."""
    if isinstance(source, DispatchGraph):
        return source
    path, remedy = Path(source), "Give a graph that `kgweld dispatch build` or `fuse` wrote."
    with open_archive(path, "_format", FORMAT_VERSION, remedy) as archive:
        rules = json.loads(archive.read("_rules.json"))
        records, overlaps, translations = (
            pl.read_parquet(archive.read(f"_{name}.parquet")) for name in _TABLES
        )
        manifest = Manifest.of(json.loads(archive.read("_manifest.json")))
        groups, outages = _rules(rules["groups"]), _rules(rules["outages"])
        return DispatchGraph(manifest, records, groups, outages, overlaps, translations, (path,))


def _rules(stored: Iterable[dict[str, Any]]) -> tuple[Rule, ...]:
    return tuple(Rule(**rule) for rule in stored)
