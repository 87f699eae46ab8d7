"""Finding which of two centres' names stand for the same equipment."""

from typing import Any

import numpy as np
import polars as pl
from scipy.spatial import KDTree

from kgweld.api.alignment import align
from kgweld.core.errors import InputError
from kgweld.core.graph import EDGE_SCHEMA, IRI_DATATYPE, RDF_TYPE, Graph, Source
from kgweld.core.settings import Ipea, Settings
from kgweld.grid.manifest import Manifest
from kgweld.io.readers.facts import Facts, build_graph, plain_values, text_frame
from kgweld.io.readers.links import read_links
from kgweld.io.seeds import gather_known, orient

CLOSE = 0.05
LEAST_LINKED, LEAST_AGREEING = 0.3, 0.8


def link_equipment(
    first: Manifest, other: Manifest, links: Any, seeds: Any, method: str | Ipea
) -> dict[str, str]:
    """Map the other centre's equipment names to the first centre's."""
    ours, theirs = _graph(first), _graph(other)
    ids = ours.entities["id"], theirs.entities["id"]
    # With three centres, the links need not mention each.
    if links is not None and orient(read_links(links, pl.concat(ids)).pairs, *ids)["known"].any():
        given = gather_known(ours, theirs, links, None, Settings(same_ids=False)).seeds
        return dict(given.select("right", "left").iter_rows())
    same = {name: name for name in set(ours.entities["id"]) & set(theirs.entities["id"])}
    if not (first.equipment and other.equipment):
        return same
    # Equal names may be an accident of numbering. They count if the wiring bears them out.
    if same == _consistent(first, other, same) and _is_one_grid(first, other, same):
        return same
    seeds = (_unmistakable(first, other) or None) if seeds is None else seeds
    found = align(ours, theirs, seeds=seeds, method=method, same_ids=False).links
    names = _consistent(first, other, dict(found.select("right", "left").iter_rows()))
    if not _is_one_grid(first, other, names):
        raise InputError(
            f"Only {len(names)} of its {len(other.equipment)} pieces of equipment fit the first "
            "graph's, so it seems to be of another grid",
            "If it is not, give some pairs of names with --seeds, or all with --links.",
        )
    return names


def _is_one_grid(first: Manifest, other: Manifest, names: dict[str, str]) -> bool:
    """Whether the linked names show that both manifests describe one grid.

    Centres may see different parts, but must agree on what stands at the buses of both.
    """
    for manifest, linked in ((first, set(names.values())), (other, set(names))):
        wired = [n for n, each in manifest.equipment.items() if each.at and linked >= set(each.at)]
        if sum(name in linked for name in wired) < LEAST_AGREEING * len(wired):
            return False
    return len(names) >= LEAST_LINKED * min(len(first.equipment), len(other.equipment))


def _unmistakable(first: Manifest, other: Manifest) -> list[tuple[str, str]]:
    """Pairs whose ratings are all close, where no other equipment of their kind comes close."""
    ours, theirs = (
        pl.DataFrame(
            [
                (n, e.kind, key, float(x))
                for n, e in m.equipment.items()
                for key, x in e.ratings.items()
            ],
            {"name": pl.String, "kind": pl.String, "key": pl.String, "value": pl.Float64},
            orient="row",
        )
        for m in (first, other)
    )
    pairs = []
    for kind in ours["kind"].unique().sort():
        near, far = (
            side.filter(kind=kind).pivot("key", index="name", values="value")
            for side in (ours, theirs)
        )
        if not (keys := sorted(set(near.columns) & set(far.columns) - {"name"})):
            continue
        # On this scale, distances are shares of the values.
        trees = [
            KDTree(np.arcsinh(1e9 * side[keys].fill_null(0).to_numpy())) for side in (near, far)
        ]
        forth, back = (a.query_ball_tree(b, CLOSE, np.inf) for a, b in (trees, trees[::-1]))
        pairs += [
            (near["name"][row], far["name"][found[0]])
            for row, found in enumerate(forth)
            if len(found) == 1 and len(back[found[0]]) == 1
        ]
    return pairs


def _consistent(first: Manifest, other: Manifest, names: dict[str, str]) -> dict[str, str]:
    """The links between equipment whose buses are linked too."""

    def fits(theirs: str, ours: str) -> bool:
        if theirs not in other.equipment or ours not in first.equipment:
            return True
        buses = {names.get(bus) for bus in other.equipment[theirs].at}
        return buses == set(first.equipment[ours].at)

    return {theirs: ours for theirs, ours in names.items() if fits(theirs, ours)}


def _graph(manifest: Manifest) -> Graph:
    described = manifest.equipment.items()
    edges = ((name, each.kind, bus) for name, each in described for bus in each.at)
    ratings = ((name, key, str(n)) for name, each in described for key, n in each.ratings.items())
    kinds = ((name, RDF_TYPE, each.kind) for name, each in described)
    values, classes = (plain_values(text_frame(rows, EDGE_SCHEMA)) for rows in (ratings, kinds))
    mentioned: list[Any] = [*manifest.indicators.values(), *manifest.actions.values()]
    facts = Facts(
        Source("equipment", "frame"),
        text_frame(edges, EDGE_SCHEMA),
        values.vstack(classes.with_columns(datatype=pl.lit(IRI_DATATYPE))),
        pl.Series([each.equipment for each in mentioned if each.equipment], dtype=pl.String),
    )
    return build_graph([facts])
