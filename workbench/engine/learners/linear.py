"""Logistic and ridge regression."""

from __future__ import annotations

from typing import Any, Protocol

import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge

from workbench.engine.core.base import Classifier, Regressor
from workbench.engine.core.sample import Sample
from workbench.engine.learners.prepared import Prepared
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


class LinearClassifier(Prepared, Classifier):
    """Logistic regression."""

    def __init__(
        self,
        *,
        C: float = 1.0,
        class_weight: Any = None,
        categorical_features: Any = None,
    ) -> None:
        self.C = C
        self.class_weight = class_weight
        self.categorical_features = categorical_features

    def _fit_prepared(self, sample: Sample) -> Node:
        fitted = _logistic_regression(self.C).fit(sample.X, sample.y, sample.weights)
        return linear_node(fitted, sample.n_classes)


class LinearRegressor(Prepared, Regressor):
    """Ridge regression."""

    def __init__(
        self,
        *,
        alpha: float = 1.0,
        categorical_features: Any = None,
    ) -> None:
        self.alpha = alpha
        self.categorical_features = categorical_features

    def _fit_prepared(self, sample: Sample) -> Node:
        fitted = Ridge(alpha=self.alpha).fit(sample.X, sample.y, sample.weights)
        return linear_node(fitted, n_classes=0)
