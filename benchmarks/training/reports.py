"""How two sources report the same things: which they list, and how they write them."""

import random
from collections.abc import Sequence
from dataclasses import replace

import polars as pl
from cases import SIDES, Case

from kgweld.core.graph import ATTRIBUTE_SCHEMA, EDGE_SCHEMA, RDF_TYPE, Graph
from kgweld.io.readers.labels import label_entities
from training.things import Thing
from training.words import Spelling

Members = dict[str, int]  # one side's ids, with the thing that each stands for


def reported(
    dice: random.Random,
    things: list[Thing],
    members: list[Members],
    spellings: Sequence[Spelling | None],
    is_typed: bool = False,
) -> Case:
    """Two graphs without edges."""
    identities = [
        number if thing.whole is None else thing.whole for number, thing in enumerate(things)
    ]
    left, right = (
        _graph(dice, side, things, members[side], spellings[side], is_typed) for side in (0, 1)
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


def listed(
    dice: random.Random, lots: list[float], overlap: float, many: str | None = None
) -> list[Members]:
    """Both sides list the things whose lot is below the overlap, and one side each of the rest."""
    leans_left = dice.choice([0.5, 0.5, 0.5, 0.1, 0.9])
    sides: list[Members] = [{}, {}]
    copies = [0.3 if many == side else dice.choice([0] * 7 + [0.1]) * (not many) for side in SIDES]
    for number, lot in enumerate(lots):
        own = int(dice.random() >= leans_left) if number > 1 else number
        for side in (0, 1) if lot < overlap else (own,):
            for _ in range(1 + (dice.random() < copies[side]) * dice.randint(1, 2)):
                sides[side][f"{SIDES[side]}{len(sides[side])}"] = number
    return sides


def habits(dice: random.Random, noise: float, has_more: bool) -> tuple[Spelling, Spelling]:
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
    members: Members,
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
    attributes = pl.DataFrame(rows, ATTRIBUTE_SCHEMA, orient="row")
    labels = ("name",) if spelling else ()
    entities = label_entities(pl.Series("id", list(members), pl.String), attributes, labels)
    entities = entities.with_columns(pl.when(pl.col("label") != pl.col("id")).then("label"))
    return Graph(entities, pl.DataFrame(schema=EDGE_SCHEMA), attributes, labels)
