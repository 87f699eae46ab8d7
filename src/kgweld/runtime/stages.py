"""Timing the stages of a run, and telling a listener how far it is."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

type Progress = Callable[[str, int, int], None]  # stage, steps done, steps in all


class Stages:
    """Times the stages of a run, and reports their progress to a listener."""

    def __init__(self, progress: Progress | None = None) -> None:
        self.seconds: dict[str, float] = {}
        self._progress = progress

    @contextmanager
    def stage(self, name: str, steps: int = 1) -> Iterator[Callable[..., None]]:
        """Yields a function to call with the number of steps done, and any new total."""

        def advance(done: int, total: int | None = None) -> None:
            nonlocal steps
            steps = total or steps
            if self._progress:
                self._progress(name, done, steps)

        start = time.perf_counter()
        advance(0)
        yield advance
        advance(steps)
        self.seconds[name] = round(time.perf_counter() - start, 3)
