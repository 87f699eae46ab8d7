"""Which properties are worth comparing, and whether they hold numbers, vectors, codes or words."""

import polars as pl

from kgweld.core.graph import IRI_DATATYPE
from kgweld.core.literals import STAND_IN, as_number, as_vector, as_year, counts_rows, is_counter
from kgweld.core.names import local_names
from kgweld.core.parameters import PARAMETERS

MOST_PROPERTIES = 500  # the most used ones of each graph
MOST_TEXTS = 16  # of one property of one entity
# Five letters or digits with a digit among them, and no word, fraction or unit.
CODE = r"^[\s(+]*(?:[A-Za-z]{1,4}[ :_/-]?)?\w*\d[\w\s()/.:-]*$"
NO_CODE = r"^\W*(?:\w\W*){0,4}$|\p{L}{3}\s|\s\p{L}{3}|^\d+\.\d+$|\d\s*[^\W\d]{1,4}$"
SCRAMBLED = r"^\S*\d[A-Za-z]+\d\S*$"


def informative(values: pl.DataFrame, pinned: list[str], doubtful: list[str]) -> pl.DataFrame:
    """Without placeholders, rare properties and row numbers, which agree by accident.

    Adds `is_doubtful`, for runs of numbers that may be either customer numbers or row numbers.
    """
    value, name = pl.col("value"), pl.col("property")
    values = values.filter(~value.str.contains(STAND_IN))
    used = (
        values.group_by("property")
        .agg(pl.len(), is_counter=is_counter(value), counts_rows=counts_rows(value))
        .with_columns(is_pinned=name.is_in(pinned))
        .filter(pl.col("is_pinned") | ~(pl.col("is_counter") & pl.col("counts_rows")))
        .sort("is_pinned", "len", "property", descending=True)
        .select(
            name, is_doubtful=(pl.col("is_counter") | name.is_in(doubtful)) & ~pl.col("is_pinned")
        )
    )
    return values.join(used.head(MOST_PROPERTIES), "property", maintain_order="left")


def typed(values: pl.DataFrame) -> pl.DataFrame:
    """Adds `year`, `number`, `vector` and `code`. A property has at most one of them."""
    value = pl.col("value")
    values = values.with_columns(
        pl.when(pl.col("datatype") == IRI_DATATYPE).then(local_names(value)).otherwise(value)
    )
    distinct = values.select("property", "value", "is_doubtful").unique()
    rest, forms = distinct.filter(_mostly(value.str.contains(r"\d"))), []
    # In this order, each on the properties whose values look as if it might take them.
    for form, parse, is_shaped in (
        (
            "year",
            as_year,
            value.str.contains(r"^\s*(?:19|20)\d{6}\s*$|\d[-./ ]\w+[-./ ]\d|, \d{4}"),
        ),
        ("code", _as_code, _is_numeric_code(value) | pl.col("is_doubtful")),
        ("number", as_number, value.is_not_null()),
        ("vector", as_vector, value.str.contains(".", literal=True)),
        ("code", _as_code, _is_code(value)),
    ):
        tried = rest.filter(_mostly(is_shaped))
        tried = tried.with_columns(parse(value).over("property").alias(form))
        forms.append(tried.filter(_mostly(pl.col(form).is_not_null())))
        rest = rest.join(forms[-1], "property", "anti")
    parsed = pl.concat(forms, how="diagonal").drop("is_doubtful")
    return values.join(parsed, ["property", "value"], "left", maintain_order="left")


def as_words(values: pl.DataFrame) -> pl.DataFrame:
    """One text for each entity and property. Whole numbers and years count as text too."""
    number = pl.coalesce("number", pl.col("year").floor())
    is_whole = number == number.round()
    is_measure = ~_mostly(is_whole.fill_null(True)) | pl.col("vector").is_not_null()
    whole = pl.when(is_whole).then(number).cast(pl.Int64, strict=False)
    text = pl.coalesce("code", whole.cast(pl.String), number.cast(pl.String), "value")
    return (
        values.filter(~is_measure)
        .group_by("property", "entity", maintain_order=True)
        .agg(
            text=text.sort().head(MOST_TEXTS).str.join(" "),
            is_code=pl.col("code").is_not_null().all() & (pl.len() == 1),
            is_doubtful=pl.col("is_doubtful").first(),
        )
    )


def _mostly(holds: pl.Expr) -> pl.Expr:
    return holds.mean().over("property") >= PARAMETERS.parsed_share


def _is_numeric_code(value: pl.Expr) -> pl.Expr:
    """Amounts differ in length, often end in 0 and never start with it. Codes do not."""
    digits = value.str.extract(r"^\s*(\d{4,})(?:[.,]0)?\s*$")
    size = digits.str.len_bytes()
    is_even = (size >= 5) & (size == size.median().over("property"))
    is_padded = digits.str.starts_with("0").any().over("property")
    is_round = _mostly(digits.str.ends_with("0").fill_null(False))
    return ((is_even | (size >= 8) | is_padded) & digits.is_not_null() & ~is_round).fill_null(False)


def _is_code(value: pl.Expr) -> pl.Expr:
    return value.str.contains(SCRAMBLED) | (value.str.contains(CODE) & ~value.str.contains(NO_CODE))


def _as_code(values: pl.Expr) -> pl.Expr:
    """Codes and telephone numbers are grouped in many ways, and spreadsheets drop leading zeros."""
    bare = values.str.replace(r"^\s*(\d+)[.,]0\s*$", "$1").str.replace_all(r"[\W_]+", "")
    return bare.str.to_lowercase().str.replace(r"^0+(.)", "$1")
