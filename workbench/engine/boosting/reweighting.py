"""How one round of AdaBoost judges its learner and moves the rows' weights.

A `variant` is "discrete" (SAMME), "real" (SAMME.R), or for numbers the name of an AdaBoost.R2 loss.
"""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from workbench.engine.core.sample import Sample
from workbench.runtime.answer import Answer, Array
from workbench.runtime.nodes.boost import boost_term

if TYPE_CHECKING:
    from workbench.engine.boosting.row_weights import RowWeights

# Keeps α finite after a perfect round, or once a large rate has starved the missed rows.
LEAST_ERROR = 1e-12
NO_ERROR = 1e-300
ROUNDING = 1e-12

R2_LOSSES: dict[str, Callable[[Array], Array]] = {
    "linear": lambda share: share,
    "square": np.square,
    "exponential": lambda share: 1 - np.exp(-share),
}


class Quality(Enum):
    PERFECT = auto()
    USEFUL = auto()
    USELESS = auto()  # no better than chance


class RoundOutcome(NamedTuple):
    error: float
    alpha: float
    missed: Array  # for numbers, the rows with more than the mean loss
    penalty: Array  # each row's log weight rises by alpha × penalty
    quality: Quality


def starting_log_weights(sample: Sample) -> Array:
    """Weights are kept as logarithms, which no learning rate can make overflow."""
    weights = sample.full_weights
    return np.log(weights, out=np.full(len(weights), -np.inf), where=weights > 0)


def normalised(log_weights: Array) -> Array:
    """The weights themselves, summing to 1."""
    weights = log_weights - log_weights.max()
    np.exp(weights, out=weights)
    weights *= 1 / weights.sum()
    return weights


def penalty_of(variant: str, answer: Answer, y: Array) -> Array:
    if variant == "discrete":
        return answer.predictions != y
    if variant == "real":
        return -boost_term("real", answer)[np.arange(len(y)), y]
    distance = np.abs(answer.predictions - y)
    worst = distance.max()
    if worst > ROUNDING * np.abs(y).max():
        return R2_LOSSES[variant](distance / worst)
    return np.zeros(len(y))


def _alpha(error: float, n_classes: int) -> float:
    """ln((1 − e) / e) + ln(K − 1). For numbers, the second term is 0.

    It is never below 0, which it would be for a learner that is worse than chance.
    """
    error = min(max(error, LEAST_ERROR), 1 - LEAST_ERROR)
    alpha = np.log((1 - error) / error) + np.log(max(1, n_classes - 1))
    return max(alpha, 0.0)


def _quality(error: float, missed: Array, sample: Sample) -> Quality:
    # An error of 0 is not enough, since a missed row's weight may have shrunk to nothing.
    if error < NO_ERROR and not sample.full_weights[missed].any():
        return Quality.PERFECT
    chance = 1 - 1 / sample.n_classes if sample.n_classes else 0.5
    return Quality.USELESS if error >= chance - ROUNDING else Quality.USEFUL


def judge(
    variant: str, answer: Answer, sample: Sample, weights: RowWeights, learning_rate: float
) -> RoundOutcome:
    """Judge a learner by its answer on the training rows."""
    penalty = penalty_of(variant, answer, sample.y)
    if sample.n_classes:
        missed = penalty if variant == "discrete" else answer.predictions != sample.y
        error = weights.share_of(missed)
    else:
        error = float(weights.shares @ penalty)
        missed = penalty > error
    alpha = 1.0 if variant == "real" else _alpha(error, sample.n_classes)
    return RoundOutcome(
        error=error,
        alpha=float(learning_rate * alpha),
        missed=missed,
        penalty=penalty,
        quality=_quality(error, missed, sample),
    )
