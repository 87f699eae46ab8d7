"""The true entities of a generated task, with the siblings and namesakes that real ones have."""

import math
import random
from dataclasses import dataclass, replace
from typing import Any

from training.columns import Column
from training.words import STYLES, Namer, made_up


@dataclass
class Thing:
    """One true entity."""

    kind: Kind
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


def some_size(dice: random.Random, smallest: int) -> int:
    return round(math.exp(dice.uniform(math.log(smallest), math.log(min(15 * smallest, 3000)))))


def of_kinds(
    dice: random.Random, kinds: int, count: int, noise: float, has_values: bool
) -> list[Thing]:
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
    return things
