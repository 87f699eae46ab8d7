"""Find which entities of two knowledge graphs are the same."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from kgweld.errors import InputError
from kgweld.settings import Ipea

if TYPE_CHECKING:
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
    "evaluate",
    "explain",
    "fuse",
    "read",
]

# Imported on first use, so that `kgweld --help` does not wait for Numba and polars.
_HOMES = {
    "Alignment": "alignment",
    "align": "alignment",
    "Score": "evaluation.metrics",
    "evaluate": "evaluation.metrics",
    "Explanation": "explanation",
    "explain": "explanation",
    "FusedGraph": "fusing",
    "fuse": "fusing",
    "Graph": "graph",
    "read": "readers.graphs",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'kgweld' has no attribute {name!r}")
    return getattr(import_module(f"kgweld.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
