"""Training KGAT on known pairs, by the triplet margin loss."""

import torch
from torch import Tensor
from torch.nn import functional

from kgweld.core.settings import Ipea
from kgweld.methods.ipea.kgat import Kgat, joined

BATCH = 2048  # pairs in a step
MARGIN = 1.0
STEP_SIZE, ATTENTION_STEP_SIZE = 0.008, 0.01


def train(kgat: Kgat, pairs: Tensor, options: Ipea, random: torch.Generator) -> None:
    """Train the network in place, so that the two entities of each pair come close.

    `pairs` is shaped (2, pairs), in the network's numbering of entities.
    """
    optimiser = torch.optim.Adam(
        [
            {"params": [kgat.entities, kgat.relations], "lr": STEP_SIZE},
            {"params": kgat.layers.parameters(), "lr": ATTENTION_STEP_SIZE},
        ],
        fused=True,
    )
    for _ in range(options.steps):
        batch = pairs[:, torch.randperm(pairs.shape[1], generator=random, device=pairs.device)]
        rows = batch[:, :BATCH].flatten()
        outputs = kgat(_dropout_mask(kgat.entities, options.dropout, random))
        left, right = joined([output.index_select(0, rows) for output in outputs]).chunk(2)
        loss = triplet_loss(left, right) + _penalty(kgat, options)
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()


def triplet_loss(left: Tensor, right: Tensor) -> Tensor:
    """The mean of max(0, |e - partner| - |e - negative| + MARGIN) over both ends of each pair.

    Both tensors are shaped (pairs, width), and row i of each is a pair. An end's negative is the
    nearest other entity of the opposite side in the batch.
    """
    with torch.no_grad():
        cosines = (left @ right.T).fill_diagonal_(-2)
        near_left, near_right = cosines.max(dim=1).indices, cosines.max(dim=0).indices
    return functional.triplet_margin_loss(
        torch.cat([left, right]),
        torch.cat([right, left]),
        torch.cat([right.index_select(0, near_left), left.index_select(0, near_right)]),
        margin=MARGIN,
    )


def _dropout_mask(like: Tensor, rate: float, random: torch.Generator) -> Tensor | None:
    """A scaled dropout mask drawn from `random`, or None at rate 0.

    PyTorch's own dropout would draw from, and disturb, the caller's global generator.
    """
    if rate == 0:
        return None
    return torch.empty_like(like).uniform_(generator=random).ge_(rate).div_(1 - rate)


def _penalty(kgat: Kgat, options: Ipea) -> Tensor | float:
    """l1 * mean(|w|) + l2 * mean(w^2), over the relation embeddings and the layers' weights."""
    weights = torch.cat([p.flatten() for p in (kgat.relations, *kgat.layers.parameters())])
    return options.l1 * weights.abs().mean() + options.l2 * weights.square().mean()
