"""Attribute vectors: an entity's name, the names of its attributes, and its numbers."""

import numpy as np
import polars as pl
from scipy.sparse import hstack

from kgweld.core.candidates import Candidates
from kgweld.core.graph import IRI_DATATYPE
from kgweld.core.kernels import Floats
from kgweld.core.literals import as_number
from kgweld.core.names import name_keys
from kgweld.core.sparse import Csr
from kgweld.features.text.vectors import Tokens, hash_words, normalise, spelling_vectors, tf_idf
from kgweld.features.values.comparisons import LEAST_SPREAD
from kgweld.methods.ipea.choice import defer_acceptance
from kgweld.methods.problem import Problem

PROPERTY_WEIGHT = 0.5
LEAST_CORRELATION, FEWEST_PAIRS = 0.9, 10  # for numeric properties with different names


def attribute_vectors(problem: Problem, known: Candidates) -> Csr:
    """A unit vector for each entity of both graphs, shaped (entities, features).

    The `known` pairs show which numeric properties correspond.
    """
    count, first_right = sum(known.shape), known.shape[0]
    names = normalise(pl.concat(problem.names))
    left, right = problem.values
    right = right.with_columns(pl.col("entity") + first_right)
    parts = [
        spelling_vectors(names).matrix(),
        _property_names(left, right, count).matrix() * PROPERTY_WEIGHT,
        _numbers(left, right, known).matrix(),
    ]
    return Csr.of(hstack(parts, format="csr")).unit()


def _property_names(left: pl.DataFrame, right: pl.DataFrame, count: int) -> Csr:
    """TF-IDF vectors of the names of each entity's properties and classes.

    A name that only one graph uses says nothing, and is left out.
    """
    is_class = pl.col("datatype") == IRI_DATATYPE
    name = name_keys(pl.when(is_class).then("value").otherwise("property")).alias("name")
    left, right = (values.select("entity", name) for values in (left, right))
    shared = pl.concat([left.join(right, "name", "semi"), right.join(left, "name", "semi")])
    hashes = hash_words(shared["name"])
    return tf_idf([Tokens(shared["entity"].to_numpy(), hashes)], count)


def _numbers(left: pl.DataFrame, right: pl.DataFrame, known: Candidates) -> Csr:
    """Each standard score z as (cos z, sin z), so that a dot product adds up cos(z - z').

    Unlike the bare scores, that works for a single property, and a missing value adds nothing.
    """
    left, right = (
        values.with_columns(number=as_number(pl.col("value")).over("property"))
        .drop_nulls("number")
        .group_by("entity", "property")
        .agg(pl.col("number").median())
        .sort("entity", "property")
        for values in (left, right)
    )
    columns = _corresponding(left, right, known).with_row_index("column")
    number = pl.col("number")
    spread = pl.max_horizontal(number.std(), LEAST_SPREAD * number.abs().mean(), 1e-12)
    scores = pl.concat(
        values.join(columns, left_on="property", right_on=side, maintain_order="left").select(
            "entity", "column", z=((number - number.mean()) / spread).over("column")
        )
        for side, values in (("left", left), ("right", right))
    )
    entity, column = scores["entity"].to_numpy(), scores["column"].to_numpy()
    angles: Floats = scores["z"].to_numpy()
    return Csr.summing(
        np.tile(entity, 2),
        np.concatenate([2 * column, 2 * column + 1]),
        np.concatenate([np.cos(angles), np.sin(angles)]),
        (sum(known.shape), 2 * columns.height),
    ).unit()


def _corresponding(left: pl.DataFrame, right: pl.DataFrame, known: Candidates) -> pl.DataFrame:
    """Pairs of numeric properties that have one name, or that rise together on the known pairs."""
    ours, theirs = (
        values.select(pl.col("property").unique().sort().alias(side))
        .with_columns(name=name_keys(pl.col(side)))
        .with_row_index(f"{side} number")
        for side, values in (("left", left), ("right", right))
    )
    named_alike = ours.join(theirs, "name").select("left", "right", score=pl.lit(2.0))
    pairs = pl.DataFrame({"entity": known.left, "partner": known.right + known.shape[0]})
    correlated = (
        left.filter(~pl.col("property").is_in(named_alike["left"].implode()))
        .join(pairs, "entity")
        .join(right, left_on="partner", right_on="entity")
        .group_by(left="property", right="property_right")
        .agg(score=pl.corr("number", "number_right", method="spearman"), pairs=pl.len())
        .filter(pl.col("score").is_between(LEAST_CORRELATION, 2), pl.col("pairs") >= FEWEST_PAIRS)
    )
    scored = pl.concat([named_alike, correlated.drop("pairs")]).join(ours, "left")
    scored = scored.join(theirs, "right")
    rows, columns, score = (scored[c].to_numpy() for c in ("left number", "right number", "score"))
    chosen = defer_acceptance(Candidates.of(rows, columns, score, (ours.height, theirs.height)))
    return pl.DataFrame(
        {"left": ours["left"].gather(chosen.left), "right": theirs["right"].gather(chosen.right)}
    )
