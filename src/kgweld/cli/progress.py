"""Progress on standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from numba.core import event
from rich import progress as bars
from rich.console import Console

from kgweld.stages import Progress


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Numba sends these events only for kernels that are not in its cache."""

    told = False

    def on_start(self, _: object) -> None:
        if not self.told:
            self.told = True
            print(
                "Compiling kernels for this machine. Only the first run waits for this.",
                file=sys.stderr,
            )

    def on_end(self, _: object) -> None:
        pass


@contextmanager
def showing_progress() -> Iterator[Progress]:
    """One bar for each stage, if standard error is a terminal."""
    display = bars.Progress(
        bars.TextColumn("{task.description}"),
        bars.BarColumn(),
        bars.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        disable=not sys.stderr.isatty(),
    )
    tasks: dict[str, bars.TaskID] = {}

    def show(stage: str, done: int, steps: int) -> None:
        if stage not in tasks:
            tasks[stage] = display.add_task(stage.capitalize(), total=steps)
        if done == 0:
            display.reset(tasks[stage])
        display.update(tasks[stage], completed=done, total=steps)

    with display, event.install_listener("numba:compile", _CompileNotice()):
        yield show
