"""The loop: gather evidence, combine it, let candidates compete, feed the beliefs back."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats
from kgweld.features.context import Context
from kgweld.features.values.evidence import ValueEvidence
from kgweld.methods.iterative.round import Judge, Round
from kgweld.methods.iterative.schedule import Phase, Schedule
from kgweld.methods.iterative.sources import find_sources
from kgweld.methods.problem import Problem
from kgweld.methods.reasons import Reasons, worth_explaining
from kgweld.model import overlap
from kgweld.model.holdout import Holdout
from kgweld.model.scorer import Scorer
from kgweld.resolve.assignment import assign
from kgweld.resolve.competition import choose_freely, compete
from kgweld.runtime.workers import Workers

MEMORY = 0.3  # the share of a belief that it keeps from the round before
FAINT = 0.03  # weaker beliefs are no evidence
SETTLED = 0.95  # an entity with a stronger belief stops searching
# A holdout on found links includes doubtful ones, or it would teach that all links are easy.
HOLDOUT_BELIEF = 0.2
FEWEST_LIKELY, FEWEST_BESIDE_VALUES = 200, 1000  # values calibrate themselves, and need it less


@dataclass(frozen=True)
class State:
    """All that one round hands to the next."""

    schedule: Schedule
    holdout: Holdout
    beliefs: Candidates  # seeds apart; the faint ones only after the closing round
    prior_offsets: tuple[Floats, Floats]
    scorer: Scorer | None = None
    values: ValueEvidence | None = None
    reasons: Reasons | None = None  # after the closing round


class Loop:
    def __init__(self, problem: Problem, workers: Workers) -> None:
        self._problem, self._workers = problem, workers
        self._holdout = Holdout.of(problem.seeds, with_decoys=problem.closed_to is None)
        eligible = problem.unclaimed(self._holdout.shown, closing=True)
        sources, self._similar, self._values = find_sources(problem, eligible, workers)
        self._sources = [workers.share(source) for source in sources]

    def start(self) -> State:
        shape = self._problem.seeds.shape
        level = (np.zeros(shape[0], np.float32), np.zeros(shape[1], np.float32))
        phase = Phase.HOLDOUT if len(self._holdout.hidden) else Phase.WARM_UP
        schedule = Schedule(phase if self._sources or self._values else Phase.DONE)
        return State(schedule, self._holdout, Candidates.none(shape), level)

    def resumed(self, saved: Iterable[State]) -> State:
        """The last of the states, which come without what was learnt about values."""
        state = self.start()
        for following in saved:
            state = replace(following, values=self._learn_values(state, *self._beliefs(state)))
        return state

    def step(self, state: State) -> State:
        problem, schedule, holdout = self._problem, state.schedule, state.holdout
        is_held_out, closing = schedule.phase == Phase.HOLDOUT, schedule.phase == Phase.CLOSING
        known, held = self._beliefs(state)
        values = self._learn_values(state, known, held)
        round, given = self._gather(known, held, values, closing)

        judge = Judge(state.scorer or Scorer.start(round.weights()), state.prior_offsets)
        barred = (
            Candidates.union(problem.rejected, holdout.decoys) if is_held_out else problem.rejected
        )
        pairs, measured = round.weigh(
            given, barred, judge, holdout.asked() if is_held_out else None
        )
        # The first fit moves the scorer far, and with it the competition that it is fitted in.
        for _ in range(0 if not is_held_out else 2 if schedule.round == 0 else 1):
            examples = holdout.examples(pairs, measured, compete(pairs))
            judge = replace(judge, scorer=judge.scorer.fitted(examples))
            pairs = pairs.scored(round.rescored(judge))
        many = problem.many if closing else None
        beliefs = pairs.scored((choose_freely(pairs, many) if many else compete(pairs)).belief)

        prior_offsets, reasons = state.prior_offsets, None
        if schedule.done and is_held_out and len(holdout.decoys):
            left, right = problem.graphs
            prior_offsets = overlap.prior_offsets(
                holdout, beliefs, (left.degrees(), right.degrees())
            )
        if schedule.done and not many:
            beliefs.score[:] *= 1 - MEMORY
            beliefs.score[beliefs.among(held)] += MEMORY * held.without(barred).score
        if closing:
            reasons = round.reasons(beliefs[worth_explaining(beliefs)], judge.scorer)
        else:
            beliefs = beliefs[beliefs.score >= FAINT]
        following = schedule.after(float(held.score.sum()), float(beliefs.score.sum()))
        state = State(following, holdout, beliefs, prior_offsets, judge.scorer, values, reasons)
        return (
            self._set_holdout(state)
            if schedule.phase != following.phase == Phase.HOLDOUT
            else state
        )

    def _beliefs(self, state: State) -> tuple[Candidates, Candidates]:
        """The pairs that are taken as known, and the beliefs about other entities."""
        known = (
            state.holdout.shown if state.schedule.phase == Phase.HOLDOUT else self._problem.seeds
        )
        return known, state.beliefs.within(self._problem.unclaimed(known))

    def _set_holdout(self, state: State) -> State:
        """A holdout on the links that the warm-up has found, or else straight on to the end."""
        likely = assign(state.beliefs[state.beliefs.score >= HOLDOUT_BELIEF])
        fewest = FEWEST_BESIDE_VALUES if self._values else FEWEST_LIKELY
        if len(likely) < fewest or not self._problem.has_structure():
            return replace(state, schedule=replace(state.schedule, phase=Phase.FINISH))
        holdout = Holdout.of(likely, with_decoys=self._problem.closed_to is None)
        beliefs = state.beliefs.without(Candidates.union(holdout.hidden, holdout.decoys))
        return replace(state, holdout=replace(holdout, shown=self._problem.seeds), beliefs=beliefs)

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
