"""How far apart two values are. Each comparison takes rows of its two fields."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import polars as pl

from kgweld.blocking.nearby import nearby
from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats, Ints
from kgweld.core.parameters import PARAMETERS
from kgweld.core.sparse import Csr, paired_dots
from kgweld.features.values.fields import Field, Form, count_peers

KNOTS = 64
CACHED = 1 << 16  # numbers that fit in the processor's cache
LEAST_SPREAD = 0.01  # of a number's size, so that the noise on a near constant is not blown up
SAME_UNIT = 0.03  # a factor this close to a power of ten is that power


@dataclass(frozen=True, eq=False)
class Texts:
    """By the cosine of their n-grams, which also serves for sets of values."""

    kind: ClassVar = "text"
    dimensions: ClassVar = 3  # in effect, since close texts come in families
    left: Field
    right: Field
    vectors: Csr  # of the distinct texts

    def distance(self, ours: Ints, theirs: Ints) -> Floats:
        first, second = self.left.values[ours], self.right.values[theirs]
        cosines = paired_dots(self.vectors, self.vectors, first, second)
        return np.where(first == second, 0, np.maximum(1 - cosines, 1e-3))


@dataclass(frozen=True, eq=False)
class Codes:
    """Equal or not. The next serial number is another thing altogether."""

    kind: ClassVar = "code"
    dimensions: ClassVar = 1
    left: Field
    right: Field

    def distance(self, ours: Ints, theirs: Ints) -> Floats:
        return (self.left.values[ours] != self.right.values[theirs]).astype(np.float32)

    @cached_property
    def is_key(self) -> bool:
        """Whether a code singles out an entity, as a serial number does and a postcode does not."""
        unique = max(np.mean(field.peers < 1) for field in (self.left, self.right))
        return bool(unique >= PARAMETERS.parsed_share)

    def nearby(self, shape: tuple[int, int], each: Callable[..., Any]) -> Candidates:
        """The pairs with a code that few others have."""
        left, right = (
            pl.DataFrame({"code": field.values, side: field.entities}).filter(
                field.peers < PARAMETERS.crowd
            )
            for side, field in (("left", self.left), ("right", self.right))
        )
        pairs = left.join(right, "code")
        return Candidates.of(pairs["left"].to_numpy(), pairs["right"].to_numpy(), 1.0, shape)


@dataclass(frozen=True, eq=False)
class Categories:
    """Equal, or a known translation such as `PT` and `PRT`, or else different."""

    kind: ClassVar = "category"
    dimensions: ClassVar = 1
    left: Field
    right: Field
    translations: Ints

    @classmethod
    def of(
        cls, left: Field, right: Field, texts: pl.Series, translations: tuple[tuple[str, str], ...]
    ) -> Categories:
        first, second = (
            texts.search_sorted(
                pl.Series([pair[side] for pair in translations], dtype=pl.String)
            ).to_numpy()
            for side in (0, 1)
        )
        fields = _translated(left, first, right, second), _translated(right, second, left, first)
        return cls(*fields, _keys(first, second))

    def distance(self, ours: Ints, theirs: Ints) -> Floats:
        first, second = self.left.values[ours], self.right.values[theirs]
        agree = (first == second) | np.isin(_keys(first, second), self.translations)
        return (~agree).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Numbers:
    """By the share of all values that lie between them, so that no scale or spread matters."""

    kind: ClassVar = "number"
    dimensions: ClassVar = 1
    left: Field
    right: Field
    factor: float  # from the left unit to the right one
    quantiles: tuple[Floats, Floats]  # shaped like each field's values

    @classmethod
    def scaled(cls, left: Field, right: Field, factor: float) -> Numbers:
        ours, theirs = left.values * factor, right.values
        pooled = np.sort(np.concatenate([ours[:, 0], theirs[:, 0]]))
        # Few knots, so that two values are not close merely for having none between them.
        places = np.linspace(0, len(pooled) - 1, min(KNOTS, 2 + len(pooled) // 16)).astype(int)
        knots = np.unique(pooled[places])
        ranks = (pooled.searchsorted(knots) + pooled.searchsorted(knots, "right")) / 2 / len(pooled)
        quantiles = np.interp(ours, knots, ranks), np.interp(theirs, knots, ranks)
        return cls(left, right, factor, quantiles)

    def distance(self, ours: Ints, theirs: Ints) -> Floats:
        gaps = self.quantiles[0][ours][:, :, None] - self.quantiles[1][theirs][:, None, :]
        return np.abs(gaps).min(axis=(1, 2)).round(9)


@dataclass(frozen=True, eq=False)
class Vectors:
    """By their Euclidean distance. Places are vectors of latitude and longitude."""

    kind: ClassVar = "vector"
    left: Field
    right: Field
    points: tuple[Floats, Floats]  # the fields' values, in one space

    @classmethod
    def of(cls, left: Field, right: Field, turned: bool = False) -> Vectors:
        """`turned` is for places of which one gives its longitude first."""
        ours, theirs = left.values, right.values[:, :: -1 if turned else 1]
        if ours.shape[1] > 3:
            pooled = np.concatenate([ours, theirs])
            centre = np.nanmean(pooled, axis=0)
            spread = np.maximum(np.nanstd(pooled, axis=0), LEAST_SPREAD * np.abs(centre) + 1e-12)
            ours, theirs = (
                np.nan_to_num((side - centre) / spread).astype(np.float32)
                for side in (ours, theirs)
            )
        return cls(left, right, (ours, theirs))

    @property
    def dimensions(self) -> int:
        return min(self.points[0].shape[1], 10)

    @classmethod
    def bundling(cls, numbers: list[Numbers]) -> Vectors:
        left = _side_by_side([each.left for each in numbers], [each.factor for each in numbers])
        right = _side_by_side([each.right for each in numbers], [1.0] * len(numbers))
        return cls.of(left, right)

    def distance(self, ours: Ints, theirs: Ints) -> Floats:
        distances = np.empty(len(ours))
        for start in range(0, len(ours), step := CACHED // self.points[0].shape[1] + 1):
            block = slice(start, start + step)
            gaps = self.points[0][ours[block]] - self.points[1][theirs[block]]
            distances[block] = np.einsum("ij,ij->i", gaps, gaps)
        return np.sqrt(distances)

    def nearby(self, shape: tuple[int, int], each: Callable[..., Any]) -> Candidates:
        rows = nearby(*self.points, each)
        ends = self.left.entities[rows.left], self.right.entities[rows.right]
        return Candidates.of(*ends, 1.0, shape)


type Comparison = Texts | Codes | Categories | Numbers | Vectors


def find_translations(ours: Ints, theirs: Ints, texts: pl.Series) -> tuple[tuple[str, str], ...]:
    """The texts that often meet among values that belong together, and more so than by chance."""
    _, example, together = np.unique(_keys(ours, theirs), return_index=True, return_counts=True)
    apart = [_counts(values)[example] for values in (ours, theirs)]
    chance, share = apart[0] * apart[1] / len(ours), PARAMETERS.translated_share
    is_rule = (together >= PARAMETERS.fewest_cases) & (
        together - chance > share * (np.minimum(*apart) - chance)
    )
    return tuple(zip(texts[ours[example[is_rule]]], texts[theirs[example[is_rule]]], strict=True))


def unit_factor(ours: Floats, theirs: Floats) -> float:
    """The commonest ratio between values that belong together."""
    comparable = ours * theirs > 0
    ratios = np.sort(np.log10(theirs[comparable] / ours[comparable]))
    if len(ratios) < 3:
        return 1.0
    window = max(len(ratios) // 3, 2)
    densest = np.argmin(ratios[window:] - ratios[:-window]) + window // 2
    power = ratios[densest]
    return float(10.0 ** (round(power) if abs(power - round(power)) < SAME_UNIT / 2.3 else power))


def _translated(own: Field, words: Ints, other: Field, translations: Ints) -> Field:
    """A value is as common as its translations together, so a province is as its country."""
    width = max(own.values.max(), other.values.max()) + 1
    shares = np.bincount(other.values, minlength=width) / len(other.values)
    agreeing = np.bincount(words, shares[translations], width)[own.values] * len(own.values)
    return replace(own, peers=np.maximum(own.peers, agreeing - 1).astype(np.float32))


def _side_by_side(fields: list[Field], factors: list[float]) -> Field:
    """Numbers as one vector, in which a missing one is NaN."""
    entities = np.unique(np.concatenate([field.entities for field in fields]))
    vectors = np.full((len(entities), len(fields)), np.nan)
    for column, (field, factor) in enumerate(zip(fields, factors, strict=True)):
        vectors[entities.searchsorted(field.entities), column] = field.values[:, 0] * factor
    properties = tuple(field.properties[0] for field in fields)
    peers = count_peers(pl.Series(np.nansum(vectors, axis=1)))
    return Field(properties, "", Form.VECTOR, entities, vectors, peers)


def _keys(first: Ints, second: Ints) -> Ints:
    return first.astype(np.int64) << 32 | second


def _counts(values: Ints) -> Ints:
    _, inverse, counts = np.unique(values, return_inverse=True, return_counts=True)
    return counts[inverse]
