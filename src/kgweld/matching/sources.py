"""The kinds of evidence that a problem offers."""

from concurrent.futures import Executor

from kgweld.candidates import Candidates
from kgweld.evidence.context import EvidenceSource
from kgweld.evidence.names import NameEvidence, Names
from kgweld.evidence.neighbours import NeighbourEvidence
from kgweld.evidence.profiles import ProfileEvidence
from kgweld.evidence.properties import ClassEvidence, property_source
from kgweld.evidence.values import Values
from kgweld.evidence.vicinity import vicinity_source
from kgweld.kernels import Mask
from kgweld.matching.problem import Problem
from kgweld.values.fields import Fields


def find_sources(
    problem: Problem, eligible: tuple[Mask, Mask], workers: Executor
) -> tuple[list[EvidenceSource], Values | None]:
    """Values stand apart, since what is learnt about them lasts from round to round."""
    shape, sources = problem.seeds.shape, list[EvidenceSource]()
    if problem.has_structure():
        sources += [NeighbourEvidence, ProfileEvidence, vicinity_source(*problem.graphs, workers)]
    if all(values.height for values in problem.values):
        sources += [property_source(*problem.values, shape), ClassEvidence(*problem.values, shape)]
    import os
    tiny = shape[0]*shape[1] < float(os.environ.get("TINY",0)) and all(names.count() for names in problem.names)
    fields = Fields.of(problem.values, tuple(n.clear(len(n)) for n in problem.names) if tiny else problem.names, problem.meanings, problem.pins)
    similar = Candidates.none(shape)
    if all(names.count() for names in problem.names):
        names = Names(*problem.names)
        similar = names.similar(eligible, workers)
        # Beside values a name is one more field, and this only serves a scorer with edges.
        if fields is None or tiny or problem.has_structure():
            sources.append(NameEvidence(names, similar, workers, is_weighed=fields is None or tiny))
    if fields is None:
        return sources, None
    return sources, Values(fields, problem.pins, similar, eligible, workers)
