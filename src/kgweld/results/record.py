"""What `run.json` says about a run."""

from dataclasses import asdict
from importlib.metadata import version
from typing import Any

import polars as pl

from kgweld.core.graph import Graph
from kgweld.core.names import local_name
from kgweld.core.settings import Settings, Side
from kgweld.io.seeds import Known
from kgweld.methods.result import Matching

FEW = 0.02  # of the smaller graph


def run_record(
    left: Graph,
    right: Graph,
    known: Known,
    settings: Settings,
    links: pl.DataFrame,
    unmatched: pl.DataFrame,
    notes: list[str],
) -> dict[str, Any]:
    sources = {"left": left.sources, "right": right.sources}
    sources |= {role: (source,) for role, source in known.sources.items()}
    return {
        "kgweld": version("kgweld"),
        "settings": asdict(settings),
        "inputs": {role: [asdict(source) for source in group] for role, group in sources.items()},
        "graphs": {"left": left.counts(), "right": right.counts()},
        "counts": {
            "links": links.height,
            "found": int((links["origin"] == "found").sum()),
            "seeds": int((links["origin"] == "seed").sum()),
            "same_ids": int((links["origin"] == "same id").sum()),
            "stated": int((links["origin"] == "stated").sum()),
            "ambiguous": int(links["ambiguous"].sum()),
            "unknown_seeds": known.unknown_seeds,
            "rejected": known.rejected.height,
            "unmatched_left": unmatched.filter(side="left").height,
            "unmatched_right": unmatched.filter(side="right").height,
        },
        "notes": [*left.notes, *right.notes, *known.notes, *notes],
    }


def folding_notes(graphs: tuple[Graph, Graph], folded: tuple[Graph, Graph]) -> list[str]:
    notes = []
    for side, graph, rest in zip(Side, graphs, folded, strict=True):
        if graph.entities.height > rest.entities.height:
            nodes = graph.entities.join(rest.entities, "id", "anti")["id"]
            relations = graph.edges.filter(pl.col("tail").is_in(nodes.implode()))["relation"]
            names = sorted({local_name(name) for name in relations.unique()})
            notes.append(
                f"{len(nodes):,} nodes of the {side} graph only describe another, by "
                f"{', '.join(names[:5])}{', ...' * (len(names) > 5)}. They are evidence about "
                "their owners, and get no links of their own."
            )
    return notes


def why_few(left: Graph, right: Graph, known: Known, matching: Matching) -> list[str]:
    """If next to no link was found, the stage that came up empty."""
    smaller, found = min(left.entities.height, right.entities.height), len(matching.links)
    if not smaller:
        return []
    if found + known.seeds.height > FEW * smaller and (found or known.seeds.height >= smaller):
        return []
    if known.seeds.height > FEW * smaller:
        return ["No link was found beyond the given ones."]
    if found:
        return [
            f"Only {found:,} of {smaller:,} entities were linked: the graphs seem to have next to "
            "nothing in common. These links may be look-alikes, so check them."
        ]
    if len(matching.beliefs):
        return [
            f"No link was found: the best of {len(matching.beliefs):,} candidate pairs has "
            f"confidence {matching.beliefs.score.max():.2f}, so the graphs seem to have nothing in "
            "common. Known links, given with --seeds, may help."
        ]
    if not all(graph.entities["label"].count() for graph in (left, right)):
        names = "a graph has no labels (name them with --label)"
    else:
        names = "no names are both alike and rare"
    if left.edges.is_empty() or right.edges.is_empty():
        structure = "there are no edges to go by"
    elif known.seeds.is_empty():
        structure = "the structure singles out no pair to start from (give a few with --seeds)"
    else:
        structure = "no seed singles out other entities (give more with --seeds)"
    values = "no values agree better than by chance, " if matching.weighing else ""
    if left.edge_values.height and right.edge_values.height:
        values += "no values on edges do, " if values else "no values on edges agree, "
    return [f"No link was found, as there were no candidates: {names}, {values}and {structure}."]
