"""Dispatch graphs: build them from records, fuse them, and get verified recommendations."""

from typing import TYPE_CHECKING

from kgweld.runtime.lazy import lazy_names

if TYPE_CHECKING:
    from kgweld.dispatch.advice.advisor import Advisor, recommend
    from kgweld.dispatch.advice.environment import DispatchEnv
    from kgweld.dispatch.advice.recommendation import Recommendation
    from kgweld.dispatch.advice.trials import evaluate
    from kgweld.dispatch.advice.warning import warn
    from kgweld.dispatch.example.demo import demo
    from kgweld.dispatch.graph.building import build
    from kgweld.dispatch.graph.exporting import demonstrations, export
    from kgweld.dispatch.graph.fusing import fuse
    from kgweld.dispatch.graph.groups import DispatchGraph, load
    from kgweld.dispatch.records.episodes import Records
    from kgweld.dispatch.records.simulation import simulate
    from kgweld.grid.network import load_grid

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
        "Advisor": "dispatch.advice.advisor",
        "DispatchEnv": "dispatch.advice.environment",
        "DispatchGraph": "dispatch.graph.groups",
        "Recommendation": "dispatch.advice.recommendation",
        "Records": "dispatch.records.episodes",
        "build": "dispatch.graph.building",
        "demo": "dispatch.example.demo",
        "demonstrations": "dispatch.graph.exporting",
        "evaluate": "dispatch.advice.trials",
        "export": "dispatch.graph.exporting",
        "fuse": "dispatch.graph.fusing",
        "load": "dispatch.graph.groups",
        "load_grid": "grid.network",
        "recommend": "dispatch.advice.advisor",
        "simulate": "dispatch.records.simulation",
        "warn": "dispatch.advice.warning",
    },
)


def __dir__() -> list[str]:
    return __all__
