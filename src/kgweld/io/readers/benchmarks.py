"""Benchmark folders in the DBP15K and OpenEA layouts."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from kgweld.core.errors import InputError
from kgweld.core.graph import EDGE_SCHEMA, Graph
from kgweld.io.readers.facts import Facts, build_graph, plain_values
from kgweld.io.readers.files import open_file

PAIR = ["left", "right"]


@dataclass(frozen=True)
class Benchmark:
    """The two graphs of a benchmark, with its gold links and published splits."""

    left: Graph
    right: Graph
    gold: pl.DataFrame  # left, right
    folds: list[pl.DataFrame]  # the seeds of each published split, if there are any


def read_benchmark(folder: Path, translated: bool = False) -> Benchmark:
    """Read a folder in the DBP15K or OpenEA layout.

    Entities get their IRIs as ids, since the files' numbers give the gold links away.
    """
    if (folder / "ent_ids_1").is_file():
        iris = pl.concat(_columns(folder / f"ent_ids_{side}", ["key", "iri"]) for side in (1, 2))
        left, right = (_numbered_graph(folder, side, iris) for side in (1, 2))
        names = ["ref_ent_ids"]
        if (folder / "sup_ent_ids").is_file():
            names.append("sup_ent_ids")
        gold = pl.concat(_named(_columns(folder / n, PAIR), PAIR, iris, folder / n) for n in names)
        if translated:
            left, right = (_translated(graph, folder, iris) for graph in (left, right))
        return Benchmark(left, right, gold.unique(), [])
    if not (folder / "rel_triples_1").is_file():
        raise InputError(
            "It is no benchmark folder",
            "Give one with ent_ids_1 (DBP15K) or rel_triples_1 (OpenEA), or use `kgweld align`.",
            folder,
        )
    if translated:
        raise InputError("OpenEA folders have no translated names", "Use --evidence names.", folder)
    gold = _columns(folder / "ent_links", PAIR)
    left, right = (
        _graph(path, _columns(path, list(EDGE_SCHEMA)), gold[side])
        for path, side in zip(
            [folder / "rel_triples_1", folder / "rel_triples_2"], PAIR, strict=True
        )
    )
    folds = [_columns(path, PAIR) for path in sorted(folder.glob("*fold/*/train_links"))]
    return Benchmark(left, right, gold, folds)


def with_attribute_names(data: Benchmark, folder: Path) -> Benchmark:
    """Add the attribute names of `training_attrs_*` to both graphs, with empty values.

    Each line there has an IRI, and then the attributes that it has.
    """

    def described(graph: Graph, side: int) -> Graph:
        lines = pl.Series(open_file(folder / f"training_attrs_{side}", "tsv").text().splitlines())
        fields = lines.str.split("\t").list
        rows = pl.DataFrame({"entity": fields.first(), "property": fields.slice(1), "value": ""})
        rows = rows.explode("property").drop_nulls().unique()
        known = rows.join(graph.entities, left_on="entity", right_on="id", how="semi")
        return replace(graph, attributes=plain_values(known))

    return replace(data, left=described(data.left, 1), right=described(data.right, 2))


def _numbered_graph(folder: Path, side: int, iris: pl.DataFrame) -> Graph:
    path, relations = folder / f"triples_{side}", folder / f"rel_ids_{side}"
    edges = _named(_columns(path, list(EDGE_SCHEMA)), ["head", "tail"], iris, path)
    if relations.is_file():
        edges = _named(edges, ["relation"], _columns(relations, ["key", "iri"]), path)
    return _graph(path, edges, _columns(folder / f"ent_ids_{side}", ["key", "iri"])["iri"])


def _graph(path: Path, edges: pl.DataFrame, ids: pl.Series) -> Graph:
    return build_graph([Facts(open_file(path).source(), edges, declared=ids)])


def _translated(graph: Graph, folder: Path, iris: pl.DataFrame) -> Graph:
    path = folder / "translated_names.json"
    try:
        entries = json.loads(open_file(path, "csv").content)
        names = {str(key): " ".join(words) for key, words in entries}
    except (TypeError, json.JSONDecodeError) as error:
        raise InputError(
            f"It cannot be read ({error})", "Give a list of [id, words].", path
        ) from error
    labels = iris.select(id="iri", label=pl.col("key").replace_strict(names, default=None)).unique(
        "id"
    )
    entities = graph.entities.select("id").join(labels, on="id", how="left", maintain_order="left")
    return replace(graph, entities=entities)


def _named(frame: pl.DataFrame, columns: list[str], iris: pl.DataFrame, path: Path) -> pl.DataFrame:
    iris = iris.unique("key")
    named = frame.with_columns(
        pl.col(columns).replace_strict(iris["key"], iris["iri"], default=None)
    )
    return _complete(named, "This line uses a number that no id file lists", path)


def _columns(path: Path, names: list[str]) -> pl.DataFrame:
    lines = pl.Series(open_file(path, "tsv").text().rstrip().split("\n"))
    fields = lines.str.strip_chars_end("\r").str.split_exact("\t", len(names) - 1)
    frame = fields.struct.rename_fields(names).struct.unnest()
    return _complete(frame, f"This line does not have {len(names)} tab-separated fields", path)


def _complete(frame: pl.DataFrame, problem: str, path: Path) -> pl.DataFrame:
    gaps = frame.select(pl.any_horizontal(pl.all().is_null()).arg_true()).to_series()
    if len(gaps):
        raise InputError(problem, "Download the benchmark again.", path, gaps[0] + 1)
    return frame
