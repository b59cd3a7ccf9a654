"""Choosing each column's bins: up to 255, and one more for gaps."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.engine.core.pool import map_parallel, slices
from workbench.engine.trees.kernels.bins import N_CODES, Bins, Span, assign_codes
from workbench.engine.trees.kernels.jit import as_kernel_input
from workbench.runtime.answer import Array

MAX_BINS = N_CODES - 1
QUANTILE_ROWS = 50_000
# The least work that is worth another thread.
CELLS_TO_SORT = 50_000
ROWS_TO_ASSIGN = 4_000


class ColumnBins(NamedTuple):
    edges: Array  # between the bins; a value on an edge is in the bin below
    low: Array
    high: Array


def _one_bin_each(distinct: Array) -> ColumnBins:
    return ColumnBins(edges=distinct[:-1], low=distinct, high=distinct)


def _quantile_bins(distinct: Array, share_of_rows: Array) -> ColumnBins:
    """`share_of_rows` counts those at or below each distinct value."""
    # Rows and distinct values count half each, so that one common value cannot use up the bins.
    share_of_distinct = np.arange(1, len(distinct) + 1) / len(distinct)
    share = (share_of_rows + share_of_distinct) / 2
    last_in_bin = np.searchsorted(share, np.arange(1, MAX_BINS) / MAX_BINS)
    last_in_bin = np.unique(np.minimum(last_in_bin, len(distinct) - 2))
    edges = distinct[last_in_bin] / 2 + distinct[last_in_bin + 1] / 2
    low = np.append(distinct[0], edges)
    high = np.append(edges, distinct[-1])
    return ColumnBins(edges=edges, low=low, high=high)


def _number_bins(column: Array) -> ColumnBins:
    values = np.sort(column)
    values = values[: np.searchsorted(values, np.nan)]
    is_last_of_its_value = np.ones(len(values), dtype=bool)
    is_last_of_its_value[:-1] = values[:-1] != values[1:]
    lasts = np.flatnonzero(is_last_of_its_value)
    if len(lasts) <= MAX_BINS:
        return _one_bin_each(values[lasts])
    return _quantile_bins(values[lasts], share_of_rows=(lasts + 1) / len(values))


def _category_bins(column: Array, position: int) -> ColumnBins:
    codes = column[~np.isnan(column)]
    if len(codes) and (codes.min() < 0 or codes.max() >= MAX_BINS or (codes % 1).any()):
        raise ValueError(
            f"Categorical column {position} must hold whole codes from 0 to {MAX_BINS - 1}."
        )
    return _one_bin_each(np.arange(codes.max(initial=0) + 1))


def _rows_for_quantiles(X: Array) -> Array:
    if len(X) <= QUANTILE_ROWS:
        return X
    rows = np.random.default_rng(0).choice(len(X), QUANTILE_ROWS, replace=False)
    return X[np.sort(rows)]


def _choose_bins(X: Array, sampled: Array, column: int, bins: Bins, edges: Array) -> None:
    if bins.is_category[column]:
        chosen = _category_bins(X[:, column], column)
    else:
        chosen = _number_bins(sampled[:, column])
    size = len(chosen.low)
    bins.sizes[column] = size
    bins.low[column, :size] = chosen.low
    bins.high[column, :size] = chosen.high
    edges[column, : len(chosen.edges)] = chosen.edges


def _fill_in(bins: Bins, X: Array, *, sampled: Array, columns: Array) -> Array:
    """Bin those columns. Returns whether each of X's has a value that is not the top of its bin."""
    edges = np.full((X.shape[1], N_CODES), np.inf)

    def choose(some: slice) -> None:
        for column in columns[some]:
            _choose_bins(X, sampled, column, bins, edges)

    def assign(rows: slice) -> Array:
        return assign_codes(X, edges, bins, Span(rows.start, rows.stop), columns)

    map_parallel(choose, slices(len(columns), CELLS_TO_SORT // len(X)))
    return np.any(map_parallel(assign, slices(len(X), ROWS_TO_ASSIGN)), axis=0)


def bin_columns(X: Array, categorical: Sequence[int] = ()) -> Bins:
    X = as_kernel_input(X)
    n_rows, n_columns = X.shape
    bins = Bins(
        by_column=np.empty((n_columns, n_rows), dtype=np.uint8),
        by_row=np.empty((n_rows, n_columns), dtype=np.uint8),
        sizes=np.zeros(n_columns, dtype=np.int64),
        is_category=np.zeros(n_columns, dtype=np.bool_),
        has_gaps=np.zeros(n_columns, dtype=np.bool_),
        low=np.zeros((n_columns, N_CODES)),
        high=np.zeros((n_columns, N_CODES)),
    )
    bins.is_category[list(categorical)] = True
    is_inexact = _fill_in(bins, X, sampled=_rows_for_quantiles(X), columns=np.arange(n_columns))

    has_a_bin_a_value = (bins.low == bins.high).all(axis=1)
    with_rare_values = np.flatnonzero(has_a_bin_a_value & is_inexact)  # which the sample missed
    if len(with_rare_values):
        _fill_in(bins, X, sampled=X, columns=with_rare_values)
    return bins
