"""Gradient boosting's losses. Raw scores, gradients and hessians are outputs × rows."""

from __future__ import annotations

from abc import ABC, abstractmethod

import numpy as np

from workbench.engine.core.sample import Sample
from workbench.runtime.answer import Array, softmax

LEAST_HESSIAN = 1e-12
LEAST_PRIOR = 1e-12
TINY = 1e-300  # in place of 0, under a logarithm or a fraction bar
QUANTILE_ROUNDING = 1e-9  # so that a share which falls between two rows takes the lower one
# In log odds. A leaf of near-certain rows has almost no hessian to divide by.
LARGEST_STEP = 10.0


def leaf_quantiles(values: Array, weights: Array, leaf_of_row: Array, share: float) -> Array:
    """The weighted quantile of each leaf's values."""
    by_value = np.argsort(values)
    # numpy sorts 16-bit integers by radix, which is stable and takes linear time.
    order = by_value[np.argsort(leaf_of_row[by_value].astype(np.uint16), kind="stable")]
    ends = np.bincount(leaf_of_row).cumsum()
    starts = np.append(0, ends[:-1])
    weight_before = np.append(0, weights[order].cumsum())
    leaf_weights = weight_before[ends] - weight_before[starts]
    goals = weight_before[starts] + share * leaf_weights * (1 - QUANTILE_ROUNDING)
    positions = np.clip(np.searchsorted(weight_before, goals) - 1, starts, ends - 1)
    return values[order[positions]]


def weighted_quantile(values: Array, weights: Array | None, share: float) -> float:
    if weights is None:
        position = max(0, int(np.ceil(share * len(values))) - 1)
        return float(np.partition(values, position)[position])
    one_leaf = np.zeros(len(values), dtype=np.uint16)
    return float(leaf_quantiles(values, weights, one_leaf, share)[0])


class Loss(ABC):
    link = "number"  # from raw scores to an answer
    largest_step = np.inf

    def check(self, sample: Sample) -> None:  # noqa: B027 (most losses take any target)
        """Raise ValueError for a target that it cannot take."""

    def steps(self, newton_steps: Array, learning_rate: float) -> Array:
        """What the leaves add to the raw scores. A larger Newton step never adds less."""
        return learning_rate * newton_steps.clip(-self.largest_step, self.largest_step)

    @abstractmethod
    def start(self, sample: Sample) -> Array:
        """The best constant, per output."""

    @abstractmethod
    def derivatives(self, raw: Array, sample: Sample) -> tuple[Array, Array]:
        """Gradients and hessians, before the rows' weights."""

    @abstractmethod
    def losses(self, raw: Array, y: Array) -> Array:
        """Per row. Early stopping follows their mean."""


class RobustLoss(Loss):
    """A loss without useful curvature. Its trees' values come from the residuals, not Newton."""

    def start(self, sample: Sample) -> Array:
        return np.array([weighted_quantile(sample.y, sample.weights, 0.5)])

    def losses(self, raw: Array, y: Array) -> Array:
        return np.abs(raw[0] - y)

    @abstractmethod
    def leaf_values(self, residuals: Array, weights: Array, leaf_of_row: Array) -> Array:
        """The best step for each leaf."""


class SquaredError(Loss):
    def start(self, sample: Sample) -> Array:
        return sample.prior()

    def derivatives(self, raw: Array, sample: Sample) -> tuple[Array, Array]:
        return raw - sample.y, np.ones(raw.shape)

    def losses(self, raw: Array, y: Array) -> Array:
        return (raw[0] - y) ** 2


class AbsoluteError(RobustLoss):
    def derivatives(self, raw: Array, sample: Sample) -> tuple[Array, Array]:
        return np.sign(raw - sample.y), np.ones(raw.shape)

    def leaf_values(self, residuals: Array, weights: Array, leaf_of_row: Array) -> Array:
        return leaf_quantiles(residuals, weights, leaf_of_row, 0.5)


class Quantile(RobustLoss):
    """The pinball loss. It is lowest where the share `level` of the targets lie below the fit."""

    def __init__(self, level: float) -> None:
        self._level = level

    def start(self, sample: Sample) -> Array:
        return np.array([weighted_quantile(sample.y, sample.weights, self._level)])

    def derivatives(self, raw: Array, sample: Sample) -> tuple[Array, Array]:
        """A row that is met exactly pulls neither way, or many zeros would hide every split."""
        gradients = np.where(raw > sample.y, 1 - self._level, -self._level)
        gradients[raw == sample.y] = 0
        return gradients, np.ones(raw.shape)

    def leaf_values(self, residuals: Array, weights: Array, leaf_of_row: Array) -> Array:
        return leaf_quantiles(residuals, weights, leaf_of_row, self._level)

    def losses(self, raw: Array, y: Array) -> Array:
        residuals = y - raw[0]
        return np.maximum(self._level * residuals, (self._level - 1) * residuals)


class Huber(RobustLoss):
    """Squared up to the `alpha` quantile of the residuals, absolute beyond it (Friedman, 2001).

    Early stopping follows the absolute error, since the bend moves from round to round.
    """

    def __init__(self, alpha: float) -> None:
        self._alpha = alpha
        self._bend = np.inf

    def derivatives(self, raw: Array, sample: Sample) -> tuple[Array, Array]:
        self._bend = weighted_quantile(np.abs(raw[0] - sample.y), sample.weights, self._alpha)
        return np.clip(raw - sample.y, -self._bend, self._bend), np.ones(raw.shape)

    def leaf_values(self, residuals: Array, weights: Array, leaf_of_row: Array) -> Array:
        """The median, and then the mean of what is left within the bend."""
        medians = leaf_quantiles(residuals, weights, leaf_of_row, 0.5)
        remainders = np.clip(residuals - medians[leaf_of_row], -self._bend, self._bend)
        sums = np.bincount(leaf_of_row, weights * remainders)
        leaf_weights = np.bincount(leaf_of_row, weights)
        return medians + sums / np.maximum(leaf_weights, TINY)


def _log_prior(sample: Sample) -> Array:
    return np.log(np.maximum(sample.prior(), LEAST_PRIOR))


class BinaryLogLoss(Loss):
    link = "logistic"
    largest_step = LARGEST_STEP

    def start(self, sample: Sample) -> Array:
        negative, positive = _log_prior(sample)
        return np.array([positive - negative])

    def derivatives(self, raw: Array, sample: Sample) -> tuple[Array, Array]:
        """p − y and p(1 − p), worked out in place."""
        centred = np.tanh(raw * 0.5)
        centred *= 0.5  # p − ½, in the form of the logistic function that cannot overflow
        hessians = np.square(centred)
        np.subtract(0.25 + LEAST_HESSIAN, hessians, out=hessians)
        gradients = centred
        gradients += 0.5
        gradients -= sample.y
        return gradients, hessians

    def losses(self, raw: Array, y: Array) -> Array:
        return np.logaddexp(0, raw[0] * (1 - 2 * y))


class MultinomialLogLoss(Loss):
    link = "softmax"
    largest_step = LARGEST_STEP

    def __init__(self) -> None:
        self._room: Array = np.empty(0)

    def start(self, sample: Sample) -> Array:
        return _log_prior(sample)

    def derivatives(self, raw: Array, sample: Sample) -> tuple[Array, Array]:
        """p − y and p(1 − p). They last until the next call: new memory costs more than they do."""
        if self._room.shape[1:] != raw.shape:
            self._room = np.empty((2, *raw.shape))
        probabilities, hessians = self._room
        np.subtract(raw, raw.max(axis=0), out=probabilities)
        np.exp(probabilities, out=probabilities)
        probabilities /= probabilities.sum(axis=0)
        np.subtract(1, probabilities, out=hessians)
        hessians *= probabilities
        hessians += LEAST_HESSIAN
        gradients = probabilities
        gradients[sample.y, np.arange(len(sample))] -= 1
        return gradients, hessians

    def losses(self, raw: Array, y: Array) -> Array:
        of_true_class = softmax(raw.T)[np.arange(len(y)), y]
        return -np.log(np.maximum(of_true_class, TINY))
