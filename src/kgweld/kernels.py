"""Compiling numeric kernels, and running them over blocks of rows."""

from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import suppress
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Mask: TypeAlias = NDArray[np.bool_]

Function = TypeVar("Function", bound=Callable[..., Any])
Result = TypeVar("Result")


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk. A kernel releases the GIL, for threads."""
    compiler = numba.njit(
        nogil=True,
        error_model="numpy",
        fastmath={"reassoc", "contract", "nsz", "arcp"},
        no_cfunc_wrapper=True,
    )
    compiled = compiler(function)
    with suppress(RuntimeError):  # neither the install nor the user's cache folder can be written
        compiled.enable_caching()
    return cast(Function, compiled)


def helper(function: Function) -> Function:
    """A small function for kernels to call. It is inlined, and cannot allocate."""
    # Without `_nrt=False` each call counts references to its arrays, atomically.
    compiler = numba.njit(
        _nrt=False,
        forceinline=True,
        error_model="numpy",
        no_cpython_wrapper=True,
        no_cfunc_wrapper=True,
    )
    return cast(Function, compiler(function))


def map_blocks(
    workers: Executor, function: Callable[[int, int], Result], rows: int, block_size: int
) -> list[Result]:
    """Call `function(start, stop)` on each block of rows, and return the results in order.

    Blocks never depend on the number of workers, so neither do sums over their results.
    """
    starts = range(0, max(rows, 1), block_size)
    stops = (min(start + block_size, rows) for start in starts)
    return list(workers.map(function, starts, stops))


def rows_of_blocks(blocks: list[Floats], wanted: Mask) -> Floats:
    """The wanted rows of consecutive blocks, without joining all the others first."""
    masks = np.split(wanted, np.cumsum([len(block) for block in blocks])[:-1])
    return np.concatenate([block[rows] for block, rows in zip(blocks, masks, strict=True)])
