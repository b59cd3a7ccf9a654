"""Logistic or ridge regression in which some weights may have only one sign."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from scipy.optimize import Bounds, minimize
from scipy.special import expit

from workbench.engine.core.sample import Sample
from workbench.engine.core.scope import current
from workbench.runtime.answer import Array
from workbench.runtime.nodes.learners import LayersNode

CONVERGENCE = {"maxiter": 1_000, "ftol": 1e-13, "gtol": 1e-8}


def _loss_and_slopes(scores: Array, y: Array, *, has_classes: bool) -> tuple[Array, Array]:
    """Per row: the log loss or half the squared error, and its derivative by the score."""
    if has_classes:
        return np.logaddexp(0, scores) - y * scores, expit(scores) - y
    return (scores - y) ** 2 / 2, scores - y


def with_signs(free: LayersNode, sample: Sample, signs: Array, *, penalty: float) -> LayersNode:
    """The best model whose weights have these signs, where 0 allows either. `free` has any."""
    free_weights = free.weights[0][:, 0]
    if (signs * free_weights >= 0).all():
        return free

    has_classes = sample.n_classes > 0
    # In these units the tolerances suit any target.
    centre = 0.0 if has_classes else float(sample.y.mean())
    unit = 1.0 if has_classes else float(sample.y.std()) or 1.0
    y = (sample.y - centre) / unit
    total_weight = sample.full_weights.sum()
    shares = sample.full_weights / total_weight
    shrinkage = penalty / total_weight

    def loss_and_gradient(parameters: Array) -> tuple[float, Array]:
        current().stop.check()
        weights = parameters[:-1]
        scores = sample.X @ weights + parameters[-1]
        losses, slopes = _loss_and_slopes(scores, y, has_classes=has_classes)
        by_weight = (shares * slopes) @ sample.X + shrinkage * weights
        loss = shares @ losses + shrinkage * (weights @ weights) / 2
        return loss, np.append(by_weight, shares @ slopes)

    with_bias = np.append(signs, 0)
    low = np.where(with_bias > 0, 0, -np.inf)
    high = np.where(with_bias < 0, 0, np.inf)
    start = np.append(free_weights, free.biases[0] - centre) / unit
    best = minimize(
        loss_and_gradient,
        start.clip(low, high),
        jac=True,
        method="L-BFGS-B",
        bounds=Bounds(low, high),
        options=CONVERGENCE,
    ).x
    return replace(free, weights=(best[:-1, None] * unit,), biases=(best[-1:] * unit + centre,))
