"""The default method, from a problem to beliefs."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from kgweld.candidates import Candidates
from kgweld.evidence.relations import RoleAgreement, agree_roles
from kgweld.matching.assignment import assign
from kgweld.matching.loop import ROUNDS, Loop
from kgweld.matching.problem import Problem
from kgweld.settings import Settings
from kgweld.stages import Stages


@dataclass(frozen=True)
class Matching:
    """Scores are confidences. Seeds are in neither set of pairs."""

    beliefs: Candidates  # every pair that was weighed
    links: Candidates
    roles: RoleAgreement  # under the links and the seeds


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
            certain = Candidates.union(links, problem.seeds)
            roles = agree_roles(
                *problem.graphs, certain.scored(np.ones(len(certain))).rows(), workers
            )
    return Matching(state.beliefs, links, roles)
