"""Generated pairs of tables, of many shapes and sizes."""

import random
from dataclasses import replace

from cases import SIDES, Case

from training.columns import Column
from training.reports import Members, habits, listed, reported
from training.things import Kind, Thing, of_kinds, some_size


def tables(seed: int) -> Case:
    dice = random.Random(seed)
    return dice.choices([_any_tables, _with_impostors, _strangers], [0.6, 0.275, 0.125])[0](dice)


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
    return reported(dice, things, members, habits(dice, noise, False))


def _strangers(dice: random.Random) -> Case:
    """Two tables about different kinds of things, which agree only by accident."""
    count = round(4 * 100 ** dice.random())
    ours, theirs = (Kind(dice, count, 0, True).things(count) for _ in SIDES)
    numbers = range(len(ours)), range(len(ours), len(ours + theirs))
    members = [{f"{side}{n}": n for n in own} for side, own in zip(SIDES, numbers, strict=True)]
    return reported(
        dice, ours + theirs, members, dice.choice([habits(dice, 0, False), (None, None)])
    )


def _any_tables(dice: random.Random) -> Case:
    count = some_size(dice, dice.choice([2, 2, 20, 100]))
    noise, has_values = dice.choice([0, 0.2, 0.5, 1, 1]), dice.random() < 0.7
    kinds = dice.randint(1, 4) if dice.random() < 0.15 else 1
    things = of_kinds(dice, kinds, count, noise, has_values)
    many = dice.choice([None] * 5 + ["left", "right"])
    overlap = dice.choice([0, 0.05, 0.2, 0.4, 0.6, 0.8, 0.9, 1])
    members = listed(dice, [dice.random() for _ in things], overlap, many)
    if many and kinds == 1 and dice.random() < 0.6:
        _as_wholes(things, members[many == "left"])
    is_named = dice.random() < 0.9 or not has_values
    spellings = habits(dice, noise, has_values) if is_named else (None, None)
    case = reported(dice, things, members, spellings, kinds > 1 and dice.random() < 0.7)
    return replace(case, options={"many": many})


def _as_wholes(things: list[Thing], members: Members) -> None:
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
