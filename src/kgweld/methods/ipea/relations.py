"""Aligning relations by their embeddings, and describing entities by the aligned relations."""

import numpy as np
from torch import Tensor
from torch.nn import functional

from kgweld.core.candidates import Candidates
from kgweld.core.sparse import Csr
from kgweld.methods.ipea.choice import defer_acceptance, mutually_best
from kgweld.methods.ipea.kgat import Triples
from kgweld.methods.ipea.nearest import dots, nearest

WISHES = 50  # the nearest relations to which each may propose


def align_relations(left: Tensor, right: Tensor) -> Candidates:
    """Pair relations one-to-one by their embeddings, each shaped (relations, width).

    Mutually nearest pairs come first, then deferred acceptance for the rest.

    Scores are cosines, which order unit vectors as their L2 distance does.
    """
    left, right = functional.normalize(left), functional.normalize(right)
    pairs = nearest(left, right, (np.ones(len(left), bool), np.ones(len(right), bool)), WISHES)
    pairs = pairs.scored(dots(left, right, pairs))
    mutual = pairs[mutually_best(pairs)]
    taken = mutual.ends()
    return Candidates.union(mutual, defer_acceptance(pairs.within((~taken[0], ~taken[1]))))


def relation_vectors(triples: Triples, aligned: Candidates) -> Csr:
    """Per entity of both graphs, a unit vector of its roles in the aligned relations."""
    shared = np.full(sum(aligned.shape) + 1, -1)
    shared[aligned.left] = shared[aligned.shape[0] + aligned.right] = np.arange(len(aligned))
    entities, roles = triples.tails.numpy(force=True), triples.roles.numpy(force=True)
    columns = 2 * shared[roles // 2] + roles % 2
    counts = Csr.summing(
        entities[columns >= 0],
        columns[columns >= 0],
        np.ones((columns >= 0).sum()),
        (len(triples.starts), 2 * len(aligned)),
    )
    rarity = np.log((len(triples.starts) + 1) / np.bincount(counts.columns)[counts.columns])
    return counts.with_values((1 + np.log(counts.values)) * rarity).unit()
