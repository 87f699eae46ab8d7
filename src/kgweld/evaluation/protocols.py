"""Running a benchmark folder, in the open or the closed setting."""

from dataclasses import asdict, replace
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
import polars as pl

from kgweld.alignment import align
from kgweld.errors import InputError
from kgweld.evaluation.metrics import Ranking, Score, evaluate, rank
from kgweld.graph import Graph
from kgweld.matching.fast import match
from kgweld.matching.numbering import Numbered
from kgweld.matching.problem import Problem
from kgweld.readers.benchmarks import Benchmark, read_benchmark
from kgweld.results import named_pairs
from kgweld.seeds import PAIR
from kgweld.settings import Evidence, Setting, Settings
from kgweld.stages import Progress, Stages

USUAL_SEED_SHARE = 0.3


def benchmark(
    folder: Path,
    *,
    setting: Setting = Setting.OPEN,
    evidence: Evidence = Evidence.STRUCTURE,
    seed_share: float | None = None,
    splits: int = 1,
    progress: Progress | None = None,
) -> dict[str, Any]:
    """Split the gold into seeds and test links `splits` times, and score each run.

    Without `seed_share` it uses the folder's own folds, or else a random 30%.
    """
    data = read_benchmark(folder, translated=evidence == Evidence.TRANSLATED)
    left, right = data.left, data.right
    if evidence == Evidence.STRUCTURE:
        left, right = _nameless(left), _nameless(right)
    rows = []
    for seeds in _seed_sets(data, seed_share, splits):
        test = data.gold.join(seeds, on=PAIR, how="anti")
        score: Score | Ranking
        if setting == Setting.CLOSED:
            score = rank(_closed_answers(left, right, seeds, test, progress), test)
        else:
            # In these data sets, equal IRIs would give the answers away.
            found = align(left, right, seeds=seeds, same_ids=False, progress=progress)
            score = evaluate(found, test)
        rows.append({"seeds": seeds.height, **asdict(score)})
    means = {name: mean(row[name] for row in rows) for name in rows[0]}
    return {"setting": setting, "evidence": evidence, "splits": rows, "mean": means}


def _seed_sets(data: Benchmark, share: float | None, splits: int) -> list[pl.DataFrame]:
    if share is None and data.folds:
        if splits > len(data.folds):
            raise InputError(
                f"The folder has only {len(data.folds)} folds",
                "Give --seed-share for random splits.",
            )
        return data.folds[:splits]
    share = USUAL_SEED_SHARE if share is None else share
    if not 0 <= share < 1:
        raise InputError(
            f"The seed share {share} leaves nothing to test", "Give one from 0 to below 1."
        )
    gold = data.gold.sort(PAIR)
    count = round(share * gold.height)
    return [
        gold[np.random.default_rng(split).permutation(gold.height)[:count]]
        for split in range(splits)
    ]


def _nameless(graph: Graph) -> Graph:
    return replace(graph, entities=graph.entities.with_columns(label=pl.lit(None, pl.String)))


def _closed_answers(
    left: Graph, right: Graph, seeds: pl.DataFrame, test: pl.DataFrame, progress: Progress | None
) -> pl.DataFrame:
    """Candidates, best first. The method learns who is tested, but not who goes with whom."""
    sides = Numbered.pair(left, right)
    tested = sides[0].mask(test["left"]), sides[1].mask(test["right"])
    problem = replace(Problem.of(*sides, seeds, seeds.clear()), closed_to=tested)
    beliefs = match(problem, Settings(), Stages(progress)).beliefs
    return named_pairs(beliefs, *sides)[np.argsort(-beliefs.score, kind="stable")]
