"""Made-up words and names, and the ways in which two sources write one name."""

import random
from dataclasses import dataclass
from itertools import accumulate

STARTS = [*"bcdfghjklmnprstvwz", "br", "ch", "st", "tr", "sh", "gr", "pl", ""]
VOWELS = [*"aaeeiioou", "ai", "ou", "ie"]
ENDS = [*[""] * 6, *"nrlstmk", "nd", "rg", "ck"]
CYRILLIC = str.maketrans("abcdefghijklmnoprstuvwz", "абкдефгхижклмнопрстуввз")
STYLES = ("person", "site", "product", "title", "season", "word", "numbered")


def made_up(dice: random.Random, fewest: int = 2, most: int = 3) -> str:
    parts = (STARTS, VOWELS, ENDS) * dice.randint(fewest, most)
    return "".join(map(dice.choice, parts))


def scrambled(dice: random.Random, size: int, letters: str = "ABCDEFGHKLMNPRSTVWXZ") -> str:
    return "".join(dice.choices(letters + "0123456789" * 2, k=size))


class Lexicon:
    """Words of which a few are common and most are rare, by Zipf's law."""

    def __init__(self, dice: random.Random, size: int, skew: float = 1.0) -> None:
        self._dice = dice
        self.words = [made_up(dice, 1, 2 + (rank > 30)) for rank in range(max(size, 2))]
        self._weights = list(accumulate((rank + 2) ** -skew for rank in range(len(self.words))))

    def some(self, count: int) -> list[str]:
        return self._dice.choices(self.words, cum_weights=self._weights, k=count)

    def one(self) -> str:
        return self.some(1)[0]


class Namer:
    """Names in one style. A family's members differ in what tells real siblings apart."""

    def __init__(self, dice: random.Random, style: str, count: int) -> None:
        self._dice, self._style = dice, style
        self.common = Lexicon(dice, dice.choice([4, 12, 40]))
        self._usual = Lexicon(dice, dice.choice([60, 300, 1500]))
        self._rare = Lexicon(dice, max(count, 300) * dice.choice([1, 2, 4]), dice.uniform(0.3, 0.9))
        self._mark = dice.choice(["number", "number", "letter", "word", "mixed"])
        self._unit = dice.choice([[], [made_up(dice, 1, 2)]])
        self._first_is_bare, self._length = dice.random() < 0.3, dice.choice([2, 3, 5, 9])

    def family(self, size: int) -> list[list[str]]:
        dice, rare, usual, common = self._dice, self._rare, self._usual, self.common
        match self._style:
            case "person":
                last = rare.one()
                return [[*usual.some(1 + (dice.random() < 0.15)), last] for _ in range(size)]
            case "product":
                return self._products(size)
            case "season":
                stem, year = [*usual.some(2), common.one()], dice.randint(1950, 2020)
                return [[str(year + member), *stem] for member in range(size)]
            case "word":
                stem = made_up(dice)
                return [[stem + (made_up(dice, 1, 1) if member else "")] for member in range(size)]
            case "numbered":
                return [
                    [common.one(), str(dice.randint(1, 3 * self._length**2))] for _ in range(size)
                ]
            case "title":
                stem = [*usual.some(dice.randint(0, self._length)), *rare.some(dice.randint(1, 2))]
                dice.shuffle(stem)
            case _:
                stem = [*rare.some(dice.randint(1, 2)), *common.some(dice.randint(0, 2))]
        return [stem + self._marked(member, size) for member in range(size)]

    def sibling(self, name: list[str]) -> list[str]:
        if self._style == "person":
            return [self._usual.one(), *name[1:]]
        stem, last = name[:-1], name[-1]
        return [*stem, str(int(last) + 1) if last.isdigit() else self._usual.one()]

    def _marked(self, member: int, size: int) -> list[str]:
        if (size == 1 and self._dice.random() < 0.8) or (member == 0 and self._first_is_bare):
            return []
        marks = {
            "number": str(member + 1),
            "letter": chr(ord("a") + member % 26),
            "word": self._usual.words[member],
        }
        return [*self._unit, marks.get(self._mark) or self._dice.choice(list(marks.values()))]

    def _products(self, size: int) -> list[list[str]]:
        dice = self._dice
        stem = [self.common.one(), *self._usual.some(dice.randint(1, self._length))]
        series, names = scrambled(dice, dice.randint(3, 6)), []
        for _ in range(size):
            model = [series + scrambled(dice, dice.randint(1, 3))] * (self._mark != "word")
            details = [str(dice.choice([2, 4, 8, 16, 32, 42, 50]))] * (dice.random() < 0.4)
            names.append([*stem, *details, *self._usual.some(dice.randint(not model, 2)), *model])
        return names


@dataclass(frozen=True)
class Spelling:
    """One source's habits in writing names. Each number is a chance."""

    typo: float
    drop: float
    add: float
    turn: float
    shorten: float
    rename: float
    extras: Lexicon
    suffix: list[str]
    abbreviates: bool
    is_cyrillic: bool = False

    @classmethod
    def drawn(cls, dice: random.Random, noise: float) -> Spelling:
        def chance(most: float) -> float:
            return noise * most * dice.random() * (dice.random() < 0.6)

        suffix = [made_up(dice, 1, 2) for _ in range(dice.choice([0, 0, 0, 0, 0, 1, 2, 3]))]
        extras = Lexicon(dice, dice.choice([5, 30, 500]))
        chances = map(chance, (0.3, 0.35, 0.7, 0.8, 0.25, 0.2))
        return cls(*chances, extras, suffix, dice.random() < 0.15)

    def written(self, words: list[str], common: list[str], dice: random.Random) -> str:
        if dice.random() < self.rename:
            words = [word if dice.random() < 0.25 else made_up(dice) for word in words]
        # People leave out details more often than the number that tells siblings apart.
        kept = [w for w in words if dice.random() >= self.drop * (0.7 if w.isalpha() else 0.25)]
        words = [self._word(word, word in common, dice) for word in kept or words[:1]]
        while dice.random() < self.add:
            extra = self.extras.one() if dice.random() < 0.9 else str(dice.randint(1, 2020))
            words.insert(dice.choice([0, len(words), len(words)]), extra)
        if dice.random() < self.turn:
            words = [words[-1] + ",", *words[:-1]]
        text = " ".join(words + self.suffix)
        return text.translate(CYRILLIC) if self.is_cyrillic else text

    def _word(self, word: str, is_common: bool, dice: random.Random) -> str:
        if not word.isalpha():
            if len(word) > 4 and not word.isdigit() and dice.random() < self.typo + self.shorten:
                return dice.choice([f"{word[:3]}-{word[3:]}", word + scrambled(dice, 1)])
            return word
        if is_common and self.abbreviates:
            return word[0] + word[-1]
        if dice.random() < self.shorten / 2:
            return word[: dice.choice([1, 1, 3, 4])]
        return misspelt(word, dice) if len(word) > 2 and dice.random() < self.typo else word


def misspelt(word: str, dice: random.Random) -> str:
    place = dice.randrange(max(len(word) - 1, 1))
    head, tail, new = word[:place], word[place:], dice.choice(word)
    return head + dice.choice([tail[1:], new + tail, new + tail[1:], tail[1::-1] + tail[2:]])
