"""The loop: gather evidence, combine it, let candidates compete, feed the beliefs back."""

from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

import numpy as np

from kgweld.candidates import Candidates
from kgweld.evidence.context import Context, Evidence, EvidenceSource
from kgweld.evidence.names import NameEvidence
from kgweld.evidence.neighbours import NeighbourEvidence
from kgweld.evidence.profiles import ProfileEvidence
from kgweld.evidence.vicinity import vicinity_source
from kgweld.kernels import Floats, map_blocks
from kgweld.matching import overlap
from kgweld.matching.competition import Outcome, compete
from kgweld.matching.exam import Exam
from kgweld.matching.problem import Problem
from kgweld.matching.scorer import Scorer

EXAM_ROUNDS, ROUNDS = 4, 8
MEMORY = 0.3  # the share of a belief that it keeps from the round before
FAINT = 0.03  # weaker beliefs are no evidence
SETTLED = 0.95  # an entity with a stronger belief stops searching
BLOCK = 8192


@dataclass(frozen=True)
class State:
    """All that one round hands to the next: arrays only."""

    round: int
    beliefs: Candidates  # of every pair that was weighed, seeds apart
    scorer: Scorer | None
    leanings: tuple[Floats, Floats]


class Loop:
    def __init__(self, problem: Problem, workers: Executor) -> None:
        self._problem, self._workers = problem, workers
        self._exam = Exam.of(problem.seeds, with_decoys=problem.closed_to is None)
        self._sources: list[EvidenceSource] = []
        if all(graph.degrees().any() for graph in problem.graphs):
            self._sources += [
                NeighbourEvidence,
                ProfileEvidence,
                vicinity_source(*problem.graphs, workers),
            ]
        if all(names.count() for names in problem.names):
            self._sources.append(
                NameEvidence(*problem.names, problem.unclaimed(self._exam.shown), workers)
            )

    def start(self) -> State:
        shape = self._problem.seeds.shape
        level = (np.zeros(shape[0], np.float32), np.zeros(shape[1], np.float32))
        return State(0 if self._sources else ROUNDS, Candidates.none(shape), None, level)

    def step(self, state: State) -> State:
        examined = state.round < EXAM_ROUNDS and len(self._exam.hidden) > 0
        known = self._exam.shown if examined else self._problem.seeds
        held = state.beliefs[state.beliefs.score >= FAINT].within(self._problem.unclaimed(known))
        # The last round reopens every entity, so that each link has met its rivals.
        settled = held[(held.score > SETTLED) & (state.round < ROUNDS - 1)]
        evidence, pairs = self._gather(known, held, settled)
        pairs = pairs.without(self._exam.decoys) if examined else pairs
        measured = map_blocks(self._workers, partial(_measure, evidence, pairs), len(pairs), BLOCK)

        scorer = state.scorer or Scorer.start([w for e in evidence for w in e.weights.values()])
        weigh = partial(self._weigh, pairs, measured, state.leanings)
        if examined:
            # The first fit moves the scorer far, and with it the competition that it is fitted in.
            for _ in range(2 if state.round == 0 else 1):
                scorer = scorer.fitted(self._exam.questions(pairs, measured, weigh(scorer)))
        beliefs = pairs.scored(weigh(scorer).belief)
        if state.round == 0:
            return State(1, beliefs, scorer, state.leanings)

        leanings = state.leanings
        if examined and len(self._exam.decoys):
            left, right = self._problem.graphs
            leanings = overlap.leanings(self._exam, beliefs, (left.degrees(), right.degrees()))
        new, old = beliefs.scored(beliefs.score * (1 - MEMORY)), held.scored(held.score * MEMORY)
        return State(state.round + 1, Candidates.union(new, old), scorer, leanings)

    def _gather(
        self, known: Candidates, held: Candidates, settled: Candidates
    ) -> tuple[list[Evidence], Candidates]:
        """This round's evidence, and the pairs to weigh."""
        problem, workers = self._problem, self._workers
        searching = problem.unclaimed(Candidates.union(known, settled))
        context = Context.of(problem.graphs, Candidates.union(known, held), searching, workers)
        evidence = list(workers.map(lambda source: source(context), self._sources))
        proposed = [part.within(searching) for kind in evidence for part in kind.propose(workers)]
        return evidence, Candidates.union(held, *proposed).without(problem.rejected)

    def _weigh(
        self,
        pairs: Candidates,
        measured: list[Floats],
        leanings: tuple[Floats, Floats],
        scorer: Scorer,
    ) -> Outcome:
        log_odds = np.concatenate(list(self._workers.map(scorer.log_odds, measured)))
        return compete(pairs.scored(log_odds + leanings[0][pairs.left] + leanings[1][pairs.right]))


def _measure(evidence: list[Evidence], pairs: Candidates, start: int, stop: int) -> Floats:
    """A block of pairs as an array shaped (pairs, measurements)."""
    block = pairs[start:stop]
    columns = []
    for kind in evidence:
        measured = kind.measure(block)
        columns += [measured[name] for name in kind.weights]
    return np.stack(columns, dtype=np.float32).T
