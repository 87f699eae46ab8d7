"""Public names that are imported on first use, so that `--help` waits for no heavy library."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any


def lazy_names(package: str, homes: Mapping[str, str]) -> Callable[[str], Any]:
    """A module's `__getattr__`. `homes` gives each name's module within kgweld."""

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        module = import_module(f"kgweld.{homes[name]}")
        return module if homes[name] == name else getattr(module, name)

    return find
