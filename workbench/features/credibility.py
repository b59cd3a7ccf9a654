"""The mean target of each category, drawn towards the overall mean as far as its rows are few.

How far is learned from the data, by Bühlmann and Straub's estimate of the variance within
categories and between them.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from workbench.features.training_rows import TrainingRows
from workbench.runtime.answer import Array

STANDARD_ERRORS = 2  # by which categories must differ beyond chance, or they all get one mean
LEAST_PRIOR_WEIGHT = 0.01  # in rows


class Outcomes(NamedTuple):
    """What is averaged, such as the number, or for each class whether a row is of it."""

    overall: Array  # the mean of each
    deviations: Array  # from those: outcomes × training rows, times the rows' weights
    squares: float  # the weighted sum of the squared deviations


def outcomes_of(values: Array, weights: Array) -> Outcomes:
    """`values` is outcomes × training rows."""
    overall = np.average(values, axis=1, weights=weights)
    deviations = values - overall[:, None]
    weighted = deviations * weights
    return Outcomes(overall, deviations=weighted, squares=float((weighted * deviations).sum()))


class _Totals(NamedTuple):
    """Of each category."""

    rows: Array
    weights: Array
    deviations: Array  # categories × outcomes


class CategoryMeans(NamedTuple):
    """For each category, and for each training row as the other parts know its category."""

    of_category: Array  # categories × outcomes
    rows_of_category: Array
    of_row: Array  # training rows × outcomes
    rows_of_row: Array


def category_means(
    codes: Array, n_codes: int, training: TrainingRows, outcomes: Outcomes
) -> CategoryMeans:
    """`codes` holds the category of each training row, from 0.

    All parts are drawn towards one overall mean, by one weight. If each had its own, a tree could
    tell the parts by them, and a part with a low mean is one whose own rows are high.
    """

    def totals_of(rows: Array | slice) -> _Totals:
        sums = [np.bincount(codes[rows], each[rows], n_codes) for each in outcomes.deviations]
        return _Totals(
            rows=np.bincount(codes[rows], minlength=n_codes),
            weights=np.bincount(codes[rows], training.weights[rows], n_codes),
            deviations=np.column_stack(sums),
        )

    whole = totals_of(slice(None))
    prior_weight = _prior_weight(whole, outcomes.squares)

    def means_of(totals: _Totals) -> Array:
        return outcomes.overall + totals.deviations / (totals.weights + prior_weight)[:, None]

    of_row = np.tile(outcomes.overall, (len(codes), 1))
    rows_of_row = np.zeros(len(codes))
    for in_part in training.each_part():
        rows = np.flatnonzero(in_part)
        others = totals_of(np.flatnonzero(~in_part))
        of_row[rows] = means_of(others)[codes[rows]]
        rows_of_row[rows] = others.rows[codes[rows]] * len(codes) / (len(codes) - len(rows))
    if not rows_of_row.any():  # no model can learn what a known category means, so none is known
        whole = totals_of(slice(0))
    return CategoryMeans(
        of_category=means_of(whole),
        rows_of_category=whole.rows,
        of_row=of_row,
        rows_of_row=rows_of_row.round(),
    )


def _prior_weight(totals: _Totals, squares: float) -> float:
    """How many rows the overall mean counts for, in each category."""
    is_seen = totals.rows > 0
    weights = totals.weights[is_seen]
    freedom_between = len(weights) - 1
    freedom_within = totals.rows.sum() - len(weights)
    if not freedom_between or not freedom_within:
        return np.inf
    squares_between = ((totals.deviations[is_seen] ** 2).sum(axis=1) / weights).sum()
    variance_within = max(0.0, squares - squares_between) / freedom_within
    excess = squares_between - freedom_between * variance_within
    chance = variance_within * np.sqrt(2 * freedom_between * (1 + freedom_between / freedom_within))
    if excess <= STANDARD_ERRORS * chance:
        return np.inf
    variance_between = excess / (weights.sum() - (weights**2).sum() / weights.sum())
    return max(LEAST_PRIOR_WEIGHT, variance_within / variance_between)
