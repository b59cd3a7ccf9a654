"""The losses for counts and amounts. Their trees add up to the logarithm of the prediction."""

from __future__ import annotations

import numpy as np

from workbench.engine.boosting.losses import Loss
from workbench.engine.core.divergence import DivergedError
from workbench.engine.core.sample import Sample
from workbench.runtime.answer import Array

POISSON_POWER = 1.0
GAMMA_POWER = 2.0
# On the log scale, from the mean. No sound fit goes higher, and any lower is as good as zero.
FURTHEST = 50.0
# Of one leaf. At a learning rate of 1, a leaf of zeros would multiply its predictions by 0.
LEAST_FACTOR = 0.01


class Tweedie(Loss):
    """The deviance of a target whose variance grows as its mean to `power`, from 1 to 2.

    It works in units of the target's mean, and a typical row above zero has a hessian of 1. So the
    L2 penalty counts such rows, and the trees are the same in cents as in millions.
    """

    link = "log"

    def __init__(self, power: float) -> None:
        self._power = power
        self._mean = 1.0
        self._share_above_zero = 1.0

    def check(self, sample: Sample) -> None:
        lowest = sample.y.min()
        if self._power == GAMMA_POWER and lowest <= 0:
            raise ValueError(f"The gamma loss needs targets above 0, but one is {lowest:g}.")
        if lowest < 0:
            raise ValueError(
                f"The Poisson and Tweedie losses need targets of 0 or more, but one is {lowest:g}."
            )

    def start(self, sample: Sample) -> Array:
        """A fold or a bag may hold only zeros, and then predicts next to nothing."""
        self._mean = float(sample.prior()[0]) or np.exp(-FURTHEST)
        self._share_above_zero = float(np.average(sample.y > 0, weights=sample.weights)) or 1.0
        return np.log([self._mean])

    def _relative(self, raw: Array) -> Array:
        """The logarithm of the prediction, in units of the mean."""
        relative = raw - np.log(self._mean)
        if relative.max() > FURTHEST:
            raise DivergedError
        return np.maximum(relative, -FURTHEST, out=relative)

    def derivatives(self, raw: Array, sample: Sample) -> tuple[Array, Array]:
        """The hessian is the expected one, which does not depend on how wild a row's target is."""
        predicted = np.exp(self._relative(raw))
        slope = self._share_above_zero * predicted ** (1 - self._power)
        return slope * (predicted - sample.y / self._mean), slope * predicted

    def steps(self, newton_steps: Array, learning_rate: float) -> Array:
        """With that hessian, 1 + a Newton step is exactly the best factor for a leaf's predictions.

        The learning rate shrinks the factor. Shrinking its logarithm would predict too few of a
        rare event in total.
        """
        return np.log(np.maximum(1 + learning_rate * newton_steps, LEAST_FACTOR))

    def losses(self, raw: Array, y: Array) -> Array:
        """Half the deviance, less a term that depends on the target alone."""
        relative = self._relative(raw[0])
        of_prediction = _integral(relative, rate=2 - self._power)
        of_target = _integral(relative, rate=1 - self._power)
        return of_prediction - y / self._mean * of_target


def _integral(upper: Array, rate: float) -> Array:
    """Of exp(rate × t), for t from 0 to `upper`."""
    return np.expm1(rate * upper) / rate if rate else upper
