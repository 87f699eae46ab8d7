"""The one exception that users are meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike


class InputError(ValueError):
    """Something that the user can put right: what is wrong, where, and the remedy."""

    def __init__(
        self,
        problem: str,
        remedy: str,
        source: str | PathLike[str] | None = None,
        line: int | None = None,
    ) -> None:
        super().__init__(problem, remedy, source, line)
        self.problem = problem
        self.remedy = remedy
        self.source = source
        self.line = line

    def __str__(self) -> str:
        place = f"{self.source}, line {self.line}" if self.line else self.source
        message = f"{self.problem.rstrip('.')}. {self.remedy}"
        return f"{place}: {message}" if place else message


@contextmanager
def reading(source: str | PathLike[str]) -> Iterator[None]:
    """Name the file in errors that are raised by code that does not know it."""
    try:
        yield
    except InputError as error:
        error.source = error.source or source
        raise
