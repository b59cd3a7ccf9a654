"""How each metric is worked out. `metrics.py` names and describes them."""

from __future__ import annotations

import numpy as np

from workbench.evaluation.tally import Tally
from workbench.runtime.answer import Array

LEAST_PROBABILITY = 1e-15


def _share(part: Array, whole: Array) -> Array:
    """0 where there is no whole."""
    return part / np.maximum(whole, 1)


def accuracy(tally: Tally) -> float:
    answered = tally.called.sum()
    return tally.hits.sum() / answered if answered else np.nan


def balanced_accuracy(tally: Tally) -> float:
    recalls = _share(tally.hits, tally.actual)
    return recalls[tally.actual > 0].mean()


def log_loss(tally: Tally) -> float:
    return -np.log(np.maximum(tally.probability_of_truth, LEAST_PROBABILITY)).mean()


def coverage(tally: Tally) -> float:
    return tally.called.sum() / len(tally.y)


def auc(tally: Tally) -> float:
    """With many classes, the mean of each class against the rest."""
    if tally.n_classes == 2:
        return _auc_of_class(tally, tally.positive)
    present = np.flatnonzero(tally.actual).tolist()
    return float(np.mean([_auc_of_class(tally, position) for position in present]))


def _auc_of_class(tally: Tally, position: int) -> float:
    probability = tally.answer.values[:, position]
    is_positive = tally.y == position
    positives = np.sort(probability[is_positive])  # searching is faster for sorted keys
    negatives = np.sort(probability[~is_positive])
    if not len(positives) or not len(negatives):
        return np.nan
    beaten = np.searchsorted(negatives, positives, side="left").sum()
    beaten_or_tied = np.searchsorted(negatives, positives, side="right").sum()
    return (beaten + beaten_or_tied) / 2 / len(positives) / len(negatives)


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
    squares = np.einsum("nk,nk->", values, values)
    over_all_classes = (squares - 2 * tally.probability_of_truth.sum()) / len(values) + 1
    return over_all_classes / 2 if tally.n_classes == 2 else over_all_classes


def r2(tally: Tally) -> float:
    variance = tally.y.var()
    return 1 - tally.mean_squared_error / float(variance) if variance > 0 else np.nan


def rmse(tally: Tally) -> float:
    return tally.mean_squared_error**0.5


def mae(tally: Tally) -> float:
    return np.abs(tally.errors).mean()
