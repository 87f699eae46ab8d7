"""Generated pairs of taxonomies, whose authors chose their own concepts, parents and wording."""

import random
from dataclasses import replace

import polars as pl
from cases import Case

from kgweld.core.graph import ATTRIBUTE_SCHEMA, EDGE_SCHEMA, Graph
from training.reports import Members, habits, listed, reported
from training.things import Kind, Thing, some_size
from training.words import Lexicon


def taxonomies(dice: random.Random) -> Case:
    count = some_size(dice, dice.choice([40, 100]))
    kind, words = Kind(dice, count, 0, False), Lexicon(dice, 2 * count, 0.6)
    compound, branching = dice.choice([0.2, 0.5, 0.8]), dice.choice([2, 4, 10])
    things: list[Thing] = []
    names: set[tuple[str, ...]] = set()
    while len(things) < count:
        parent = dice.randint(len(things) // (2 * branching), len(things) // branching)
        # A narrower concept is often named after its parent.
        stem = things[parent].name[-2:] if things and dice.random() < compound else []
        if (name := (words.one(), *stem)) not in names:
            names.add(name)
            things.append(Thing(kind, list(name), [], parent))
    lots = [dice.random() * (0.3 + number / count) for number in range(count)]
    members = listed(dice, lots, dice.choice([0.03, 0.1, 0.2, 0.4, 0.7]))
    case = reported(dice, things, members, habits(dice, dice.choice([0.2, 0.5, 1]), False))
    left, right = (
        _described(dice, _ranked(dice, graph, own, things), words)
        for graph, own in zip((case.left, case.right), members, strict=True)
    )
    return replace(case, left=left, right=right)


def _ranked(dice: random.Random, graph: Graph, members: Members, things: list[Thing]) -> Graph:
    """Each concept stands under its nearest listed ancestor, or else where the author put it."""
    ids, rows = {number: id for id, number in members.items()}, set()
    moved, related = dice.choice([0.05, 0.3, 0.6]), dice.choice([0, 0, 0.5])
    numbers = sorted(ids)
    for number, id in ids.items():
        parent = things[number].family
        while parent and parent not in ids:
            parent = things[parent].family
        if parent not in ids or dice.random() < moved:
            parent = numbers[int(dice.random() ** 3 * len(numbers))]
        rows.add((id, "broader", ids[parent]))
        if dice.random() < related:
            rows.add((id, "related", ids[dice.choice(numbers)]))
    return replace(graph, edges=pl.DataFrame(sorted(rows), EDGE_SCHEMA, orient="row"))


def _described(dice: random.Random, graph: Graph, words: Lexicon) -> Graph:
    """With synonyms, and definitions in the author's own words."""
    synonyms, definitions, rows = dice.choice([0, 0.3, 0.8]), dice.choice([0, 0.5, 1]), []
    for id, label in graph.entities.drop_nulls().rows():
        if dice.random() < synonyms:
            rows.append((id, "synonym", " ".join([words.one(), *label.split()[1:]]), None, None))
        if dice.random() < definitions:
            rows.append((id, "definition", " ".join(words.some(12)), None, None))
    added = pl.DataFrame(rows, ATTRIBUTE_SCHEMA, orient="row")
    attributes = pl.concat([graph.attributes, added])
    return replace(graph, attributes=attributes, synonym_properties=("synonym",))
