"""The true edges of a generated task, their values, and which of them each source reports."""

import random
from dataclasses import replace
from typing import NamedTuple

import polars as pl
from cases import Case

from kgweld.core import edge_values
from kgweld.core.graph import EDGE_SCHEMA, Graph
from training.reports import Members
from training.things import Thing

SHAPES = ("hubs", "hubs", "near", "near", "family", "tree", "friends")
SCATTER = 7919  # a prime, so that hubs lie in every region


class Edge(NamedTuple):
    head: int
    relation: int
    tail: int


def drawn_edges(dice: random.Random, things: list[Thing]) -> list[Edge]:
    return dice.choices([_of_any_shape, _at_random, _followers], [0.75, 0.13, 0.12])[0](
        dice, things
    )


def _at_random(dice: random.Random, things: list[Thing]) -> list[Edge]:
    relations, count = dice.choice([1, 3, 8, 20]), len(things)
    return [
        Edge(dice.randrange(count), dice.randrange(relations), dice.randrange(count))
        for _ in range(round(count * dice.uniform(1, 7)))
    ]


def _followers(dice: random.Random, things: list[Thing]) -> list[Edge]:
    """People follow those around them and the famous, and are often followed back."""
    count, mean, reach = len(things), dice.choice([3, 6, 12]), dice.choice([10, 30, 100])
    fame, mutual = dice.choice([0.1, 0.3, 0.5]), dice.choice([0.3, 0.6, 1])
    activity = [min(dice.lognormvariate(-0.4, 1), 12) for _ in things]
    famous = dice.choices(range(count), [each**3 for each in activity], k=count)
    edges = []
    for head in range(count):
        for _ in range(int(mean * activity[head] + dice.random())):
            nearby = (int(head + dice.gauss(0, reach)) % count for _ in range(2))
            tail = (
                dice.choice(famous)
                if dice.random() < fame
                else max(nearby, key=activity.__getitem__)
            )
            edges += [Edge(head, 0, tail), Edge(tail, 0, head)][: 1 + (dice.random() < mutual)]
    return edges


def _of_any_shape(dice: random.Random, things: list[Thing]) -> list[Edge]:
    """A relation leads to hubs, things nearby, siblings, a parent, or a neighbour's neighbours."""
    by_kind: dict[str, list[int]] = {}
    for number, thing in enumerate(things):
        by_kind.setdefault(thing.kind.label, []).append(number)
    groups, edges = list(by_kind.values()), []
    relations, degree = dice.choice([1, 2, 5, 12, 40]), dice.choice([1, 2, 3, 5, 8])
    activity = [min(dice.paretovariate(2), 12) / 2 for _ in things]
    around: list[list[int]] = [[] for _ in things]
    for relation in range(relations):
        heads, tails = groups[relation % len(groups)], dice.choice(groups)
        shape, skew = dice.choice(SHAPES), dice.choice([1, 2, 3, 6])
        reach, mean = dice.choice([2, 8, 30]), degree * min(len(groups) / relations, 1)
        for place, head in enumerate(heads):
            count = min(mean, 1.1) if shape == "tree" else mean * activity[head]
            for _ in range(int(count + dice.random())):
                home = {
                    "near": place + dice.gauss(0, reach),
                    "family": things[head].family,
                    "tree": place / (1 + skew) + dice.random(),
                }.get(shape, int(dice.random() ** skew * len(heads)) * SCATTER)
                tail = tails[int(home * len(tails) / len(heads)) % len(tails)]
                if shape == "friends" and around[head] and dice.random() < 0.7:
                    tail = dice.choice(around[dice.choice(around[head])])
                edges.append(Edge(head, relation, tail))
                around[head].append(tail)
                around[tail].append(head)
    return edges


def connected(
    dice: random.Random, case: Case, members: list[Members], edges: list[Edge], most_gaps: float = 1
) -> Case:
    """The case with the edges that each source knows. Some tasks have values on them."""
    form = dice.choice(["", "", "", "", "", "year", "period", "period", "amount", "category"])
    truths = [(edge, _values(dice, form)) for edge in edges]
    if form and dice.random() < 0.5:  # as a player returns to a club
        truths += [(edge, _values(dice, form)) for edge in dice.choices(edges, k=len(edges) // 3)]
    wrong = dice.choice([0, 0.1, 0.1, 0.3, 0.6, 1])
    told = [(edge, _values(dice, form) if dice.random() < wrong else v) for edge, v in truths]
    left, right = (
        _with_edges(dice, graph, own, known, most_gaps)
        for graph, own, known in zip((case.left, case.right), members, (truths, told), strict=True)
    )
    return replace(case, left=left, right=right)


def _values(dice: random.Random, form: str) -> dict[str, str]:
    year = 2025 - int(dice.expovariate(1 / 25))
    return {
        "year": {"year": str(year)},
        "period": {"start": str(year), "end": str(year + int(dice.expovariate(1 / 4)))},
        "amount": {"length": f"{dice.lognormvariate(2, 1):.2f}"},
        "category": {"grade": dice.choice("AAABBCDE")},
    }.get(form, {})


def _with_edges(
    dice: random.Random,
    graph: Graph,
    members: Members,
    edges: list[tuple[Edge, dict[str, str]]],
    most_gaps: float,
) -> Graph:
    """A source has gaps, which may be whole relations or the edges of entities that it neglects."""
    ids = {number: id for id, number in members.items()}
    gaps, merged = min(dice.choice([0, 0.05, 0.2, 0.4, 0.6]), most_gaps), dice.choice([1, 1, 2])
    unevenness, blank = dice.choice([0, 0, 1]), dice.choice([0, 0, 0.3, 0.8])
    relations = range(1 + max((edge.relation for edge, _ in edges), default=0))
    neglect, ignorance = ({key: dice.uniform(-1, 1) for key in keys} for keys in (ids, relations))
    rows, values = [], []
    for (head, relation, tail), own in edges:
        if head not in ids or tail not in ids or head == tail:
            continue
        if dice.random() >= gaps * (1 + unevenness * (neglect[head] + ignorance[relation])):
            rows.append((ids[head], f"r{relation // merged}", ids[tail]))
            values.append(own if dice.random() >= blank else {})
    triples = pl.DataFrame(rows, EDGE_SCHEMA, orient="row")
    if any(values):
        held = edge_values.numbered([edge_values.from_mappings(triples, values)])
        graph = replace(graph, edge_values=held)
    return replace(graph, edges=triples.unique().sort(pl.all()))
