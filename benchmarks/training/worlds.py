"""Generated tasks of many shapes, with the siblings, namesakes and copies that real ones have."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import polars as pl
from cases import SIDES, Case

import kgweld
from kgweld.core.graph import ATTRIBUTE_SCHEMA, EDGE_SCHEMA, RDF_TYPE, Graph
from kgweld.io.readers.labels import label_entities
from training.columns import Column
from training.words import STYLES, Namer, Spelling, made_up


@dataclass
class Thing:
    """One true entity."""

    kind: "Kind"
    name: list[str]
    values: list[Any]
    family: int
    whole: int | None = None  # what it is linked as, if not as itself


class Kind:
    """A class of things, with its own style of names and its own properties."""

    def __init__(self, dice: random.Random, count: int, noise: float, has_values: bool) -> None:
        self._dice, self.label = dice, made_up(dice)
        self.namer = Namer(dice, dice.choice([*STYLES, "person", "site", "site", "title"]), count)
        widths = [1, 1, 2, 2, 3, 4, 5, 7, 10] if has_values else [0]
        self.columns = [Column(dice, count, noise) for _ in range(dice.choice(widths))]
        if has_values and dice.random() < 0.45:
            self.columns.append(Column(dice, count, noise, "code"))
        self._more_siblings = dice.choice([0, 0, 0.05, 0.2, 0.5, 0.7])
        self._namesakes = dice.choice([0, 0, 0.03, 0.2, 0.5]) if has_values else 0

    def things(self, count: int) -> list[Thing]:
        dice, things = self._dice, list[Thing]()
        while len(things) < count:
            size = 1
            while dice.random() < self._more_siblings and size < 12:
                size += 1
            names = self.namer.family(size)
            if things and dice.random() < self._namesakes:
                names[0] = dice.choice(things).name
            shared, family = [column.draw(names[0]) for column in self.columns], len(things)
            for name in names:
                values = [
                    common if dice.random() < column.inherited else column.draw(name)
                    for column, common in zip(self.columns, shared, strict=True)
                ]
                things.append(Thing(self, name, values, family))
        return things

    def impostor(self, thing: Thing, likeness: str) -> Thing:
        """A namesake, a sibling, or a neighbour, which is a sibling of another name."""
        if likeness == "namesake":
            return replace(thing, values=[column.draw(thing.name) for column in self.columns])
        name = self.namer.sibling(thing.name) if likeness == "sibling" else self.namer.family(1)[0]
        values = [
            own if self._dice.random() < column.inherited else column.draw(name)
            for column, own in zip(self.columns, thing.values, strict=True)
        ]
        return replace(thing, name=name, values=values)


def world(seed: int) -> Case:
    dice = random.Random(seed)
    return dice.choices([_any_world, _with_impostors, _strangers], [0.68, 0.22, 0.1])[0](dice)


def _with_impostors(dice: random.Random) -> Case:
    """Two well-kept registers, in which look-alikes stand in place of some counterparts."""
    count, noise = round(3 * 200 ** dice.random()), dice.choice([0, 0.1, 0.3])
    kind = Kind(dice, count, noise, True)
    forms = [""] * dice.randint(2, 4) + ["code"] * (dice.random() < 0.7)
    kind.columns = [Column(dice, count, noise, form, is_tidy=True) for form in forms]
    things = kind.things(count)
    members = [{f"{side}{n}": n for n in range(len(things))} for side in SIDES]
    share = dice.choice([0, 0.05, 0.1, 0.2, 0.5, 1])
    likeness = dice.choice(["namesake", "namesake", "sibling", "sibling", "sibling", "neighbour"])
    for id, number in members[1].items():
        if dice.random() < share:
            members[1][id] = len(things)
            things.append(kind.impostor(things[number], likeness))
    return _case(dice, things, members, _spellings(dice, noise, False))


def _strangers(dice: random.Random) -> Case:
    """Two tables about different kinds of things, which agree only by accident."""
    count = round(4 * 100 ** dice.random())
    ours, theirs = (Kind(dice, count, 0, True).things(count) for _ in SIDES)
    numbers = range(len(ours)), range(len(ours), len(ours + theirs))
    members = [{f"{side}{n}": n for n in own} for side, own in zip(SIDES, numbers, strict=True)]
    return _case(
        dice, ours + theirs, members, dice.choice([_spellings(dice, 0, False), (None, None)])
    )


def _any_world(dice: random.Random) -> Case:
    has_edges = dice.random() < 0.3
    smallest = dice.choice([6, 150, 400]) if has_edges else dice.choice([2, 2, 20, 100])
    count = round(math.exp(dice.uniform(math.log(smallest), math.log(min(15 * smallest, 3000)))))
    noise, has_values = (
        dice.choice([0, 0.2, 0.5, 1, 1]),
        dice.random() < (0.4 if has_edges else 0.7),
    )
    kinds = dice.randint(1, 4) if has_edges or dice.random() < 0.15 else 1
    things = [
        thing
        for _ in range(kinds)
        for thing in Kind(dice, count, noise, has_values).things(count // kinds + 1)
    ]
    if kinds > 1 and dice.random() < 0.5:  # as a town gives its name to a station
        for thing, other in zip(
            dice.choices(things, k=count // 3), dice.choices(things, k=count), strict=False
        ):
            if thing.kind is not other.kind:
                thing.name = other.name
    many = dice.choice([None] * 5 + ["left", "right"]) if not has_edges else None
    members = _members(dice, things, many)
    if many and kinds == 1 and dice.random() < 0.6:
        _as_wholes(things, members[many == "left"])
    edges = _edges(dice, things) if has_edges else []
    is_named = dice.random() < (0.6 if has_edges else 0.9) or not (has_edges or has_values)
    spellings = _spellings(dice, noise, has_edges or has_values) if is_named else (None, None)
    is_typed = kinds > 1 and dice.random() < 0.7
    case = _case(dice, things, members, spellings, edges, is_typed)
    share = dice.choice([0.02, 0.1, 0.3] + [0] * (4 if is_named else 0)) if has_edges else 0
    seeds = case.gold.filter(
        pl.Series([dice.random() < share for _ in case.gold["left"]], dtype=bool)
    )
    seeds = seeds.filter(pl.col(side).is_first_distinct() for side in SIDES)
    return replace(case, seeds=seeds, options={"many": many})


def _case(
    dice: random.Random,
    things: list[Thing],
    members: list[dict[str, int]],
    spellings: Sequence[Spelling | None],
    edges: Sequence[tuple[int, int, int]] = (),
    is_typed: bool = False,
) -> Case:
    identities = [
        number if thing.whole is None else thing.whole for number, thing in enumerate(things)
    ]
    left, right = (
        _graph(dice, side, things, members[side], edges, spellings[side], is_typed)
        for side in (0, 1)
    )
    ends = (
        pl.DataFrame(
            {side: list(ids), "thing": [identities[n] for n in ids.values()]},
            {side: str, "thing": int},
        )
        for side, ids in zip(SIDES, members, strict=True)
    )
    gold = next(ends).join(next(ends), "thing").select(SIDES).sort(SIDES)
    everyone = pl.concat([left.entities["id"], right.entities["id"]])
    return Case(left, right, gold, gold.clear(), everyone)


def _members(dice: random.Random, things: list[Thing], many: str | None) -> list[dict[str, int]]:
    """Each side's ids, with the thing that each stands for."""
    overlap = dice.choice([0, 0.05, 0.2, 0.4, 0.6, 0.8, 0.9, 1])
    leans_left = dice.choice([0.5, 0.5, 0.5, 0.1, 0.9])
    sides: list[dict[str, int]] = [{}, {}]
    copies = [0.3 if many == side else dice.choice([0] * 7 + [0.1]) * (not many) for side in SIDES]
    for number in range(len(things)):
        own = int(dice.random() >= leans_left) if number > 1 else number
        for side in (0, 1) if dice.random() < overlap else (own,):
            for _ in range(1 + (dice.random() < copies[side]) * dice.randint(1, 2)):
                sides[side][f"{SIDES[side]}{len(sides[side])}"] = number
    return sides


def _as_wholes(things: list[Thing], members: dict[str, int]) -> None:
    """Let one member stand for each family, as a plant for its units."""
    stems: dict[int, list[str]] = {}
    for thing in things:
        thing.whole = thing.family
        stems[thing.family] = [w for w in stems.get(thing.family, thing.name) if w in thing.name]
    for id, number in list(members.items()):
        if (stem := stems.pop(things[number].family, None)) is None:
            del members[id]
        else:
            members[id] = len(things)
            things.append(replace(things[number], name=stem or things[number].name))


def _edges(dice: random.Random, things: list[Thing]) -> list[tuple[int, int, int]]:
    """Head, relation and tail. A relation leads to hubs, to things nearby, or within a family."""
    by_kind: dict[str, list[int]] = {}
    for number, thing in enumerate(things):
        by_kind.setdefault(thing.kind.label, []).append(number)
    groups, edges = list(by_kind.values()), []
    relations, degree = dice.choice([1, 2, 5, 12, 40]), dice.choice([1, 2, 3, 5, 8])
    activity = [min(dice.paretovariate(2), 12) / 2 for _ in things]
    for relation in range(relations):
        heads, tails = groups[relation % len(groups)], dice.choice(groups)
        shape, skew = dice.choice(["hubs", "near", "near", "family"]), dice.choice([1, 2, 3, 6])
        reach, mean = dice.choice([2, 8, 30]), degree * min(len(groups) / relations, 1)
        for place, head in enumerate(heads):
            for _ in range(int(mean * activity[head] + dice.random())):
                if shape == "hubs":
                    spot = dice.random() ** skew * len(tails)
                else:
                    home = (
                        things[head].family if shape == "family" else place + dice.gauss(0, reach)
                    )
                    spot = home * len(tails) / len(heads)
                edges.append((head, relation, tails[int(spot) % len(tails)]))
    return edges


def _spellings(dice: random.Random, noise: float, has_more: bool) -> tuple[Spelling, Spelling]:
    """Where there is more to go by, names may be in another language, or of no use at all."""
    left, right = Spelling.drawn(dice, noise / 2), Spelling.drawn(dice, noise)
    if has_more and dice.random() < 0.2:
        translated = dice.choice([0.3, 0.6, 1])
        right = replace(right, rename=translated, is_cyrillic=dice.random() < 0.5)
    return left, right


def _graph(
    dice: random.Random,
    side: int,
    things: list[Thing],
    members: dict[str, int],
    edges: Sequence[tuple[int, int, int]],
    spelling: Spelling | None,
    is_typed: bool,
) -> Graph:
    unnamed, rows = dice.choice([0, 0, 0, 0, 0.05, 0.3]), []
    for id, number in members.items():
        thing, cells = things[number], {}
        if spelling and dice.random() >= unnamed:
            cells["name"] = spelling.written(thing.name, thing.kind.namer.common.words, dice)
        if is_typed:
            cells[RDF_TYPE] = thing.kind.label
        for column, value in zip(thing.kind.columns, thing.values, strict=True):
            cells |= column.cells(value, side)
        rows += [(id, name, cell, None, None) for name, cell in cells.items()]
    ids = {number: id for id, number in members.items()}
    gaps, merged = dice.choice([0, 0.05, 0.2, 0.4, 0.6]), dice.choice([1, 1, 2])
    triples = {
        (ids[head], f"r{relation // merged}", ids[tail])
        for head, relation, tail in edges
        if dice.random() >= gaps and head in ids and tail in ids
    }
    attributes = pl.DataFrame(rows, ATTRIBUTE_SCHEMA, orient="row")
    labels = ("name",) if spelling else ()
    entities = label_entities(pl.Series("id", list(members), pl.String), attributes, labels)
    entities = entities.with_columns(pl.when(pl.col("label") != pl.col("id")).then("label"))
    return kgweld.Graph(
        entities, pl.DataFrame(sorted(triples), EDGE_SCHEMA, orient="row"), attributes, labels
    )
