"""Dispatch graphs: build them from records, fuse them, and get verified recommendations."""

from typing import TYPE_CHECKING

from kgweld.lazy import lazy_names

if TYPE_CHECKING:
    from kgweld.dispatch.advice import Recommendation
    from kgweld.dispatch.advisor import Advisor, recommend
    from kgweld.dispatch.building import build
    from kgweld.dispatch.environment import DispatchEnv
    from kgweld.dispatch.example import demo
    from kgweld.dispatch.exporting import demonstrations, export
    from kgweld.dispatch.fusing import fuse
    from kgweld.dispatch.graph import DispatchGraph, load
    from kgweld.dispatch.grid import load_grid
    from kgweld.dispatch.records import Records
    from kgweld.dispatch.simulation import simulate
    from kgweld.dispatch.trials import evaluate
    from kgweld.dispatch.warning import warn

__all__ = [
    "Advisor",
    "DispatchEnv",
    "DispatchGraph",
    "Recommendation",
    "Records",
    "build",
    "demo",
    "demonstrations",
    "evaluate",
    "export",
    "fuse",
    "load",
    "load_grid",
    "recommend",
    "simulate",
    "warn",
]

__getattr__ = lazy_names(
    __name__,
    {
        "Advisor": "advisor",
        "DispatchEnv": "environment",
        "DispatchGraph": "graph",
        "Recommendation": "advice",
        "Records": "records",
        "build": "building",
        "demo": "example",
        "demonstrations": "exporting",
        "evaluate": "trials",
        "export": "exporting",
        "fuse": "fusing",
        "load": "graph",
        "load_grid": "grid",
        "recommend": "advisor",
        "simulate": "simulation",
        "warn": "warning",
    },
)


def __dir__() -> list[str]:
    return __all__
