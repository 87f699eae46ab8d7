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
from kgweld.kernels import Floats, Mask, map_blocks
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
                NameEvidence(*problem.names, self._unclaimed(self._exam.shown), workers)
            )

    def start(self) -> State:
        shape = self._problem.seeds.shape
        level = (np.zeros(shape[0], np.float32), np.zeros(shape[1], np.float32))
        return State(0 if self._sources else ROUNDS, Candidates.none(shape), None, level)

    def step(self, state: State) -> State:
        problem, exam, workers = self._problem, self._exam, self._workers
        examined = state.round < EXAM_ROUNDS and len(exam.hidden) > 0
        known = exam.shown if examined else problem.seeds
        unclaimed = self._unclaimed(known)
        held = state.beliefs[state.beliefs.score >= FAINT].within(unclaimed)
        # The last round reopens every entity, so that each link has met its rivals.
        settled = held[(held.score > SETTLED) & (state.round < ROUNDS - 1)].ends()
        searching = (unclaimed[0] & ~settled[0], unclaimed[1] & ~settled[1])

        context = Context.of(problem.graphs, Candidates.union(held, known), searching, workers)
        evidence = list(workers.map(lambda source: source(context), self._sources))
        proposed = [part.within(searching) for kind in evidence for part in kind.propose(workers)]
        pairs = Candidates.union(held, *proposed).without(problem.rejected)
        pairs = pairs.without(exam.decoys) if examined else pairs
        measured = map_blocks(workers, partial(_measure, evidence, pairs), len(pairs), BLOCK)

        scorer = state.scorer or Scorer.start(
            [w for kind in evidence for w in kind.weights.values()]
        )
        leaning = state.leanings[0][pairs.left] + state.leanings[1][pairs.right]

        def outcome_under(scorer: Scorer) -> Outcome:
            log_odds = np.concatenate(list(workers.map(scorer.log_odds, measured)))
            return compete(pairs.scored(log_odds + leaning))

        if examined:
            # The first fit moves the scorer far, and with it the competition that it is fitted in.
            for _ in range(2 if state.round == 0 else 1):
                scorer = scorer.fitted(exam.questions(pairs, measured, outcome_under(scorer)))
        beliefs = pairs.scored(outcome_under(scorer).belief)

        leanings = state.leanings
        if examined and state.round > 0 and len(exam.decoys):
            leanings = exam.leanings(
                beliefs, (problem.graphs[0].degrees(), problem.graphs[1].degrees())
            )
        if state.round > 0:
            beliefs = Candidates.union(
                beliefs.scored(beliefs.score * (1 - MEMORY)), held.scored(held.score * MEMORY)
            )
        return State(state.round + 1, beliefs, scorer, leanings)

    def _unclaimed(self, known: Candidates) -> tuple[Mask, Mask]:
        """The entities that may be linked, given the pairs that are taken as known."""
        left, right = known.ends()
        if (closed_to := self._problem.closed_to) is None:
            return ~left, ~right
        seeded = self._problem.seeds.ends()
        return ~left & (closed_to[0] | seeded[0]), ~right & (closed_to[1] | seeded[1])


def _measure(evidence: list[Evidence], pairs: Candidates, start: int, stop: int) -> Floats:
    """A block of pairs as an array shaped (pairs, measurements)."""
    block = pairs[start:stop]
    columns = []
    for kind in evidence:
        measured = kind.measure(block)
        columns += [measured[name] for name in kind.weights]
    return np.stack(columns, dtype=np.float32).T
