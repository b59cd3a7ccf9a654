"""Curves and tallies drawn from held-out answers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.evaluation.curves import CurveColumn
from workbench.runtime.answer import Answer, Array

CURVE_POINTS = 400
CALIBRATION_BINS = 10
TIE_BREAK = 1e-6  # probabilities count for this much, so that they only settle equal votes

SCALED_ON_ROWS = 5_000
AXES_FROM_ROWS = 1_000
PROJECTED_AT_ONCE = 20_000  # rows; a standardised copy of them all might not fit in memory
FURTHEST_SIGMAS = 5  # so that a few wild rows do not flatten the map


class ThresholdSweep(NamedTuple):
    """What happens as the decision threshold falls."""

    threshold: Array
    recall: Array
    precision: Array
    false_alarm_rate: Array
    misses: Array
    false_alarms: Array


def sweep(probability: Array, is_positive: Array, weights: Array | None = None) -> ThresholdSweep:
    order = np.argsort(-probability)
    falling = probability[order]
    # A threshold cannot part equal probabilities, so each point is at the last of a run of them.
    run_ends = np.flatnonzero(np.diff(falling, append=-np.inf))
    evenly_spaced = np.linspace(0, len(run_ends) - 1, CURVE_POINTS).astype(int)
    points = run_ends[np.unique(evenly_spaced)]

    if weights is None:
        caught = is_positive[order].cumsum()[points]
        false_alarms = points + 1 - caught
    else:
        caught = np.where(is_positive, weights, 0)[order].cumsum()[points]
        false_alarms = np.where(is_positive, 0, weights)[order].cumsum()[points]
    positives = caught[-1]  # the last threshold calls every row
    negatives = false_alarms[-1]
    return ThresholdSweep(
        threshold=falling[points],
        recall=caught / (positives or 1),
        precision=caught / (caught + false_alarms),
        false_alarm_rate=false_alarms / (negatives or 1),
        misses=positives - caught,
        false_alarms=false_alarms,
    )


def even_groups(values: Array, weights: Array | None, n_groups: int) -> Array:
    """Each row's group, from the lowest values up. The groups have about equal weight.

    Equal values stay together, so there may be fewer groups.
    """
    _, level_of_row = np.unique(values, return_inverse=True)
    level_weights = np.bincount(level_of_row, weights)
    middles = (level_weights.cumsum() - level_weights / 2) / level_weights.sum()
    _, group_of_level = np.unique((middles * n_groups).astype(int), return_inverse=True)
    return group_of_level[level_of_row]


def group_means(values: Array, groups: Array, weights: Array | None) -> Array:
    totals = np.bincount(groups, values if weights is None else values * weights)
    return totals / np.bincount(groups, weights)


def disagreement(answers: Sequence[Answer]) -> Array:
    """For each row, how far the members' probabilities or numbers are from their mean."""
    values = np.array([answer.values for answer in answers])
    distance = np.abs(values - values.mean(axis=0)).sum(axis=2).mean(axis=0)
    if answers[0].labels is None:
        return distance
    return distance / 2  # probability that one class gains, another loses


def dissent(member: Answer, others: Sequence[Answer], weights: Array | None = None) -> float:
    """The mean share of rows on which it differs from another; for numbers, the mean distance."""
    if not others:
        return 0.0
    if member.labels is None:
        by_other = [np.abs(member.predictions - other.predictions) for other in others]
    else:
        by_other = [member.predictions != other.predictions for other in others]
    return float(np.mean([np.average(by_row, weights=weights) for by_row in by_other]))


class CoverageCurve(NamedTuple):
    """What happens if an answer needs a number of members to agree."""

    agreeing: Array
    share_answered: Array
    accuracy: Array


def coverage_curve(
    answers: Sequence[Answer], y: Array, weights: Array | None = None
) -> CoverageCurve:
    n_rows, n_classes = answers[0].values.shape
    votes = np.zeros((n_rows, n_classes), dtype=int)
    for answer in answers:
        votes += answer.predictions[:, None] == np.arange(n_classes)
    total_probability = sum(answer.values for answer in answers)
    is_right = (votes + TIE_BREAK * total_probability).argmax(axis=1) == y

    support = votes.max(axis=1)
    agreeing = np.unique(support)
    answered = np.array([support >= needed for needed in agreeing])
    share_answered = np.average(answered, axis=1, weights=weights)
    share_right = np.average(answered & is_right, axis=1, weights=weights)
    return CoverageCurve(
        agreeing=agreeing, share_answered=share_answered, accuracy=share_right / share_answered
    )


class ErrorBand(NamedTuple):
    """One figure over several fits, round by round."""

    rounds: Array
    lowest: Array
    mean: Array
    highest: Array


def error_band(curves: Sequence[Array], column: CurveColumn) -> ErrorBand:
    """A fit that has ended keeps its last value."""
    longest = max(curves, key=len)
    padded = np.array(
        [np.pad(curve[:, column], (0, len(longest) - len(curve)), mode="edge") for curve in curves]
    )
    return ErrorBand(
        rounds=longest[:, CurveColumn.NUMBER],
        lowest=padded.min(axis=0),
        mean=padded.mean(axis=0),
        highest=padded.max(axis=0),
    )


def projection(X: Array) -> Array:
    """The rows on their first two principal components. A gap counts as its column's mean."""
    thinned = X[:: 1 + len(X) // SCALED_ON_ROWS]
    n_known = np.maximum((~np.isnan(thinned)).sum(axis=0), 1)
    centre = np.nansum(thinned, axis=0) / n_known
    scale = np.sqrt(np.nansum((thinned - centre) ** 2, axis=0) / n_known)
    scale[scale == 0] = 1

    def standardised(rows: Array) -> Array:
        return np.clip(np.nan_to_num((rows - centre) / scale), -FURTHEST_SIGMAS, FURTHEST_SIGMAS)

    _, _, components = np.linalg.svd(standardised(thinned[:AXES_FROM_ROWS]), full_matrices=False)
    axes = components[:2].T
    axes = np.pad(axes, ((0, 0), (0, 2 - axes.shape[1])))  # a table of one column has only one
    starts = range(0, len(X), PROJECTED_AT_ONCE)
    parts = [standardised(X[start : start + PROJECTED_AT_ONCE]) @ axes for start in starts]
    return np.concatenate(parts)
