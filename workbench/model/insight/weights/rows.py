"""From a history's rows to the dataset's."""

from __future__ import annotations

import numpy as np

from workbench.engine.boosting.history import History
from workbench.model.problem.problem import Problem
from workbench.runtime.answer import Array


def per_row(history: History, weights: Array, row_count: int) -> Array:
    """Inside a bag, copies of a row add up, and rows that were not drawn have 0."""
    has_each_row_once = len(weights) == row_count and (np.diff(history.rows) == 1).all()
    if has_each_row_once:
        return weights
    return np.bincount(history.rows, weights, minlength=row_count)


def boosted_part(problem: Problem, history: History, weights: Array) -> Array:
    """`weights` as if every row had started even. They still sum to 1.

    A row that the user's weights or its exposure made heavy is not hard for that.
    """
    if problem.data.fit_weights is None:
        return weights
    start = history.weights(0)
    growth = np.divide(weights, start, out=np.zeros(len(start)), where=start > 0)
    return growth / growth.sum()


def misses_per_row(history: History, misses: Array, row_count: int) -> Array:
    """Copies of a row are missed together, so they count once."""
    by_row = np.zeros(row_count, dtype=misses.dtype)
    by_row[history.rows] = misses
    return by_row


def heaviest_first(history: History, rows: Array, *, rounds: int, row_count: int) -> Array:
    """Some dataset rows by their weight after a round, and by their mean weight where that ties."""
    weights = per_row(history, history.weights(rounds), row_count)[rows]
    means = per_row(history, history.mean_weights(), row_count)[rows]
    return rows[np.lexsort((-means, -weights))]


def paths_of(history: History, rows: Array, row_count: int) -> Array:
    """Rounds + 1 × rows: the weights of some dataset rows, from the start to the end."""
    replay = history.replay(len(history))
    return np.array([per_row(history, weights, row_count)[rows] for weights in replay])
