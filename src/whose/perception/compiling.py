"""How Numba's kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numpy.typing import NDArray

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., object])

_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def compiled(function: Function, **more_options: object) -> Function:
    try:
        return cast(Function, numba.njit(cache=True, **_OPTIONS, **more_options)(function))
    except RuntimeError:  # Neither the install nor the user's cache folder can be written.
        return cast(Function, numba.njit(**_OPTIONS, **more_options)(function))


def summed_in_any_order(function: Function) -> Function:
    """Compiled so that its sums can use vector instructions."""
    return compiled(function, fastmath={"reassoc", "nsz"})


def inner(function: Function) -> Function:
    """For kernels that only kernels call. They compile faster without an entry from Python."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))
