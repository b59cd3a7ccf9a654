"""Probabilities for a classifier that has only decision scores."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy.optimize import minimize
from sklearn.base import is_classifier

from workbench.engine.core.base import Classifier
from workbench.engine.core.folds import inner_folds
from workbench.engine.core.members import answer_of, fit_member, out_of_fold, to_node
from workbench.engine.core.sample import Sample
from workbench.runtime.answer import Answer, Array, softmax
from workbench.runtime.nodes import Node
from workbench.runtime.nodes.wrappers import Sigmoid

FOLDS = 3


def _fit_sigmoid(scores: Array, sample: Sample) -> Sigmoid:
    """Platt's method for any number of classes: one slope, and a bias per class."""
    weights, k = sample.full_weights / sample.full_weights.mean(), sample.n_classes
    doubt = 1 / (
        len(sample) / k + 2
    )  # Platt's softened targets keep the slope finite on separable rows
    targets, unit = (
        sample.targets() * (1 - doubt) + doubt * (1 - sample.targets()) / (k - 1),
        scores.std() or 1.0,
    )

    def loss(theta: Array) -> tuple[float, Array]:
        p = softmax(scores / unit * theta[0] + theta[1:])
        slope = weights[:, None] * (p - targets)
        value = (
            -weights @ (targets * np.log(np.maximum(p, 1e-300))).sum(axis=1)
            + theta[1:] @ theta[1:] / 2
        )
        return value, np.append((slope * scores).sum() / unit, slope.sum(axis=0) + theta[1:])

    bounds = [(1e-3, None)] + [(None, None)] * k
    theta = minimize(
        loss, np.append(1.0, np.zeros(k)), jac=True, method="L-BFGS-B", bounds=bounds
    ).x
    return Sigmoid(slope=float(theta[0] / unit), bias=theta[1:])


def _scores(answer: Answer) -> Array:
    return answer.values if answer.scores is None else answer.scores


class Calibrated(Classifier):
    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def _members(self) -> list[Any]:
        return [self.estimator]

    def _fit(self, sample: Sample) -> None:
        self.estimator_ = fit_member(self.estimator, sample)
        folds = inner_folds(sample, FOLDS, seed=0, required=False)
        if folds and np.sort(np.bincount(sample.y))[-2] >= FOLDS:
            rows, (answer,) = out_of_fold([(self.estimator, sample)], folds, "scores")
            sample = sample.take(rows)
        else:  # too few rows to hold any out
            answer = answer_of(self.estimator_, sample.X, self.classes_, "scores")
        self.sigmoid_ = _fit_sigmoid(_scores(answer), sample)

    def _answer(self, X: Any) -> Answer:
        return self.sigmoid_.calibrate(
            _scores(answer_of(self.estimator_, X, self.classes_, "scores"))
        )

    def _to_node(self) -> Node:
        return self.sigmoid_.around(to_node(self.estimator_, self.classes_))


def with_probabilities(estimator: Any) -> Any:
    needs_them = is_classifier(estimator) and not hasattr(estimator, "predict_proba")
    return Calibrated(estimator) if needs_them else estimator
