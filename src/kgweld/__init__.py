"""Find which entities of two knowledge graphs are the same."""

from typing import TYPE_CHECKING

from kgweld.errors import InputError
from kgweld.lazy import lazy_names
from kgweld.settings import Ipea

if TYPE_CHECKING:
    from kgweld import dispatch
    from kgweld.alignment import Alignment, align
    from kgweld.evaluation.metrics import Score, evaluate
    from kgweld.explanation import Explanation, explain
    from kgweld.fusing import FusedGraph, fuse
    from kgweld.graph import Graph
    from kgweld.readers.graphs import read

__all__ = [
    "Alignment",
    "Explanation",
    "FusedGraph",
    "Graph",
    "InputError",
    "Ipea",
    "Score",
    "align",
    "dispatch",
    "evaluate",
    "explain",
    "fuse",
    "read",
]

__getattr__ = lazy_names(
    __name__,
    {
        "Alignment": "alignment",
        "Explanation": "explanation",
        "FusedGraph": "fusing",
        "Graph": "graph",
        "Score": "evaluation.metrics",
        "align": "alignment",
        "dispatch": "dispatch",
        "evaluate": "evaluation.metrics",
        "explain": "explanation",
        "fuse": "fusing",
        "read": "readers.graphs",
    },
)


def __dir__() -> list[str]:
    return __all__
