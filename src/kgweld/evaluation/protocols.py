"""Running a benchmark folder, in the open or the closed setting."""

from dataclasses import asdict, replace
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
import polars as pl

from kgweld.core.candidates import Candidates
from kgweld.core.errors import InputError
from kgweld.core.graph import Graph
from kgweld.core.settings import BenchmarkEvidence, Ipea, Setting, Settings
from kgweld.evaluation.metrics import Ranking, Score, evaluate, rank
from kgweld.features.encoders import EncoderChoice, encoder_name, load_encoder
from kgweld.io.readers.benchmarks import Benchmark, read_benchmark, with_attribute_names
from kgweld.io.seeds import PAIR
from kgweld.methods.numbering import Numbered
from kgweld.methods.problem import Problem
from kgweld.methods.registry import matcher
from kgweld.methods.result import Matching
from kgweld.results.tables import named_pairs
from kgweld.runtime.execution import Execution, working
from kgweld.runtime.stages import Progress, Stages

USUAL_SEED_SHARE = 0.3


def benchmark(
    folder: Path,
    *,
    setting: Setting = Setting.OPEN,
    evidence: BenchmarkEvidence = BenchmarkEvidence.STRUCTURE,
    seed_share: float | None = None,
    splits: int = 1,
    method: str | Ipea = "fast",
    device: str = "cpu",
    encoder: EncoderChoice | None = None,
    progress: Progress | None = None,
) -> dict[str, Any]:
    """Split the gold into seeds and test links `splits` times, and score each run.

    Without `seed_share` it uses the folder's own folds, or else a random 30%.
    """
    if evidence == BenchmarkEvidence.ATTRIBUTES and setting == Setting.OPEN:
        raise InputError(
            "Only linked entities have attributes in these files, which gives them away",
            "Add --setting closed.",
        )
    settings = Settings.of(method, device, encoder=encoder and encoder_name(encoder))
    match, loaded = matcher(settings), load_encoder(encoder) if encoder else None
    data = load(folder, evidence)
    sides, rows = Numbered.pair(data.left, data.right), []
    for seeds in seed_sets(data, seed_share, splits):
        test = data.gold.join(seeds, on=PAIR, how="anti")
        problem = pose(sides, seeds, test, setting).encoded(loaded)
        with working(settings.threads) as workers:
            matching = match(problem, settings, Stages(progress), Execution(workers))
        rows.append({"seeds": seeds.height, **asdict(judge(matching, sides, test, setting))})
    means = {name: mean(row[name] for row in rows) for name in rows[0]}
    labels = {"setting": setting, "evidence": evidence, "method": settings.method}
    return labels | {"splits": rows, "mean": means}


def load(folder: Path, evidence: BenchmarkEvidence) -> Benchmark:
    data = read_benchmark(
        folder, translated=evidence in (BenchmarkEvidence.TRANSLATED, BenchmarkEvidence.ATTRIBUTES)
    )
    if evidence == BenchmarkEvidence.ATTRIBUTES:
        return with_attribute_names(data, folder)
    if evidence == BenchmarkEvidence.STRUCTURE:
        return replace(data, left=_nameless(data.left), right=_nameless(data.right))
    return data


def seed_sets(data: Benchmark, share: float | None, splits: int) -> list[pl.DataFrame]:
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


def pose(
    sides: tuple[Numbered, Numbered], seeds: pl.DataFrame, test: pl.DataFrame, setting: Setting
) -> Problem:
    """The matching problem for one split.

    In the closed setting the method learns who is tested, but not who goes with whom.
    """
    problem = Problem.of(*sides, seeds, seeds.clear())
    if setting == Setting.OPEN:
        return problem
    return replace(problem, closed_to=(sides[0].mask(test["left"]), sides[1].mask(test["right"])))


def judge(
    matching: Matching, sides: tuple[Numbered, Numbered], test: pl.DataFrame, setting: Setting
) -> Score | Ranking:
    def ranked(pairs: Candidates) -> Ranking:
        return rank(named_pairs(pairs, *sides)[np.argsort(-pairs.score, kind="stable")], test)

    if setting == Setting.OPEN:
        return evaluate(named_pairs(matching.links, *sides), test)
    if (learnt := matching.learnt) is None:
        return ranked(matching.beliefs)
    # As in the paper: Hits@1 comes from the assignment, and the rest from the similarities.
    similarities = matching.beliefs.scored(learnt.similarities)
    return replace(ranked(similarities), hits_at_1=ranked(similarities[learnt.chosen]).hits_at_1)


def _nameless(graph: Graph) -> Graph:
    return replace(graph, entities=graph.entities.with_columns(label=pl.lit(None, pl.String)))
