"""What a user can choose about an alignment or a benchmark."""

import os
from dataclasses import dataclass, field
from enum import StrEnum

from kgweld.errors import InputError


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@dataclass(frozen=True)
class Settings:
    threshold: float = 0.5
    same_ids: bool = True
    threads: int = field(default_factory=available_cores)

    def __post_init__(self) -> None:
        if not 0 <= self.threshold <= 1:
            raise InputError(
                f"The threshold {self.threshold} is no probability", "Give one from 0 to 1."
            )
        if self.threads < 1:
            raise InputError(f"There cannot be {self.threads} threads", "Give 1 or more.")


class Setting(StrEnum):
    """Who is a candidate in a benchmark."""

    OPEN = "open"  # every entity, as for a user
    CLOSED = "closed"  # only the test entities, as in the papers


class Evidence(StrEnum):
    """What a benchmark may use beside the structure."""

    STRUCTURE = "structure"
    NAMES = "names"
    TRANSLATED = "translated"
