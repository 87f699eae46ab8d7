"""Made-up properties: their true values, and how two sources report them."""

import random
from datetime import date, timedelta
from typing import Any

from training.words import Lexicon, Spelling, made_up, misspelt, scrambled

FORMS = ("category", "category", "name", "name", "amount", "year", "date", "code", "place", "prose")


class Column:
    """One property of one kind of entity."""

    def __init__(
        self, dice: random.Random, count: int, noise: float, form: str = "", is_tidy: bool = False
    ) -> None:
        self._dice, self._form = dice, form or dice.choice(FORMS)
        form, name = self._form, made_up(dice)
        self._names = name, name if dice.random() < (0.8 if is_tidy else 0.6) else made_up(dice)
        # How often siblings share it. They never share a serial number, but may share a telephone.
        shares = [0] * 7 + [0.5] if form == "code" else [0, 0, 0.5, 0.9, 1, 1]
        self.inherited = dice.choice(shares)
        self.inherited *= 0.5 if form in ("amount", "year") else 1
        gaps = [0, 0, 0, 0.05] if is_tidy else [0, 0, 0, 0, 0.1, 0.3, 0.7, 1]
        self._gaps = [dice.choice(gaps) for _ in self._names]
        self._wrong = noise * dice.choice([0, 0.02, 0.1, 0.3]) * (0.4 if form == "code" else 1)
        if dice.random() < 0.02:  # one name for two different things
            self._wrong = 1
        self._blur = noise * dice.choice([0, 0, 0.01, 0.1, 0.3])
        self._spelling = Spelling.drawn(dice, noise)
        size = dice.choice([2, 5, 15, 60]) if form == "category" else max(count, 200)
        self._words = Lexicon(dice, size, dice.uniform(0.3, 1.1))
        self._is_restated, self._size = dice.random() < 0.25, dice.randint(6, 14)
        self._last = dice.randrange(10**self._size, 2 * 10**self._size)
        self._style = dice.choice(["series", "digits", "scrambled"])

    def draw(self, name: list[str]) -> Any:
        dice = self._dice
        match self._form:
            case "category":
                return self._words.one()
            case "name":
                return self._words.some(1 + self._size % 3)
            case "amount":
                return dice.lognormvariate(4, 1.2)
            case "year":
                return 2025 - int(dice.expovariate(1 / 20))
            case "date":
                return date(1950, 1, 1) + timedelta(dice.randrange(25_000))
            case "place":
                return dice.gauss(50, 2), dice.gauss(10, 3)
            case "prose":
                return [*name * (dice.random() < 0.5), *self._words.some(dice.randint(5, 50))]
        self._last += dice.randint(1, 9 if self._style == "series" else 10**self._size // 3000 + 9)
        return scrambled(dice, self._size) if self._style == "scrambled" else str(self._last)

    def cells(self, value: Any, side: int) -> dict[str, str]:
        """The left source is right. The other blurs and restates, and is sometimes wrong."""
        dice, name = self._dice, self._names[side]
        if dice.random() < self._gaps[side]:
            return {}
        if side and dice.random() < self._wrong:
            value = self.draw([])
        blur, restates = self._blur * side, self._is_restated and side
        if self._form == "place":
            north, east = (f"{axis + dice.gauss(0, blur / 5):.4f}" for axis in value)
            return {f"{name}_lat": north, f"{name}_lon": east}
        return {name: self._written(value, side, blur, bool(restates))}

    def _written(self, value: Any, side: int, blur: float, restates: bool) -> str:
        dice = self._dice
        match self._form:
            case "category":
                return value[::-1].upper() if restates else value
            case "name":
                return self._spelling.written(value, [], dice) if side else " ".join(value)
            case "amount":
                amount = value * dice.lognormvariate(0, blur) * (1000 if restates else 1)
                return f"{amount:.{self._size % 3}f}"
            case "year":
                return str(value + round(dice.gauss(0, 5 * blur)))
            case "date":
                return str(value + timedelta(round(dice.gauss(0, 400)) * (dice.random() < blur)))
            case "prose":
                own = (w if dice.random() > 3 * blur else self._words.one() for w in value)
                return " ".join(own)
        return misspelt(value, dice) if dice.random() < blur / 3 else value
