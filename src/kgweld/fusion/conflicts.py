"""Values on which the sources disagree, and the user's rules for them."""

from collections.abc import Mapping

import polars as pl

from kgweld.core.errors import InputError
from kgweld.core.graph import RDF_TYPE
from kgweld.core.literals import PLACEHOLDER, as_number
from kgweld.core.names import called, local_names
from kgweld.io.readers.cim import ENUMERATION

SLOT = ["entity", "property", "language"]
STATISTICS = ("mean", "min", "max")
COMPUTED = "(mean)"  # the source of a value that no source has


def resolve(
    attributes: pl.DataFrame, rules: Mapping[str, str], sources: list[str]
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The attributes that stay, and every value that is in a conflict."""
    conflicts = _conflicting(attributes)
    names = attributes.select("source_property", "property").unique()
    rule_of: dict[str, str] = {}
    for name, given in rules.items():
        if given not in (*STATISTICS, *(f"prefer:{source}" for source in sources)):
            raise InputError(
                f"There is no rule {given!r}",
                f"Give mean, min, max, or prefer: and one of {', '.join(sources)}.",
            )
        found = called(name, names["source_property"].to_list(), "--rule")
        rule_of |= dict.fromkeys(
            names.filter(pl.col("source_property").is_in(found))["property"], given
        )
    rule, number = pl.col("rule"), pl.col("number")
    preferred = rule == "prefer:" + pl.col("source")
    # A rule holds only where it can: the source has a value, or all the values are numbers.
    numeric = number.is_not_null().all().over("conflict")
    judged = conflicts.with_columns(
        rule=pl.col("property").replace_strict(rule_of, default=None, return_dtype=pl.String)
    ).with_columns(
        kept=pl.when(preferred.any().over("conflict"))
        .then(preferred)
        .when(numeric & (rule == "min"))
        .then(number == number.min().over("conflict"))
        .when(numeric & (rule == "max"))
        .then(number == number.max().over("conflict"))
        .otherwise(~(numeric & (rule == "mean")).fill_null(False))
    )
    means = (
        judged.filter(rule == "mean", ~pl.col("kept"))
        .group_by(SLOT, maintain_order=True)
        .agg(value=number.mean().round_sig_figs(15).cast(pl.String))
        .with_columns(source=pl.lit(COMPUTED), source_property="property", kept=True)
    )
    dropped = judged.filter(~pl.col("kept"))["row"]
    kept = attributes.filter(~pl.int_range(pl.len()).is_in(dropped.implode()))
    listed = pl.concat([judged, means], how="diagonal").select(*SLOT, "source", "value", "kept")
    return (
        pl.concat([kept, means.drop("kept")], how="diagonal"),
        listed.sort(SLOT, maintain_order=True),
    )


def _conflicting(attributes: pl.DataFrame) -> pl.DataFrame:
    """The values of each entity's property for which no one source has all the values.

    `187` and `187.0` are one value. Classes only add up, and never conflict.
    """
    value = pl.col("value")
    rows = attributes.with_row_index("row")
    rows = rows.filter(pl.col("property") != RDF_TYPE, ~value.str.contains(PLACEHOLDER))
    rows = rows.with_columns(conflict=pl.struct(SLOT).hash())
    rows = rows.filter(pl.col("source").n_unique().over("conflict") > 1)
    rows = rows.with_columns(number=as_number(pl.col("value")).over("source", "property"))
    meaning = pl.coalesce(
        # Leading zeros make a code, and a float holds only 15 digits.
        pl.when(~value.str.contains(r"^\s*(?:0\d|-?\d{16})")).then(
            pl.col("number").cast(pl.String)
        ),
        pl.when(value.str.contains(ENUMERATION)).then(local_names(value)),
        value.str.strip_chars(),
    )
    own, everyones = (
        meaning.n_unique().over("conflict", "source"),
        meaning.n_unique().over("conflict"),
    )
    return rows.with_columns(is_partial=own < everyones).filter(
        pl.col("is_partial").all().over("conflict")
    )
