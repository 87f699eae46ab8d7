"""Compiling numeric kernels."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

type Ints = NDArray[np.integer[Any]]
type Floats = NDArray[np.floating[Any]]
type Mask = NDArray[np.bool_]


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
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


def helper[Function: Callable[..., Any]](function: Function) -> Function:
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


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    """In a kernel, `prefetch(array, index)` starts loading a place that will soon be read.

    Entities are numbered at random, so large graphs would otherwise wait for memory at each row.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        place = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        flags = [cgutils.int32_t(flag) for flag in (0, 3, 1)]  # read, keep in all caches, data
        kind = ir.FunctionType(ir.VoidType(), [place.type, *(flag.type for flag in flags)])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [place, *flags])

    return numba.void(array, index), generate


@intrinsic  # type: ignore[untyped-decorator]
def bit_count(typing_context: Any, bits: Any) -> Any:
    """In a kernel, `bit_count(bits)` counts the ones in a 64-bit number."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return numba.int64(bits), generate
