"""The default method, from a problem to beliefs."""

from concurrent.futures import ThreadPoolExecutor

from threadpoolctl import threadpool_limits

from kgweld.matching.ambiguity import choose_links, groups
from kgweld.matching.loop import Loop
from kgweld.matching.problem import Problem
from kgweld.matching.result import Matching
from kgweld.matching.schedule import Phase
from kgweld.settings import Settings
from kgweld.stages import Stages


def match(problem: Problem, settings: Settings, stages: Stages) -> Matching:
    # The blocks are the parallel work. Threads inside BLAS would only fight with them.
    with ThreadPoolExecutor(settings.threads) as workers, threadpool_limits(1, "blas"):
        with stages.stage("preparing"):
            loop = Loop(problem, workers)
        state = loop.start()
        with stages.stage("matching", state.schedule.expected()) as advance:
            while state.schedule.phase != Phase.DONE:
                state = loop.step(state)
                advance(state.schedule.done, state.schedule.expected())
    with stages.stage("assigning"):
        grouped = groups(state.beliefs, problem.names)
        links = choose_links(state.beliefs, grouped, settings.threshold, problem.many)
    weighing = state.values.weighing if state.values else None
    return Matching(state.beliefs, links, groups=grouped, weighing=weighing)
