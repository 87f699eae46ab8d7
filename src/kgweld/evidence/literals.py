"""What a value's text stands for."""

import polars as pl


def local_name(name: pl.Expr) -> pl.Expr:
    """A property or class without its namespace, case and punctuation."""
    bare = name.str.replace(r"^(?i:[a-z][a-z0-9+.-]*://.*[/#]|urn:.*:)", "")
    return bare.str.to_lowercase().str.replace_all(r"[\W_]+", "")


def as_number(values: pl.Expr) -> pl.Expr:
    """The values of one property as numbers, or null."""
    number = values.str.strip_chars().cast(pl.Float64, strict=False)
    return pl.when(number.is_finite()).then(number)
