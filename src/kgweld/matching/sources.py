"""The kinds of evidence that a problem offers."""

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
from kgweld.workers import Workers

FEWEST_ENTITIES = 18  # to learn from how alike names are by chance


def find_sources(
    problem: Problem, eligible: tuple[Mask, Mask], workers: Workers
) -> tuple[list[EvidenceSource], Candidates, Values | None]:
    """The sources, the pairs that names propose, and the values, whose learning lasts."""
    shape, sources = problem.seeds.shape, list[EvidenceSource]()
    if problem.has_structure():
        sources += [NeighbourEvidence, ProfileEvidence, vicinity_source(*problem.graphs, workers)]
    if all(values.height for values in problem.values):
        sources += [property_source(*problem.values, shape), ClassEvidence(*problem.values, shape)]
    is_named = all(names.count() for names in problem.names)
    is_tiny = is_named and max(shape) < FEWEST_ENTITIES
    left, right = (names.clear(len(names)) if is_tiny else names for names in problem.names)
    fields = Fields.of(problem.values, (left, right), problem.meanings, problem.pins, workers)
    similar = proposed = Candidates.none(shape)
    if is_named:
        names = Names(*problem.names)
        similar = names.similar(eligible, workers)
        # Beside values a name is one more field, and this only serves a scorer with edges.
        is_weighed = fields is None or is_tiny
        if is_weighed or problem.has_structure():
            sources.append(NameEvidence(names, similar, workers, is_weighed))
            proposed = similar
    if fields is None:
        return sources, proposed, None
    return sources, proposed, Values(fields, problem.pins, similar, eligible, workers)
