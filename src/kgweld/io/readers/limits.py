"""Limits on the size and depth of input.

No real file comes near them. Past them, reading would take all memory or crash the parser.
"""

from os import PathLike

from kgweld.core.errors import InputError

LONGEST_FIELD = 16_000_000  # characters
DEEPEST_NESTING = 200
MOST_COLUMNS = 20_000
HIGHEST_RATIO, ALWAYS_UNPACKED = 200, 64 << 20  # of compression; bytes
DEEPEST_ARCHIVE = 3


def check_unpacked(unpacked: int, stored: int, path: str | PathLike[str]) -> None:
    if unpacked > max(HIGHEST_RATIO * stored, ALWAYS_UNPACKED):
        raise InputError(
            f"It unpacks to over {HIGHEST_RATIO} times its size",
            "If you trust it, give it unpacked, or as CSV.",
            path,
        )


def check_nesting(depth: int, path: str | PathLike[str], line: int | None = None) -> None:
    if depth > DEEPEST_NESTING:
        raise InputError(
            f"It is nested over {DEEPEST_NESTING} levels deep",
            "Export it as N-Triples or another flat format.",
            path,
            line,
        )


def check_columns(count: int, path: str | PathLike[str]) -> None:
    if count > MOST_COLUMNS:
        raise InputError(
            f"It has over {MOST_COLUMNS:,} columns", "Check its separator and line ends.", path
        )


def too_long(path: str | PathLike[str], line: int | None = None) -> InputError:
    return InputError(
        f"It holds a value of over {LONGEST_FIELD // 1_000_000} million characters",
        "Close any open quote, or shorten the value.",
        path,
        line,
    )
