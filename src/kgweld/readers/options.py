"""What a user can say about a graph's files, where detection gets it wrong."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReadOptions:
    """`None` means "find it out". See `kgweld.read` for each field."""

    format: str | None = None
    encoding: str | None = None
    header: bool | None = None
    id: str | None = None
    edges: tuple[str, ...] | None = None
