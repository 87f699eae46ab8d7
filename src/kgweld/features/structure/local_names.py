"""Evidence against names such as `Bay 2`, which mean something only within their owner."""

from types import MappingProxyType

import numpy as np
import polars as pl

from kgweld.core.candidates import Candidates
from kgweld.core.kernels import Floats
from kgweld.core.parameters import PARAMETERS
from kgweld.core.sparse import Csr, paired_dots
from kgweld.core.topology import Topology
from kgweld.features.context import AGAINST, Context, Evidence
from kgweld.features.text.words import in_a_series


class LocalNames:
    """A source of evidence. An owner is a neighbour with a proper name, or that of a neighbour."""

    def __init__(
        self,
        graphs: tuple[Topology, Topology],
        names: tuple[pl.Series, pl.Series],
        alike: Candidates,
    ) -> None:
        """`alike` is scored by the cosine of the names."""
        self._owners = list(map(_owners, graphs, names))
        # Owners of like names count as the same before any is linked.
        self._namesakes = alike[alike.score >= PARAMETERS.like_owners]

    def __call__(self, context: Context) -> Evidence:
        same = Candidates.union(self._namesakes, Candidates.of_rows(context.left.matches))
        return LocalNameEvidence(self._owners[0], self._owners[1], same.rows())


class LocalNameEvidence(Evidence):
    kind = "neighbours"
    signs = MappingProxyType({"local name of another owner": AGAINST})

    def __init__(self, left: Csr, right: Csr, same: Csr) -> None:
        self._images, self._right = left.times(same), right
        self._is_owned = left.lengths() > 0, right.lengths() > 0

    def measure(self, pairs: Candidates) -> dict[str, Floats]:
        are_owned = self._is_owned[0][pairs.left] & self._is_owned[1][pairs.right]
        some, apart = pairs[are_owned], np.zeros(len(pairs), np.float32)
        shared = paired_dots(self._images, self._right, some.left, some.right)
        apart[are_owned] = 3 * np.maximum(1 - shared, 0)
        return {"local name of another owner": apart}


def _owners(graph: Topology, names: pl.Series) -> Csr:
    """Entity with a local name -> its owners."""
    edges, is_named = graph.neighbours, names.is_not_null().to_numpy()
    is_local = is_named & (in_a_series(names.str.to_lowercase()) | names.is_duplicated().to_numpy())
    edges = edges.keeping(is_local[edges.row_of_entries()])
    direct = edges.keeping((is_named & ~is_local)[edges.columns])
    counts = direct.lengths()
    onward = edges.keeping((counts[edges.row_of_entries()] == 0) & (counts[edges.columns] == 1))
    owners = Csr.of(direct.matrix() + onward.matrix() @ direct.matrix())
    return owners.with_values(np.ones(len(owners.values)))
