"""Ensemble algorithms as scikit-learn estimators. The names in `__all__` are public; the submodules are internal."""

from importlib import import_module
from typing import Any

_HOMES = {
    "Voting": "voting",
    "MixtureOfExperts": "experts",
    "Stacking": "stacking",
    "Bagging": "bagging",
    "RandomForest": "forest",
    "ExtraTrees": "forest",
    "AdaBoost": "adaboost",
    "GradientBoosting": "gradient_boosting",
    "DecisionTree": "tree",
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
