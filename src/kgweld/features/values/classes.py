"""Evidence from the classes of entities, and which classes of two graphs correspond."""

from types import MappingProxyType
from typing import NamedTuple

import numpy as np
import polars as pl

from kgweld.core.candidates import Candidates
from kgweld.core.graph import IRI_DATATYPE, RDF_TYPE
from kgweld.core.kernels import Floats, Ints, Mask
from kgweld.core.names import name_keys
from kgweld.core.parameters import PARAMETERS
from kgweld.core.sparse import Csr, greatest
from kgweld.features.context import AGAINST, Context, Evidence

MOST_CLASSES = 500  # of each graph, the largest first
VOCABULARY = r"^http://www\.w3\.org/.*#"
IS_CLASS = pl.col("property").is_in([RDF_TYPE, ":LABEL"]) | (
    (pl.col("datatype") == IRI_DATATYPE) & (name_keys(pl.col("property")) == "type")
)


class Sorts(NamedTuple):
    """Per entity of each graph: 1 for a class, -1 for a property, and otherwise 0."""

    left: Ints
    right: Ints

    @classmethod
    def of(cls, values: tuple[pl.DataFrame, pl.DataFrame], shape: tuple[int, int]) -> Sorts:
        sorts = [np.zeros(count, np.int8) for count in shape]
        for own, rows in zip(sorts, values, strict=True):
            rows = rows.filter(property=RDF_TYPE)
            for sort, ending in ((1, "Class$"), (-1, r"\w*Property$")):
                own[rows.filter(pl.col("value").str.contains(VOCABULARY + ending))["entity"]] += (
                    sort
                )
        return cls(*sorts)

    def clash(self, pairs: Candidates) -> Mask:
        """A class is never a property."""
        return self.left[pairs.left] * self.right[pairs.right] < 0


class Classes:
    """A source of evidence.

    Two classes are first taken to correspond, unless both graphs know both: a breaker is no bus.
    Links then show which do.
    """

    def __init__(self, values: tuple[pl.DataFrame, pl.DataFrame], shape: tuple[int, int]) -> None:
        (self.left, ours), (self.right, theirs) = map(_memberships, values, shape)
        are_known = np.outer(np.isin(ours, theirs), np.isin(theirs, ours))
        self.expected = ~are_known | (ours[:, None] == theirs)

    def __call__(self, context: Context) -> Evidence:
        return ClassEvidence(self, context)


class ClassEvidence(Evidence):
    kind = "classes"
    signs = MappingProxyType({"other class": AGAINST})

    def __init__(self, classes: Classes, context: Context) -> None:
        self._left, self._right = classes.left, classes.right
        ours, theirs = classes.left.matrix(), classes.right.matrix()
        firm = context.left.matches.with_values(context.left.matches.values**2).matrix()
        together = (ours.T @ firm @ theirs).toarray()
        linked = np.minimum.outer(together.max(axis=1, initial=0), together.max(axis=0, initial=0))
        doubt = PARAMETERS.class_doubt
        shares = (together + doubt * classes.expected) / (linked + doubt)
        self._agreement = np.minimum(shares / PARAMETERS.class_share, 1).astype(np.float32)
        self._agreement[~classes.expected] **= 4

    def measure(self, pairs: Candidates) -> dict[str, Floats]:
        ours = self._left.take(pairs.left)
        theirs = self._right.take(pairs.right[ours.row_of_entries()])
        own = theirs.row_of_entries()
        pair = ours.row_of_entries()[own]
        best = greatest(pair, self._agreement[ours.columns[own], theirs.columns], len(pairs))
        return {"other class": 4 * (1 - best) * (np.bincount(pair, minlength=len(pairs)) > 0)}


def _memberships(values: pl.DataFrame, count: int) -> tuple[Csr, np.ndarray]:
    """Entity -> its classes, and their names. One that all have says nothing beside others."""
    rows = values.filter(IS_CLASS).select("entity", name=name_keys(pl.col("value"))).unique()
    rows = rows.with_columns(size=pl.len().over("name"))
    is_general = pl.col("size") >= PARAMETERS.describing_share * pl.col("entity").n_unique()
    rows = rows.filter(~is_general | is_general.all().over("entity"))
    names = rows.select("size", "name").unique().sort(pl.all()).tail(MOST_CLASSES)
    rows = rows.join(names.with_row_index(), "name")
    entities, classes = rows["entity"].to_numpy(), rows["index"].to_numpy()
    shape = count, names.height
    return Csr.summing(entities, classes, np.ones(rows.height), shape), names["name"].to_numpy()
