"""Choosing sums, differences, products and ratios of two number columns."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from workbench.engine.core.scope import current
from workbench.engine.deriving.leftover import Leftover
from workbench.engine.trees.binning import bin_columns
from workbench.runtime.answer import Array
from workbench.runtime.nodes.derived import Arithmetic

MOST_COLUMNS = 12  # that are tried in pairs
MOST_ROWS = 8_000
MOST_OF_ONE_PAIR = 2  # a difference and a ratio often say the same
WIDEST_RATIO = 10  # of two columns' spreads; beyond it, their sum is only the wider one again
SMOOTHING_ROWS = 20  # added to each side of a cut, so that a few far rows cannot win


def choose_arithmetic(
    leftover: Leftover, categorical: Sequence[int], *, most: int
) -> tuple[Arithmetic, ...]:
    """Those in which one cut explains most of the leftover, the best first."""
    X = leftover.X[:MOST_ROWS]
    numbers = [column for column in leftover.columns if column not in categorical]
    candidates = _candidates(X, numbers[:MOST_COLUMNS])
    if not candidates or not most:
        return ()
    bins = bin_columns(np.column_stack([candidate.values(X) for candidate in candidates]))
    current().stop.check()
    residuals = leftover.residuals[:, :MOST_ROWS]
    residuals = residuals - residuals.mean(axis=1, keepdims=True)
    gains = np.array([_best_gain(codes, residuals) for codes in bins.by_column])

    chosen = []
    n_of_pair: Counter[tuple[int, int]] = Counter()
    for position in np.argsort(-gains, kind="stable"):
        candidate = candidates[position]
        pair = (candidate.left, candidate.right)
        n_of_pair[pair] += 1
        if gains[position] > 0 and n_of_pair[pair] <= MOST_OF_ONE_PAIR:
            chosen.append(candidate)
    return tuple(chosen[:most])


def _candidates(X: Array, numbers: Sequence[int]) -> list[Arithmetic]:
    spreads = {column: _spread(X[:, column]) for column in numbers}
    is_flag = {column: len(np.unique(X[:, column])) <= 2 for column in numbers}
    candidates = []
    for left, right in combinations(numbers, 2):
        operators = ["*"]
        if not is_flag[right]:  # to divide by a yes-or-no column would only make gaps
            operators.append("/")
        narrow, wide = sorted([spreads[left], spreads[right]])
        if wide <= WIDEST_RATIO * narrow:
            operators += ["+", "-"]
        candidates += [Arithmetic(operator, left=left, right=right) for operator in operators]
    return candidates


def _spread(cells: Array) -> float:
    """The mean distance from the median."""
    values = cells[~np.isnan(cells)]
    return float(np.abs(values - np.median(values)).mean()) if len(values) else 0.0


def _best_gain(codes: Array, residuals: Array) -> float:
    """The residuals sum to 0, so the right of a cut holds the opposite of its left."""
    n_left = np.cumsum(np.bincount(codes))[:-1]
    n_right = len(codes) - n_left
    squares = sum(np.cumsum(np.bincount(codes, outcome))[:-1] ** 2 for outcome in residuals)
    gains = squares / (n_left + SMOOTHING_ROWS) + squares / (n_right + SMOOTHING_ROWS)
    return float(gains.max(initial=0))
