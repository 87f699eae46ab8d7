"""The paper's case study and its harder forms: a dispatch graph is aligned with a copy.

python benchmarks/dispatch_alignment.py PLOT [--splits N] [--seed N] [--shares P ...]

Every method is scored on the same entities, those that are no seeds, in the closed setting.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
from matplotlib.figure import Figure
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from kgweld import Graph, dispatch
from kgweld.core.settings import Ipea, Setting, Settings
from kgweld.dispatch.graph.groups import DispatchGraph
from kgweld.evaluation.protocols import judge, pose
from kgweld.grid.manifest import Kind
from kgweld.methods.numbering import Numbered
from kgweld.methods.registry import matcher
from kgweld.runtime.execution import Execution, working
from kgweld.runtime.stages import Stages

EPISODES, DROPPED = 5200, 0.2
METHODS = {
    "Default": "fast",
    "IPEA": Ipea(),
    "DAT-style": Ipea.dat_style(),
    "CEA-style": Ipea.cea_style(),
}
Tables = tuple[pl.DataFrame, pl.DataFrame]  # groups with their means in per unit, and edges


def tables(graph: DispatchGraph) -> Tables:
    means = [
        pl.col(name) / (1 if each.kind == Kind.VOLTAGE else 100)
        for name, each in graph.manifest.indicators.items()
    ]
    edges = graph.transitions.select("head", "relation", "tail").unique(maintain_order=True)
    return graph.groups.select("id", *means), edges


def noisy(original: Tables, spread: float, random: np.random.Generator) -> Tables:
    groups, edges = original
    noise = [pl.col(c) + random.normal(0, spread, groups.height) for c in groups.columns[1:]]
    return groups.with_columns(noise), edges.filter(random.random(edges.height) >= DROPPED)


def regrouped(graph: DispatchGraph, records: pl.DataFrame) -> Tables:
    """The same tree, with the means and edges of other episodes."""
    caught = graph.matcher(graph.manifest.states(records)).argmax(axis=1)
    groups = pl.Series("group", graph.ids).gather(caught)
    return tables(replace(graph, records=records.with_columns(groups)))


def as_graph(own: Tables, ids: dict[str, str]) -> Graph:
    """Without rules and with new ids, which would give the answer away."""
    groups, edges = own
    groups = groups.with_columns(pl.col("id").replace_strict(ids))
    values = groups.unpivot(index="id").select(
        entity="id",
        property="variable",
        value=pl.col("value").cast(pl.String),
        datatype=pl.lit(None, pl.String),
        language=pl.lit(None, pl.String),
    )
    entities = groups.select("id", label=pl.lit(None, pl.String))
    return Graph(entities, edges.with_columns(pl.col("head", "tail").replace_strict(ids)), values)


def baselines(left: Tables, right: Tables, test: list[str]) -> dict[str, float]:
    """The Hungarian method on one kind of vector."""
    relations = sorted({*left[1]["relation"], *right[1]["relation"]})

    def means(own: Tables) -> np.ndarray:
        return (
            pl.DataFrame({"id": test}).join(own[0], "id", maintain_order="left")[:, 1:].to_numpy()
        )

    def counts(own: Tables) -> np.ndarray:
        table = np.zeros((len(test), 2, len(relations)))
        for head, relation, tail in own[1].iter_rows():
            for end, entity in enumerate((head, tail)):
                if entity in test:
                    table[test.index(entity), end, relations.index(relation)] += 1
        return table.reshape(len(test), -1)

    def hits(ours: np.ndarray, theirs: np.ndarray, metric: str) -> float:
        # Shuffled, so that ties do not fall on the diagonal.
        order = np.random.default_rng(0).permutation(len(test))
        rows, columns = linear_sum_assignment(
            np.nan_to_num(cdist(ours, theirs[order], metric), nan=1)
        )
        return float((rows == order[columns]).mean())

    return {
        "Attributes": hits(means(left), means(right), "sqeuclidean"),
        "Attributes, standardised": hits(means(left), means(right), "seuclidean"),
        "Relation counts": hits(counts(left), counts(right), "cosine"),
    }


def trial(
    left: Tables, right: Tables, share: float, random: np.random.Generator
) -> dict[str, float]:
    shared = random.permutation(sorted({*left[0]["id"]} & {*right[0]["id"]})).tolist()
    ids = [
        dict(zip(own[0]["id"], map(str, random.permutation(own[0].height)), strict=True))
        for own in (left, right)
    ]
    gold = pl.DataFrame([(ids[0][g], ids[1][g]) for g in shared], ["left", "right"], orient="row")
    count, scores = round(share * len(shared)), {}
    sides = Numbered.pair(as_graph(left, ids[0]), as_graph(right, ids[1]))
    problem = pose(sides, gold[:count], gold[count:], Setting.CLOSED)
    for name, method in METHODS.items():
        settings = Settings.of(method, "cpu")
        with working(settings.threads) as workers:
            matching = matcher(settings)(problem, settings, Stages(), Execution(workers))
        scores[name] = judge(matching, sides, gold[count:], Setting.CLOSED).hits_at_1
    return scores | baselines(left, right, shared[count:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plot", type=Path)
    parser.add_argument("--splits", type=int, default=1)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--shares", type=float, nargs="+", default=[0.1, 0.2, 0.3, 0.5])
    arguments = parser.parse_args()
    first, second = (
        dispatch.simulate(episodes=EPISODES, seed=2 * arguments.seed + n) for n in (0, 1)
    )
    graph, random = dispatch.build(first, tree="plain"), np.random.default_rng(arguments.seed)
    is_odd = pl.col("episode").cast(int) % 2 == 1
    original = tables(graph)
    forms = {
        "Noise 0.05 (the paper's)": lambda: (original, noisy(original, 0.05, random)),
        "Noise 0.5": lambda: (original, noisy(original, 0.5, random)),
        "Noise 1.0": lambda: (original, noisy(original, 1.0, random)),
        "Same tree, fresh episodes": lambda: (original, regrouped(graph, second.table)),
        "Same tree, two halves": lambda: [
            regrouped(graph, first.table.filter(half)) for half in (is_odd, ~is_odd)
        ],
    }
    print(f"{original[0].height} entities, {original[1].height} edges")
    figure = Figure(figsize=(13, 3.6), layout="constrained")
    panels = figure.subplots(1, len(forms), sharey=True)
    for panel, (form, copy) in zip(panels, forms.items(), strict=True):
        rows = pl.DataFrame(
            {"share": share} | trial(*copy(), share, random)
            for share in arguments.shares
            for _ in range(arguments.splits)
        )
        means = rows.group_by("share", maintain_order=True).mean()
        print(f"\n{form}\n{means.write_csv(separator='|', float_precision=3)}", flush=True)
        for name in means.columns[1:]:
            panel.plot(means["share"], means[name], "o-" if name in METHODS else ":", label=name)
        panel.set(title=form, xlabel="Seed share", ylabel="Hits@1, closed setting")
        panel.label_outer()
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=7)
    figure.savefig(arguments.plot, dpi=80)


if __name__ == "__main__":
    main()
