"""The paper's method, from a problem to links."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from kgweld.core.candidates import Candidates
from kgweld.core.errors import InputError
from kgweld.core.settings import Device, Ipea, Settings
from kgweld.methods.ipea.loop import Decision, IpeaLoop
from kgweld.methods.learnt import Learnt
from kgweld.methods.problem import Problem
from kgweld.methods.reasons import Reasons, worth_explaining
from kgweld.methods.result import Matching
from kgweld.resolve.assignment import assign
from kgweld.runtime.stages import Stages

VIEWS = ("structure", "relations", "attributes")
NO_START = (
    "The method ipea has nothing to learn from: it needs two seeds, or two pairs whose names or "
    "attributes are clearly alike. Give some with --seeds, or try the default method."
)


def check_device(device: Device) -> None:
    if device == Device.CUDA and not torch.cuda.is_available():
        raise InputError(
            "PyTorch finds no CUDA device", "Use --device cpu, or install a CUDA build of PyTorch."
        )


def match(problem: Problem, settings: Settings, stages: Stages) -> Matching:
    options, nothing = settings.ipea or Ipea(), Candidates.none(problem.seeds.shape)
    with using_threads(settings.threads):
        with stages.stage("preparing"):
            loop = IpeaLoop(problem, options, torch.device(settings.device))
        if len(loop.holdout.shown) < 2:
            return Matching(nothing, nothing, notes=(NO_START,))
        with stages.stage("matching", options.iterations) as advance:
            decision = loop.step(nothing)
            for done in range(1, options.iterations):
                advance(done)
                decision = loop.step(decision.confident)
    return conclude(loop, decision, settings.threshold)


def conclude(loop: IpeaLoop, decision: Decision, threshold: float) -> Matching:
    beliefs = decision.beliefs
    chosen = beliefs.among(decision.chosen)
    # Independent choice may give an entity twice, which links never do.
    links = assign(beliefs[chosen & (beliefs.score >= threshold)])
    comparison = decision.comparison
    networks = {"layers": loop.kgat.layers, "fusion": decision.fusion}
    embeddings = (
        *comparison.views[0].vectors.split(list(beliefs.shape)),
        *loop.kgat.relations_by_side(),
    )
    left, right, left_relations, right_relations = (e.numpy(force=True) for e in embeddings)
    learnt = Learnt(
        left,
        right,
        left_relations,
        right_relations,
        np.column_stack([comparison.relations.left, comparison.relations.right]),
        np.column_stack([beliefs.left, beliefs.right]),
        comparison.cosines,
        decision.weights,
        decision.similarities.score,
        chosen,
        {
            name: weights.numpy(force=True)
            for prefix, network in networks.items()
            if network is not None
            for name, weights in network.named_parameters(prefix)
        },
    )
    kept = worth_explaining(beliefs) | beliefs.among(links)
    parts = (decision.weights.mean(axis=0) * comparison.cosines)[kept].T
    reasons = Reasons(beliefs[kept], dict(zip(VIEWS, parts, strict=True)), "similarity")
    return Matching(beliefs, links, learnt, reasons=reasons)


@contextmanager
def using_threads(count: int) -> Iterator[None]:
    """Give PyTorch so many threads and NumPy one, with gradients enabled.

    NumPy's own threads would only fight with PyTorch's.
    """
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        with threadpool_limits({"libscipy_openblas": 1}), torch.enable_grad():
            yield
    finally:
        torch.set_num_threads(before)
