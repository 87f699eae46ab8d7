"""The loop: gather evidence, combine it, let candidates compete, feed the beliefs back."""

from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from kgweld.candidates import Candidates
from kgweld.evidence.context import Context, Evidence
from kgweld.evidence.values import ValueEvidence
from kgweld.kernels import Floats, map_blocks
from kgweld.matching import overlap
from kgweld.matching.assignment import assign
from kgweld.matching.competition import Outcome, choose_freely, compete
from kgweld.matching.exam import Exam
from kgweld.matching.problem import Problem
from kgweld.matching.reasons import Reasons
from kgweld.matching.schedule import Phase, Schedule
from kgweld.matching.scorer import Scorer
from kgweld.matching.sources import find_sources

MEMORY = 0.3  # the share of a belief that it keeps from the round before
FAINT = 0.03  # weaker beliefs are no evidence
SETTLED = 0.95  # an entity with a stronger belief stops searching
# An exam on found links includes doubtful ones, or it would teach that all links are easy.
LIKELY = 0.2
FEWEST_LIKELY, FEWEST_BESIDE_VALUES = 200, 1000  # values calibrate themselves, and need it less
BLOCK = 8192


@dataclass(frozen=True)
class State:
    """All that one round hands to the next."""

    schedule: Schedule
    exam: Exam
    beliefs: Candidates  # of every pair that was weighed, seeds apart
    leanings: tuple[Floats, Floats]
    scorer: Scorer | None = None
    values: ValueEvidence | None = None
    reasons: Reasons | None = None  # after the closing round


class Loop:
    def __init__(self, problem: Problem, workers: Executor) -> None:
        self._problem, self._workers = problem, workers
        self._exam = Exam.of(problem.seeds, with_decoys=problem.closed_to is None)
        eligible = problem.unclaimed(self._exam.shown, closing=True)
        self._sources, self._values = find_sources(problem, eligible, workers)

    def start(self) -> State:
        shape = self._problem.seeds.shape
        level = (np.zeros(shape[0], np.float32), np.zeros(shape[1], np.float32))
        phase = Phase.EXAM if len(self._exam.hidden) else Phase.WARM_UP
        schedule = Schedule(phase if self._sources or self._values else Phase.DONE)
        return State(schedule, self._exam, Candidates.none(shape), level)

    def step(self, state: State) -> State:
        schedule, exam = state.schedule, state.exam
        examined, closing = schedule.phase == Phase.EXAM, schedule.phase == Phase.CLOSING
        known = exam.shown if examined else self._problem.seeds
        held = state.beliefs[state.beliefs.score >= FAINT].within(self._problem.unclaimed(known))
        values = self._learn_values(state, Candidates.union(known, held))
        evidence, pairs = self._gather(known, held, values, closing)
        pairs = pairs.without(exam.decoys) if examined else pairs
        measured = map_blocks(self._workers, partial(_measure, evidence, pairs), len(pairs), BLOCK)

        scorer = state.scorer or Scorer.start([w for e in evidence for w in e.weights.values()])
        weigh = partial(self._weigh, pairs, measured, state.leanings, closing)
        if examined:
            # The first fit moves the scorer far, and with it the competition that it is fitted in.
            for _ in range(2 if schedule.round == 0 else 1):
                scorer = scorer.fitted(exam.questions(pairs, measured, weigh(scorer)))
        beliefs, leanings = pairs.scored(weigh(scorer).belief), state.leanings
        if schedule.done and examined and len(exam.decoys):
            left, right = self._problem.graphs
            leanings = overlap.leanings(exam, beliefs, (left.degrees(), right.degrees()))
        if schedule.done and not (closing and self._problem.many):
            new = beliefs.scored(beliefs.score * (1 - MEMORY))
            beliefs = Candidates.union(new, held.scored(held.score * MEMORY))
        following = schedule.after(_total(held), _total(beliefs))
        reasons = Reasons.of(beliefs, evidence, measured, scorer) if closing else None
        state = State(following, exam, beliefs, leanings, scorer, values, reasons)
        return self._set_exam(state) if schedule.phase != following.phase == Phase.EXAM else state

    def _set_exam(self, state: State) -> State:
        """An exam on the links that the warm-up has found, or else straight on to the end."""
        likely = assign(state.beliefs[state.beliefs.score >= LIKELY])
        fewest = FEWEST_BESIDE_VALUES if self._values else FEWEST_LIKELY
        if len(likely) < fewest or not self._problem.has_structure():
            return replace(state, schedule=replace(state.schedule, phase=Phase.FINISH))
        exam = Exam.of(likely, with_decoys=self._problem.closed_to is None)
        beliefs = state.beliefs.without(Candidates.union(exam.hidden, exam.decoys))
        return replace(state, exam=replace(exam, shown=self._problem.seeds), beliefs=beliefs)

    def _learn_values(self, state: State, beliefs: Candidates) -> ValueEvidence | None:
        if self._values is None:
            return None
        if state.values is None:
            return self._values.first(beliefs, self._problem.unclaimed(beliefs))
        return self._values.revised(state.values, beliefs, state.schedule.done)

    def _gather(
        self, known: Candidates, held: Candidates, values: ValueEvidence | None, closing: bool
    ) -> tuple[list[Evidence], Candidates]:
        """This round's evidence, and the pairs to weigh."""
        problem, workers = self._problem, self._workers
        # Without edges a search costs nothing, so nobody needs to rest.
        settled = held[(held.score > SETTLED) & (problem.has_structure() and not closing)]
        searching = problem.unclaimed(Candidates.union(known, settled), closing)
        context = Context.of(problem.graphs, Candidates.union(known, held), searching, workers)
        sources = [*self._sources, values] if values else self._sources
        evidence = list(workers.map(lambda source: source(context), sources))
        proposed = [part.within(searching) for kind in evidence for part in kind.propose(workers)]
        return evidence, Candidates.union(held, *proposed).without(problem.rejected)

    def _weigh(
        self,
        pairs: Candidates,
        measured: list[Floats],
        leanings: tuple[Floats, Floats],
        closing: bool,
        scorer: Scorer,
    ) -> Outcome:
        log_odds = np.concatenate(list(self._workers.map(scorer.log_odds, measured)))
        pairs = pairs.scored(log_odds + leanings[0][pairs.left] + leanings[1][pairs.right])
        many = self._problem.many
        return choose_freely(pairs, many) if closing and many else compete(pairs)


def _total(beliefs: Candidates) -> float:
    return float(beliefs.score[beliefs.score >= FAINT].sum())


def _measure(evidence: list[Evidence], pairs: Candidates, start: int, stop: int) -> Floats:
    """A block of pairs as an array shaped (pairs, measurements)."""
    block = pairs[start:stop]
    columns = []
    for kind in evidence:
        measured = kind.measure(block)
        columns += [measured[name] for name in kind.weights]
    return np.stack(columns, dtype=np.float32).T
