"""Checking what a user hands to an estimator: parameters, targets and weights."""

from __future__ import annotations

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_array
from sklearn.utils.class_weight import compute_class_weight

from workbench.engine.core.protocols import ClassWeight
from workbench.runtime.answer import Array

TINY = 1e-12  # the lowest value of a parameter that must be above 0
SHARE_ROUNDING = 1e-9  # so that 0.29 of 100 is 29


class Range(NamedTuple):
    low: float
    high: float = np.inf
    whole: bool = False
    may_be_none: bool = False

    def allows(self, value: Any) -> bool:
        if value is None:
            return self.may_be_none
        is_number = isinstance(value, Integral if self.whole else Real)
        return is_number and self.low <= value <= self.high

    def __str__(self) -> str:
        kind = "a whole number" if self.whole else "a number"
        return f"{kind} from {self.low:g} to {self.high:g}"


# A parameter means the same in every estimator that has it.
RANGES = {
    "n_estimators": Range(1, whole=True),
    "max_depth": Range(1, whole=True, may_be_none=True),
    "max_leaf_nodes": Range(2, whole=True, may_be_none=True),
    "n_iter_no_change": Range(1, whole=True),
    "max_iter": Range(1, whole=True),
    "min_weight_fraction_leaf": Range(0, 0.5),
    "learning_rate": Range(TINY),
    "l2_regularization": Range(0),
    "subsample": Range(TINY, 1),
    "validation_fraction": Range(TINY, 0.5),
    "quantile": Range(TINY, 1 - TINY, may_be_none=True),
    "power": Range(1, 2),
}


def check_parameters(params: Mapping[str, Any], choices: Mapping[str, tuple[Any, ...]]) -> None:
    for name, value in params.items():
        if name in choices and value not in choices[name]:
            raise ValueError(f"{name} must be one of {choices[name]}, not {value!r}.")
        if name in RANGES and not RANGES[name].allows(value):
            raise ValueError(f"{name} must be {RANGES[name]}, not {value!r}.")


def count_of(name: str, value: float | str | None, total: int, most: float | None = None) -> int:
    """How many of `total` a parameter asks for: a count, a share, "sqrt", "log2", or None for all.

    A count is cut down to `most`, which by default is the total.
    """
    if value is None:
        return total
    if value == "sqrt":
        return max(1, int(np.sqrt(total)))
    if value == "log2":
        return max(1, int(np.log2(total)))
    if isinstance(value, int | np.integer) and value >= 1:
        return int(min(value, total if most is None else most))
    if isinstance(value, float | np.floating) and 0 < value <= 1:
        return max(1, int(value * total + SHARE_ROUNDING))
    raise ValueError(f"{name} must be a count of at least 1 or a share up to 1.0, not {value!r}.")


def is_ready_matrix(X: object) -> bool:
    """Whether `check_array` would pass it unchanged. That takes longer than predicting a row."""
    if type(X) is not np.ndarray or X.dtype != np.float64 or X.ndim != 2:
        return False
    return X.size > 0 and X.flags.c_contiguous and not np.isinf(X).any()


def checked_sample_weight(sample_weight: ArrayLike | None, y: Array) -> Array | None:
    if sample_weight is None:
        return None
    weights = check_array(
        sample_weight, ensure_2d=False, dtype=np.float64, copy=True, input_name="sample_weight"
    )
    if weights.shape != y.shape:
        raise ValueError(f"sample_weight has shape {weights.shape}, but y has {y.shape}.")
    if (weights < 0).any() or not weights.any():
        raise ValueError(
            "sample_weight must not be negative, and needs at least one non-zero weight."
        )
    return weights


def weight_of_each_class(
    class_weight: ClassWeight, classes: Array, y: Array, row_weights: Array | None
) -> Array:
    if isinstance(class_weight, dict):  # a bag or fold may lack a class that is named
        weights = np.array([class_weight.get(label, 1.0) for label in classes.tolist()], float)
    else:
        weights = compute_class_weight(
            class_weight, classes=classes, y=y, sample_weight=row_weights
        )
    # "balanced" gives infinity to a class whose rows have no weight.
    return np.nan_to_num(weights, posinf=0)
