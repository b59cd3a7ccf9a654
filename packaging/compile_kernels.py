"""Compile every kernel for one level of processor. build_app.py runs this for each.

python packaging/compile_kernels.py FOLDER LEVEL
"""

import pkgutil
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

from numba.extending import is_jitted

import workbench
from workbench.engine.core import shipped_kernels

NO_KERNELS = ("workbench.ui", "workbench.controller", "workbench.engine.boosters", "workbench.__")


def all_kernels() -> set[Any]:
    """Found by looking, so that a new one cannot be forgotten."""
    kernels: set[Any] = set()
    for module in pkgutil.walk_packages(workbench.__path__, prefix="workbench."):
        if not module.name.startswith(NO_KERNELS):
            kernels.update(filter(is_jitted, vars(import_module(module.name)).values()))
    return kernels


def is_shipped(kernel: Any) -> bool:
    return isinstance(kernel._cache, shipped_kernels.ShippedCache) and bool(kernel.signatures)


def main(folder: str, level: str) -> None:
    if not shipped_kernels.levels()[level] <= shipped_kernels.instructions_here():
        sys.exit(f"This processor cannot run {level} code. Build the app on a newer one.")
    shipped_kernels.use(Path(folder), level)
    from workbench.engine.warm_up import warm_up  # its kernels take the level as they are defined

    warm_up()
    missing = [kernel for kernel in all_kernels() if not is_shipped(kernel)]
    if missing:
        names = sorted(f"{kernel.__module__}.{kernel.__name__}" for kernel in missing)
        sys.exit(
            f"The app would lack these kernels: {', '.join(names)}. "
            "Define each through kernels/jit.py, and have engine/warm_up.py reach it."
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
