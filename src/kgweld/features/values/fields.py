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
from kgweld.core.literals import STAND_IN
from kgweld.core.names import name_keys
from kgweld.core.parameters import PARAMETERS
from kgweld.core.sparse import Csr
from kgweld.features.text.vectors import in_ascii, normalise, spelling_vectors
from kgweld.features.values.forms import as_words, informative, typed
from kgweld.features.values.ids import ID, id_values
from kgweld.runtime.workers import Workers

NAME, MEANING = "", "\0"  # stand for the label properties, and for an encoder's vectors of them
MOST_SORTED = 6  # words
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
    is_code: bool = False
    is_doubtful: bool = False  # it may only count rows, so links have to bear it out
    is_serial_date: bool = False

    @property
    def identity(self) -> tuple[str, ...]:
        return "serial date" if self.is_serial_date else self.form.value, *self.properties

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

    @cached_property
    def named(self) -> list[dict[tuple[str, ...], Field]]:
        return [{field.identity: field for field in side} for side in self.sides]

    @cached_property
    def spellings(self) -> Csr:
        return spelling_vectors(self.texts)

    @classmethod
    def of(
        cls,
        values: tuple[pl.DataFrame, pl.DataFrame],
        names: tuple[pl.Series, pl.Series],
        ids: tuple[pl.Series, pl.Series],
        meanings: tuple[Floats, Floats] | None,
        pins: Collection[tuple[str, str]],
        workers: Workers,
    ) -> Fields | None:
        """None if there is nothing but names to compare."""
        kept = []
        for own, other in ((0, 1), (1, 0)):
            pinned = [pin[own] for pin in pins]
            rows, is_doubtful = id_values(ids[own], ids[other], values[other], ID in pinned)
            doubtful = [ID] if is_doubtful else []
            kept.append(informative(pl.concat([values[own], rows]), pinned, doubtful))
        valued, named = [bool(rows.height) for rows in kept], [bool(n.count()) for n in names]
        if not (meanings or any(valued)) or not all(map(max, valued, named)):
            return None
        parsed = workers.here(typed, kept)
        worded = [
            pl.concat([words, _named(texts)])
            for words, texts in zip(workers.here(as_words, parsed), names, strict=True)
        ]
        key = ["text", "is_code"]
        distinct = pl.concat(words.select(key) for words in worded).unique()
        # A code stays one word, and does not fall into its letters and numbers.
        text = distinct["text"]
        normal = in_ascii(text).zip_with(distinct["is_code"], _in_order(normalise(text)))
        distinct = distinct.with_columns(value=normal.rank("dense") - 1)

        def fields(words: pl.DataFrame, rows: pl.DataFrame, vectors: Floats | None) -> list[Field]:
            texts = _text_fields(words.join(distinct, key, maintain_order="left"))
            return [*texts, *_numeric_fields(rows), *_meaning(vectors)]

        left, right = workers.here(fields, worded, parsed, meanings or (None, None))
        return cls((left, right), normal.unique().sort())


def _in_order(texts: pl.Series) -> pl.Series:
    """Short texts with their words sorted, so that `Berg, Anna` equals `Anna Berg`."""
    words = pl.first().str.split(" ")
    is_short = (words.list.len() <= MOST_SORTED) & pl.first().str.contains("[a-z]{2}")
    ordered = pl.when(is_short).then(words.list.sort().list.join(" ")).otherwise(pl.first())
    return texts.to_frame().select(ordered).to_series()


def _named(names: pl.Series) -> pl.DataFrame:
    rows = names.to_frame("text").select(
        property=pl.lit(NAME),
        entity=pl.int_range(pl.len(), dtype=pl.Int32),
        text="text",
        is_code=False,
        is_doubtful=False,
    )
    return rows.filter(~pl.col("text").str.contains(STAND_IN))


def _meaning(vectors: Floats | None) -> Iterator[Field]:
    if vectors is not None and len(entities := np.flatnonzero(vectors.any(axis=1))):
        peers = count_peers(pl.Series(vectors[entities, 0]))
        yield Field((MEANING,), MEANING, Form.VECTOR, entities, vectors[entities], peers)


def _text_fields(words: pl.DataFrame) -> Iterator[Field]:
    for name, rows in _by_property(words):
        codes = rows["value"].to_numpy().astype(np.int32)
        field = _field((name,), Form.TEXT, rows["entity"], codes, count_peers(rows["value"]))
        is_code = rows["is_code"].to_numpy().mean() >= PARAMETERS.parsed_share
        yield replace(field, is_code=bool(is_code), is_doubtful=rows["is_doubtful"].any())


def _numeric_fields(values: pl.DataFrame) -> Iterator[Field]:
    numbers = {}
    # A code is no number, but may turn out to be a serial date.
    digits = pl.col("code").str.extract(r"^(\d{5})$").cast(pl.Float64, strict=False)
    values = values.with_columns(number=pl.coalesce("number", "year", digits))
    for name, rows in _by_property(values.filter(~pl.col("is_doubtful")).drop_nulls("number")):
        entities, starts, counts = np.unique(rows["entity"], return_index=True, return_counts=True)
        places = np.arange(min(counts.max(), MOST_NUMBERS))
        taken = starts[:, None] + np.minimum(places, counts[:, None] - 1)
        peers = count_peers(rows["number"])[taken].max(axis=1)
        field = _field(
            (name,), Form.NUMBER, pl.Series(entities), rows["number"].to_numpy()[taken], peers
        )
        yield from filter(None, [_serial_dates(field)])
        if not rows["code"].count():
            numbers[name] = field
    yield from numbers.values()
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
    values = 1970 + years.astype(float) + (dates - years).astype(float) / 366
    return replace(field, values=values, is_serial_date=True)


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
