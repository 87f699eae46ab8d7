"""Adaptive feature fusion: for each pair, co-attention weighs the cosines of the three views."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats
from kgweld.methods.ipea.views import View
from kgweld.model.holdout import Holdout

WIDTH = 8
STEPS, STEP_SIZE = 50, 0.06
PENALTY = 300.0  # on the projections, which have more parameters than there are held-out seeds
PRIOR = (0.5, 0.1, 0.4)  # the views' weights before any fitting
BLOCK = 1 << 15


class Comparison(NamedTuple):
    """Candidate pairs, and all that their similarity is computed from."""

    pairs: Candidates
    cosines: Floats  # (pairs, views)
    views: list[View]
    degrees: Tensor  # per entity of both graphs
    relations: Candidates  # the aligned ones


class CoAttention(nn.Module):
    """Weighs the views for each pair, from the two entities' projected views u and v.

        A[i, j] = w . [u[i], v[j], u[i] * v[j]] + prior[i] + prior[j]

    One direction's weights are the softmax of A over i, averaged over j. The other's are the
    softmax over j, averaged over i.
    """

    def __init__(self, views: list[View], random: torch.Generator) -> None:
        super().__init__()
        zeros = views[0].vectors.new_zeros
        self.projections = nn.ParameterList(zeros(view.vectors.shape[1], WIDTH) for view in views)
        self.by_degree = nn.Parameter(zeros(len(views), WIDTH))
        self.offsets = nn.Parameter(zeros(len(views), WIDTH).normal_(std=0.1, generator=random))
        self.affinity = nn.Parameter(zeros(3, WIDTH).normal_(std=0.3, generator=random))
        self.prior = nn.Parameter(self.offsets.new_tensor(PRIOR).log())

    def project(self, inputs: list[Tensor], degrees: Tensor) -> Tensor:
        """Entities' views in one space, shaped (entities, views, WIDTH).

        u[i] = inputs[i] @ projections[i] + (log(1 + degree) - 2) * by_degree[i] + offsets[i]
        """
        projected = [x @ weights for x, weights in zip(inputs, self.projections, strict=True)]
        centred = degrees.log1p()[:, None, None] - 2
        return torch.stack(projected, dim=1) + centred * self.by_degree + self.offsets

    def forward(self, left: Tensor, right: Tensor, present: Tensor) -> Tensor:
        """The views' weights for pairs of projected entities, shaped (directions, pairs, views).

        A view that one of the two lacks is not `present`, and gets no weight.
        """
        on_left, on_right, on_both = self.affinity
        prior = torch.where(present, self.prior, -1e4)
        affinity = (left * on_both) @ right.mT
        affinity = affinity + (left @ on_left + prior)[:, :, None]
        affinity = affinity + (right @ on_right + prior)[:, None, :]
        return torch.stack([affinity.softmax(1).mean(2), affinity.softmax(2).mean(1)])

    @torch.no_grad()
    def weights(self, comparison: Comparison) -> Floats:
        ends = _ends(comparison.pairs, comparison.degrees.device)
        inputs = [view.vectors for view in comparison.views]
        projected, has = self.project(inputs, comparison.degrees), _nonzero(inputs)
        blocks = [
            self(*projected[block], has[block].all(dim=0)) for block in ends.split(BLOCK, dim=1)
        ]
        return torch.cat(blocks, dim=1).numpy(force=True)


def fit(fusion: CoAttention, comparison: Comparison, holdout: Holdout) -> None:
    """Train the co-attention so that each hidden seed finds its partner, in each direction.

    With s the weighted sum of a pair's cosines, and a learnt sharpness k:

        loss = -sum of log softmax(k * s)[partner] + PENALTY * |projections|^2

    The sum is over both ends of each hidden seed, and the softmax over that end's candidates.

    Seeds that KGAT was trained on would teach that structure is everything. A loss that only raises
    the seeds' scores would put all weight on the view with the highest cosines.
    """
    device = comparison.degrees.device
    found = comparison.pairs[comparison.pairs.among(holdout.hidden)]
    if not len(found):
        return
    asked = found.ends()
    asks = np.stack([asked[0][comparison.pairs.left], asked[1][comparison.pairs.right]])
    kept = asks[0] | asks[1]
    pairs = comparison.pairs[kept]
    cosines, correct, asking = (
        torch.as_tensor(array, device=device)
        for array in (comparison.cosines[kept], pairs.among(found), asks[:, kept])
    )
    entities, ends = _ends(pairs, device).unique(return_inverse=True)
    examples, asker = ends[asking].unique(return_inverse=True)
    inputs = [view.vectors[entities] for view in comparison.views]
    degrees, present = comparison.degrees[entities], _nonzero(inputs)[ends].all(dim=0)
    sharpness = torch.tensor(3.0, device=device, requires_grad=True)
    optimiser = torch.optim.Adam([*fusion.parameters(), sharpness], STEP_SIZE)
    for _ in range(STEPS):
        left, right = fusion.project(inputs, degrees).index_select(0, ends.flatten()).chunk(2)
        similarities = (fusion(left, right, present) * cosines).sum(dim=2)
        logits = (similarities - 0.5) * sharpness.clamp(max=4.5).exp()
        totals = logits.new_zeros(len(examples)).index_add(0, asker, logits[asking].exp())
        loss = totals.log().sum() - logits[:, correct].sum()
        loss = loss + PENALTY * sum(weights.square().sum() for weights in fusion.projections)
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()


def _nonzero(inputs: list[Tensor]) -> Tensor:
    return torch.stack([vectors.any(dim=1) for vectors in inputs], dim=1)


def _ends(pairs: Candidates, device: torch.device) -> Tensor:
    return torch.as_tensor(np.stack([pairs.left, pairs.right + pairs.shape[0]]), device=device)
