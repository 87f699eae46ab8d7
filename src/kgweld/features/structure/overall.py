"""How well two graphs fit as a whole, which decides how much one shared neighbour means."""

import numpy as np
from scipy.sparse.csgraph import connected_components

from kgweld.core.candidates import Candidates
from kgweld.features.context import Context
from kgweld.features.structure.footing import kept_edges

DOUBT = 5  # imagined cases


def overall_fit(context: Context) -> dict[str, float]:
    left, right = context.sides(False)
    links = Candidates.of_rows(left.likely).best_of_each_left()
    links = links[links.score > 0.5]
    closed, due = _cycles(context, links)
    seeds = links[context.known[links.left]]
    ours, theirs = (
        np.log(1 + s.graph.degrees()[e]) for s, e in ((left, seeds.left), (right, seeds.right))
    )
    ours, theirs = (each - each.sum() / max(len(each), 1) for each in (ours, theirs))
    return {
        "graphs: matched": 2 * max(side.matched.mean() for side in (left, right)) ** 0.5,
        "graphs: closed cycles": 2 * closed / (due + DOUBT),
        "graphs: open cycles": 2 * max(due - closed, 0) / (due + DOUBT),
        "graphs: like degrees": 2
        * ours
        @ theirs
        / (np.sqrt((ours @ ours) * (theirs @ theirs)) + 1),
    }


def _cycles(context: Context, links: Candidates) -> tuple[float, float]:
    """Of the edges between linked entities that no link was found by: how many both graphs have,
    and how many the one with fewer has.
    """
    ours, theirs = (side.graph.neighbours for side in context.sides(False))
    partners = np.full(ours.width, -1, np.int32)
    partners[links.left] = links.right
    kept = ours.keeping(kept_edges(ours, theirs, partners))
    between = min(
        ends @ (edges.matrix() @ ends.astype(np.float32)) / 2
        for edges, ends in zip((ours, theirs), links.ends(), strict=True)
    )
    count, parts = connected_components(kept.matrix(), connection="weak")
    # A part is spanned by an edge for each entity, except its seeds or else its first.
    roots = np.maximum(np.bincount(parts, context.known, count), 1).sum()
    spanning = ours.width - roots
    return len(kept.columns) / 2 - spanning, between - spanning
