"""Each property's values as arrays, in every form that they can be compared in."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kgweld.core.kernels import Floats, Ints
from kgweld.core.literals import PLACEHOLDER
from kgweld.core.names import name_keys
from kgweld.features.text.vectors import normalise
from kgweld.features.values.forms import LONGEST_TEXT, as_words, informative, typed
from kgweld.runtime.workers import Workers

NAME, MEANING = "", "\0"  # stand for the label properties, and for an encoder's vectors of them
MOST_NUMBERS = 4  # of one property of one entity
USUAL_SERIAL, LAST_SERIAL = 18_000, 55_000  # about 1950 and 2050
AXES = r"(?i:lat(?:itude)?)", r"(?i:lon(?:gitude|g)?|lng)"


class Form(StrEnum):
    TEXT = "text"
    NUMBER = "number"
    VECTOR = "vector"


@dataclass(frozen=True, eq=False)
class Field:
    """One property in one form, with a row for each entity that has it."""

    properties: tuple[str, ...]  # two for a latitude and a longitude
    key: str  # the name without namespace or punctuation
    form: Form
    entities: Ints  # ascending
    # Text: (rows,) places in `Fields.texts`. Numbers: (rows, most), padded by repeating.
    values: NDArray[Any]
    peers: Floats  # (rows,) how many other entities are expected to have the row's value

    def rows(self, entities: Ints) -> Ints:
        """Each entity's row, or -1."""
        if len(entities) > 1000:  # only the few fields that are kept are asked for so many
            return self._row_of.take(entities, mode="clip")
        rows = np.searchsorted(self.entities[:-1], entities)
        return np.where(self.entities[rows] == entities, rows, -1)

    @cached_property
    def codes(self) -> Floats:
        """A number for each row, equal where the values are."""
        columns = self.values.reshape(len(self.entities), -1)
        return (np.nan_to_num(columns) * np.sqrt(2 + np.arange(columns.shape[1]))).sum(axis=1)

    @cached_property
    def _row_of(self) -> Ints:
        rows = np.full(self.entities[-1] + 2, -1, np.int32)
        rows[self.entities] = np.arange(len(self.entities))
        return rows


@dataclass(frozen=True)
class Fields:
    sides: tuple[list[Field], list[Field]]
    texts: pl.Series  # the distinct texts that text fields point to

    @classmethod
    def of(
        cls,
        values: tuple[pl.DataFrame, pl.DataFrame],
        names: tuple[pl.Series, pl.Series],
        meanings: tuple[Floats, Floats] | None,
        pins: Collection[tuple[str, str]],
        workers: Workers,
    ) -> "Fields | None":
        """None if there is nothing but names to compare."""
        kept = [informative(rows, [pin[side] for pin in pins]) for side, rows in enumerate(values)]
        valued, named = [bool(rows.height) for rows in kept], [bool(n.count()) for n in names]
        # What one graph has as its names, the other may have as a value.
        crosswise = not all(named) and any(
            v and n for v, n in zip(valued, named[::-1], strict=True)
        )
        if not (meanings or all(valued) or crosswise):
            return None
        parsed = workers.here(typed, kept)
        worded = [
            pl.concat([words, _named(texts)])
            for words, texts in zip(workers.here(as_words, parsed), names, strict=True)
        ]
        raw = pl.concat(words["text"] for words in worded).unique()
        # Codes and telephone numbers are grouped in many ways.
        normal = normalise(raw.str.replace_all(r"(\d)[\W_]{1,2}(\d)", "$1$2"))
        code = pl.col("text").replace_strict(raw, normal.rank("dense") - 1, return_dtype=pl.Int32)

        def fields(words: pl.DataFrame, rows: pl.DataFrame, vectors: Floats | None) -> list[Field]:
            texts = _text_fields(words.with_columns(value=code))
            return [*texts, *_numeric_fields(rows), *_meaning(vectors)]

        left, right = workers.here(fields, worded, parsed, meanings or (None, None))
        return cls((left, right), normal.unique().sort())


def _named(names: pl.Series) -> pl.DataFrame:
    rows = names.to_frame("text").select(
        property=pl.lit(NAME),
        entity=pl.int_range(pl.len(), dtype=pl.Int32),
        text=pl.col("text").str.head(LONGEST_TEXT),
    )
    return rows.filter(~pl.col("text").str.contains(PLACEHOLDER))


def _meaning(vectors: Floats | None) -> Iterator[Field]:
    if vectors is not None and len(entities := np.flatnonzero(vectors.any(axis=1))):
        peers = count_peers(pl.Series(vectors[entities, 0]))
        yield Field((MEANING,), MEANING, Form.VECTOR, entities, vectors[entities], peers)


def _text_fields(words: pl.DataFrame) -> Iterator[Field]:
    for name, rows in _by_property(words):
        codes = rows["value"].to_numpy().astype(np.int32)
        yield _field((name,), Form.TEXT, rows["entity"], codes, count_peers(rows["value"]))


def _numeric_fields(values: pl.DataFrame) -> Iterator[Field]:
    numbers = {}
    for name, rows in _by_property(values.drop_nulls("number")):
        entities, starts, counts = np.unique(rows["entity"], return_index=True, return_counts=True)
        places = np.arange(min(counts.max(), MOST_NUMBERS))
        taken = starts[:, None] + np.minimum(places, counts[:, None] - 1)
        peers = count_peers(rows["number"])[taken].max(axis=1)
        numbers[name] = _field(
            (name,), Form.NUMBER, pl.Series(entities), rows["number"].to_numpy()[taken], peers
        )
    yield from numbers.values()
    yield from filter(None, map(_serial_dates, numbers.values()))
    yield from _places(numbers)
    for name, rows in _by_property(values.drop_nulls("vector")):
        width = int(np.bincount(rows["vector"].list.len()).argmax())
        rows = rows.filter(pl.col("vector").list.len() == width)
        rows = rows.unique("entity", keep="first", maintain_order=True)
        vectors = np.nan_to_num(rows["vector"].list.to_array(width).to_numpy(), posinf=0, neginf=0)
        yield _field((name,), Form.VECTOR, rows["entity"], vectors, count_peers(rows["value"]))


def _serial_dates(field: Field) -> Field | None:
    """A spreadsheet's count of days since 1899, read as years too. Pairing shows which is meant."""
    days = field.values
    low, middle, high = np.quantile(days, [0, 0.5, 1])
    if low < 0 or high > LAST_SERIAL or middle < USUAL_SERIAL or (days != days.round()).any():
        return None
    dates = np.datetime64("1899-12-30") + days.astype("timedelta64[D]")
    years = dates.astype("datetime64[Y]")
    return replace(field, values=1970 + years.astype(float) + (dates - years).astype(float) / 366)


def _places(numbers: dict[str, Field]) -> Iterator[Field]:
    """Points, from two properties whose names differ only in saying latitude and longitude."""
    norths, easts = (
        {re.sub(axis, "", name): field for name, field in numbers.items() if re.search(axis, name)}
        for axis in AXES
    )
    for stem, north in norths.items():
        east = easts.get(stem)
        if east and len(entities := np.intersect1d(north.entities, east.entities)):
            points = np.column_stack([f.values[f.rows(entities), 0] for f in (north, east)])
            properties = north.properties + east.properties
            peers = count_peers(pl.DataFrame(points, orient="row").to_struct())
            yield _field(properties, Form.VECTOR, pl.Series(entities), points, peers)


def _by_property(rows: pl.DataFrame) -> Iterator[tuple[str, pl.DataFrame]]:
    for part in rows.sort("property", "entity", maintain_order=True).partition_by("property"):
        yield part["property"][0], part


def _field(
    properties: tuple[str, ...],
    form: Form,
    entities: pl.Series,
    values: NDArray[Any],
    peers: Floats,
) -> Field:
    key = pl.select(name_keys(pl.lit(properties[0]))).item()
    return Field(properties, key, form, entities.to_numpy(), values, peers)


def count_peers(values: pl.Series) -> Floats:
    """A value seen once recurs as often as Good and Turing expect: ids hardly do, and years do."""
    counts = values.to_frame("value").select(pl.len().over("value")).to_series().to_numpy()
    unseen = np.clip(
        (counts == 2).sum() / max((counts == 1).sum(), 1), min(0.02, 1 / len(counts)), 1
    )
    return np.maximum(counts - 1, unseen).astype(np.float32)
