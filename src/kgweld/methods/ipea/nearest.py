"""Nearest vectors by an exact search, a block at a time."""

import numpy as np
import torch
from torch import Tensor

from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats, Mask

BLOCK = 1 << 22  # the most numbers held at once


def nearest(left: Tensor, right: Tensor, eligible: tuple[Mask, Mask], count: int) -> Candidates:
    """Pair each eligible entity with the `count` of the other side that are nearest to it.

    `left` and `right` are shaped (entities, width), and nearest means the greatest dot product. The
    scores of the result mean nothing.
    """
    return Candidates.union(
        _best_of_rows(left, right, *eligible, count),
        _best_of_rows(right, left, *eligible[::-1], count).swapped(),
    )


def dots(left: Tensor, right: Tensor, pairs: Candidates) -> Floats:
    size = BLOCK // 16 // left.shape[1]  # small enough for the processor's cache
    rows, columns = (
        torch.as_tensor(end, device=left.device).split(size) for end in (pairs.left, pairs.right)
    )
    blocks = [
        (left.index_select(0, ours) * right.index_select(0, theirs)).sum(dim=1)
        for ours, theirs in zip(rows, columns, strict=True)
    ]
    return torch.cat(blocks).numpy(force=True)


def _best_of_rows(near: Tensor, far: Tensor, asks: Mask, offered: Mask, count: int) -> Candidates:
    rows, columns = np.flatnonzero(asks), np.flatnonzero(offered)
    count, targets = min(count, len(columns)), far[columns].T
    blocks = near[rows].split(max(BLOCK // (len(columns) + 1), 64))
    best = torch.cat([(block @ targets).topk(count).indices for block in blocks])
    found = columns[best.numpy(force=True).ravel()]
    return Candidates.of(np.repeat(rows, count), found, 1.0, (len(asks), len(offered)))
