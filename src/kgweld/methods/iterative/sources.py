"""The kinds of evidence that a problem offers, and what can be learnt about them."""

from dataclasses import replace
from functools import partial

from kgweld.blocking.search import search_both_ways
from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Mask
from kgweld.core.parameters import PARAMETERS
from kgweld.features.context import EvidenceSource
from kgweld.features.structure.edge_values import EdgeValues
from kgweld.features.structure.fit import Fit
from kgweld.features.structure.kinds import Kinds
from kgweld.features.structure.local_names import LocalNames
from kgweld.features.structure.neighbours import NeighbourEvidence
from kgweld.features.structure.profiles import ProfileEvidence
from kgweld.features.structure.vicinity import vicinity_source
from kgweld.features.text.codes import code_vectors
from kgweld.features.text.names import Names, SoundEvidence
from kgweld.features.text.similarity import Sided, Similarity
from kgweld.features.text.vectors import tf_idf
from kgweld.features.text.words import Words
from kgweld.features.values.bags import find_anchors, token_bags
from kgweld.features.values.classes import Classes, Sorts
from kgweld.features.values.evidence import ValueEvidence
from kgweld.features.values.learning import Values
from kgweld.features.values.properties import property_source
from kgweld.features.values.weighing import Weighing
from kgweld.methods.problem import Problem
from kgweld.model.model import Model
from kgweld.runtime.workers import Handle, Workers


class Sources:
    """Each kind of evidence that both graphs give. All that is learnt goes into a `Model`."""

    def __init__(self, problem: Problem, eligible: tuple[Mask, Mask], workers: Workers) -> None:
        self._problem, self._workers = problem, workers
        shape, fixed = problem.seeds.shape, list[EvidenceSource]()
        self.fit = Fit.of(*problem.graphs, problem.seeds)
        if problem.has_structure():
            fixed += [NeighbourEvidence, ProfileEvidence, Kinds(*problem.graphs)]
            fixed += [vicinity_source(*problem.graphs, workers), self.fit]
        if all(values.height for values in problem.values):
            fixed += [
                property_source(*problem.values, shape),
                Classes(problem.values, shape),
            ]

        fields = problem.fields(workers)
        names = (
            Names(problem.names, problem.further_names, workers) if problem.has_names() else None
        )
        self.edge_values = on_edges = EdgeValues.of(problem.edge_values, shape)
        self.sorts = Sorts.of(problem.values, shape)
        bags = token_bags(fields, shape) if fields else tf_idf([], sum(shape))
        codes = code_vectors(problem.names, problem.values)
        records, coded = (Sided.of(vectors, shape[0]) for vectors in (bags, codes))
        has_codes = all(len(side.columns) for side in coded)
        search = partial(search_both_ways, eligible=eligible, workers=workers)
        self._alike = Candidates.union(
            names.alike(eligible, workers) if names else Candidates.none(shape),
            *([search(bags, count=PARAMETERS.record_candidates)] if fields else []),
            *([search(codes, count=PARAMETERS.code_candidates)] if has_codes else []),
            *([search(on_edges.bags, count=PARAMETERS.record_candidates)] if on_edges else []),
        )
        self._alike = self._alike[~self.sorts.clash(self._alike)]

        similarity = partial(Similarity.of, alike=self._alike, many=problem.many, workers=workers)
        self._words = self._values = None
        self.anchors = Candidates.none(shape)  # the pairs that their records single out
        if names:
            spelling = similarity("names", "spelling", names.spellings)
            fixed += [spelling, SoundEvidence(names)]
            if problem.has_structure():
                fixed.append(LocalNames(problem.graphs, problem.names, spelling.alike))
            self._words = Words(names, records)
            self._shared_words = workers.share(self._words)
        if on_edges:
            fixed += [
                on_edges,
                similarity("edge values", "edge values", Sided.of(on_edges.bags, shape[0])),
            ]
        if has_codes:
            fixed.append(similarity("codes", "codes", coded))
        if fields:
            fixed.append(by_record := similarity("records", "record", records))
            self.anchors = find_anchors(by_record.alike)
            self._values = Values(fields, problem.pins, shape, workers)
        self._fixed = [workers.share(source) for source in fixed]

    def __bool__(self) -> bool:
        return bool(self._fixed)

    def under(self, model: Model) -> list[Handle]:
        """The sources, held by the workers."""
        sources, workers = list(self._fixed), self._workers
        if self._words:
            sources.append(workers.submit(Words.evidence, self._shared_words, model.words))
        if weighing := self.weighing(model):
            sources.append(workers.share(ValueEvidence(weighing)))
        return sources

    def weighing(self, model: Model) -> Weighing | None:
        return self._values.weighing(model.values) if self._values else None

    def proposals(self, model: Model) -> Candidates:
        """The pairs that names and values propose."""
        if self._values is None:
            return self._alike
        return Candidates.union(self._alike, self._values.alike(model.values))

    def learnt(self, model: Model, beliefs: Candidates, rounds: int) -> Model:
        """The model with what the beliefs show after so many rounds."""
        # Squared, so that a heap of doubtful links cannot teach that doubt is normal.
        links = beliefs[beliefs.score > PARAMETERS.pairing_belief][: PARAMETERS.most_examples]
        links = links.scored(links.score**2)
        if self._words:
            model = replace(model, words=self._words.learnt(links))
        if self._values is None:
            return model
        values = model.values
        if rounds == 0:
            values = self._values.first(beliefs, self.anchors, self._problem.unclaimed(beliefs))
        # Pairing is slow, and only worth repeating while the links multiply.
        elif rounds == PARAMETERS.anchored_rounds or (
            rounds > PARAMETERS.anchored_rounds and beliefs.score.sum() > 3 * values.paired_on + 10
        ):
            values = self._values.paired_on(beliefs)
        return replace(model, values=self._values.learnt(values, links))
