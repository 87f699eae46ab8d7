"""The three vectors that describe each entity: structure, relations and attributes."""

from dataclasses import dataclass

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor
from torch.nn import functional

from kgweld.candidates import Candidates
from kgweld.ipea.nearest import dots
from kgweld.kernels import Floats
from kgweld.sparse import Rows, paired_dots


@dataclass(frozen=True)
class View:
    """A unit vector or zeros for each entity. The right entities follow the left ones."""

    vectors: Tensor
    exact: Rows | None = None  # the sparse vectors, if `vectors` is their projection

    @classmethod
    def projecting(cls, exact: Rows, width: int, device: torch.device) -> "View":
        """A random projection roughly keeps cosines, which is enough to search and to attend by."""
        used, columns = np.unique(exact.columns, return_inverse=True)
        matrix = csr_array((exact.values, columns, exact.starts), (len(exact.lengths()), len(used)))
        directions = np.random.default_rng(0).standard_normal((len(used), width), np.float32)
        return cls(functional.normalize(torch.as_tensor(matrix @ directions, device=device)), exact)

    def cosines(self, pairs: Candidates) -> Floats:
        first_right = pairs.shape[0]
        if self.exact is None:
            return dots(self.vectors[:first_right], self.vectors[first_right:], pairs)
        return paired_dots(self.exact, self.exact, pairs.left, pairs.right + np.int32(first_right))
