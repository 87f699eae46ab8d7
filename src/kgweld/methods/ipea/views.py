"""The three vectors that describe each entity: structure, relations and attributes."""

from dataclasses import dataclass

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor
from torch.nn import functional

from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats
from kgweld.core.sparse import Csr, paired_dots
from kgweld.methods.ipea.nearest import dots


@dataclass(frozen=True)
class View:
    """A unit vector or zeros for each entity. The right entities follow the left ones."""

    vectors: Tensor
    exact: Csr | None = None  # the sparse vectors, if `vectors` is their projection

    @classmethod
    def projecting(cls, exact: Csr, width: int, device: torch.device) -> View:
        """A view of sparse vectors, randomly projected to the shape (entities, width).

        A random projection roughly keeps cosines, which is enough to search and to attend by.
        """
        used, columns = np.unique(exact.columns, return_inverse=True)
        matrix = csr_array((exact.values, columns, exact.starts), (len(exact.lengths()), len(used)))
        directions = np.random.default_rng(0).standard_normal((len(used), width), np.float32)
        return cls(functional.normalize(torch.as_tensor(matrix @ directions, device=device)), exact)

    def cosines(self, pairs: Candidates) -> Floats:
        first_right = pairs.shape[0]
        if self.exact is None:
            return dots(self.vectors[:first_right], self.vectors[first_right:], pairs)
        return paired_dots(self.exact, self.exact, pairs.left, pairs.right + np.int32(first_right))
