"""How the kernels are compiled.

They index with unsigned numbers where it counts, which spares Numba's check for a negative index.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numpy.typing import NDArray

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., object])

OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "fastmath": {"reassoc", "nsz"}}


def compiled(function: Function) -> Function:
    try:
        return cast(Function, numba.njit(cache=True, **OPTIONS)(function))
    except RuntimeError:  # Neither the install nor the user's cache folder can be written.
        return cast(Function, numba.njit(**OPTIONS)(function))
