"""What every estimator shares: scikit-learn's conventions on the outside, a Sample and an Answer on the inside."""

from __future__ import annotations

from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, is_classifier
from sklearn.utils import (
    check_array,
    check_consistent_length,
    check_random_state,
    column_or_1d,
    get_tags,
)
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from workbench.engine.core.pool import CORES
from workbench.engine.core.sample import Sample
from workbench.engine.core.scope import current, scoped
from workbench.features.frames import FrameCategories
from workbench.runtime.answer import ABSTAIN, Answer, Array
from workbench.runtime.nodes import Node

# name: (kind, lowest, highest). A parameter means the same in every estimator that has it.
RANGES: dict[str, tuple[type, float, float]] = {
    "n_estimators": (Integral, 1, np.inf),
    "max_depth": (Integral, 1, np.inf),
    "max_leaf_nodes": (Integral, 2, np.inf),
    "n_iter_no_change": (Integral, 1, np.inf),
    "max_iter": (Integral, 1, np.inf),
    "min_weight_fraction_leaf": (Real, 0, 0.5),
    "learning_rate": (Real, 1e-12, np.inf),
    "l2_regularization": (Real, 0, np.inf),
    "subsample": (Real, 1e-12, 1),
    "validation_fraction": (Real, 1e-12, 0.5),
}
MAY_BE_NONE = ("max_depth", "max_leaf_nodes")


def count_of(name: str, value: Any, total: int, most: float | None = None) -> int:
    """scikit-learn's ways to say how many of `total`: a count, a share, "sqrt", "log2", or None for all."""
    if value is None:
        return total
    if value in ("sqrt", "log2"):
        return max(1, int(np.sqrt(total) if value == "sqrt" else np.log2(total)))
    if isinstance(value, int | np.integer) and value >= 1:
        return int(min(value, total if most is None else most))
    if isinstance(value, float | np.floating) and 0 < value <= 1:
        return max(1, int(value * total + 1e-9))
    raise ValueError(f"{name} must be a count of at least 1 or a share up to 1.0, not {value!r}.")


class Model(BaseEstimator):
    _choices: ClassVar[dict[str, tuple[Any, ...]]] = {}

    def _store(self, arguments: dict[str, Any]) -> None:
        """A constructor's whole job: keep each argument under its own name."""
        for name, value in arguments.items():
            if name != "self":
                setattr(self, name, value)

    def _fit(self, sample: Sample) -> None:
        raise NotImplementedError

    def _answer(self, X: Any) -> Answer:
        raise NotImplementedError

    def _to_node(self) -> Node:
        """The fitted model as a node, which the runtime predicts with."""
        raise NotImplementedError

    def _members(self) -> list[Any]:
        """Estimators that are handed the inputs as they came, a DataFrame included."""
        return []

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit on X and y. Gaps in X are NaN."""
        self._check_parameters()
        sample = self._sample(self._accept(X, reset=True), y, sample_weight)
        scope = current()
        # A foreign wrapper between two of our estimators may have changed the rows or columns.
        stale: dict[str, Any] = {
            name: None
            for name in ("rows", "groups", "times")
            if getattr(scope, name) is not None and len(getattr(scope, name)) != len(sample)
        }
        with scoped(threads=self._threads(), **stale):
            self._fit(sample)
        return self

    def _check_parameters(self) -> None:
        for name, value in self.get_params(deep=False).items():
            if name in self._choices and value not in self._choices[name]:
                raise ValueError(f"{name} must be one of {self._choices[name]}, not {value!r}.")
            if name in RANGES and not (value is None and name in MAY_BE_NONE):
                kind, low, high = RANGES[name]
                if not isinstance(value, kind) or not low <= value <= high:  # type: ignore[operator]
                    what = "a whole number" if kind is Integral else "a number"
                    raise ValueError(
                        f"{name} must be {what} from {low:g} to {high:g}, not {value!r}."
                    )

    def _threads(self) -> int | None:
        jobs = getattr(self, "n_jobs", None)
        if jobs is None:
            return current().threads
        return min(max(1, jobs if jobs > 0 else CORES + 1 + jobs), current().threads or CORES)

    def _seed(self) -> int:
        return int(check_random_state(getattr(self, "random_state", 0)).randint(2**31 - 1))

    def _accept(self, X: Any, reset: bool) -> Any:
        if not isinstance(X, pd.DataFrame):
            if reset:
                self._categories = FrameCategories()
            return validate_data(
                self, X, reset=reset, dtype=np.float64, order="C", ensure_all_finite="allow-nan"
            )
        validate_data(self, X, reset=reset, skip_check_array=True)
        if reset:
            self._categories = FrameCategories.learn(X)
        return X if self._members() else self._matrix(X)

    def _matrix(self, X: Any) -> Array:
        """A frame's text and category columns become the codes that they had in training."""
        if not isinstance(X, pd.DataFrame):
            return X
        X = self._categories.encode(X)
        return check_array(X, dtype=np.float64, order="C", ensure_all_finite="allow-nan")

    def _categorical(self, owner: Any = None) -> list[int]:
        named = getattr(self if owner is None else owner, "categorical_features", None)
        columns = np.asarray([] if named is None else named)
        if columns.dtype == bool:
            columns = np.flatnonzero(columns)
        elif columns.dtype.kind in "OU":
            columns = np.array(
                [list(getattr(self, "feature_names_in_", ())).index(name) for name in columns]
            )
        categories = getattr(self, "_categories", FrameCategories())
        return sorted({*map(int, columns), *categories.positions})

    def _sample(self, X: Any, y: Any, sample_weight: Any) -> Sample:
        if y is None:
            raise ValueError(
                f"{type(self).__name__} requires y to be passed, but the target y is None."
            )
        y = check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=None, input_name="y")
        check_consistent_length(X, y)
        weights = None
        if sample_weight is not None:
            weights = check_array(
                sample_weight,
                ensure_2d=False,
                dtype=np.float64,
                copy=True,
                input_name="sample_weight",
            )
            if weights.shape != y.shape:
                raise ValueError(f"sample_weight has shape {weights.shape}, but y has {y.shape}.")
            if (weights < 0).any() or not weights.any():
                raise ValueError(
                    "sample_weight must not be negative, and needs at least one non-zero weight."
                )
        if not is_classifier(self):
            return Sample(X, np.array(y, dtype=np.float64), None, weights)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if (class_weight := getattr(self, "class_weight", None)) is not None:
            if isinstance(class_weight, dict):  # a bag or fold may lack a class that is named
                by_class = np.array(
                    [class_weight.get(label, 1.0) for label in self.classes_.tolist()], dtype=float
                )
            else:
                by_class = compute_class_weight(
                    class_weight, classes=self.classes_, y=y, sample_weight=weights
                )
            weights = np.nan_to_num(by_class, posinf=0)[codes] * (1 if weights is None else weights)
        return Sample(X, codes.astype(np.int32), self.classes_, weights)

    @property
    def _classes(self) -> Array | None:
        return getattr(self, "classes_", None)

    @property
    def _n_classes(self) -> int:
        return len(getattr(self, "classes_", ()))

    def _checked_answer(self, X: Any) -> Answer:
        check_is_fitted(self)
        with scoped(threads=self._threads()):
            return self._answer(self._accept(X, reset=False))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        members = [member for member in self._members() if hasattr(member, "__sklearn_tags__")]
        tags.input_tags.allow_nan = all(get_tags(member).input_tags.allow_nan for member in members)
        return tags


class Classifier(ClassifierMixin, Model):
    def predict(self, X: Any) -> Array:
        """One label per row, or None where the ensemble abstains."""
        labels = self._checked_answer(X).predictions
        if (labels == ABSTAIN).any():
            return np.append(self.classes_.astype(object), np.array([None]))[labels]
        return self.classes_[labels]

    def predict_proba(self, X: Any) -> Array:
        """One column per entry of `classes_`."""
        return np.ascontiguousarray(self._checked_answer(X).values)


class Regressor(RegressorMixin, Model):
    def predict(self, X: Any) -> Array:
        """One number per row."""
        return self._checked_answer(X).predictions
