"""The compiled kernels that the stand-alone app carries.

numba compiles for the very processor that it runs on, and caches by the source's path. The app
runs on other processors and from any folder, so it carries its kernels for a few levels of
processor, a folder for each. numba has no public way to read such a folder, so tests hold this one.
"""

from __future__ import annotations

import logging
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numba
from llvmlite import binding
from numba.core import caching

FOLDER_NAME = "kernels"  # within the app
NOT_SHIPPED = "The app does not carry this kernel, so it had to be compiled"

# By LLVM's names: a level of processor, and the instructions that it takes for granted.
X86_LEVELS = {
    "x86-64-v3": {
        *("cx16", "popcnt", "sahf", "sse3", "sse4.1", "sse4.2", "ssse3"),
        *("avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe", "xsave"),
    },
    "x86-64": set(),
}


def levels() -> dict[str, set[str]]:
    """Those of this kind of computer, the fastest first. Any processor runs the last."""
    if binding.get_process_triple().startswith("x86_64"):
        return X86_LEVELS
    return {"generic": set()}


def instructions_here() -> set[str]:
    """Those that the processor has and the system supports."""
    try:
        features = binding.get_host_cpu_features()
    except RuntimeError:
        return set()
    return {name for name, is_present in features.items() if is_present}


def best_level(instructions: Iterable[str]) -> str:
    return next(level for level, needed in levels().items() if needed.issubset(instructions))


class _Locator(caching._CacheLocator):
    folder: Path | None = None  # of the level in use

    def __init__(self, function: Callable[..., Any], source: str) -> None:
        self._function = function
        self._py_file = source  # for numba's warnings

    @classmethod
    def from_function(cls, function: Callable[..., Any], source: str) -> _Locator:
        return cls(function, source)

    def get_cache_path(self) -> str:
        return str(self.folder)

    def get_source_stamp(self) -> None:
        """An app's source never changes."""

    def get_disambiguator(self) -> str:
        package = self._function.__module__.split(".")[-2]
        return f"{package}-{self._function.__code__.co_firstlineno}"


class _Storage(caching.CompileResultCacheImpl):
    _locator_classes = (_Locator,)


class ShippedCache(caching.FunctionCache):
    """The build writes it, and the app only reads it."""

    _impl_class = _Storage

    def _index_key(self, signature: Any, codegen: Any) -> tuple[Any, ...]:
        signature, target, code = super()._index_key(signature, codegen)
        _system, processor, instructions = target  # on a Mac, the first names its release
        return signature, processor, instructions, code

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if is_app():
            logging.getLogger("workbench").warning(f"{NOT_SHIPPED}: {self._name}, {signature}")
        else:
            super().save_overload(signature, compiled)


def is_app() -> bool:
    return getattr(sys, "frozen", False)


def is_in_use() -> bool:
    return _Locator.folder is not None


def use(folder: Path, level: str) -> None:
    """This must come before the first kernel is defined."""
    numba.config.CPU_NAME = level
    numba.config.CPU_FEATURES = ""  # no more than the level's own
    _Locator.folder = folder / level


def use_those_of_the_app() -> None:
    use(Path(vars(sys)["_MEIPASS"], FOLDER_NAME), best_level(instructions_here()))
