"""The loop: gather evidence, combine it, let candidates compete, feed the beliefs back."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Mask
from kgweld.core.parameters import PARAMETERS
from kgweld.core.settings import Side
from kgweld.core.topology import Topology
from kgweld.features.context import Context
from kgweld.features.structure.fit import closed_cycles
from kgweld.methods.iterative.round import Judge, Round
from kgweld.methods.iterative.schedule import Phase, Schedule
from kgweld.methods.iterative.sources import Sources
from kgweld.methods.problem import Problem
from kgweld.methods.reasons import Reasons, worth_explaining
from kgweld.model.examples import Examples, Questions
from kgweld.model.fitting import fitted
from kgweld.model.holdout import Holdout
from kgweld.model.model import Model
from kgweld.model.overlap import Overlap, tempered
from kgweld.model.prior import Prior
from kgweld.model.scorer import Scorer
from kgweld.resolve.competition import choose_freely, compete
from kgweld.runtime.workers import Workers


@dataclass(frozen=True)
class State:
    """All that one round hands to the next."""

    schedule: Schedule
    model: Model
    holdout: Holdout
    beliefs: Candidates  # seeds apart; the faint ones only after the closing round
    proposals: Candidates  # those of names and values that are still worth weighing
    reasons: Reasons | None = None  # after the closing round


class Weighed(NamedTuple):
    """A round's candidates."""

    round: Round
    judge: Judge
    held: Candidates  # the beliefs that it began with, about entities not taken as known
    log_odds: Candidates
    beliefs: Candidates
    examples: Examples


class Loop:
    def __init__(self, problem: Problem, workers: Workers, trained: Scorer) -> None:
        self._problem, self._workers, self._trained = problem, workers, trained
        self._strata = problem.strata()
        self._holdout = Holdout.of(problem.anchors(), with_decoys=problem.closed_to is None)
        left, right = map(Topology.without, problem.graphs, self._holdout.absent())
        self._lessened = left, right
        known = self._holdout.shown if len(problem.seeds) else problem.seeds
        self.sources = Sources(problem, problem.unclaimed(known), workers)
        # Names link entities however differently their edges were modelled.
        is_bare = problem.has_structure() and not problem.has_names()
        self._overlap = Overlap(problem.graphs, self.sources.fit.overlap() if is_bare else None)

    def start(self) -> State:
        model = Model(self._trained, Prior(many=self._problem.many))
        model = self.sources.learnt(model, self._holdout.shown, 0)
        schedule = Schedule(Phase.WARM_UP if self.sources else Phase.DONE)
        nothing = Candidates.none(self._problem.seeds.shape)
        return State(schedule, model, self._holdout, nothing, self.sources.proposals(model))

    def step(self, state: State) -> State:
        schedule, model, holdout = state.schedule, state.model, state.holdout
        overlap = self._overlap.shown_by(holdout, state.beliefs)
        questions = holdout.wider_questions(overlap, self._problem.graphs)
        round, judge, held, log_odds, beliefs, examples = self.weigh(state, questions)
        trained = self._trained.reading(round.signs)
        model = replace(
            model,
            scorer=fitted(judge.scorer, trained.answered(examples), trained),
            prior=model.prior.fitted(beliefs, self._strata),
        )
        if schedule.phase == Phase.WARM_UP:
            caution = self._overlap.caution(holdout, beliefs, schedule.done)
            model = replace(model, prior=replace(model.prior, caution=caution))
        if schedule.done:
            beliefs.score[:] *= 1 - PARAMETERS.memory
            beliefs.score[beliefs.among(held)] += PARAMETERS.memory * held.score
        firm = beliefs[beliefs.score >= PARAMETERS.faint]
        following = schedule.after(float(held.score.sum()), float(firm.score.sum()))
        if schedule.phase == Phase.CLOSING:
            beliefs = self._checked(beliefs, model.prior.caution)
            reasons = round.reasons(beliefs[worth_explaining(beliefs)], judge)
            return replace(state, schedule=following, beliefs=beliefs, reasons=reasons)

        learnt = self.sources.learnt(model, Candidates.union(holdout.shown, firm), following.done)
        proposals = state.proposals.without(log_odds[~_is_promising(log_odds)])
        if _paired(learnt) - _paired(model):
            proposals = self.sources.proposals(learnt)
        if following.phase != Phase.WARM_UP:
            # Anchors that are no seeds must now stand up for themselves.
            firm = Candidates.union(firm, holdout.shown.without(self._problem.seeds))
            holdout = Holdout.showing(self._problem.seeds)
        return State(following, learnt, holdout, firm, proposals)

    def _checked(self, beliefs: Candidates, caution: float) -> Candidates:
        """The last beliefs, lowered as far as links may only be confirming each other."""
        problem = self._problem
        if not problem.has_structure():
            return beliefs
        if self.sources.edge_values and not problem.has_names():
            # Among many edges, some values agree by chance, and links spread from there.
            links = Candidates.union(problem.seeds, beliefs[beliefs.score > 0.5])
            backed = links.among(Candidates.union(problem.seeds, self.sources.anchors))
            support = max(closed_cycles(*problem.graphs, links), backed.sum() / max(len(links), 1))
            beliefs = beliefs.scored(
                beliefs.score * np.interp(support, PARAMETERS.real_links, (0, 1))
            )
        return tempered(beliefs, caution)

    def weigh(self, state: State, questions: Questions) -> Weighed:
        """Find candidates, measure and score them, and let them compete."""
        problem, workers, model = self._problem, self._workers, state.model
        known = state.holdout.shown
        held = state.beliefs.within(problem.unclaimed(known)).without(state.holdout.decoys)
        # In the closing round nobody rests, so that each link has met its rivals.
        settled = held[(held.score > PARAMETERS.settled) & (state.schedule.phase != Phase.CLOSING)]
        free, absent = problem.unclaimed(Candidates.union(known, settled)), state.holdout.absent()
        searching = free[0] & ~absent[0], free[1] & ~absent[1]
        graphs = self._lessened if len(state.holdout.decoys) else problem.graphs
        barred = Candidates.union(problem.rejected, state.holdout.decoys)
        context = Context.of(graphs, known, held, searching, barred, problem.many, workers)
        round = Round(workers, self.sources.under(model), context)

        judge = Judge(
            model.scorer.reading(round.signs), model.prior.offsets(self._strata), self.sources.sorts
        )
        given = Candidates.union(held, state.proposals.within(searching))
        pairs, measured = round.weigh(
            given, barred, judge, questions.asked, state.schedule.seekers()
        )
        outcome = choose_freely(pairs, problem.many) if problem.many else compete(pairs)
        examples = questions.examples(pairs, measured, outcome, model.prior, self._strata)
        return Weighed(round, judge, held, pairs, pairs.scored(outcome.belief), examples)


def _is_promising(log_odds: Candidates) -> Mask:
    """Which pairs are likely in themselves, or among the best of one of their entities."""
    odds = log_odds.scored(np.exp(np.clip(log_odds.score, -30, 0)))
    left, right = (odds.top_scores(side, PARAMETERS.kept_candidates)[:, -1] for side in Side)
    return odds.score >= np.minimum(left[odds.left], right[odds.right])


def _paired(model: Model) -> set[tuple[tuple[str, ...], ...]]:
    return {(pair.left[1:], pair.right[1:]) for pair in model.values.pairs}
