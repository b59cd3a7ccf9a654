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
from workbench.runtime.nodes import Node
from workbench.runtime.nodes.learners import KernelNode


def _kernel_node(fitted: Any, n_classes: int) -> Node:
    node = KernelNode(
        rows=fitted.support_vectors_,
        gamma=fitted.gamma,
        weights=fitted.dual_coef_.T.copy(),
        bias=fitted.intercept_,
        link="logistic" if n_classes else "number",
    )
    if n_classes <= 2:
        return node
    # libsvm keeps, for each vector, one coefficient per rival class.
    owner, contests = (
        np.repeat(np.arange(n_classes), fitted.n_support_),
        list(combinations(range(n_classes), 2)),
    )
    weights, pairs = np.zeros((len(owner), len(contests))), np.zeros((len(contests), n_classes))
    for at, (first, second) in enumerate(contests):
        weights[:, at] = (owner == first) * fitted.dual_coef_[second - 1] + (
            owner == second
        ) * fitted.dual_coef_[first]
        pairs[at, [first, second]] = 1, -1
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
        self._store(locals())

    def _fit_machine(self, sample: Sample, linear: Any, curved: Any) -> Node:
        # libsvm drops rows of no weight and then miscounts its classes.
        weights = None if sample.weights is None else np.maximum(sample.weights, 1e-9)
        if self.kernel == "linear":
            return linear_node(linear.fit(sample.X, sample.y, weights), sample.n_classes)
        curved.gamma = self.gamma or 1 / (float(sample.X.var(axis=0).sum()) or 1.0)
        return _kernel_node(curved.fit(sample.X, sample.y, weights), sample.n_classes)


class MarginClassifier(SupportVectors, Classifier):
    def _fit_prepared(self, sample: Sample) -> Node:
        return self._fit_machine(sample, LinearSVC(C=self.C, dual=False), SVC(C=self.C))


class SupportVectorClassifier(Calibrated):
    def __init__(
        self,
        *,
        kernel: str = "rbf",
        C: float = 1.0,
        gamma: float | None = None,
        class_weight: Any = None,
        categorical_features: Any = None,
    ) -> None:
        self._store(locals())

    @property
    def estimator(self) -> MarginClassifier:
        return MarginClassifier(
            kernel=self.kernel,
            C=self.C,
            gamma=self.gamma,
            categorical_features=self.categorical_features,
        )


class SupportVectorRegressor(SupportVectors, Regressor):
    def _fit_prepared(self, sample: Sample) -> Node:
        sample, undo = standardised_target(sample)
        linear = LinearSVR(C=self.C, epsilon=0.1, loss="squared_epsilon_insensitive", dual=False)
        return undo.undone(self._fit_machine(sample, linear, SVR(C=self.C)))
