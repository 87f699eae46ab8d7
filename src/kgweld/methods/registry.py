"""Choosing between the two methods."""

from collections.abc import Callable

from kgweld.core.settings import Method, Settings
from kgweld.methods.iterative import method as iterative
from kgweld.methods.problem import Problem
from kgweld.methods.result import Matching
from kgweld.runtime.execution import Execution
from kgweld.runtime.extras import require
from kgweld.runtime.stages import Stages

type Matcher = Callable[[Problem, Settings, Stages, Execution], Matching]


def matcher(settings: Settings) -> Matcher:
    """Call this before reading, so that a missing library or device is reported at once."""
    if settings.method == Method.FAST:
        return iterative.match
    require("ipea", "The method ipea")
    from kgweld.methods.ipea import method as ipea

    ipea.check_device(settings.device)
    return lambda problem, settings, stages, _: ipea.match(problem, settings, stages)
