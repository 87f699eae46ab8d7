"""Inputs for the timing scripts. Each function fills a folder with two graphs and their links."""

from pathlib import Path

import numpy as np
import polars as pl

import kgweld
from kgweld.evaluation.generator import GraphPair, generate
from kgweld.evaluation.registers import generate_registers
from kgweld.io.readers.benchmarks import read_benchmark

LABEL = "http://www.w3.org/2000/01/rdf-schema#label"
DENSITY = 2.2  # which gives four edges to an entity


def graphs(folder: Path, size: int, seed: int = 0) -> None:
    _as_triples(folder, generate(size, seed=seed, density=DENSITY))


def tables(folder: Path, size: int, seed: int = 0) -> None:
    made = generate_registers(size, seed=seed)
    for name in ("left", "right", "gold"):
        getattr(made, name).write_csv(folder / f"{name}.csv")


def hub(folder: Path, size: int) -> None:
    """Every entity has one further neighbour, the same for all."""
    made = generate(size, density=DENSITY)
    sides = [
        pl.concat([side, side.select("subject", predicate=pl.lit("in"), object=pl.lit(centre))])
        for side, centre in zip((made.left, made.right), made.gold.row(0), strict=True)
    ]
    _as_triples(folder, GraphPair(*sides, made.gold))


def chain(folder: Path, size: int) -> None:
    ids = "n" + pl.int_range(size, eager=True).cast(pl.String)
    edges = pl.DataFrame({"subject": ids[:-1], "predicate": "next", "object": ids[1:]})
    _as_triples(folder, GraphPair(edges, edges, pl.DataFrame({"left": ids, "right": ids})))


def equal_names(folder: Path, size: int) -> None:
    made = generate(size, density=DENSITY, named=1)
    name = pl.when(pl.col("predicate").is_in(["name", "label"])).then(pl.lit("Main Street"))
    sides = [side.with_columns(object=name.otherwise("object")) for side in (made.left, made.right)]
    _as_triples(folder, GraphPair(*sides, made.gold))


def benchmark(folder: Path, source: Path, named: bool) -> None:
    pair = read_benchmark(source)
    export(folder, [pair.left, pair.right], pair.gold, 0.3, named)


def _as_triples(folder: Path, made: GraphPair) -> None:
    export(folder, [kgweld.read(made.left), kgweld.read(made.right)], made.gold, 0.1, True)


def export(
    folder: Path, graphs: list[kgweld.Graph], gold: pl.DataFrame, seed_share: float, named: bool
) -> None:
    """Ids are opaque and shuffled, so that only labels hold names."""
    random, gold = np.random.default_rng(0), gold.sort("left")
    for side, graph in zip(("left", "right"), graphs, strict=True):
        numbers = pl.Series(random.permutation(graph.entities.height)).cast(pl.String)
        ids, iris = graph.entities["id"], f"http://{side}.example/e" + numbers
        head, tail, own = (
            pl.col(name).replace_strict(ids, iris) for name in ("head", "tail", "id")
        )
        relation = pl.col("relation").str.extract(r"([^/]*)$")
        text = pl.col("label").str.replace_all(r'["\\]', r"\$0")
        edges = graph.edges.select(
            line=pl.format(f"<{{}}> <http://{side}.example/{{}}> <{{}}> .", head, relation, tail)
        )
        labels = graph.entities.drop_nulls().select(
            line=pl.format(f'<{{}}> <{LABEL}> "{{}}" .', own, text)
        )
        lines = pl.concat([edges, labels]) if named else edges
        lines.write_csv(folder / f"{side}.nt", include_header=False, quote_style="never")
        gold = gold.with_columns(pl.col(side).replace_strict(ids, iris))
    gold = gold[random.permutation(gold.height)]
    gold.head(round(seed_share * gold.height)).write_csv(folder / "seeds.csv")
    gold.write_csv(folder / "gold.csv")
