"""Logistic and ridge regression."""

from __future__ import annotations

from typing import Any, Protocol

import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge

from workbench.engine.core.base import Classifier, Regressor
from workbench.engine.core.sample import Sample
from workbench.engine.learners.prepared import Prepared
from workbench.engine.learners.signed import with_signs
from workbench.runtime.answer import Array
from workbench.runtime.nodes import Node
from workbench.runtime.nodes.learners import LayersNode


class FittedLinearModel(Protocol):
    coef_: Array
    intercept_: Array | float


def linear_node(fitted: FittedLinearModel, n_classes: int) -> LayersNode:
    weights = np.atleast_2d(fitted.coef_).T.copy()
    bias = np.atleast_1d(fitted.intercept_)
    link = "logistic" if n_classes else "number"
    return LayersNode(weights=(weights,), biases=(bias,), link=link)


def _logistic_regression(C: float) -> LogisticRegression:
    model = LogisticRegression(max_iter=300)
    if "alpha" not in model.get_params():
        return model.set_params(C=C)
    # From scikit-learn 1.10, the penalty is given as the inverse of C.
    if C <= 0:
        raise ValueError(f"C must be above 0, not {C}.")
    return model.set_params(alpha=1 / C)


class Linear(Prepared):
    def _fit(self, sample: Sample) -> None:
        self.directions_ = self._directions(sample)
        super()._fit(sample)

    def _in_order(self, free: LayersNode, sample: Sample, *, penalty: float) -> LayersNode:
        if self.directions_ is None:
            return free
        signs = np.zeros(sample.X.shape[1])
        numbers = self.steps_.numbers  # they come first, before the marks of gaps and categories
        signs[: len(numbers)] = self.directions_[numbers]
        return with_signs(free, sample, signs, penalty=penalty)


class LinearClassifier(Linear, Classifier):
    """Logistic regression."""

    def __init__(
        self,
        *,
        C: float = 1.0,
        class_weight: Any = None,
        categorical_features: Any = None,
        monotonic_cst: Any = None,
    ) -> None:
        self.C = C
        self.class_weight = class_weight
        self.categorical_features = categorical_features
        self.monotonic_cst = monotonic_cst

    def _fit_prepared(self, sample: Sample) -> Node:
        fitted = _logistic_regression(self.C).fit(sample.X, sample.y, sample.weights)
        return self._in_order(linear_node(fitted, sample.n_classes), sample, penalty=1 / self.C)


class LinearRegressor(Linear, Regressor):
    """Ridge regression."""

    def __init__(
        self,
        *,
        alpha: float = 1.0,
        categorical_features: Any = None,
        monotonic_cst: Any = None,
    ) -> None:
        self.alpha = alpha
        self.categorical_features = categorical_features
        self.monotonic_cst = monotonic_cst

    def _fit_prepared(self, sample: Sample) -> Node:
        fitted = Ridge(alpha=self.alpha).fit(sample.X, sample.y, sample.weights)
        return self._in_order(linear_node(fitted, n_classes=0), sample, penalty=self.alpha)
