"""Fusing graphs, and the result."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from kgweld.api.alignment import Alignment, align
from kgweld.core.errors import InputError
from kgweld.core.graph import Graph
from kgweld.core.settings import Settings
from kgweld.fusion.clusters import Clusters, given_clusters, sourced
from kgweld.fusion.graph import Merged, merge
from kgweld.fusion.terms import merged_terms
from kgweld.fusion.writers import property_graphs
from kgweld.fusion.writers.formats import write_fused
from kgweld.io.readers.graphs import read
from kgweld.results.run_folder import recorded_inputs
from kgweld.runtime.stages import Progress, Stages


class FusedGraph(Merged):
    """Get one from `kgweld.fuse`."""

    def write(self, path: str | PathLike[str], format: str | None = None) -> list[Path]:
        """Write the graph, and any conflicts beside it. Returns the files written.

        Args:
            format: `nt`, `nq`, `ttl`, `trig`, `csv`, `parquet`, `graphml` or `neo4j` (a folder).
                By default, the path's suffix says which.
        """
        return write_fused(self, Path(path), format)

    def to_networkx(self) -> Any:
        """A `MultiDiGraph`, whose edges are keyed by their relation."""
        return property_graphs.as_networkx(self)

    def __repr__(self) -> str:
        counts = self.counts()
        return f"FusedGraph({counts['entities']:,} entities, {counts['conflicts']:,} conflicts)"


def fuse(
    *graphs: Any,
    links: Any = None,
    seeds: Any = None,
    rules: Mapping[str, str] | None = None,
    names: list[str] | None = None,
    threshold: float = Settings.threshold,
    same_ids: bool = Settings.same_ids,
    progress: Progress | None = None,
) -> FusedGraph:
    """Make one graph of several, in which linked entities are one and no fact is lost.

    Args:
        graphs: An `Alignment`, or two or more of anything that `kgweld.read` takes.
        links: All the links. Without them, the graphs are aligned first.
        seeds: Known links, to align from.
        rules: For a property's conflicts: `mean`, `min`, `max`, or `prefer:` and a source.
        names: What to call the sources. By default, after their files.
        threshold, same_ids, progress: As for `kgweld.align`.
    """
    paths = [links, seeds]
    if len(graphs) == 1 and isinstance(alignment := graphs[0], Alignment):
        graphs, same_ids = (alignment.left, alignment.right), False
        paths += recorded_inputs(alignment.run)
        links = alignment.links.select("left", "right") if links is None else links
    if len(graphs) < 2:
        raise InputError("There is nothing to fuse one graph with", "Give two or more.")
    if links is not None and seeds is not None:
        raise InputError("Links leave nothing to find from seeds", "Give --links or --seeds.")
    stages = Stages(progress)
    with stages.stage("reading"):
        read_graphs = [read(graph) for graph in graphs]
        named = dict(zip(_names(read_graphs, names), read_graphs, strict=True))
        # A stated link that is not among the final ones may have been rejected.
        clusters, notes = given_clusters(
            named, seeds if links is None else links, same_ids, links is None
        )
    if links is None:
        notes += _align_all(named, clusters, threshold, progress)
    with stages.stage("fusing"):
        notes = (*(note for graph in read_graphs for note in graph.notes), *notes)
        terms = merged_terms(named, clusters)
        merged = merge(
            named, clusters.members(named), terms, rules or {}, tuple(dict.fromkeys(notes))
        )
    paths += [graph.origin for graph in read_graphs]
    inputs = tuple(Path(path) for path in paths if isinstance(path, str | PathLike))
    return FusedGraph(**vars(replace(merged, inputs=inputs)))


def _align_all(
    graphs: Mapping[str, Graph], clusters: Clusters, threshold: float, progress: Progress | None
) -> tuple[str, ...]:
    """Each pair starts from the seeds of all. The surest links join the clusters first."""
    found, notes = [], list[str]()
    for left, right in combinations(graphs, 2):
        seeds = clusters.between(left, right)
        alignment = align(
            graphs[left],
            graphs[right],
            seeds=seeds if seeds.height else None,
            threshold=threshold,
            same_ids=False,
            progress=progress,
        )
        found.append(sourced(alignment.links.filter(origin="found"), left, right))
        notes += alignment.run["notes"]
    clusters.join(pl.concat(found).sort("confidence", descending=True, maintain_order=True))
    return tuple(notes)


def _names(graphs: list[Graph], given: list[str] | None) -> list[str]:
    if given is not None:
        if len(set(given)) != len(graphs) or not all(re.fullmatch(r"[\w.-]+", n) for n in given):
            raise InputError(
                "Each graph needs a name of its own", "Give one of letters and digits for each."
            )
        return list(given)
    paths = [Path(graph.origin) if graph.origin else Path() for graph in graphs]
    for candidates in (
        [re.sub(r"(\.[A-Za-z]+)+$", "", path.name) for path in paths],
        [path.name for path in paths],
        [path.resolve().parent.name if path.name else "" for path in paths],
    ):
        names = [re.sub(r"[^\w.-]+", "-", name) for name in candidates]
        if all(names) and len(set(names)) == len(names):
            return names
    return ["left", "right"] if len(graphs) == 2 else [f"graph{n + 1}" for n in range(len(graphs))]
