"""Progress on standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from kgweld.runtime.stages import Progress


@contextmanager
def showing_progress() -> Iterator[Progress | None]:
    """One bar for each stage, if standard error is a terminal."""
    # Imported here, so that `--help` does not wait for Numba.
    from kgweld.cli.compiling import announcing_compilation

    with announcing_compilation(), _bars() if sys.stderr.isatty() else nullcontext() as progress:
        yield progress


@contextmanager
def _bars() -> Iterator[Progress]:
    from rich import progress as bars
    from rich.console import Console

    display = bars.Progress(
        bars.TextColumn("{task.description}"),
        bars.BarColumn(),
        bars.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    tasks: dict[str, bars.TaskID] = {}

    def show(stage: str, done: int, steps: int) -> None:
        if stage not in tasks:
            tasks[stage] = display.add_task(stage.capitalize(), total=steps)
        if done == 0:
            display.reset(tasks[stage])
        display.update(tasks[stage], completed=done, total=steps)

    with display:
        yield show
