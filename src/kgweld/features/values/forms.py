"""Which properties are worth comparing, and whether they hold numbers, vectors or words."""

import polars as pl

from kgweld.core.graph import IRI_DATATYPE
from kgweld.core.literals import PLACEHOLDER, as_number, as_vector, as_year, is_counter
from kgweld.core.names import local_names

MOST_PROPERTIES = 500  # the most used ones of each graph
MOST_TEXTS, LONGEST_TEXT = 16, 200  # of one property of one entity
PARSED = 0.8  # the share of a property's values that must have a form
# In this order, each on the properties whose values look as if it might take them.
PARSERS = (
    ("number", as_year, r"^\s*(?:19|20)\d{6}\s*$|\d[-./ ]\w+[-./ ]\d|, \d{4}"),
    ("number", as_number, ""),
    ("vector", as_vector, r"\."),
)


def informative(values: pl.DataFrame, pinned: list[str]) -> pl.DataFrame:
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


def typed(values: pl.DataFrame) -> pl.DataFrame:
    """Adds `number` and `vector`, which are null throughout a property that is neither."""
    value = pl.col("value")
    values = values.with_columns(
        pl.when(pl.col("datatype") == IRI_DATATYPE).then(local_names(value)).otherwise(value)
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


def as_words(values: pl.DataFrame) -> pl.DataFrame:
    """One text for each entity and property. Whole numbers may be codes, and count as text too."""
    number = pl.col("number")
    is_measure = ((number != number.round()).mean() > 0.1) | pl.col("vector").is_not_null().any()
    value = pl.col("value").str.replace(r"^(\d+)\.0$", "$1")
    return (
        values.filter(~is_measure.fill_null(False).over("property"))
        .group_by("property", "entity", maintain_order=True)
        .agg(text=value.sort().head(MOST_TEXTS).str.join(" ").str.head(LONGEST_TEXT))
    )
