"""A page with the state graph, a recommended path, and the loadings before and after it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from kgweld.core.kernels import Floats
from kgweld.dispatch.advice.recommendation import Recommendation
from kgweld.dispatch.graph.groups import DispatchGraph
from kgweld.grid.manifest import EVENTS, Kind
from kgweld.io.pages import render_page

RADIUS = 270
FEWEST_DRAWN = 3  # records of a transition
LOADINGS = 16


def render(
    graph: DispatchGraph, advice: Recommendation, states: Floats, summary: Mapping[str, Any]
) -> str:
    """The demo's page as HTML.

    `states`, shaped (2, indicators), holds the emergency and the end of the path.
    """
    nodes = _nodes(graph)
    moves = graph.transitions.drop_nulls("tail").filter(~pl.col("relation").is_in(EVENTS))
    counts = moves.group_by("head", "tail", maintain_order=True).agg(pl.col("count").sum())
    edges = [
        (nodes[head], nodes[tail], count)
        for head, tail, count in counts.iter_rows()
        if head != tail and count >= FEWEST_DRAWN
    ]
    visited = [nodes[next(iter(step.rules))] for step in advice.path if step.rules]
    loadings = [
        (each.equipment, *states[:, column])
        for column, each in enumerate(graph.manifest.indicators.values())
        if each.kind == Kind.LOADING
    ]
    return render_page(
        "kgweld.dispatch.example",
        summary=summary,
        advice=advice,
        centres=graph.centres,
        nodes=list({node["id"]: node for node in nodes.values()}.values()),
        edges=edges,
        route=[*visited, _SECURE] if advice.resolved else visited,
        loadings=sorted(loadings, key=lambda row: max(row[1:]), reverse=True)[:LOADINGS],
    )


_SECURE = {
    "id": "secure",
    "rule": "within all limits",
    "x": 0,
    "y": 0,
    "size": 24,
    "kind": "secure",
}


def _nodes(graph: DispatchGraph) -> dict[str, dict[str, Any]]:
    """The drawn node of each group.

    All secure groups are one node in the middle. The others stand round it, by their limit.
    """
    secure = [
        group for group, is_secure in zip(graph.ids, graph.is_secure, strict=True) if is_secure
    ]
    groups = graph.groups.filter(~graph.groups["id"].is_in(secure)).sort("rule")
    nodes: dict[str, dict[str, Any]] = dict.fromkeys(secure, _SECURE)
    for place, (group, rule, centres, count) in enumerate(groups[:, :4].iter_rows()):
        point = (RADIUS - 26 * (place % 2)) * np.exp(2j * np.pi * place / groups.height)
        nodes[group] = {
            "id": group,
            "rule": f"{rule} ({count} states)",
            "x": round(point.real),
            "y": round(point.imag),
            "size": round(2 + count**0.35, 1),
            "kind": "both" if "|" in centres else f"centre{graph.centres.index(centres) % 2}",
        }
    return nodes
