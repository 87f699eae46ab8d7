"""Choosing between the two methods."""

from collections.abc import Callable
from importlib.util import find_spec
from typing import TypeAlias

from kgweld.errors import InputError
from kgweld.matching import fast
from kgweld.matching.problem import Problem
from kgweld.matching.result import Matching
from kgweld.settings import Method, Settings
from kgweld.stages import Stages

Matcher: TypeAlias = Callable[[Problem, Settings, Stages], Matching]


def matcher(settings: Settings) -> Matcher:
    """Call this before reading, so that a missing library or device is reported at once."""
    if settings.method == Method.FAST:
        return fast.match
    if find_spec("torch") is None:
        raise InputError(
            "The method ipea needs PyTorch", 'In kgweld\'s folder, run: pip install ".[ipea]"'
        )
    from kgweld.ipea import method

    method.check_device(settings.device)
    return method.match
