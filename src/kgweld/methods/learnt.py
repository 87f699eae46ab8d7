"""What the paper's method learns, as plain arrays."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kgweld.core.kernels import Floats, Ints, Mask

FORMAT_VERSION = 1


@dataclass(frozen=True, repr=False, eq=False)
class Learnt:
    """Pairs hold row numbers. The views are structure, relations and attributes."""

    left_embeddings: Floats  # (entities, 3 * width)
    right_embeddings: Floats
    left_relation_embeddings: Floats  # (relations, width)
    right_relation_embeddings: Floats
    aligned_relations: Ints  # (pairs of relations, 2)
    pairs: Ints  # (candidates, 2)
    cosines: Floats  # (candidates, views)
    fusion_weights: Floats  # (directions, candidates, views): left to right, then right to left
    similarities: Floats  # (candidates,): the weighted cosines, averaged over the directions
    chosen: Mask  # (candidates,): assigned, whatever the confidence
    parameters: dict[str, Floats]  # of the attention layers and the co-attention


@dataclass(frozen=True, repr=False, eq=False)
class IpeaModel(Learnt):
    """The arrays, with the id that each of their rows stands for."""

    left_ids: list[str]
    right_ids: list[str]
    left_relations: list[str]
    right_relations: list[str]

    def save(self, path: str | PathLike[str]) -> None:
        """Write one `.npz` file, which `numpy.load` opens without pickle."""
        fields = vars(self) | self.parameters | {"format": FORMAT_VERSION}
        arrays: dict[str, Any] = {
            name: _array(value) for name, value in fields.items() if name != "parameters"
        }
        with Path(path).open("wb") as file:
            np.savez_compressed(file, **arrays)


def _array(value: Any) -> NDArray[Any]:
    return np.array(value, dtype=str) if isinstance(value, list) else np.asarray(value)
