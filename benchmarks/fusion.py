"""The figures on fusion and review in docs/benchmarks.md.

python benchmarks/fusion.py DATA
"""

import sys
from itertools import combinations
from pathlib import Path
from statistics import mean

import networkx
import polars as pl

import kgweld
from kgweld.core.settings import BenchmarkEvidence
from kgweld.evaluation.protocols import load, seed_sets
from kgweld.review.queue import review_queue

ANSWERS, SPLITS = 200, 3
Pair = tuple[str, str]


def five_graphs(folder: Path) -> None:
    """Each way is judged on the pairs that its clusters imply, one pair of graphs at a time."""
    graphs = {path.stem: kgweld.read(path) for path in sorted(folder.glob("*.nt"))}
    home = {id: name for name, graph in graphs.items() for id in graph.entities["id"]}
    seeds, gold = (
        [tuple(line.split()) for line in (folder / name).read_text().splitlines()]
        for name in ("seeds.tsv", "gold.tsv")
    )

    def between(pairs: list[Pair], *names: str) -> set[Pair]:
        ordered = (tuple(sorted(pair, key=home.get)) for pair in pairs)
        return {pair for pair in ordered if (home[pair[0]], home[pair[1]]) == names}

    def f1(clusters: list[list[str]]) -> float:
        implied = [pair for cluster in clusters for pair in combinations(cluster, 2)]
        correct = judged = wanted = 0
        for names in combinations(graphs, 2):
            made, truth = between(implied, *names) - between(seeds, *names), between(gold, *names)
            known = {id for pair in truth for id in pair}
            correct, wanted = correct + len(made & truth), wanted + len(truth)
            judged += sum(not known.isdisjoint(pair) for pair in made)
        return 2 * correct / (judged + wanted)

    closure = networkx.Graph()
    for left, right in combinations(graphs, 2):
        alignment = kgweld.align(graphs[left], graphs[right], seeds=between(seeds, left, right))
        closure.add_edges_from(alignment.links.select("left", "right").rows())
    print(
        f"| Pairwise runs, then closure | {f1(list(networkx.connected_components(closure))):.3f} |"
    )
    print(f"| Pairwise runs, no clusters | {f1(list(closure.edges)):.3f} |")
    members = kgweld.fuse(*graphs.values(), seeds=seeds).members
    print(f"| fuse | {f1(members.group_by('id').agg('source_id')['source_id'].to_list()):.3f} |")


def review(folder: Path) -> None:
    """The gold accepts a pair, or rejects it and picks the counterpart. It skips unknown ones."""
    data, gains = load(folder, BenchmarkEvidence.STRUCTURE), {"queue": [], "random links": []}
    right_of, left_of = dict(data.gold.rows()), dict(data.gold.select("right", "left").rows())
    for split, seeds in enumerate(seed_sets(data, 0.02, SPLITS)):

        def run(accepted: list[Pair], rejected: list[Pair], seeds: pl.DataFrame = seeds) -> tuple:
            alignment = kgweld.align(
                data.left,
                data.right,
                seeds=[*seeds.rows(), *accepted],
                reject=rejected or None,
                same_ids=False,
            )
            # Answers count as links found, so that every run is scored on the same gold.
            links = alignment.links.select("left", "right").join(seeds, ["left", "right"], "anti")
            test = data.gold.join(seeds, ["left", "right"], "anti")
            return alignment, kgweld.evaluate(links, test).f1

        first, before = run([], [])
        links = first.links.filter(origin="found").select("left", "right")
        shuffled = links.sample(fraction=1, shuffle=True, seed=split)
        for name, pairs in (("queue", review_queue(first._store)), ("random links", shuffled)):
            known = [(a, b) for a, b in pairs.rows() if a in right_of or b in left_of][:ANSWERS]
            accepted = [(a, right_of[a]) for a, _ in known if a in right_of]
            rejected = [(a, b) for a, b in known if right_of.get(a) != b]
            gains[name].append(run(accepted, rejected)[1] - before)
    for name, each in gains.items():
        print(f"| {name} | {mean(each):+.4f} | {', '.join(f'{gain:+.4f}' for gain in each)} |")


if __name__ == "__main__":
    data = Path(sys.argv[1])
    five_graphs(data / "tasks/dbp5l")
    review(data / "benchmarks/dbp15k_zh_en")
