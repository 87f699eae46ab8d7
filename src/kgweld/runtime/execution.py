"""Choosing the workers and the checkpoints of a run."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from kgweld.runtime.extras import require
from kgweld.runtime.workers import Workers


@dataclass(frozen=True)
class Execution:
    """How a run is carried out. None of it changes the links."""

    workers: Workers
    checkpoints: Path | None = None
    resume: bool = False


@contextmanager
def working(threads: int, cluster: Any = None) -> Iterator[Workers]:
    """Open a run's workers: local threads, or those of a cluster.

    `cluster` is a Dask client, or a scheduler's address.
    """
    if cluster is None:
        workers = Workers(threads)
    else:
        require("cluster", "A cluster")
        from kgweld.runtime.dask_workers import DaskWorkers

        workers = DaskWorkers(threads, cluster)
    # The blocks are the parallel work. Threads inside BLAS would only fight with them.
    with closing(workers), threadpool_limits(1, "blas"):
        yield workers
