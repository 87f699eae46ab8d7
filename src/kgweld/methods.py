"""Choosing between the two methods."""

from collections.abc import Callable
from typing import TypeAlias

from kgweld.extras import require
from kgweld.matching import fast
from kgweld.matching.problem import Problem
from kgweld.matching.result import Matching
from kgweld.settings import Method, Settings
from kgweld.stages import Stages
from kgweld.workers import Execution

Matcher: TypeAlias = Callable[[Problem, Settings, Stages, Execution], Matching]


def matcher(settings: Settings) -> Matcher:
    """Call this before reading, so that a missing library or device is reported at once."""
    if settings.method == Method.FAST:
        return fast.match
    require("ipea", "The method ipea")
    from kgweld.ipea import method

    method.check_device(settings.device)
    return lambda problem, settings, stages, _: method.match(problem, settings, stages)
