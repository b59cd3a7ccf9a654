"""Probabilities for a classifier that has only decision scores."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy.optimize import minimize
from sklearn.base import is_classifier

from workbench.engine.core.base import Classifier
from workbench.engine.core.folds import inner_folds
from workbench.engine.core.members import answer_of, fit_member, out_of_fold, to_node
from workbench.engine.core.protocols import Inputs, Member
from workbench.engine.core.sample import Sample
from workbench.runtime.answer import Answer, Array, softmax
from workbench.runtime.nodes import Node
from workbench.runtime.nodes.wrappers import Sigmoid

FOLDS = 3
LEAST_SLOPE = 1e-3  # a higher score must never mean a lower probability
LEAST_PROBABILITY = 1e-300


def _softened_targets(sample: Sample) -> Array:
    """Platt's targets, a little short of 0 and 1. They keep the slope finite on separable rows."""
    doubt = 1 / (len(sample) / sample.n_classes + 2)
    targets = sample.targets()
    return targets * (1 - doubt) + doubt * (1 - targets) / (sample.n_classes - 1)


def _fit_sigmoid(scores: Array, sample: Sample) -> Sigmoid:
    """Platt's method for any number of classes: one slope, and a bias per class."""
    weights = sample.full_weights / sample.full_weights.mean()
    targets = _softened_targets(sample)
    unit = scores.std() or 1.0

    def loss_and_gradient(parameters: Array) -> tuple[float, Array]:
        slope = parameters[0]
        bias = parameters[1:]
        probabilities = softmax(scores / unit * slope + bias)
        logs = np.log(np.maximum(probabilities, LEAST_PROBABILITY))
        loss = -weights @ (targets * logs).sum(axis=1) + bias @ bias / 2
        errors = weights[:, None] * (probabilities - targets)
        by_slope = (errors * scores).sum() / unit
        by_bias = errors.sum(axis=0) + bias
        return loss, np.append(by_slope, by_bias)

    start = np.append(1.0, np.zeros(sample.n_classes))
    bounds = [(LEAST_SLOPE, None)] + [(None, None)] * sample.n_classes
    best = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    return Sigmoid(slope=float(best[0] / unit), bias=best[1:])


def _scores_in(answer: Answer) -> Array:
    return answer.values if answer.scores is None else answer.scores


def _two_classes_fill_the_folds(sample: Sample) -> bool:
    second_largest = np.sort(np.bincount(sample.y))[-2]
    return second_largest >= FOLDS


class Calibrated(Classifier):
    """`estimator`, with a sigmoid fitted to its held-out scores."""

    estimator: Any  # a Member; a subclass may build it from parameters of its own

    def __init__(self, estimator: Member) -> None:
        self.estimator = estimator

    def _members(self) -> list[Member]:
        return [self.estimator]

    def _fit(self, sample: Sample) -> None:
        self.estimator_ = fit_member(self.estimator, sample)
        folds = inner_folds(sample, FOLDS, seed=0, required=False)
        if folds and _two_classes_fill_the_folds(sample):
            rows, (answer,) = out_of_fold([(self.estimator, sample)], folds, reads="scores")
            self.sigmoid_ = _fit_sigmoid(_scores_in(answer), sample.take(rows))
        else:  # too few rows to hold any out
            self.sigmoid_ = _fit_sigmoid(self._scores(sample.X), sample)

    def _scores(self, X: Inputs) -> Array:
        return _scores_in(answer_of(self.estimator_, X, self.classes_, reads="scores"))

    def _answer(self, X: Inputs) -> Answer:
        return self.sigmoid_.calibrate(self._scores(X))

    def _to_node(self) -> Node:
        return self.sigmoid_.around(to_node(self.estimator_, self.classes_))


def with_probabilities(estimator: Member) -> Member:
    if is_classifier(estimator) and not hasattr(estimator, "predict_proba"):
        return Calibrated(estimator)
    return estimator
