"""Gaussian naive Bayes."""

from __future__ import annotations

from typing import Any

import numpy as np
from sklearn.naive_bayes import GaussianNB

from workbench.engine.core.base import Classifier
from workbench.engine.core.sample import Sample
from workbench.engine.learners.prepared import Prepared
from workbench.runtime.nodes.learners import BayesNode

LEAST_WEIGHT = 1e-12  # a class of no weight would have no mean
LEAST_VARIANCE = 1e-9


class NaiveBayesClassifier(Prepared, Classifier):
    """Smooths far more than scikit-learn, whose 1e-9 lets one unseen category veto a class."""

    def __init__(
        self,
        *,
        var_smoothing: float = 0.03,
        class_weight: Any = None,
        categorical_features: Any = None,
    ) -> None:
        self.var_smoothing = var_smoothing
        self.class_weight = class_weight
        self.categorical_features = categorical_features

    def _fit_prepared(self, sample: Sample) -> BayesNode:
        weights = np.maximum(sample.full_weights, LEAST_WEIGHT)
        fitted = GaussianNB(var_smoothing=self.var_smoothing).fit(sample.X, sample.y, weights)
        return BayesNode(
            log_priors=np.log(fitted.class_prior_),
            means=fitted.theta_,
            variances=np.maximum(fitted.var_, LEAST_VARIANCE),
        )
