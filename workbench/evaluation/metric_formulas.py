"""How each metric is worked out. `metrics.py` names and describes them."""

from __future__ import annotations

import numpy as np

from workbench.evaluation.tally import Tally
from workbench.runtime.answer import Array

LEAST_PROBABILITY = 1e-15
# A deviance grows without limit as a prediction falls to zero. So this loses every comparison.
UNDEFINED = np.inf


def _share(part: Array, whole: Array) -> Array:
    """0 where there is no whole."""
    return part / np.where(whole > 0, whole, 1)


def accuracy(tally: Tally) -> float:
    answered = tally.called.sum()
    return tally.hits.sum() / answered if answered else np.nan


def balanced_accuracy(tally: Tally) -> float:
    recalls = _share(tally.hits, tally.actual)
    return recalls[tally.actual > 0].mean()


def log_loss(tally: Tally) -> float:
    return -tally.mean(np.log(np.maximum(tally.probability_of_truth, LEAST_PROBABILITY)))


def coverage(tally: Tally) -> float:
    answered = tally.called.sum()
    unanswered = tally.counts[:, -1].sum()
    return answered / (answered + unanswered)


def auc(tally: Tally) -> float:
    """With many classes, the mean of each class against the rest."""
    if tally.n_classes == 2:
        return _auc_of_class(tally, tally.positive)
    present = np.flatnonzero(tally.actual).tolist()
    return float(np.mean([_auc_of_class(tally, position) for position in present]))


def _auc_of_class(tally: Tally, position: int) -> float:
    probability = tally.answer.values[:, position]
    is_positive = tally.y == position
    if is_positive.all() or not is_positive.any():
        return np.nan
    if tally.weights is not None:
        return _weighted_auc(probability, is_positive, tally.weights)
    positives = np.sort(probability[is_positive])  # searching is faster for sorted keys
    negatives = np.sort(probability[~is_positive])
    beaten = np.searchsorted(negatives, positives, side="left").sum()
    beaten_or_tied = np.searchsorted(negatives, positives, side="right").sum()
    return (beaten + beaten_or_tied) / 2 / len(positives) / len(negatives)


def _weighted_auc(probability: Array, is_positive: Array, weights: Array) -> float:
    _, level_of_row = np.unique(probability, return_inverse=True)
    positives = np.bincount(level_of_row, np.where(is_positive, weights, 0))
    negatives = np.bincount(level_of_row, np.where(is_positive, 0, weights))
    beaten = negatives.cumsum() - negatives / 2  # a tie counts half
    return (positives / positives.sum()) @ (beaten / negatives.sum())


def recall(tally: Tally) -> float:
    positives = tally.actual[tally.positive]
    return tally.hits[tally.positive] / positives if positives else np.nan


def precision(tally: Tally) -> float:
    return _share(tally.hits, tally.called)[tally.positive]


def f1(tally: Tally) -> float:
    involved = tally.actual + tally.called
    by_class = _share(2 * tally.hits, involved)
    if tally.n_classes == 2:
        return by_class[tally.positive]
    return by_class[involved > 0].mean()


def brier(tally: Tally) -> float:
    """The squares are multiplied out, which spares a rows × classes array of targets."""
    values = tally.answer.values
    if tally.weights is None:  # summing at once is the faster way
        squares = np.einsum("nk,nk->", values, values)
        over_all_classes = (squares - 2 * tally.probability_of_truth.sum()) / len(values) + 1
    else:
        squares = np.einsum("nk,nk->n", values, values)
        over_all_classes = tally.mean(squares - 2 * tally.probability_of_truth) + 1
    return over_all_classes / 2 if tally.n_classes == 2 else over_all_classes


def r2(tally: Tally) -> float:
    y = tally.y
    if y.min() == y.max():
        return np.nan
    variance = tally.mean((y - tally.mean(y)) ** 2)
    return 1 - tally.mean_squared_error / variance if variance > 0 else np.nan


def rmse(tally: Tally) -> float:
    return tally.mean_squared_error**0.5


def mae(tally: Tally) -> float:
    return tally.mean(tally.absolute_errors)


def mape(tally: Tally) -> float:
    return tally.mean(tally.absolute_errors / tally.y)


def wape(tally: Tally) -> float:
    mean_target = tally.mean(tally.y)
    return mae(tally) / mean_target if mean_target else np.nan


def poisson_deviance(tally: Tally) -> float:
    if not tally.predicts_above_zero:
        return UNDEFINED
    return 2 * tally.mean(tally.y * tally.log_ratios + tally.errors)


def gamma_deviance(tally: Tally) -> float:
    if not tally.predicts_above_zero:
        return UNDEFINED
    return 2 * tally.mean(tally.y / tally.answer.predictions - tally.log_ratios - 1)


def tweedie_deviance(tally: Tally) -> float:
    """At power 1.5, where the general formula comes down to square roots."""
    if not tally.predicts_above_zero:
        return UNDEFINED
    root = np.sqrt(tally.answer.predictions)
    return 4 * tally.mean((np.sqrt(tally.y) - root) ** 2 / root)


def pinball_loss(tally: Tally, *, quantile: float) -> float:
    errors = tally.errors
    return tally.mean(np.maximum(-quantile * errors, (1 - quantile) * errors))
