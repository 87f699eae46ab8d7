"""Generated pairs of graphs, with any overlap and any kind of seeds."""

import random
from collections import Counter
from dataclasses import replace

import numpy as np
from cases import SIDES, Case

from kgweld.evaluation.seeds import SeedKind
from training.edges import Edge, connected, drawn_edges
from training.reports import habits, listed, reported
from training.taxonomies import taxonomies
from training.things import Kind, Thing, of_kinds, some_size
from training.words import made_up

SEED_KINDS = (*[SeedKind.RANDOM] * 3, SeedKind.HUBS, SeedKind.HUBS, SeedKind.CORNER, SeedKind.WRONG)


def graphs(seed: int) -> Case:
    dice = random.Random(seed)
    return dice.choices([_any_graphs, from_a_template, taxonomies], [0.72, 0.18, 0.1])[0](dice)


def _any_graphs(dice: random.Random) -> Case:
    is_named = dice.random() < 0.5
    count = some_size(dice, dice.choice([6, 150, 400] if is_named else [20, 150, 400, 700]))
    noise, has_values = dice.choice([0, 0.2, 0.5, 1, 1]), dice.random() < 0.2 + 0.25 * is_named
    kinds = dice.randint(1, 4)
    things = of_kinds(dice, kinds, count, noise, has_values)
    edges = drawn_edges(dice, things)
    overlap = dice.choice([0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 0.9, 1, 1] + [0] * is_named)
    members = listed(dice, _lots(dice, things, edges), overlap)
    spellings = habits(dice, noise, True) if is_named else (None, None)
    case = reported(dice, things, members, spellings, kinds > 1 and dice.random() < 0.5)
    case = connected(dice, case, members, edges)
    has_more = is_named or has_values or case.left.edge_values.height > 0
    share = dice.choice([0.02, 0.1, 0.3, 0.5] + [0] * (5 if is_named else 3 * has_more))
    seeds = 5 if dice.random() < 0.08 else round(share * case.gold.height)
    return case.reseeded(dice.choice(SEED_KINDS), seeds)


def _lots(dice: random.Random, things: list[Thing], edges: list[Edge]) -> list[float]:
    """Two sources share things at random, or the famous ones, or those of one region."""
    degrees = Counter(end for edge in edges for end in (edge.head, edge.tail))
    way = dice.choice(["random", "random", "fame", "region"])
    centre = dice.randrange(len(things))
    merits = [
        {
            "fame": -np.log(1 + degrees[number]) + dice.gauss(0, 0.5),
            "region": abs(thing.family - centre + dice.gauss(0, 5)),
        }.get(way, dice.random())
        for number, thing in enumerate(things)
    ]
    return (np.argsort(np.argsort(merits)) / len(things)).tolist()


def from_a_template(dice: random.Random, most_sites: int = 60) -> Case:
    """Sites whose parts have the same names everywhere, such as `Bay 1`."""
    count, noise = round(2 * (most_sites / 2) ** dice.random() ** 2), dice.choice([0, 0.2, 0.5])
    sites = Kind(dice, count, noise, dice.random() < 0.3).things(count)
    things, site_of, edges = list(sites), list(range(len(sites))), []
    owners, spread = list(site_of), dice.choice([0, 0, 2])
    for level in range(dice.choice([1, 1, 2])):
        kind, first = Kind(dice, count, noise, False), len(things)
        stem, size, is_numbered = made_up(dice, 1, 2), dice.randint(2, 6), dice.random() < 0.8
        marks = [str(n + 1) if is_numbered else chr(ord("a") + n) for n in range(size + spread)]
        for owner in owners:
            for mark in marks[: size + dice.randint(0, spread)]:
                edges.append(Edge(len(things), level, owner))
                things.append(Thing(kind, [stem, mark], [], owner))
                site_of.append(site_of[owner])
        owners = list(range(first, len(things)))
    if dice.random() < 0.4:
        edges += [Edge(site, 2, dice.randrange(len(sites))) for site in range(len(sites))]
    overlap = dice.choice([0, 0, 0.3, 0.7, 1])
    homes = [(0, 1) if dice.random() < overlap else (site % 2,) for site in range(len(sites))]
    members = [
        {f"{name}{number}": number for number, site in enumerate(site_of) if side in homes[site]}
        for side, name in enumerate(SIDES)
    ]
    spellings = [replace(each, rename=0) for each in habits(dice, noise, False)]
    case = reported(dice, things, members, spellings, dice.random() < 0.4)
    return connected(dice, case, members, edges, most_gaps=0.05)
