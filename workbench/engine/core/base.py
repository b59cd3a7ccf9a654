"""What every estimator shares.

On the outside are scikit-learn's conventions. On the inside, a model is fitted on a Sample, gives
an Answer, and turns into a Node.
"""

from __future__ import annotations

from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, is_classifier
from sklearn.utils import (
    Tags,
    check_array,
    check_consistent_length,
    check_random_state,
    column_or_1d,
    get_tags,
)
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from workbench.engine.core.directions import checked_directions
from workbench.engine.core.pool import CORES
from workbench.engine.core.protocols import Inputs, Member
from workbench.engine.core.sample import Sample
from workbench.engine.core.scope import current, scoped
from workbench.engine.core.validation import (
    check_parameters,
    checked_sample_weight,
    is_ready_matrix,
    weight_of_each_class,
)
from workbench.features.frames import FrameCategories
from workbench.runtime.answer import ABSTAIN, Answer, Array
from workbench.runtime.nodes import Node

SEED_LIMIT = 2**31 - 1
AS_MATRIX = {"dtype": np.float64, "order": "C", "ensure_all_finite": "allow-nan"}


class Model(BaseEstimator):
    """A subclass supplies `_fit`, `_answer` and `_to_node`."""

    _choices: ClassVar[dict[str, tuple[Any, ...]]] = {}  # the values that a parameter may take

    def _fit(self, sample: Sample) -> None:
        raise NotImplementedError

    def _answer(self, X: Inputs) -> Answer:
        raise NotImplementedError

    def _to_node(self) -> Node:
        """The fitted model as a node, which the runtime predicts with."""
        raise NotImplementedError

    def _members(self) -> list[Member]:
        """Estimators that are handed the inputs as they came, a DataFrame included."""
        return []

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit the model.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            The training rows, with NaN for gaps. This package's trees read a DataFrame's text and
            category columns as categories. Other members are handed the DataFrame as it is.
        y : array-like of shape (n_samples,)
            Class labels of any one type, or numbers.
        sample_weight : array-like of shape (n_samples,), default=None
            Row weights, none negative. A member that takes no weights is fitted on rows that are
            drawn in proportion to them.

        Returns
        -------
        self : object
            The fitted estimator.
        """
        self._check_parameters()
        sample = self._sample(self._accept(X, reset=True), y, sample_weight)
        with scoped(threads=self._threads(), **_forget_other_rows(len(sample))):
            self._fit(sample)
        return self

    def _check_parameters(self) -> None:
        check_parameters(self.get_params(deep=False), self._choices)

    def _threads(self) -> int | None:
        """What `n_jobs` asks for, within what the surrounding fit allows."""
        allowed = current().threads
        n_jobs = getattr(self, "n_jobs", None)
        if n_jobs is None:
            return allowed
        if n_jobs <= 0:  # -1 is every core, -2 all but one
            n_jobs = max(1, CORES + 1 + n_jobs)
        return min(n_jobs, allowed or CORES)

    def _seed(self) -> int:
        random = check_random_state(getattr(self, "random_state", 0))
        return int(random.randint(SEED_LIMIT))

    def _accept(self, X: ArrayLike, *, reset: bool) -> Inputs:
        """Check the inputs. With `reset`, learn their columns, as scikit-learn's `fit` does."""
        if not isinstance(X, pd.DataFrame):
            if reset:
                self._categories = FrameCategories()
            is_ready = is_ready_matrix(X)
            return validate_data(self, X, reset=reset, skip_check_array=is_ready, **AS_MATRIX)
        validate_data(self, X, reset=reset, skip_check_array=True)
        if reset:
            self._categories = FrameCategories.learn(X)
        return X if self._members() else self._matrix(X)

    def _matrix(self, X: Inputs) -> Array:
        """A frame's text and category columns become the codes that they had in training."""
        if not isinstance(X, pd.DataFrame):
            return X
        return check_array(self._categories.encode(X), **AS_MATRIX)

    def _categorical(self, owner: Member | None = None) -> list[int]:
        """The columns of category codes: a frame's, and those that `owner` or this model lists."""
        listed = getattr(self if owner is None else owner, "categorical_features", None)
        columns = np.asarray([] if listed is None else listed)
        if columns.dtype == bool:
            columns = np.flatnonzero(columns)
        elif columns.dtype.kind in "OU":
            names = list(getattr(self, "feature_names_in_", ()))
            columns = np.array([names.index(name) for name in columns])
        categories = getattr(self, "_categories", FrameCategories())
        return sorted({*map(int, columns), *categories.positions})

    def _directions(self, sample: Sample, owner: Member | None = None) -> Array | None:
        """The monotonic constraints of `owner` or this model, by position. None without any."""
        return checked_directions(
            getattr(self if owner is None else owner, "monotonic_cst", None),
            n_columns=sample.X.shape[1],
            names=getattr(self, "feature_names_in_", ()),
            categorical=self._categorical(owner),
            n_classes=sample.n_classes,
        )

    def _sample(self, X: Inputs, y: ArrayLike | None, sample_weight: ArrayLike | None) -> Sample:
        """Check the target and the weights, and learn `classes_`."""
        if y is None:
            name = type(self).__name__
            raise ValueError(f"{name} requires y to be passed, but the target y is None.")
        target = column_or_1d(y, warn=True)
        target = check_array(target, ensure_2d=False, dtype=None, input_name="y")
        check_consistent_length(X, target)
        weights = checked_sample_weight(sample_weight, target)
        if not is_classifier(self):
            return Sample(X, np.array(target, dtype=np.float64), classes=None, weights=weights)

        check_classification_targets(target)
        self.classes_, positions = np.unique(target, return_inverse=True)
        class_weight = getattr(self, "class_weight", None)
        if class_weight is not None:
            by_class = weight_of_each_class(class_weight, self.classes_, target, weights)
            weights = by_class[positions] if weights is None else by_class[positions] * weights
        return Sample(X, positions.astype(np.int32), classes=self.classes_, weights=weights)

    @property
    def _classes(self) -> Array | None:
        return getattr(self, "classes_", None)

    @property
    def _n_classes(self) -> int:
        return len(getattr(self, "classes_", ()))

    def _checked_answer(self, X: ArrayLike) -> Answer:
        check_is_fitted(self)
        with scoped(threads=self._threads()):
            return self._answer(self._accept(X, reset=False))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tagged = [member for member in self._members() if hasattr(member, "__sklearn_tags__")]
        tags.input_tags.allow_nan = all(get_tags(member).input_tags.allow_nan for member in tagged)
        return tags


def _forget_other_rows(n_rows: int) -> dict[str, None]:
    """Changes to the scope, for when a foreign wrapper between two of ours has changed the rows."""
    scope = current()
    by_row = {"rows": scope.rows, "groups": scope.groups, "times": scope.times}
    stale = [name for name, array in by_row.items() if array is not None and len(array) != n_rows]
    return dict.fromkeys(stale)


class Classifier(ClassifierMixin, Model):
    def predict(self, X: ArrayLike) -> Array:
        """Predict each row's class.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            Rows with the columns that `fit` was given.

        Returns
        -------
        y : ndarray of shape (n_samples,)
            Labels from `classes_`. Where a vote by the rule "unanimous" abstains, the label is
            None and the array's type is object.
        """
        positions = self._checked_answer(X).predictions
        if (positions == ABSTAIN).any():  # ABSTAIN is -1, and so picks the last entry
            classes_then_none = np.append(self.classes_.astype(object), np.array([None]))
            return classes_then_none[positions]
        return self.classes_.take(positions)

    def predict_proba(self, X: ArrayLike) -> Array:
        """Predict the probability of each class.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            Rows with the columns that `fit` was given.

        Returns
        -------
        probabilities : ndarray of shape (n_samples, n_classes)
            In the order of `classes_`. A voting rule that counts labels gives shares of the vote.
        """
        return np.ascontiguousarray(self._checked_answer(X).values)


class Regressor(RegressorMixin, Model):
    def predict(self, X: ArrayLike) -> Array:
        """Predict a number for each row.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            Rows with the columns that `fit` was given.

        Returns
        -------
        y : ndarray of shape (n_samples,)
            In the units of the training target.
        """
        return self._checked_answer(X).predictions
