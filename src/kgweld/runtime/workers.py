"""Where blocks of rows are worked on: in threads here, or on a cluster."""

from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from operator import call
from typing import Any

type Handle = Any  # stands for a value that the workers hold, as an argument of a task

SMALLEST_BLOCK, FEWEST_BLOCKS, MOST_BLOCKS = 1024, 4, 256


class Workers:
    """Runs tasks in a pool of local threads.

    A task may not wait for tasks that it starts.
    """

    def __init__(self, threads: int) -> None:
        self._pool = ThreadPoolExecutor(threads)

    def share(self, value: Any) -> Handle:
        return value

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Handle:
        # Tasks start in order, so those that this one waits for are running already.
        return self._pool.submit(lambda: function(*map(_value, arguments)))

    def gather(self, handles: Iterable[Handle]) -> list[Any]:
        return [_value(handle) for handle in handles]

    def map_blocks[Result](self, function: Callable[[slice], Result], rows: int) -> list[Result]:
        shared = self.share(function)
        return self.gather([self.submit(call, shared, block) for block in blocks(rows)])

    def here[Result](
        self, function: Callable[..., Result], *columns: Iterable[Any]
    ) -> list[Result]:
        """`map`, always in this process, for work that is not worth sending."""
        return list(self._pool.map(function, *columns))

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


def blocks(rows: int, smallest: int = SMALLEST_BLOCK) -> list[slice]:
    """Cut so many rows into slices, one for each task.

    They never depend on the number of workers, so neither does any result.
    """
    even = -(-rows // FEWEST_BLOCKS)  # so that a small table keeps several threads busy
    size = max(min(smallest, max(even, smallest // 8)), -(-rows // MOST_BLOCKS))
    return [slice(start, min(start + size, rows)) for start in range(0, max(rows, 1), size)]


def _value(handle: Handle) -> Any:
    return handle.result() if isinstance(handle, Future) else handle
