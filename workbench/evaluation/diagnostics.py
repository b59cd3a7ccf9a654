"""Curves and tallies drawn from held-out answers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.runtime.answer import Answer, Array

CURVE_POINTS = 400
CALIBRATION_BINS = 10


class Sweep(NamedTuple):
    """What happens as the decision threshold falls."""

    threshold: Array
    recall: Array
    precision: Array
    false_alarm_rate: Array
    misses: Array
    false_alarms: Array


def sweep(probability: Array, is_positive: Array) -> Sweep:
    order = np.argsort(-probability)
    ordered = probability[order]
    last = np.flatnonzero(np.diff(ordered, append=-np.inf))
    last = last[np.unique(np.linspace(0, len(last) - 1, CURVE_POINTS).astype(int))]
    caught = is_positive[order].cumsum()[last]
    alarms, positives = last + 1 - caught, int(is_positive.sum())
    rates = caught / max(positives, 1), caught / (last + 1), alarms / max(len(order) - positives, 1)
    return Sweep(ordered[last], *rates, positives - caught, alarms)


def calibration(probability: Array, is_positive: Array) -> tuple[Array, Array]:
    """For groups of equal size: the mean probability, and the share that really was positive."""
    groups = np.array_split(np.argsort(probability), min(CALIBRATION_BINS, len(probability)))
    return np.array([probability[g].mean() for g in groups]), np.array(
        [is_positive[g].mean() for g in groups]
    )


def _votes(answers: Sequence[Answer]) -> Array:
    return sum(a.predictions[:, None] == np.arange(a.values.shape[1]) for a in answers)  # type: ignore[return-value]


def disagreement(answers: Sequence[Answer]) -> Array:
    """For each row, how far the members' probabilities or numbers are from their mean."""
    said = np.array([answer.values for answer in answers])
    return np.abs(said - said.mean(axis=0)).sum(axis=2).mean(axis=0) / (
        1 if answers[0].labels is None else 2
    )


def dissent(member: Answer, others: Sequence[Answer]) -> float:
    """The mean share of rows on which a member differs from another, or for numbers their mean distance."""
    gaps = [np.abs(member.predictions - other.predictions) for other in others]
    return float(
        np.mean([gap.mean() if member.labels is None else (gap > 0).mean() for gap in gaps] or [0])
    )


def coverage_curve(answers: Sequence[Answer], y: Array) -> tuple[Array, Array, Array]:
    """If an answer needed that many agreeing members: the number, the share of rows answered, and their accuracy."""
    votes = _votes(answers)
    support, right = (
        votes.max(axis=1),
        (votes + 1e-6 * sum(a.values for a in answers)).argmax(axis=1) == y,
    )
    needed = np.unique(support)
    return (
        needed,
        np.array([(support >= n).mean() for n in needed]),
        np.array([right[support >= n].mean() for n in needed]),
    )


def error_band(curves: Sequence[Array], column: int) -> tuple[Array, Array, Array, Array]:
    """Rounds, and the lowest, mean and highest value over the fits. A fit that has ended keeps its last value."""
    longest = max(curves, key=len)
    padded = np.array(
        [np.pad(curve[:, column], (0, len(longest) - len(curve)), mode="edge") for curve in curves]
    )
    return longest[:, 0], padded.min(axis=0), padded.mean(axis=0), padded.max(axis=0)


def projection(X: Array) -> Array:
    """The rows on their first two principal components."""
    sample = X[:: 1 + len(X) // 5_000]
    known = np.maximum((~np.isnan(sample)).sum(axis=0), 1)
    centre = np.nansum(sample, axis=0) / known
    scale = np.sqrt(np.nansum((sample - centre) ** 2, axis=0) / known)
    scale[scale == 0] = 1

    def standard(rows: Array) -> Array:
        return np.clip(np.nan_to_num((rows - centre) / scale), -5, 5)

    axes = np.linalg.svd(standard(sample[:1_000]), full_matrices=False)[2][:2].T
    axes = np.pad(axes, ((0, 0), (0, 2 - axes.shape[1])))
    return np.concatenate(
        [standard(X[start : start + 20_000]) @ axes for start in range(0, len(X), 20_000)]
    )
