"""Which two fields to compare and how, said without the data."""

from dataclasses import dataclass

import numpy as np

from kgweld.core.parameters import PARAMETERS
from kgweld.features.values.comparisons import (
    Categories,
    Codes,
    Comparison,
    Numbers,
    Texts,
    Vectors,
)
from kgweld.features.values.fields import Fields


@dataclass(frozen=True)
class FieldPair:
    kind: str  # of the comparison
    left: tuple[str, ...]  # the field's identity
    right: tuple[str, ...]
    factor: float = 1.0  # for numbers, from the left unit to the right one
    turned: bool = False  # for places, of which one gives its longitude first
    translations: tuple[tuple[str, str], ...] = ()  # for categories

    def comparison(self, fields: Fields) -> Comparison:
        left, right = fields.named[0][self.left], fields.named[1][self.right]
        match self.kind:
            case Texts.kind:
                return Texts(left, right, fields.spellings)
            case Codes.kind:
                return Codes(left, right)
            case Categories.kind:
                return Categories.of(left, right, fields.texts, self.translations)
            case Numbers.kind:
                return Numbers.scaled(left, right, self.factor)
        return Vectors.of(left, right, self.turned)


def comparisons_of(pairs: tuple[FieldPair, ...], fields: Fields) -> list[Comparison]:
    """Many numbers of the same entities become one vector.

    They are too noisy one by one, and too dependent to add up.
    """
    chosen = [pair.comparison(fields) for pair in pairs]
    numbers = [each for each in chosen if isinstance(each, Numbers)]
    fullest = max((each.left.entities for each in numbers), key=len, default=np.empty(0, int))
    wide = [each for each in numbers if np.mean(each.left.rows(fullest) >= 0) > 0.5]
    if len(wide) < PARAMETERS.bundled_numbers:
        return chosen
    return [Vectors.bundling(wide), *(each for each in chosen if each not in wide)]
