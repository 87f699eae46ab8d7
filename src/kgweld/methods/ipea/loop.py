"""The paper's loop: embed, compare, combine, assign, and add confident links to the seeds."""

from dataclasses import dataclass

import numpy as np
import torch
from torch.nn import functional

from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats
from kgweld.core.settings import Ipea, ViewWeighting
from kgweld.methods.ipea.anchors import find_anchors
from kgweld.methods.ipea.attributes import attribute_vectors
from kgweld.methods.ipea.choice import choose, mutually_best
from kgweld.methods.ipea.coattention import PRIOR, CoAttention, Comparison, fit
from kgweld.methods.ipea.confidence import calibrate
from kgweld.methods.ipea.kgat import Kgat, Triples, joined
from kgweld.methods.ipea.nearest import nearest
from kgweld.methods.ipea.relations import align_relations, relation_vectors
from kgweld.methods.ipea.training import train
from kgweld.methods.ipea.views import View
from kgweld.methods.problem import Problem
from kgweld.model.holdout import Holdout

FEWEST_SEEDS, FEWEST_CANDIDATES = 40, 20
RELATION_WIDTH = 32
CONFIDENT = 0.5


@dataclass(frozen=True)
class Decision:
    """One iteration's outcome. Seeds are in none of its pairs, except in `confident`."""

    comparison: Comparison
    fusion: CoAttention | None
    weights: Floats  # (directions, pairs, views)
    similarities: Candidates
    beliefs: Candidates
    chosen: Candidates
    confident: Candidates  # to train on next, beside the seeds that the holdout shows


class IpeaLoop:
    """The state of the paper's loop, with a method for each stage of an iteration.

    Training changes `kgat` in place. Copy the loop to go on from one encoder in two ways.
    """

    def __init__(self, problem: Problem, options: Ipea, device: torch.device) -> None:
        self.problem, self.options, self._device = problem, options, device
        self._random = torch.Generator(device).manual_seed(0)
        self._degrees = problem.graphs[0].degrees(), problem.graphs[1].degrees()
        known = problem.seeds
        if len(known) < FEWEST_SEEDS:
            known = Candidates.union(known, find_anchors(problem, self._attribute_view(known)))
        self._strata = problem.strata()
        self.holdout = Holdout.of(known, with_decoys=problem.closed_to is None)
        self._attributes = self._attribute_view(self.holdout.shown)
        start = self._attributes.vectors
        noise = functional.normalize(torch.empty_like(start).normal_(generator=self._random))
        start = torch.where(start.any(dim=1, keepdim=True), start, noise)
        self.kgat = Kgat(Triples.of(problem.graphs, device), start, plain=not options.relations)

    def step(self, confident: Candidates) -> Decision:
        self.train(confident)
        return self.decide(self.compare())

    def train(self, confident: Candidates) -> None:
        pairs = Candidates.union(self.holdout.shown, confident)
        ends = np.stack([pairs.left, pairs.right + pairs.shape[0]])
        train(self.kgat, torch.as_tensor(ends, device=self._device), self.options, self._random)

    @torch.no_grad()
    def compare(self) -> Comparison:
        aligned = align_relations(*self.kgat.relations_by_side())
        roles = relation_vectors(self.kgat.triples, aligned)
        views = [
            View(joined(self.kgat())),
            View.projecting(roles, RELATION_WIDTH, self._device),
            self._attributes,
        ]
        mixed = torch.cat([v.vectors * w**0.5 for v, w in zip(views, PRIOR, strict=True)], dim=1)
        seeds = self.problem.seeds
        # Anchors stay in the running, since they may be wrong.
        eligible = self.problem.unclaimed(seeds[seeds.among(self.holdout.shown)])
        left, right = mixed.split(list(seeds.shape))
        pairs = nearest(left, right, eligible, max(self.options.k, FEWEST_CANDIDATES))
        pairs = pairs.without(self.problem.rejected)
        cosines = np.column_stack([view.cosines(pairs) for view in views])
        degrees = torch.as_tensor(np.concatenate(self._degrees), device=self._device)
        return Comparison(pairs, cosines, views, degrees, aligned)

    def decide(self, comparison: Comparison) -> Decision:
        pairs, cosines, options = comparison.pairs, comparison.cosines, self.options
        fusion, weights = None, np.full((2, *cosines.shape), 1 / 3, np.float32)
        if options.fusion == ViewWeighting.CO_ATTENTION:
            fusion = CoAttention(comparison.views, self._random)
            fit(fusion, comparison, self.holdout)
            weights = fusion.weights(comparison)
        similarities = pairs.scored((weights.mean(axis=0) * cosines).sum(axis=1))
        beliefs = calibrate(similarities, cosines, self.holdout, self._strata)

        # The withheld seeds are treated like any other entity, so that they stay a fair sample.
        allowed = similarities.without(self.holdout.decoys)
        confident = choose(allowed, options.choice, options.k)
        for sure in (allowed[mutually_best(allowed)], beliefs[beliefs.score >= CONFIDENT]):
            confident = confident[confident.among(sure)]

        left, right = self.problem.unclaimed(self.problem.seeds)
        unseeded = left[pairs.left] & right[pairs.right]
        return Decision(
            comparison._replace(pairs=pairs[unseeded], cosines=cosines[unseeded]),
            fusion,
            weights[:, unseeded],
            similarities[unseeded],
            beliefs[unseeded],
            choose(similarities[unseeded], options.choice, options.k),
            confident,
        )

    def _attribute_view(self, known: Candidates) -> View:
        vectors = attribute_vectors(self.problem, known)
        return View.projecting(vectors, self.options.width, self._device)
