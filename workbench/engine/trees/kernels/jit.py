"""How every kernel is compiled."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.misc.appdirs import user_cache_dir

from workbench.runtime.answer import Array

if getattr(sys, "frozen", False) and not numba.config.CACHE_DIR:
    # numba would write beside the source, inside the stand-alone app, and break its signature.
    # It stamps a frozen kernel with the running program, so each program needs its own folder.
    _cache = Path(user_cache_dir("ensemble-workbench", appauthor=False))
    numba.config.CACHE_DIR = str(_cache / "kernels" / Path(sys.executable).stem)


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Serial and free of the GIL: the pool supplies the threads, and the window keeps drawing."""
    return numba.njit(nogil=True, cache=True, error_model="numpy")(function)


def inner(function: Callable[..., Any]) -> Callable[..., Any]:
    """For kernels that allocate nothing. Counting references would cost more than a small node's whole search."""
    return numba.njit(nogil=True, cache=True, error_model="numpy", _nrt=False, forceinline=True)(
        function
    )


def as_kernel_input(array: Array, dtype: type = np.float64) -> Array:
    """One layout for every call, or each read-only or strided array would be compiled for anew."""
    return np.require(array, dtype, ["C", "W", "A"])
