"""What an experienced analyst would notice: a target's task, leaks and outliers."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from workbench.data.table import Column
from workbench.runtime.answer import Array
from workbench.runtime.errors import listed

MOST_INTEGER_CLASSES = 10
SAMPLE_ROWS = 20_000

FEWEST_ROWS_FOR_LEAKS = 40
LEAKING_SHARE = 0.98  # of the error, removed by one column
MOST_EXACT_BINS = 256  # a column with more values than this is cut into bins of several rows
FEWEST_ROWS_IN_A_BIN = 5
BINS = 200
MOST_SUMMED_COLUMNS = 200
ROWS_PER_SUMMED_COLUMN = 3  # with fewer, some sum fits by chance
EXACT_ERROR = 1e-6  # as a share of the target's variance
LEAST_COEFFICIENT = 0.01  # between standardised columns

FEWEST_ROWS_FOR_OUTLIERS = 30  # in a handful of rows, one often stands out by chance


def infer_task(column: Column) -> str:
    if column.is_coded:
        return "classification"
    distinct = pd.unique(column.values[~column.gaps()])
    if len(distinct) <= 2:
        return "classification"
    are_few = len(distinct) <= min(MOST_INTEGER_CLASSES, len(column.values) / 2)
    are_whole = not (distinct % 1).any()
    return "classification" if are_few and are_whole else "regression"


def note_leaks(
    inputs: Sequence[Column], target: str, rows: Array, y: Array, n_classes: int
) -> list[str]:
    """`y` is the target in those `rows`. `n_classes` is 0 if it holds numbers."""
    if len(rows) < FEWEST_ROWS_FOR_LEAKS:
        return []
    sample = np.random.default_rng(0).permutation(len(rows))[:SAMPLE_ROWS]
    rows = rows[sample]
    y = y[sample]
    advice = (
        "If that is not known when you predict, ignore it, "
        "or the scores will be too good to be true."
    )
    leaking = [
        column.name
        for column in inputs
        if _explained_alone(column.values[rows], y, n_classes) > LEAKING_SHARE
    ]
    if leaking:
        subject = listed(leaking) if len(leaking) == 1 else f"Each of {listed(leaking)}"
        return [f"{subject} alone gives '{target}' away. {advice}"]
    if n_classes == 0 and y.std() > 0 and (terms := _terms_of_exact_sum(inputs, rows, y)):
        return [
            f"'{target}' can be worked out exactly from {listed(terms, most=6)}, "
            f"which gives it away. {advice}"
        ]
    return []


def _explained_alone(values: Array, y: Array, n_classes: int) -> float:
    """The share of a constant answer's error that one column removes.

    An answer for each bin of its values is learned on the even rows and tried on the odd ones.
    """
    edges = np.unique(values[::2])
    if len(edges) > MOST_EXACT_BINS:
        rows_in_a_bin = max(FEWEST_ROWS_IN_A_BIN, len(values) // 2 // BINS)
        edges = np.sort(values[::2])[::rows_in_a_bin]
    n_bins = len(edges) + 1
    bins = np.searchsorted(edges, values)
    train_bins = bins[::2]
    test_bins = bins[1::2]
    if n_classes:
        counts = np.bincount(train_bins * n_classes + y[::2], minlength=n_bins * n_classes)
        commonest = counts.reshape(n_bins, n_classes).argmax(axis=1)
        error = np.mean(commonest[test_bins] != y[1::2])
        constant_error = 1 - np.bincount(y[1::2]).max() / len(test_bins)
    else:
        centred = y - y.mean()  # so that an empty bin answers with the mean
        sums = np.bincount(train_bins, weights=centred[::2], minlength=n_bins)
        counts = np.bincount(train_bins, minlength=n_bins)
        means = sums / np.maximum(counts, 1)
        error = np.mean((means[test_bins] - centred[1::2]) ** 2)
        constant_error = y[1::2].var()
    return float(1 - error / constant_error) if constant_error > 0 else 0.0


def _terms_of_exact_sum(columns: Sequence[Column], rows: Array, y: Array) -> list[str]:
    """The columns of which `y` is a weighted sum, if it is one."""
    complete = [column for column in columns if column.type == "number" and not column.missing]
    complete = complete[:MOST_SUMMED_COLUMNS]
    if not complete or len(rows) < ROWS_PER_SUMMED_COLUMN * len(complete):
        return []
    X = _standardised(np.array([column.values[rows] for column in complete]).T)
    y = _standardised(y)
    coefficients = np.linalg.lstsq(X, y, rcond=None)[0]
    is_exact = np.mean((X @ coefficients - y) ** 2) < EXACT_ERROR
    if not is_exact:
        return []
    return [
        column.name
        for column, coefficient in zip(complete, coefficients, strict=True)
        if abs(coefficient) > LEAST_COEFFICIENT
    ]


def _standardised(values: Array) -> Array:
    spread = np.maximum(values.std(axis=0), 1e-300)  # a constant column becomes zeros
    return (values - values.mean(axis=0)) / spread


def note_dominant_row(target: Column, rows: Array, y: Array) -> list[str]:
    """Of a row that makes more than half of the target's variance."""
    squares = (y - y.mean()) ** 2
    farthest = int(squares.argmax())
    if len(y) < FEWEST_ROWS_FOR_OUTLIERS or squares[farthest] <= squares.sum() / 2:
        return []
    share = squares[farthest] / squares.sum()
    return [
        f"Row {rows[farthest] + 1:,} alone makes {share:.0%} of the variation in '{target.name}', "
        f"with {target.show(y[farthest])}. "
        "Scores will hinge on it; check that it is not a total or a typing slip."
    ]


def histogram(column: Column, bars: int = 12) -> Array:
    """Bar heights up to 1, from a sample: of the commonest categories, or across the range."""
    step = 1 + len(column.values) // SAMPLE_ROWS
    values = column.values[::step]
    if column.is_coded:
        counts = np.bincount(values[(values >= 0) & (values < bars)])
    else:
        counts = _counts_across_range(values[~np.isnan(values)], bars)
    return counts / max(1, counts.max(initial=0))


def _counts_across_range(values: Array, bars: int) -> Array:
    if not len(values):
        return np.zeros(0, dtype=int)
    shares = (values - values.min()) / (np.ptp(values) or 1)
    bar_of_value = (shares * (bars - 1e-9)).astype(int)  # the largest stays in the last bar
    return np.bincount(bar_of_value)
