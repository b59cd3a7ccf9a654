"""Gaussian naive Bayes."""

from __future__ import annotations

from typing import Any

import numpy as np
from sklearn.naive_bayes import GaussianNB

from workbench.engine.core.base import Classifier
from workbench.engine.core.sample import Sample
from workbench.engine.learners.prepared import Prepared
from workbench.runtime.nodes import Node
from workbench.runtime.nodes.learners import BayesNode


class NaiveBayesClassifier(Prepared, Classifier):
    # scikit-learn's smoothing of 1e-9 lets a category that one class never showed veto that class.
    def __init__(
        self,
        *,
        var_smoothing: float = 0.03,
        class_weight: Any = None,
        categorical_features: Any = None,
    ) -> None:
        self._store(locals())

    def _fit_prepared(self, sample: Sample) -> Node:
        weights = np.maximum(sample.full_weights, 1e-12)  # a class of no weight would have no mean
        fitted = GaussianNB(var_smoothing=self.var_smoothing).fit(sample.X, sample.y, weights)
        return BayesNode(
            log_priors=np.log(fitted.class_prior_),
            means=fitted.theta_,
            variances=np.maximum(fitted.var_, 1e-9),
        )
