"""How every kernel is compiled."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np

from workbench.runtime.answer import Array


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Serial and free of the GIL: the pool supplies the threads, and the window keeps drawing."""
    return numba.njit(nogil=True, cache=True, error_model="numpy")(function)


def inner(function: Callable[..., Any]) -> Callable[..., Any]:
    """For kernels that allocate nothing. Counting references would cost more than a small node's whole search."""
    return numba.njit(nogil=True, cache=True, error_model="numpy", _nrt=False, forceinline=True)(function)


def as_kernel_input(array: Array, dtype: type = np.float64) -> Array:
    """One layout for every call, or each read-only or strided array would be compiled for anew."""
    return np.require(array, dtype, ["C", "W", "A"])
