"""The default method, from a problem to links."""

from dataclasses import replace

import numpy as np

from kgweld.core.candidates import Candidates
from kgweld.core.hashing import hash_texts
from kgweld.core.kernels import Ints
from kgweld.core.parameters import PARAMETERS
from kgweld.core.settings import Settings, Side
from kgweld.features.values.weighing import Weighing
from kgweld.methods.iterative.checkpoints import Checkpoints
from kgweld.methods.iterative.loop import Loop, State
from kgweld.methods.iterative.schedule import Phase
from kgweld.methods.iterative.sources import Sources
from kgweld.methods.problem import Problem
from kgweld.methods.result import Matching
from kgweld.model.scorer import Scorer
from kgweld.resolve.ambiguity import evened, find_groups
from kgweld.resolve.assignment import assign
from kgweld.resolve.twins import twin_classes
from kgweld.runtime.execution import Execution
from kgweld.runtime.stages import Stages


def match(problem: Problem, settings: Settings, stages: Stages, execution: Execution) -> Matching:
    workers, folder = execution.workers, execution.checkpoints
    with stages.stage("preparing"):
        checkpoints = Checkpoints(folder, problem) if folder else None
        saved = checkpoints.load() if checkpoints and execution.resume else None
        if checkpoints and not saved:
            checkpoints.clear()
        loop = Loop(problem, workers, Scorer.trained())
        state = saved or loop.start()
    with stages.stage("matching", state.schedule.expected()) as advance:
        while state.schedule.phase != Phase.DONE:
            state = loop.step(state)
            if checkpoints and state.schedule.phase != Phase.DONE:
                checkpoints.save(state)
            advance(state.schedule.done, state.schedule.expected())
    with stages.stage("assigning"):
        matching = _conclude(problem, state, loop.sources, settings.threshold)
        return replace(matching, resumed_rounds=saved.schedule.done if saved else 0)


def _conclude(problem: Problem, state: State, sources: Sources, threshold: float) -> Matching:
    """A group that is likely as a whole gets a link, unless the threshold is high."""
    weighing = sources.weighing(state.model)
    twins = _twins(problem, sources, weighing)
    beliefs = evened(state.beliefs, twins)
    groups = find_groups(beliefs, problem.names, twins, problem.many, not problem.has_structure())
    least = np.interp(threshold, PARAMETERS.pooling_ends, (0, threshold))
    standing = groups.filter("may_stand", groups["total"] >= threshold, groups["belief"] >= least)
    pooled = Candidates.of(
        standing["left"].to_numpy(), standing["right"].to_numpy(), 1.0, beliefs.shape
    )
    # The loop's own beliefs choose among twins, so that the parts of one bay stay together.
    passing = state.beliefs[(beliefs.score >= threshold) | beliefs.among(pooled)]
    if problem.many == Side.LEFT:
        chosen = passing.best_of_each_left()
    elif problem.many == Side.RIGHT:
        chosen = passing.best_of_each_right()
    else:
        chosen = assign(passing)
    return Matching(
        beliefs,
        beliefs[beliefs.among(chosen)],
        groups=groups,
        reasons=state.reasons,
        weighing=weighing,
    )


def _twins(problem: Problem, sources: Sources, weighing: Weighing | None) -> tuple[Ints, Ints]:
    comparisons = weighing.comparisons if weighing else []
    unclaimed, classes = problem.unclaimed(problem.seeds), []
    for own, side in enumerate(Side):
        fields = [getattr(each, side) for each in comparisons]
        names = problem.further_names[own]
        further = [(names["entity"].to_numpy(), hash_texts(names["name"]))]
        if sources.edge_values:
            further.append(sources.edge_values.sides[own].tokens())
        # Where many may link to one, twins are no rivals.
        free = unclaimed[own] & (side != problem.many)
        classes.append(twin_classes(problem.graphs[own], problem.names[own], further, fields, free))
    return classes[0], classes[1]
