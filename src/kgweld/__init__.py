"""Find which entities of two knowledge graphs are the same."""

from typing import TYPE_CHECKING

from kgweld.core.errors import InputError
from kgweld.core.settings import Ipea
from kgweld.runtime.lazy import lazy_names

if TYPE_CHECKING:
    from kgweld import dispatch
    from kgweld.api.alignment import Alignment, align
    from kgweld.api.fused_graph import FusedGraph, fuse
    from kgweld.core.graph import Graph
    from kgweld.evaluation.metrics import Score, evaluate
    from kgweld.io.readers.graphs import read
    from kgweld.results.explanation import Explanation, explain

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
        "Alignment": "api.alignment",
        "Explanation": "results.explanation",
        "FusedGraph": "api.fused_graph",
        "Graph": "core.graph",
        "Score": "evaluation.metrics",
        "align": "api.alignment",
        "dispatch": "dispatch",
        "evaluate": "evaluation.metrics",
        "explain": "results.explanation",
        "fuse": "api.fused_graph",
        "read": "io.readers.graphs",
    },
)


def __dir__() -> list[str]:
    return __all__
