"""The speed table of docs/benchmarks.md: whole `kgweld align` processes, on Linux.

python benchmarks/speed.py DATA
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
import polars as pl

import kgweld
from kgweld.evaluation.generator import generate
from kgweld.readers.benchmarks import read_benchmark

LABEL = "http://www.w3.org/2000/01/rdf-schema#label"
REPEATS = 3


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


def time_align(folder: Path, **environment: str) -> tuple[float, float]:
    """Seconds, and peak memory in MB."""
    command = [
        sys.executable,
        "-m",
        "kgweld",
        "align",
        "left.nt",
        "right.nt",
        "--seeds",
        "seeds.csv",
        "-o",
        "run",
    ]
    start = time.perf_counter()
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.DEVNULL, env=os.environ | environment
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("kgweld failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def report(name: str, folder: Path, repeats: int = REPEATS, **environment: str) -> None:
    seconds, megabytes = zip(
        *(time_align(folder, **environment) for _ in range(repeats)), strict=True
    )
    f1 = kgweld.evaluate(folder / "run/links.csv", folder / "gold.csv").f1
    print(f"| {name} | {median(seconds):.1f} s | {max(megabytes):.0f} MB | {f1:.3f} |", flush=True)


def main(data: Path, folder: Path) -> None:
    for language in ("zh", "ja", "fr"):
        pair = read_benchmark(data / f"benchmarks/dbp15k_{language}_en")
        for named in (False, True):
            export(folder, [pair.left, pair.right], pair.gold, 0.3, named)
            report(f"DBP15K {language}-en, {'names' if named else 'structure'}", folder)
    report("The same, first run", folder, 1, NUMBA_CACHE_DIR=str(folder / "empty-cache"))
    for size in (20_000, 200_000):
        made = generate(size)
        export(folder, [kgweld.read(made.left), kgweld.read(made.right)], made.gold, 0.1, True)
        report(f"Generated, {size:,} entities a side", folder, 1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
