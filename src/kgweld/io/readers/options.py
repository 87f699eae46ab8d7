"""What a user can say about a graph's files, where detection gets it wrong."""

from dataclasses import dataclass, field

from kgweld.core.errors import InputError

EXAMPLES = 3


@dataclass
class BadLines:
    """Handles lines that cannot be read: it raises, or counts them if they may be skipped."""

    may_skip: bool | None = None  # None where the user has no such option
    count: int = 0
    examples: list[str] = field(default_factory=list)

    def report(self, error: InputError) -> None:
        if not self.may_skip:
            hint = "" if self.may_skip is None else " Or use --skip-bad-lines."
            raise InputError(error.problem, error.remedy + hint, error.source, error.line)
        self.count += 1
        if self.count <= EXAMPLES:
            self.examples.append(f"{error.source}, line {error.line} ({error.problem})")

    def notes(self) -> tuple[str, ...]:
        examples = "; ".join(self.examples) + ("; ..." if self.count > EXAMPLES else "")
        return (f"Lines skipped: {self.count:,}. {examples}.",) if self.count else ()


@dataclass(frozen=True)
class ReadOptions:
    """The options of `kgweld.read`, which describes each. `None` means that it is detected."""

    format: str | None = None
    encoding: str | None = None
    header: bool | None = None
    id: str | None = None
    edges: tuple[str, ...] | None = None
    sheet: str | None = None
    bad_lines: BadLines = field(default_factory=BadLines)
