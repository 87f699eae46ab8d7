"""Libraries that only some commands need."""

from importlib.util import find_spec

from kgweld.core.errors import InputError

MODULES = {
    "cluster": ["distributed"],
    "encoder": ["sentence_transformers"],
    "grid": ["lightsim2grid", "pypower", "matpowercaseframes", "gymnasium"],
    "ipea": ["torch"],
}


def require(extra: str, purpose: str) -> None:
    """Raise an `InputError` if an extra is not installed.

    Call this before any work starts.
    """
    if missing := [name for name in MODULES[extra] if find_spec(name) is None]:
        raise InputError(
            f"{purpose} needs {', '.join(missing)}",
            f'In kgweld\'s folder, run: pip install ".[{extra}]"',
        )
