"""Workers on a Dask cluster."""

import warnings
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from distributed import Client, Future, KilledWorker
from distributed.client import FutureCancelledError
from distributed.comm.core import CommClosedError
from threadpoolctl import threadpool_limits

from kgweld.core.errors import InputError
from kgweld.runtime.workers import Handle, Workers

PATIENCE = 5  # seconds, for a scheduler to answer and for it to have a worker


class DaskWorkers(Workers):
    """Runs tasks on a Dask cluster, given as a client or a scheduler's address."""

    def __init__(self, threads: int, cluster: str | Client) -> None:
        self._owns_client = isinstance(cluster, str)
        self._client = _connect(cluster) if isinstance(cluster, str) else cluster
        super().__init__(threads)
        try:
            self._client.wait_for_workers(1, PATIENCE)
        except TimeoutError as error:
            self.close()
            raise InputError(
                "The cluster has no workers", "Start some with `dask worker`."
            ) from error

    def share(self, value: Any) -> Handle:
        """Send a value to the cluster, and return its handle.

        It goes as a task and not by scattering, so that it outlives any worker that holds it.
        """
        return self.submit(lambda same: same, value)

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Handle:
        parcels = (each if isinstance(each, Future) else _Parcel(each) for each in arguments)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(_run, _Parcel(function), *parcels, pure=False)

    def gather(self, handles: Iterable[Handle]) -> list[Any]:
        try:
            return self._client.gather(list(handles))
        except (KilledWorker, FutureCancelledError, CommClosedError) as error:
            raise InputError(
                f"The cluster gave up ({type(error).__name__})",
                "Check its scheduler and its workers' memory, and go on with --resume.",
            ) from error

    def close(self) -> None:
        super().close()
        if self._owns_client:
            self._client.close()


class _Parcel:
    """Hides an argument from Dask, which would search it for tasks and rebuild its tuples."""

    def __init__(self, value: Any) -> None:
        self.value = value


def _run(*parts: Any) -> Any:
    function, *arguments = (part.value if isinstance(part, _Parcel) else part for part in parts)
    _limit_blas()
    return function(*arguments)


@cache
def _limit_blas() -> None:
    """Limit BLAS to one thread, as Dask's nannies do.

    With more threads, it would round otherwise than in a local run.
    """
    threadpool_limits(1, "blas")


def _connect(address: str) -> Client:
    try:
        return Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address}",
            "Check the address, such as tcp://host:8786, and that `dask scheduler` is running.",
        ) from error
