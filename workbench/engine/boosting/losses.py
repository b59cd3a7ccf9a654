"""Gradient boosting's losses. Raw scores, gradients and hessians are outputs × rows."""

from __future__ import annotations

import numpy as np

from workbench.engine.core.sample import Sample
from workbench.runtime.answer import Array, softmax

LEAST_HESSIAN = 1e-12


def weighted_quantile(values: Array, weights: Array | None, share: float) -> float:
    if weights is None:
        at = max(0, int(np.ceil(share * len(values))) - 1)
        return float(np.partition(values, at)[at])
    return float(leaf_quantiles(values, weights, np.zeros(len(values), dtype=np.uint16), share)[0])


def leaf_quantiles(values: Array, weights: Array, leaf: Array, share: float) -> Array:
    order = np.argsort(values)
    order = order[np.argsort(leaf[order].astype(np.uint16), kind="stable")]
    running, ends = np.append(0, weights[order].cumsum()), np.bincount(leaf).cumsum()
    starts = np.append(0, ends[:-1])
    wanted = running[starts] + share * (running[ends] - running[starts]) * (1 - 1e-9)
    return values[order[np.clip(np.searchsorted(running, wanted) - 1, starts, ends - 1)]]


class SquaredError:
    link = "number"
    has_newton_step = True

    def start(self, sample: Sample) -> Array:
        """The best constant."""
        return sample.prior()

    def derivatives(self, raw: Array, sample: Sample) -> tuple[Array, Array]:
        return raw - sample.y, np.ones(raw.shape)

    def losses(self, raw: Array, y: Array) -> Array:
        return (raw[0] - y) ** 2

    def leaf_values(self, residuals: Array, weights: Array, leaf: Array) -> Array:
        """The best step for each leaf, for a loss without useful curvature."""
        raise NotImplementedError


class AbsoluteError(SquaredError):
    has_newton_step = False

    def start(self, sample: Sample) -> Array:
        return np.array([weighted_quantile(sample.y, sample.weights, 0.5)])

    def derivatives(self, raw: Array, sample: Sample) -> tuple[Array, Array]:
        return np.sign(raw - sample.y), np.ones(raw.shape)

    def losses(self, raw: Array, y: Array) -> Array:
        return np.abs(raw[0] - y)

    def leaf_values(self, residuals: Array, weights: Array, leaf: Array) -> Array:
        return leaf_quantiles(residuals, weights, leaf, 0.5)


class Huber(AbsoluteError):
    """Squared up to the `alpha` quantile of the residuals, absolute beyond it (Friedman, 2001).

    Early stopping follows the absolute error, since the bend moves from round to round.
    """

    def __init__(self, alpha: float) -> None:
        self.alpha, self.bend = alpha, np.inf

    def derivatives(self, raw: Array, sample: Sample) -> tuple[Array, Array]:
        self.bend = weighted_quantile(np.abs(raw[0] - sample.y), sample.weights, self.alpha)
        return np.clip(raw - sample.y, -self.bend, self.bend), np.ones(raw.shape)

    def leaf_values(self, residuals: Array, weights: Array, leaf: Array) -> Array:
        medians = leaf_quantiles(residuals, weights, leaf, 0.5)
        pull = np.bincount(
            leaf, weights * np.clip(residuals - medians[leaf], -self.bend, self.bend)
        )
        return medians + pull / np.maximum(np.bincount(leaf, weights), 1e-300)


class BinaryLogLoss(SquaredError):
    link = "logistic"

    def start(self, sample: Sample) -> Array:
        negative, positive = np.log(np.maximum(sample.prior(), 1e-12))
        return np.array([positive - negative])

    def derivatives(self, raw: Array, sample: Sample) -> tuple[Array, Array]:
        p = np.tanh(raw * 0.5)  # the logistic function, in the form that cannot overflow
        p *= 0.5
        hessian = np.square(p)
        np.subtract(0.25 + LEAST_HESSIAN, hessian, out=hessian)
        p += 0.5
        p -= sample.y
        return p, hessian

    def losses(self, raw: Array, y: Array) -> Array:
        return np.logaddexp(0, raw[0] * (1 - 2 * y))


class MultinomialLogLoss(SquaredError):
    link = "softmax"

    def start(self, sample: Sample) -> Array:
        return np.log(np.maximum(sample.prior(), 1e-12))

    def derivatives(self, raw: Array, sample: Sample) -> tuple[Array, Array]:
        p = softmax(raw.T).T
        hessian = p * (1 - p) + LEAST_HESSIAN
        p[sample.y, np.arange(len(sample))] -= 1
        return p, hessian

    def losses(self, raw: Array, y: Array) -> Array:
        return -np.log(np.maximum(softmax(raw.T)[np.arange(len(y)), y], 1e-300))


def loss_for(name: str, n_classes: int, alpha: float) -> SquaredError:
    if n_classes:
        return BinaryLogLoss() if n_classes == 2 else MultinomialLogLoss()
    return {
        "squared_error": SquaredError(),
        "absolute_error": AbsoluteError(),
        "huber": Huber(alpha),
    }[name]
