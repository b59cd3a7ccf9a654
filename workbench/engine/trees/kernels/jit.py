"""How kernels are compiled and cached.

All are serial and free of the GIL: the pool supplies the threads, and the window keeps drawing.
"""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba
import numpy as np
from numba.extending import register_jitable

from workbench.engine.core import shipped_kernels
from workbench.runtime.answer import Array

Function = TypeVar("Function", bound=Callable[..., Any])

# Typed loosely, since numba converts between kinds of integer where numpy's type hints do not.
unsigned: Any = np.uint64
signed: Any = np.int64
ZERO = unsigned(0)
ONE = unsigned(1)
TWO = unsigned(2)

if shipped_kernels.is_app():
    shipped_kernels.use_those_of_the_app()


def _digest_of_kernels() -> str:
    digest = hashlib.sha256()
    for source in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()


_KERNELS_DIGEST = _digest_of_kernels()


def _compiled(function: Function, **options: bool) -> Function:
    compiled = numba.njit(nogil=True, error_model="numpy", **options)(function)
    if numba.config.DISABLE_JIT:
        return compiled
    if shipped_kernels.is_in_use():
        compiled._cache = shipped_kernels.ShippedCache(function)
        return compiled
    compiled.enable_caching()
    # numba stamps a cached kernel with its own file alone, and would miss an edit to a helper in
    # another. It has no public way to widen the stamp, so a test holds this one.
    index = compiled._cache._cache_file
    index._source_stamp = (index._source_stamp, _KERNELS_DIGEST)
    return compiled


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and that may allocate."""
    return _compiled(function)


def lean_kernel(function: Function) -> Function:
    """Compile a function that Python calls, and that allocates nothing."""
    return _compiled(function, _nrt=False)


def helper(function: Function) -> Function:
    """Compile a function into the kernels that call it.

    It cannot allocate: counting references would cost more than a small node's whole search.
    """
    return register_jitable(error_model="numpy", _nrt=False, forceinline=True)(function)


def allocating_helper(function: Function) -> Function:
    """As `helper`, for what runs once a tree and makes arrays."""
    return register_jitable(error_model="numpy")(function)


def as_kernel_input(array: Array, dtype: Any = np.float64) -> Array:
    """One layout for every call, or each read-only or strided array would be compiled for anew."""
    return np.require(array, dtype, ["C", "W", "A"])
