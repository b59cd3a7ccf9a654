"""Importing the engine class behind a block."""

from __future__ import annotations

import sys
from importlib import import_module

from workbench.model.design.blocks.spec import BlockSpec
from workbench.runtime.errors import UserError

LONGEST_REASON = 200
# By system: the OpenMP library that boosters link to but do not bring, and how to get it.
OPENMP = {
    "darwin": ("libomp", 'Run "brew install libomp" in Terminal (Homebrew is at brew.sh)'),
    "linux": ("libgomp", 'Install it (on Debian or Ubuntu, "sudo apt-get install libgomp1")'),
    # Windows names the library that was asked for, not the one that is missing.
    "win32": (".dll", "Install the Microsoft Visual C++ Redistributable"),
}


class LoadError(UserError):
    """A block's package is installed, but cannot be imported."""


def estimator_class(spec: BlockSpec, *, classifies: bool) -> type:
    if spec.needs:
        try:
            import_module(spec.needs)
        except MemoryError:
            raise
        except Exception as error:  # each library has its own way to fail
            raise LoadError(_cannot_load(spec, error)) from error
    module, _, family = spec.estimator.partition(":")
    ending = "Classifier" if classifies else "Regressor"
    return getattr(import_module(f"workbench.engine.{module}"), family + ending)


def _cannot_load(spec: BlockSpec, error: Exception) -> str:
    otherwise = f"and start Ensemble Workbench again, or remove {spec.name} from the design."
    if sys.platform in OPENMP:
        library, remedy = OPENMP[sys.platform]
        if library in str(error):
            return (
                f"{spec.name} could not load the OpenMP library that it needs. {remedy} {otherwise}"
            )
    reason = " ".join(str(error).split())[:LONGEST_REASON] or type(error).__name__
    return f"{spec.name} is installed but could not be loaded ({reason}). Reinstall it {otherwise}"
