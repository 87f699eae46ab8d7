"""The review page: one HTML file, whose JSON data is only ever shown as text."""

import hashlib
import json
from base64 import b64encode
from collections.abc import Mapping
from os.path import commonpath
from typing import Any

import numpy as np
import polars as pl

from kgweld.core.names import NAMESPACE
from kgweld.io.pages import asset, render_page
from kgweld.results.store import EvidenceStore
from kgweld.results.tables import SIDES
from kgweld.review.queue import review_queue

MOST_LINKS, MOST_UNMATCHED = 20_000, 10_000  # the second for each side
MOST_EDGES, MOST_VALUES, MOST_AGREEMENTS = 200_000, 200_000, 100_000
LONGEST_VALUE = 300


def render(store: EvidenceStore, relations: pl.DataFrame, run: Mapping[str, Any]) -> str:
    script = "\n".join(asset("kgweld.review", f"{n}.js") for n in ("model", "detail", "app"))
    return render_page(
        "kgweld.review",
        style=asset("kgweld.review", "page.css"),
        script=script,
        digest=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=_data(store, relations, run).replace("<", "\\u003c"),
    )


def _data(store: EvidenceStore, relations: pl.DataFrame, run: Mapping[str, Any]) -> str:
    """The page's data as JSON, with tables by column. An entity is its row in `entities`."""
    queue = review_queue(store)
    listed = _listed(store, queue)
    tables = _tables(store, listed, queue) | {"relations": relations.head(500)}
    found = store.wanted(store.links).filter(origin="found")["confidence"].to_numpy()
    names = [[source["name"] for source in run["inputs"][side]] for side in SIDES]
    identity = store.entities["id"].str.join("\n").item()
    limits = {"edges": MOST_EDGES, "values": MOST_VALUES, "agreements": MOST_AGREEMENTS}
    summary = {
        # Answers belong to the two graphs, and so outlast a new run on them.
        "key": hashlib.sha256(identity.encode()).hexdigest()[:16],
        "inputs": [commonpath(each) for each in names],
        # The downloads replace the run's own files, so they have to hold those pairs too.
        "seeds": store.links.filter(origin="seed").select(SIDES).rows(),
        "rejected": store.rejected.rows(),
        "namespace": NAMESPACE,
        "is_cut": any(tables[name].height == most for name, most in limits.items()),
        "histogram": np.bincount(
            (found * 100 + 1e-6).astype(int).clip(0, 99), minlength=100
        ).tolist(),
        "entities": store.entities.height,
        **{name: run[name] for name in ("graphs", "counts", "notes", "settings")},
    }
    columns = (f'"{name}":{_by_column(table)}' for name, table in tables.items())
    return "{" + ",".join([f'"summary":{json.dumps(summary)}', *columns]) + "}"


def _listed(store: EvidenceStore, queue: pl.DataFrame) -> pl.DataFrame:
    """The entities to list: the queue, the least sure links, and the likeliest unmatched."""
    links, parts = pl.concat([store.links, store.wanted(store.links)]), []
    links = links.unique(SIDES, keep="last", maintain_order=True).tail(MOST_LINKS)
    for side in SIDES:
        hope = store.candidates.group_by(id=side).agg(pl.col("confidence").max())
        unmatched = (
            store.entities.filter(side=side)
            .join(store.links, left_on="id", right_on=side, how="anti")
            .join(hope, "id", "left")
            .sort("wanted", "confidence", "id", descending=[True, True, False], nulls_last=True)
        )
        ids = pl.concat([queue[side], links[side], unmatched["id"].head(MOST_UNMATCHED)])
        parts.append(
            pl.DataFrame(
                {"side": side, "id": ids.unique(maintain_order=True)},
                dict.fromkeys(["side", "id"], pl.String),
            )
        )
    listed = pl.concat(parts).with_columns(rank=pl.int_range(pl.len()).over("side"))
    return listed.sort("rank", "side")


def _tables(
    store: EvidenceStore, listed: pl.DataFrame, queue: pl.DataFrame
) -> dict[str, pl.DataFrame]:
    """The page's tables, with numbers in place of entity ids.

    Where facts have to be cut, those of the entities that are listed first stay.
    """
    ranked = store.entities.join(listed, ["side", "id"], "left", maintain_order="left")
    ranked = ranked.sort("rank", "side", nulls_last=True, maintain_order=True).with_row_index(
        "number"
    )

    def numbered(table: pl.DataFrame, *columns: str) -> pl.DataFrame:
        if store.entities.height > 2 * listed.height:  # spares most of the joins
            is_listed = pl.col(columns).is_in(listed["id"].implode())
            table = table.lazy().filter(pl.any_horizontal(is_listed)).collect()
        for column in columns:
            own = ranked.filter(side=column) if column in SIDES else ranked
            keys = [] if column in SIDES else ["side"]
            numbers = own.select(*keys, "number", pl.col("id").alias(column))
            table = table.join(numbers, [*keys, column], maintain_order="left")
            table = table.with_columns(pl.col("number").alias(column)).drop("number")
        first = pl.min_horizontal(columns)
        return (
            table.filter(first < listed.height)
            .sort(first, maintain_order=True)
            .drop("side", strict=False)
        )

    links = store.links.select(*SIDES, "confidence", "origin", "group")
    tables = {
        "links": numbered(links, *SIDES),
        "candidates": numbered(store.candidates.drop("unit"), *SIDES).head(4 * listed.height),
        "edges": numbered(store.edges, "head", "tail").head(MOST_EDGES),
        "values": numbered(store.values, "entity").head(MOST_VALUES),
        "agreements": numbered(store.agreements, *SIDES).head(MOST_AGREEMENTS),
        "queue": numbered(queue.with_row_index("place"), *SIDES).sort("place").drop("place"),
    }
    for name, column in (("values", "value"), ("edges", "values")):
        tables[name] = tables[name].with_columns(pl.col(column).str.head(LONGEST_VALUE))
    ends = ("left", "right", "head", "tail", "entity")
    used = pl.concat(t[c] for t in tables.values() for c in t.columns if c in ends).unique()
    entities = ranked.filter(pl.col("rank").is_not_null() | pl.col("number").is_in(used.implode()))
    tables["entities"] = entities.select(
        "number",
        "id",
        "label",
        "wanted",
        right=pl.col("side") == "right",
        listed=pl.col("rank").is_not_null(),
    )
    return tables


def _by_column(table: pl.DataFrame) -> str:
    """A table as a JSON object of columns.

    A column of few distinct texts becomes those texts, and a number for each row.
    """

    def packed(name: str) -> pl.Expr:
        column = pl.col(name)
        if name != "relation" and not name.endswith("property"):
            return column.implode()
        texts, codes = column.unique().sort().implode(), (column.rank("dense") - 1).implode()
        return pl.struct(texts=texts, codes=codes).alias(name)

    return table.select(map(packed, table.columns)).write_ndjson().strip()
