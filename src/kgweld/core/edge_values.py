"""The values on edges, and the parallel edges that they tell apart."""

import json
from collections.abc import Iterable, Iterator, Mapping

import polars as pl

from kgweld.core.graph import EDGE_SCHEMA, EDGE_VALUE_SCHEMA

TRIPLE = list(EDGE_SCHEMA)


def from_columns(triples: pl.DataFrame, columns: pl.DataFrame) -> pl.DataFrame:
    """The edge values of a table that has an edge in each row. `edge` is the row."""
    edges = triples.with_columns(edge=pl.int_range(pl.len()))
    texts = (each.list.join(";") if each.dtype == pl.List else each for each in columns)
    parts = [edges.with_columns(property=pl.lit(each.name), value=each) for each in texts]
    if not parts:
        return pl.DataFrame(schema=EDGE_VALUE_SCHEMA)
    values = pl.concat(parts).drop_nulls("value")
    return pl.concat([values, edges.join(values, "edge", "anti")], how="diagonal")


def from_mappings(edges: pl.DataFrame, values: Iterable[Mapping[str, str]]) -> pl.DataFrame:
    """The same, from the values of each row."""

    def cells() -> Iterator[tuple[int, str, str]]:
        for edge, held in enumerate(values):
            yield from ((edge, name, value) for name, value in held.items())

    rows = pl.DataFrame(cells(), list(EDGE_VALUE_SCHEMA.items())[3:], orient="row")
    return edges.with_columns(edge=pl.int_range(pl.len())).join(rows, "edge", "left")


def numbered(parts: list[pl.DataFrame]) -> pl.DataFrame:
    """The edge values of several files, with parallel edges numbered in the order of their values.

    Within a part, each edge has a number of its own. A lone edge without values needs no row.
    """
    edge = pl.col("edge").cast(pl.Int64)
    rows = pl.concat(p.with_columns(edge * len(parts) + n) for n, p in enumerate(parts))
    is_parallel = rows.select(edge.min().over(TRIPLE) != edge.max().over(TRIPLE)).to_series()
    lone, parallel = rows.filter(~is_parallel).drop_nulls("value"), rows.filter(is_parallel)
    numbers = (
        as_json(parallel)
        .sort("values", "edge")
        .select("edge", number=pl.int_range(1, pl.len() + 1).over(TRIPLE))
    )
    parallel = parallel.join(numbers, "edge").with_columns(edge="number").drop("number")
    return pl.concat([lone.with_columns(edge=pl.lit(1, pl.Int64)), parallel]).sort(pl.all())


def as_json(edge_values: pl.DataFrame) -> pl.DataFrame:
    """A row for each edge, whose `values` are a JSON object or null. Further columns stay."""
    pair = pl.struct(pl.col("property").alias("a"), pl.col("value").alias("b")).struct.json_encode()
    member = pair.str.slice(5).str.head(-1).str.replace(r'^("(?:[^"\\]|\\.)*"),"b"', "$1")
    members = pl.col("member").drop_nulls().sort().str.join(",")
    return (
        edge_values.with_columns(member=pl.when(pl.col("value").is_not_null()).then(member))
        .group_by(pl.exclude("property", "value", "member"), maintain_order=True)
        .agg(values=members)
        .with_columns(values=("{" + pl.col("values") + "}").replace("{}", None))
    )


def from_json(edges: pl.DataFrame, texts: pl.Series) -> pl.DataFrame:
    """Undo `as_json`."""
    objects = (json.loads(text or "{}").items() for text in texts)
    return from_mappings(edges, ({k: str(v) for k, v in own if v is not None} for own in objects))
