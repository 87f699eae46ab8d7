"""The kinds of evidence that a problem offers."""

from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Mask
from kgweld.features.context import EvidenceSource
from kgweld.features.structure.neighbours import NeighbourEvidence
from kgweld.features.structure.profiles import ProfileEvidence
from kgweld.features.structure.vicinity import vicinity_source
from kgweld.features.text.names import NameEvidence, Names
from kgweld.features.values.evidence import Values
from kgweld.features.values.fields import Fields
from kgweld.features.values.properties import ClassEvidence, property_source
from kgweld.methods.problem import Problem
from kgweld.runtime.workers import Workers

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
