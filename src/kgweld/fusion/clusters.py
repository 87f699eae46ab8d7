"""Which entities of several graphs are one."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

import polars as pl

from kgweld.core.errors import InputError
from kgweld.core.graph import Graph
from kgweld.core.settings import Settings
from kgweld.io.readers.links import read_links
from kgweld.io.seeds import PAIR, gather_known, own_links

ENDS = ["left_source", "left", "right_source", "right"]


class Clusters:
    """Sets of entities that are the same, with at most one entity of each source in a set."""

    def __init__(self) -> None:
        self._of: dict[tuple[str, str], dict[str, str]] = {}  # source, id -> source -> id

    def join(self, links: pl.DataFrame) -> pl.DataFrame:
        """Take the links in order, and return those that contradict earlier ones."""
        refused = []
        for row, (source, id, other_source, other) in enumerate(links.select(ENDS).iter_rows()):
            ours = self._of.setdefault((source, id), {source: id})
            theirs = self._of.setdefault((other_source, other), {other_source: other})
            if ours.keys().isdisjoint(theirs):
                ours |= theirs
                self._of.update(dict.fromkeys(theirs.items(), ours))
            elif ours is not theirs:
                refused.append(row)
        return links[refused]

    def between(self, left: str, right: str) -> pl.DataFrame:
        """The links between two sources, including those through others."""
        rows = [(id, c[right]) for (s, id), c in self._of.items() if s == left and right in c]
        return pl.DataFrame(rows, dict.fromkeys(PAIR, pl.String), orient="row")

    def members(self, graphs: Mapping[str, Graph]) -> pl.DataFrame:
        """A row for each entity: `source`, `source_id`, `label`, `first_source` and `first_id`.

        The last two name the first member of its cluster.
        """
        place = {name: place for place, name in enumerate(graphs)}.__getitem__
        rows = [(*end, first := min(c, key=place), c[first]) for end, c in self._of.items()]
        schema = dict.fromkeys(["source", "source_id", "first_source", "first_id"], pl.String)
        return (
            _all_ids(graphs)
            .join(
                pl.DataFrame(rows, schema, orient="row"),
                ["source", "source_id"],
                "left",
                maintain_order="left",
            )
            .with_columns(
                pl.col("first_source").fill_null(pl.col("source")),
                pl.col("first_id").fill_null(pl.col("source_id")),
            )
        )


def given_clusters(
    graphs: Mapping[str, Graph], links: Any, same_ids: bool, stated: bool
) -> tuple[Clusters, tuple[str, ...]]:
    """The clusters that the user's links make, and notes on those links.

    `stated` adds the links that the graphs state.
    """
    settings = Settings(same_ids=same_ids)
    clusters, notes = Clusters(), tuple[str, ...]()
    if len(graphs) == 2:
        (left, first), (right, second) = graphs.items()
        known = gather_known(first, second, links, None, settings, stated)
        clusters.join(sourced(known.seeds, left, right))
        return clusters, known.notes
    if links is not None:
        placed, notes = _placed(graphs, links)
        for link in clusters.join(placed).iter_rows(named=True):
            raise InputError(
                f"With the links before it, ({link['left']}, {link['right']}) makes two entities "
                "of one graph the same",
                "Remove one of those links.",
                link["file"],
                link["line"],
            )
    for left, right in combinations(graphs, 2):
        for _, (shared, doubts) in own_links(graphs[left], graphs[right], settings, stated):
            clusters.join(sourced(shared.sort(PAIR), left, right))
            notes += doubts
    return clusters, notes


def sourced(links: pl.DataFrame, left: str, right: str) -> pl.DataFrame:
    return links.with_columns(left_source=pl.lit(left), right_source=pl.lit(right))


def _all_ids(graphs: Mapping[str, Graph]) -> pl.DataFrame:
    return pl.concat(
        graph.entities.select(source=pl.lit(name), source_id="id", label="label")
        for name, graph in graphs.items()
    )


def _placed(graphs: Mapping[str, Graph], links: Any) -> tuple[pl.DataFrame, tuple[str, ...]]:
    """Each link with the graphs that its two ids belong to."""
    ids = _all_ids(graphs).drop("label")
    read = read_links(links, ids["source_id"], source_names=list(graphs))
    placed = read.pairs.with_row_index("row")
    for side in PAIR:
        stated = pl.col(f"{side}_source")
        placed = (
            placed.join(ids, left_on=side, right_on="source_id", maintain_order="left")
            .filter(stated.is_null() | (stated == pl.col("source")))
            .with_columns(pl.col("source").alias(f"{side}_source"))
            .drop("source")
        )
    placed = placed.filter(pl.col("left_source") != pl.col("right_source"))
    for link in placed.filter(pl.col("row").is_duplicated()).iter_rows(named=True):
        raise InputError(
            f"The ids ({link['left']}, {link['right']}) fit several of the graphs",
            f"Add the columns left_source and right_source, with these: {', '.join(graphs)}.",
            read.source.name,
            link["line"],
        )
    if placed.is_empty() and read.pairs.height:
        raise InputError(
            "None of its pairs joins two of the graphs", "Write ids as they do.", read.source.name
        )
    lost = read.pairs.height - placed.height
    note = f"{read.source.name}: {lost:,} pairs were left out, as they join no two of the graphs."
    return placed.with_columns(file=pl.lit(read.source.name)), (note,) if lost else ()
