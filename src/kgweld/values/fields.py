"""Each property's values as arrays, in every form that they can be compared in."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kgweld.graph import IRI_DATATYPE
from kgweld.kernels import Floats, Ints
from kgweld.values.parsing import (
    PLACEHOLDER,
    as_number,
    as_vector,
    as_year,
    is_counter,
    local_name,
    without_namespace,
)
from kgweld.values.text import normalise

NAME, MEANING = "", "\0"  # stand for the label properties, and for an encoder's vectors of them
MOST_PROPERTIES = 500  # the most used ones of each graph
MOST_NUMBERS, MOST_TEXTS, LONGEST_TEXT = 4, 16, 200  # of one property of one entity
PARSED = 0.8  # the share of a property's values that must have a form
# In this order, each on the properties whose values look as if it might take them.
PARSERS = (
    ("number", as_year, r"^\s*(?:19|20)\d{6}\s*$|\d[-./ ]\w+[-./ ]\d|, \d{4}"),
    ("number", as_number, ""),
    ("vector", as_vector, r"\."),
)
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
    ) -> "Fields | None":
        """None if there is nothing but names to compare."""
        kept = [_informative(rows, [pin[side] for pin in pins]) for side, rows in enumerate(values)]
        valued, named = [bool(rows.height) for rows in kept], [bool(n.count()) for n in names]
        # What one graph has as its names, the other may have as a value.
        crosswise = not all(named) and any(
            v and n for v, n in zip(valued, named[::-1], strict=True)
        )
        if not (meanings or all(valued) or crosswise):
            return None
        parsed = [_parsed(rows) for rows in kept]
        worded = [
            pl.concat([_worded(rows), _named(texts)])
            for rows, texts in zip(parsed, names, strict=True)
        ]
        raw = pl.concat(words["text"] for words in worded).unique()
        # Codes and telephone numbers are grouped in many ways.
        normal = normalise(raw.str.replace_all(r"(\d)[\W_]{1,2}(\d)", "$1$2"))
        code = pl.col("text").replace_strict(raw, normal.rank("dense") - 1, return_dtype=pl.Int32)
        left, right = (
            [*_text_fields(words.with_columns(value=code)), *_numeric_fields(rows), *_meaning(v)]
            for words, rows, v in zip(worded, parsed, meanings or (None, None), strict=True)
        )
        return cls((left, right), normal.unique().sort())


def _informative(values: pl.DataFrame, pinned: list[str]) -> pl.DataFrame:
    """Without placeholders, rare properties and row counters, which agree by accident."""
    value = pl.col("value")
    values = values.filter(~value.str.contains(PLACEHOLDER))
    used = (
        values.group_by("property")
        .agg(pl.len(), is_counter=is_counter(value))
        .with_columns(is_pinned=pl.col("property").is_in(pinned))
        .filter(pl.col("is_pinned") | ~pl.col("is_counter"))
        .sort("is_pinned", "len", "property", descending=True)
    )
    return values.join(used.head(MOST_PROPERTIES), "property", "semi", maintain_order="left")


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


def _parsed(values: pl.DataFrame) -> pl.DataFrame:
    """Adds `number` and `vector`, which are null throughout a property that is neither."""
    value = pl.col("value")
    values = values.with_columns(
        pl.when(pl.col("datatype") == IRI_DATATYPE).then(without_namespace(value)).otherwise(value)
    )
    distinct = values.select("property", "value").unique()
    rest = distinct.filter(value.str.contains(r"\d").mean().over("property") >= PARSED)
    forms = []
    for form, parse, shape in PARSERS:
        shaped = value.str.contains(shape).mean().over("property") >= PARSED
        tried = rest.filter(shaped).with_columns(parse(value).over("property").alias(form))
        fits = pl.col(form).is_not_null().mean().over("property") >= PARSED
        forms.append(tried.filter(fits))
        rest = rest.join(forms[-1], "property", "anti")
    parsed = pl.concat(forms, how="diagonal")
    return values.join(parsed, ["property", "value"], "left", maintain_order="left")


def _worded(values: pl.DataFrame) -> pl.DataFrame:
    """One text for each entity and property. Whole numbers may be codes, and count as text too."""
    number = pl.col("number")
    is_measure = ((number != number.round()).mean() > 0.1) | pl.col("vector").is_not_null().any()
    value = pl.col("value").str.replace(r"^(\d+)\.0$", "$1")
    return (
        values.filter(~is_measure.fill_null(False).over("property"))
        .group_by("property", "entity", maintain_order=True)
        .agg(text=value.sort().head(MOST_TEXTS).str.join(" ").str.head(LONGEST_TEXT))
    )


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
    yield from _places(numbers)
    for name, rows in _by_property(values.drop_nulls("vector")):
        width = int(np.bincount(rows["vector"].list.len()).argmax())
        rows = rows.filter(pl.col("vector").list.len() == width)
        rows = rows.unique("entity", keep="first", maintain_order=True)
        vectors = np.nan_to_num(rows["vector"].list.to_array(width).to_numpy(), posinf=0, neginf=0)
        yield _field((name,), Form.VECTOR, rows["entity"], vectors, count_peers(rows["value"]))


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
    key = pl.select(local_name(pl.lit(properties[0]))).item()
    return Field(properties, key, form, entities.to_numpy(), values, peers)


def count_peers(values: pl.Series) -> Floats:
    """A value seen once recurs as often as Good and Turing expect: ids hardly do, and years do."""
    counts = values.to_frame("value").select(pl.len().over("value")).to_series().to_numpy()
    unseen = np.clip(
        (counts == 2).sum() / max((counts == 1).sum(), 1), min(0.02, 1 / len(counts)), 1
    )
    return np.maximum(counts - 1, unseen).astype(np.float32)
