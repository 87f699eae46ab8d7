"""Each vector's nearest ones in the other graph, without measuring every pair."""

from collections.abc import Callable
from typing import Any

import numpy as np

from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats, Ints
from kgweld.core.parameters import PARAMETERS

PROBES = 12  # the nearest landmarks, whose members a vector is measured against
BLOCK = 2048


def nearby(left: Floats, right: Floats, each: Callable[..., Any] = map) -> Candidates:
    """Pairs of rows. Scores mean nothing. `each` maps a function over the two directions."""
    search = _by_tree if left.shape[1] <= 3 else _by_landmarks
    forth, back = each(search, (left, right), (right, left))
    return Candidates.union(forth, back.swapped())


def _by_tree(near: Floats, far: Floats) -> Candidates:
    from scipy.spatial import KDTree

    count = min(PARAMETERS.nearby_candidates, len(far))
    found = np.ravel(KDTree(far).query(near, count)[1])
    return Candidates.of(np.repeat(np.arange(len(near)), count), found, 1.0, (len(near), len(far)))


def _by_landmarks(near: Floats, far: Floats) -> Candidates:
    """Trees fail in many dimensions. Rows are in random order, so the first serve as landmarks."""
    landmarks = far[: int(np.sqrt(len(far)))]
    homes, probes = _nearest(far, landmarks, 1)[0].ravel(), _nearest(near, landmarks, PROBES)[0]
    found = np.zeros((*probes.shape, PARAMETERS.nearby_candidates), np.int32)
    distances = np.full(found.shape, np.inf, np.float32)
    for landmark in np.unique(homes):
        askers, probe = np.nonzero(probes == landmark)
        members = np.flatnonzero(homes == landmark)
        best, how_far = _nearest(near[askers], far[members], PARAMETERS.nearby_candidates)
        found[askers, probe, : best.shape[1]] = members[best]
        distances[askers, probe, : best.shape[1]] = how_far
    order = np.argsort(distances.reshape(len(near), -1), kind="stable")[
        :, : PARAMETERS.nearby_candidates
    ]
    columns = np.take_along_axis(found.reshape(len(near), -1), order, axis=1).ravel()
    rows = np.repeat(np.arange(len(near)), PARAMETERS.nearby_candidates)
    return Candidates.of(rows, columns, 1.0, (len(near), len(far)))


def _nearest(near: Floats, far: Floats, count: int) -> tuple[Ints, Floats]:
    """Rows of `far`, and squared distances less a constant for each row of `near`."""
    count, lengths = min(count, len(far)), (far**2).sum(axis=1)
    rows, distances = [], []
    for block in np.array_split(near, 1 + len(near) // BLOCK):
        squares = lengths - 2 * (block @ far.T)
        rows.append(np.argpartition(squares, count - 1)[:, :count].copy())
        distances.append(np.take_along_axis(squares, rows[-1], axis=1))
    return np.concatenate(rows), np.concatenate(distances)
