"""Examples for the scorer, recorded while the loop runs on tasks whose answers are known."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from pathlib import Path

import numpy as np
import polars as pl
from cases import SIDES, Case
from tasks import Task, find_tasks

import kgweld
from kgweld.core.candidates import Candidates
from kgweld.core.graph import Graph
from kgweld.core.settings import Side
from kgweld.evaluation.generator import GraphPair, generate
from kgweld.evaluation.registers import generate_registers
from kgweld.methods.folding import folded
from kgweld.methods.iterative.loop import Loop, State
from kgweld.methods.iterative.schedule import Phase, Schedule
from kgweld.methods.numbering import Numbered, numbered_pairs
from kgweld.methods.problem import Problem
from kgweld.model.examples import Examples, Questions
from kgweld.model.scorer import Scorer
from kgweld.runtime.execution import working
from training.graphs import SEED_KINDS, from_a_template, graphs
from training.tables import tables

GENERATED = "Generated"
# The first two are for non-commercial use, `doremus` is of the films' family, and one is too slow.
LEFT_OUT = ("imdb_*", "yago_wiki", "doremus", "contea_fr_en")
WORLDS_AT_ONCE = 20
ROUNDS = 7  # the last of which reopens every entity
ASKED = {0: 0.3, 1: 0.15, 3: 0.15, ROUNDS: 0.4}  # each round's share of a run's examples
MOST_CASES = 3  # of a task with many graphs


@dataclass(frozen=True)
class Lesson:
    family: str
    signs: dict[str, int]
    examples: Examples


def trainable_tasks(data: Path) -> list[Task]:
    tasks = find_tasks(data)
    return [t for t in tasks if not t.is_variant and not any(fnmatch(t.name, p) for p in LEFT_OUT)]


def task_lessons(task: Task, seed: int, scorer: Scorer) -> list[Lesson]:
    try:
        cases = task.cases()
    except kgweld.InputError:
        return []
    dice = random.Random(f"{task.name} {seed}")
    if cases[0].left.edges.height > 10_000:
        cases = dice.sample(cases, min(len(cases), MOST_CASES))
    asked = 2500 // len(cases) if cases[0].left.edges.height else 1000 // len(cases) ** 0.5
    return [
        Lesson(task.family, *recorded)
        for case in cases
        for variant in _variants(case, dice, len(cases) > 1)
        for recorded in _record(variant.renamed(seed), scorer, int(asked))
    ]


def generated_lessons(first: int, scorer: Scorer) -> list[Lesson]:
    seeds = range(first, first + WORLDS_AT_ONCE - 1)
    cases = [(graphs if seed % 5 < 2 else tables)(seed) for seed in seeds]
    cases.append(_demo_case(random.Random(first), first))
    # Each gives only a few examples, so it takes many to be heard.
    cases += [from_a_template(random.Random(-seed), most_sites=3) for seed in seeds[::7]]
    return [Lesson(GENERATED, *each) for case in cases for each in _record(case, scorer, 200)]


def _demo_case(dice: random.Random, seed: int) -> Case:
    size, overlap, gaps = dice.randint(300, 2000), dice.uniform(0, 1) ** 2, dice.uniform(0, 0.3)
    pair: GraphPair = generate_registers(size, seed=seed + 1000, overlap=overlap, gaps=gaps)
    share = 0.0
    if dice.random() < 0.5:
        overlap = max(overlap, 0.1)
        named, share = dice.choice([(0, 0.3), (0, 0.1), (0.8, 0.1), (0.8, 0)])
        pair = generate(size, seed=seed + 1000, overlap=overlap, gaps=gaps, named=named)
    return Case.generated(pair, pair.seeds(share))


def _variants(case: Case, dice: random.Random, is_one_of_many: bool) -> Iterator[Case]:
    """Cutting links makes orphans that are known to be orphans. Tables also lose their columns."""

    def cut(*shares: float) -> Case:
        return case.cut(dice.choice(shares), dice.randrange(1 << 30))

    if is_one_of_many or case.left.edges.height > 10_000:
        yield cut(1, 0.9, 0.7, 0.4)
        if case.seeds.height and not is_one_of_many:
            yield cut(1, 0.9).reseeded(dice.choice(SEED_KINDS[-4:]), dice.choice([None, None, 20]))
            yield cut(0.3, 0.2, 0.1)
        return
    yield from (cut(1, 0.9), cut(0.7, 0.5), cut(0.25, 0.1, 0))
    if case.left.edges.height:
        return
    some = cut(0.9, 0.6, 0.3)
    yield replace(some, left=_names_only(some.left), right=_names_only(some.right))
    yield replace(cut(0.9, 0.6, 0.3), options={"many": case.options.get("many") or "left"})
    for size in (4, 12, 40, 150):
        yield _sample(cut(1, 0.6, 0.3), size, dice)


def _names_only(graph: Graph) -> Graph:
    return replace(graph, attributes=graph.labels())


def _sample(case: Case, size: int, dice: random.Random) -> Case:
    """So many gold links, and as large a share of the other entities."""
    gold = case.gold.sample(min(size, case.gold.height), seed=dice.randrange(1 << 30))
    share, graphs = size / max(case.gold.height, size), []
    for side, graph in zip(SIDES, (case.left, case.right), strict=True):
        ids = graph.entities["id"]
        lucky = pl.Series([dice.random() < share for _ in ids]) & ~ids.is_in(
            case.gold[side].implode()
        )
        graphs.append(graph.without(ids.filter(~(lucky | ids.is_in(gold[side].implode())))))
    return replace(case, left=graphs[0], right=graphs[1], gold=gold)


def _record(case: Case, scorer: Scorer, most: int) -> Iterator[tuple[dict[str, int], Examples]]:
    sides = Numbered.pair(*map(folded, (case.left, case.right), case.seeds))
    if not all(map(len, sides)):
        return
    many = case.options.get("many")
    problem = replace(Problem.of(*sides, case.seeds, case.seeds.clear()), many=many and Side(many))
    gold = case.gold.filter(
        pl.col(s).is_in(own.entities["id"].implode()) for s, own in zip(SIDES, sides, strict=True)
    )
    answers = numbered_pairs(gold, *sides)
    askable = _askable(problem, answers, [side.mask(case.alone) for side in sides])
    chance = most / max(sum(int(side.sum()) for side in askable), 1)
    dice = np.random.default_rng(len(answers))
    with working(1) as workers:
        loop = Loop(problem, workers, scorer)
        state = loop.start()
        for round in range(ROUNDS + 1 if loop.sources else 0):
            state = _in_phase(state, Phase.CLOSING if round == ROUNDS else Phase.WARM_UP, round)
            if round in ASKED:
                # All answer, so that their share of right answers is known, and some are kept.
                wide = [side & (dice.random(len(side)) < 3 * chance) for side in askable]
                asked = wide[0], wide[1]
                weighed = loop.weigh(state, Questions(asked, answers, asked))
                kept = min(weighed.examples.size, int(most * ASKED[round]))
                part = weighed.examples.part(0, kept)
                yield weighed.round.signs, Examples(*(column.copy() for column in part))
            if round < ROUNDS:
                state = loop.step(state)


def _in_phase(state: State, phase: Phase, round: int) -> State:
    return replace(state, schedule=Schedule(phase, 0, round))


def _askable(problem: Problem, answers: Candidates, alone: list[np.ndarray]) -> list[np.ndarray]:
    """The entities whose answer is known, and is not also another entity's answer."""
    ends, askable = (answers.left, answers.right), []
    for own, side in enumerate(Side):
        known = (answers.ends()[own] | alone[own]) & ~problem.seeds.ends()[own]
        if problem.many is None:
            known[ends[own][np.bincount(ends[1 - own])[ends[1 - own]] > 1]] = False
        askable.append(known & (problem.many in (None, side)))
    return askable
