"""How one round of each AdaBoost variant judges its learner and moves the rows' weights."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from workbench.runtime.answer import Answer, Array
from workbench.runtime.nodes.boost import boost_term

LEAST_ERROR = (
    1e-12  # keeps α finite after a perfect round, or once a large rate has starved the missed rows
)
R2_LOSSES: dict[str, Callable[[Array], Array]] = {
    "linear": lambda x: x,
    "square": np.square,
    "exponential": lambda x: 1 - np.exp(-x),
}


class RoundOutcome(NamedTuple):
    error: float
    alpha: float
    missed: Array
    penalty: Array  # each row's log weight rises by alpha × penalty
    chance: float  # the error of a learner that knows nothing


def normalised(log_weights: Array) -> Array:
    weights = log_weights - log_weights.max()
    np.exp(weights, out=weights)
    weights *= 1 / weights.sum()
    return weights


def penalty_of(variant: str, answer: Answer, y: Array) -> Array:
    """`variant` is "discrete", "real", or for numbers the name of an AdaBoost.R2 loss."""
    if variant == "discrete":
        return answer.predictions != y
    if variant == "real":
        return -boost_term("real", answer)[np.arange(len(y)), y]
    distance = np.abs(answer.predictions - y)
    worst = distance.max()
    return (
        R2_LOSSES[variant](distance / worst)
        if worst > 1e-12 * np.abs(y).max()
        else np.zeros(len(y))
    )


def judge(
    variant: str, answer: Answer, y: Array, weights: Array, n_classes: int, learning_rate: float
) -> RoundOutcome:
    penalty = penalty_of(variant, answer, y)
    if not n_classes:
        error = float(weights @ penalty)
        missed, chance, rivals = penalty > error, 0.5, 1
    else:
        missed = penalty if variant == "discrete" else answer.predictions != y
        error, chance, rivals = (
            float(weights @ missed.astype(float)),
            1 - 1 / n_classes,
            max(1, n_classes - 1),
        )
    bounded = min(max(error, LEAST_ERROR), 1 - LEAST_ERROR)
    alpha = 1.0 if variant == "real" else np.log((1 - bounded) / bounded) + np.log(rivals)
    return RoundOutcome(error, float(learning_rate * alpha), missed, penalty, chance)
