"""The loop: gather evidence, combine it, let candidates compete, feed the beliefs back."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from kgweld.candidates import Candidates
from kgweld.evidence.context import Context
from kgweld.evidence.values import ValueEvidence
from kgweld.kernels import Floats
from kgweld.matching import overlap
from kgweld.matching.assignment import assign
from kgweld.matching.competition import choose_freely, compete
from kgweld.matching.exam import Exam
from kgweld.matching.problem import Problem
from kgweld.matching.reasons import Reasons, worth_explaining
from kgweld.matching.round import Judge, Round
from kgweld.matching.schedule import Phase, Schedule
from kgweld.matching.scorer import Scorer
from kgweld.matching.sources import find_sources
from kgweld.workers import Workers

MEMORY = 0.3  # the share of a belief that it keeps from the round before
FAINT = 0.03  # weaker beliefs are no evidence
SETTLED = 0.95  # an entity with a stronger belief stops searching
# An exam on found links includes doubtful ones, or it would teach that all links are easy.
LIKELY = 0.2
FEWEST_LIKELY, FEWEST_BESIDE_VALUES = 200, 1000  # values calibrate themselves, and need it less


@dataclass(frozen=True)
class State:
    """All that one round hands to the next."""

    schedule: Schedule
    exam: Exam
    beliefs: Candidates  # seeds apart; the faint ones only after the closing round
    leanings: tuple[Floats, Floats]
    scorer: Scorer | None = None
    values: ValueEvidence | None = None
    reasons: Reasons | None = None  # after the closing round


class Loop:
    def __init__(self, problem: Problem, workers: Workers) -> None:
        self._problem, self._workers = problem, workers
        self._exam = Exam.of(problem.seeds, with_decoys=problem.closed_to is None)
        eligible = problem.unclaimed(self._exam.shown, closing=True)
        sources, self._similar, self._values = find_sources(problem, eligible, workers)
        self._sources = [workers.share(source) for source in sources]

    def start(self) -> State:
        shape = self._problem.seeds.shape
        level = (np.zeros(shape[0], np.float32), np.zeros(shape[1], np.float32))
        phase = Phase.EXAM if len(self._exam.hidden) else Phase.WARM_UP
        schedule = Schedule(phase if self._sources or self._values else Phase.DONE)
        return State(schedule, self._exam, Candidates.none(shape), level)

    def resumed(self, saved: Iterable[State]) -> State:
        """The last of the states, which come without what was learnt about values."""
        state = self.start()
        for following in saved:
            state = replace(following, values=self._learn_values(state, *self._beliefs(state)))
        return state

    def step(self, state: State) -> State:
        problem, schedule, exam = self._problem, state.schedule, state.exam
        examined, closing = schedule.phase == Phase.EXAM, schedule.phase == Phase.CLOSING
        known, held = self._beliefs(state)
        values = self._learn_values(state, known, held)
        round, given = self._gather(known, held, values, closing)

        judge = Judge(state.scorer or Scorer.start(round.weights()), state.leanings)
        barred = Candidates.union(problem.rejected, exam.decoys) if examined else problem.rejected
        pairs, measured = round.weigh(given, barred, judge, exam.asked() if examined else None)
        # The first fit moves the scorer far, and with it the competition that it is fitted in.
        for _ in range(0 if not examined else 2 if schedule.round == 0 else 1):
            questions = exam.questions(pairs, measured, compete(pairs))
            judge = replace(judge, scorer=judge.scorer.fitted(questions))
            pairs = pairs.scored(round.rescored(judge))
        many = problem.many if closing else None
        beliefs = pairs.scored((choose_freely(pairs, many) if many else compete(pairs)).belief)

        leanings, reasons = state.leanings, None
        if schedule.done and examined and len(exam.decoys):
            left, right = problem.graphs
            leanings = overlap.leanings(exam, beliefs, (left.degrees(), right.degrees()))
        if schedule.done and not many:
            beliefs.score[:] *= 1 - MEMORY
            beliefs.score[beliefs.among(held)] += MEMORY * held.without(barred).score
        if closing:
            reasons = round.reasons(beliefs[worth_explaining(beliefs)], judge.scorer)
        else:
            beliefs = beliefs[beliefs.score >= FAINT]
        following = schedule.after(float(held.score.sum()), float(beliefs.score.sum()))
        state = State(following, exam, beliefs, leanings, judge.scorer, values, reasons)
        return self._set_exam(state) if schedule.phase != following.phase == Phase.EXAM else state

    def _beliefs(self, state: State) -> tuple[Candidates, Candidates]:
        """The pairs that are taken as known, and the beliefs about other entities."""
        known = state.exam.shown if state.schedule.phase == Phase.EXAM else self._problem.seeds
        return known, state.beliefs.within(self._problem.unclaimed(known))

    def _set_exam(self, state: State) -> State:
        """An exam on the links that the warm-up has found, or else straight on to the end."""
        likely = assign(state.beliefs[state.beliefs.score >= LIKELY])
        fewest = FEWEST_BESIDE_VALUES if self._values else FEWEST_LIKELY
        if len(likely) < fewest or not self._problem.has_structure():
            return replace(state, schedule=replace(state.schedule, phase=Phase.FINISH))
        exam = Exam.of(likely, with_decoys=self._problem.closed_to is None)
        beliefs = state.beliefs.without(Candidates.union(exam.hidden, exam.decoys))
        return replace(state, exam=replace(exam, shown=self._problem.seeds), beliefs=beliefs)

    def _learn_values(
        self, state: State, known: Candidates, held: Candidates
    ) -> ValueEvidence | None:
        if self._values is None:
            return None
        beliefs = Candidates.union(known, held)
        if state.values is None:
            return self._values.first(beliefs, self._problem.unclaimed(beliefs))
        return self._values.revised(state.values, beliefs, state.schedule.done)

    def _gather(
        self, known: Candidates, held: Candidates, values: ValueEvidence | None, closing: bool
    ) -> tuple[Round, Candidates]:
        """This round's evidence, and the pairs to weigh beside those that it will propose."""
        problem, workers = self._problem, self._workers
        # Without edges a search costs nothing, so nobody needs to rest.
        settled = held[(held.score > SETTLED) & (problem.has_structure() and not closing)]
        searching = problem.unclaimed(Candidates.union(known, settled), closing)
        context = Context.of(problem.graphs, Candidates.union(known, held), searching, workers)
        round = Round(workers, self._sources + ([workers.share(values)] if values else []), context)
        standing = [self._similar, values.proposals] if values else [self._similar]
        return round, Candidates.union(held, *(pairs.within(searching) for pairs in standing))
