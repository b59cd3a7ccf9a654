"""Support vector machines, linear and RBF."""

from __future__ import annotations

from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
from sklearn.svm import SVC, SVR, LinearSVC, LinearSVR

from workbench.engine.core.base import Classifier, Regressor
from workbench.engine.core.calibration import Calibrated
from workbench.engine.core.sample import Sample
from workbench.engine.learners.linear import linear_node
from workbench.engine.learners.prepared import Prepared, standardised_target
from workbench.runtime.answer import Array
from workbench.runtime.nodes import Node
from workbench.runtime.nodes.learners import KernelNode

LEAST_WEIGHT = 1e-9  # libsvm drops rows of no weight, and then miscounts its classes


def _contests(fitted: SVC, n_classes: int) -> tuple[Array, Array]:
    """A kernel node's `weights` and `pairs`, for more than two classes.

    libsvm keeps, for each support vector, one coefficient per class other than its own.
    """
    contests = list(combinations(range(n_classes), 2))
    vector_class = np.repeat(np.arange(n_classes), fitted.n_support_)
    weights = np.zeros((len(vector_class), len(contests)))
    pairs = np.zeros((len(contests), n_classes))
    for contest, (first, second) in enumerate(contests):
        of_first = vector_class == first
        of_second = vector_class == second
        weights[of_first, contest] = fitted.dual_coef_[second - 1, of_first]
        weights[of_second, contest] = fitted.dual_coef_[first, of_second]
        pairs[contest, first] = 1
        pairs[contest, second] = -1
    return weights, pairs


def _kernel_node(fitted: SVC | SVR, n_classes: int) -> KernelNode:
    node = KernelNode(
        rows=fitted.support_vectors_,
        gamma=fitted.gamma,
        weights=fitted.dual_coef_.T.copy(),
        bias=fitted.intercept_,
        link="logistic" if n_classes else "number",
    )
    if n_classes <= 2:
        return node
    weights, pairs = _contests(fitted, n_classes)
    return replace(node, weights=weights, pairs=pairs, link="softmax")


class SupportVectors(Prepared):
    def __init__(
        self,
        *,
        kernel: str = "rbf",
        C: float = 1.0,
        gamma: float | None = None,
        categorical_features: Any = None,
    ) -> None:
        self.kernel = kernel
        self.C = C
        self.gamma = gamma
        self.categorical_features = categorical_features

    def _fit_machine(
        self, sample: Sample, *, linear: LinearSVC | LinearSVR, rbf: SVC | SVR
    ) -> Node:
        """Fit whichever of the two `kernel` names."""
        weights = None if sample.weights is None else np.maximum(sample.weights, LEAST_WEIGHT)
        if self.kernel == "linear":
            return linear_node(linear.fit(sample.X, sample.y, weights), sample.n_classes)
        rbf.set_params(gamma=self.gamma or _default_gamma(sample.X))
        return _kernel_node(rbf.fit(sample.X, sample.y, weights), sample.n_classes)


def _default_gamma(X: Array) -> float:
    total_variance = float(X.var(axis=0).sum())
    return 1 / total_variance if total_variance else 1.0


class MarginClassifier(SupportVectors, Classifier):
    """The machine alone. Its scores are margins, which are not yet sound probabilities."""

    def _fit_prepared(self, sample: Sample) -> Node:
        return self._fit_machine(sample, linear=LinearSVC(C=self.C, dual=False), rbf=SVC(C=self.C))


class SupportVectorClassifier(Calibrated):
    """A MarginClassifier whose margins are calibrated into probabilities."""

    def __init__(
        self,
        *,
        kernel: str = "rbf",
        C: float = 1.0,
        gamma: float | None = None,
        class_weight: Any = None,
        categorical_features: Any = None,
    ) -> None:
        self.kernel = kernel
        self.C = C
        self.gamma = gamma
        self.class_weight = class_weight
        self.categorical_features = categorical_features

    @property
    def estimator(self) -> MarginClassifier:
        return MarginClassifier(
            kernel=self.kernel,
            C=self.C,
            gamma=self.gamma,
            categorical_features=self.categorical_features,
        )


class SupportVectorRegressor(SupportVectors, Regressor):
    """Fitted on the standardised target, so that C and epsilon mean the same in any units."""

    def _fit_prepared(self, sample: Sample) -> Node:
        scaled, target_scale = standardised_target(sample)
        linear = LinearSVR(C=self.C, epsilon=0.1, loss="squared_epsilon_insensitive", dual=False)
        machine = self._fit_machine(scaled, linear=linear, rbf=SVR(C=self.C))
        return target_scale.in_target_units(machine)
