"""Seeded pairs of grid-asset graphs of any size, with known links."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from kgweld.core.kernels import Ints
from kgweld.evaluation.seeds import SeedKind, chosen_seeds

KINDS = {
    "region": 0.01,
    "operator": 0.03,
    "substation": 0.26,
    "line": 0.35,
    "transformer": 0.15,
    "plant": 0.2,
}
# Head kind, tail kind, the left relation, and the right one: ^ marks an inverse.
RELATIONS = [
    ("substation", "region", "inRegion", "^contains"),
    ("substation", "operator", "operatedBy", "owner"),
    ("line", "substation", "startsAt", "connects"),
    ("line", "substation", "endsAt", "connects"),
    ("line", "operator", "operatedBy", "owner"),
    ("transformer", "substation", "installedAt", "^houses"),
    ("transformer", "operator", "maintainedBy", "service"),
    ("plant", "substation", "feeds", "gridConnection"),
    ("plant", "operator", "operatedBy", "owner"),
    ("plant", "region", "inRegion", "^contains"),
]
ABBREVIATIONS = {
    "region": "RGN",
    "operator": "CO",
    "substation": "SS",
    "line": "OHL",
    "transformer": "TR",
    "plant": "PP",
}
SYLLABLES = [
    start + vowel + end
    for start in "bdfghklmnprstvw"
    for vowel in "aeiou"
    for end in ("", "n", "r", "l")
]


@dataclass(frozen=True)
class GraphPair:
    """Two generated graphs and their true links.

    Each graph is a table of subject, predicate and object. `gold` has left and right.
    """

    left: pl.DataFrame
    right: pl.DataFrame
    gold: pl.DataFrame  # in random order, so that its head can serve as seeds

    def seeds(self, share: float, kind: str = SeedKind.RANDOM) -> pl.DataFrame:
        """That share of the links: `random`, `hubs`, `corner`, or with some `wrong`."""
        edges = self.left.select(head=pl.first(), tail=pl.last().cast(pl.String))
        return chosen_seeds(self.gold, edges, round(share * self.gold.height), kind)


def generate(
    size: int,
    *,
    seed: int = 0,
    overlap: float = 0.8,
    gaps: float = 0.1,
    named: float = 0.8,
    density: float = 1.0,
) -> GraphPair:
    """Two registers of one grid, with unrelated ids and their own vocabulary and naming habits.

    Args:
        size: About how many entities each graph has.
        overlap: The share of each graph's entities that the other has too.
        gaps: The share of edges that each graph lacks.
        named: The share of entities that each graph names.
        density: How many edges an entity has in each of its relations, on average.
    """
    random = np.random.default_rng(seed)
    counts = {kind: max(2, round(share * size * (2 - overlap))) for kind, share in KINDS.items()}
    kinds = pl.Series(list(KINDS)).gather(np.repeat(np.arange(len(KINDS)), list(counts.values())))
    edges = _edges(kinds, density, random)
    places = place_names(len(kinds), random)
    left_names = places.str.to_titlecase() + " " + kinds
    right_names = (
        kinds.replace_strict(ABBREVIATIONS) + " " + misspelt(places, random).str.to_uppercase()
    )

    lot = random.random(len(kinds)) * (2 - overlap)
    ids, graphs = {}, {}
    for side, prefix, label, names, present in (
        ("left", "asset-", "name", left_names, lot < 1),
        ("right", "EQ", "label", right_names, lot >= 1 - overlap),
    ):
        ids[side] = prefix + pl.Series(random.permutation(len(kinds))).cast(pl.String)
        kept = edges.filter(
            present[edges["head"]] & present[edges["tail"]] & (random.random(edges.height) >= gaps)
        )
        labels = pl.DataFrame({"subject": ids[side], "predicate": label, "object": names})
        labels = labels.filter(present & (random.random(len(kinds)) < named))
        triples = pl.concat([_triples(kept, side, ids[side]), labels])
        graphs[side] = triples[random.permutation(triples.height)]

    mentioned = [
        pl.col(side).is_in(pl.concat([g["subject"], g["object"]]).implode())
        for side, g in graphs.items()
    ]
    gold = pl.DataFrame(ids).filter(mentioned)
    return GraphPair(graphs["left"], graphs["right"], gold[random.permutation(gold.height)])


def _edges(kinds: pl.Series, density: float, random: np.random.Generator) -> pl.DataFrame:
    parts = []
    for head_kind, tail_kind, left, right in RELATIONS:
        heads, tails = ((kinds == kind).arg_true().to_numpy() for kind in (head_kind, tail_kind))
        heads = np.resize(heads, round(density * len(heads)))
        chosen = _skewed(tails, len(heads), random)
        parts.append(pl.DataFrame({"head": heads, "tail": chosen, "left": left, "right": right}))
    return pl.concat(parts)


def _skewed(population: Ints, count: int, random: np.random.Generator) -> Ints:
    """Draw from the population so that its first few members become hubs.

    The k-th is drawn in proportion to 1 / sqrt(k).
    """
    return population[(random.random(count) ** 2 * len(population)).astype(np.int64)]


def _triples(edges: pl.DataFrame, side: str, ids: pl.Series) -> pl.DataFrame:
    heads, tails, inverse = (
        ids.gather(edges["head"]),
        ids.gather(edges["tail"]),
        edges[side].str.starts_with("^"),
    )
    return pl.DataFrame(
        {
            "subject": tails.zip_with(inverse, heads),
            "predicate": edges[side].str.strip_prefix("^"),
            "object": heads.zip_with(inverse, tails),
        }
    )


def place_names(count: int, random: np.random.Generator) -> pl.Series:
    syllables = pl.Series(SYLLABLES)
    first, second, third = (
        syllables.gather(random.integers(len(SYLLABLES), size=count)) for _ in range(3)
    )
    return first + second + third


def misspelt(names: pl.Series, random: np.random.Generator) -> pl.Series:
    """The names, with a letter dropped from a third of them."""
    cuts = pl.Series(random.integers(1, 6, len(names)))
    shortened = names.str.slice(0, cuts) + names.str.slice(cuts + 1)
    return shortened.zip_with(pl.Series(random.random(len(names)) < 1 / 3), names)
