"""Ensemble algorithms as scikit-learn estimators.

The names in `__all__` are public, and the submodules are internal.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "Voting": "combining.voting",
    "MixtureOfExperts": "combining.experts",
    "Stacking": "combining.stacking",
    "Bagging": "bagging.bagging",
    "RandomForest": "bagging.forest",
    "ExtraTrees": "bagging.forest",
    "AdaBoost": "boosting.adaboost",
    "GradientBoosting": "boosting.gradient_boosting",
    "DecisionTree": "trees.decision_tree",
}

__all__ = [family + task for family in _HOMES for task in ("Classifier", "Regressor")]


def __getattr__(name: str) -> Any:
    # Loaded on first use: scikit-learn and numba would double the window's start-up time.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    family = name.removesuffix("Classifier").removesuffix("Regressor")
    return getattr(import_module(f"{__name__}.{_HOMES[family]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
