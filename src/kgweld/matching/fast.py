"""The default method, from a problem to beliefs."""

from concurrent.futures import ThreadPoolExecutor

from threadpoolctl import threadpool_limits

from kgweld.matching.assignment import assign
from kgweld.matching.loop import ROUNDS, Loop
from kgweld.matching.problem import Problem
from kgweld.matching.result import Matching
from kgweld.settings import Settings
from kgweld.stages import Stages


def match(problem: Problem, settings: Settings, stages: Stages) -> Matching:
    # The blocks are the parallel work. Threads inside BLAS would only fight with them.
    with ThreadPoolExecutor(settings.threads) as workers, threadpool_limits(1, "blas"):
        with stages.stage("preparing"):
            loop = Loop(problem, workers)
        with stages.stage("matching", ROUNDS) as advance:
            state = loop.start()
            while state.round < ROUNDS:
                state = loop.step(state)
                advance(state.round)
    with stages.stage("assigning"):
        links = assign(state.beliefs[state.beliefs.score >= settings.threshold])
    return Matching(state.beliefs, links)
