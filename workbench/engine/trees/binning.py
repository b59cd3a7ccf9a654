"""Columns as bytes: up to 255 bins each, and one more for gaps."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.engine.core.pool import map_parallel, slices
from workbench.engine.trees.kernels.jit import as_kernel_input, inner
from workbench.runtime.answer import Array

MAX_BINS = 255
QUANTILE_ROWS = 50_000


class Bins(NamedTuple):
    by_column: Array  # uint8, columns × rows
    by_row: Array  # the same, rows × columns
    sizes: Array  # bins per column; a gap is in the bin after them
    is_category: Array
    low: Array  # columns × 256: no value in a bin is below this
    high: Array  # nor above this; halfway from one bin's high to another's low is a raw threshold


def _bounds(X: Array, column: int, sample: Array) -> tuple[Array, Array, Array]:
    """The edges between bins, and each bin's low and high."""
    values = np.sort(sample[column])
    values = values[: np.searchsorted(values, np.nan)]
    distinct = np.unique(values)
    if len(distinct) <= MAX_BINS and sample.shape[1] < len(
        X
    ):  # the sample may have missed a rare value
        values = np.sort(X[:, column])
        values = values[: np.searchsorted(values, np.nan)]
        distinct = np.unique(values)
    if len(distinct) <= MAX_BINS:
        return distinct[:-1], distinct, distinct
    # Half the weight goes to rows and half to distinct values, so that one common value cannot use up the bins.
    share = np.searchsorted(values, distinct, side="right") / len(values)
    share = (share + np.arange(1, len(distinct) + 1) / len(distinct)) / 2
    last = np.unique(
        np.minimum(np.searchsorted(share, np.arange(1, MAX_BINS) / MAX_BINS), len(distinct) - 2)
    )
    edges = distinct[last] / 2 + distinct[last + 1] / 2
    return edges, np.append(distinct[0], edges), np.append(edges, distinct[-1])


@inner
def _assign(
    X: Array, edges: Array, count: Array, by_row: Array, by_column: Array, start: int, end: int
) -> None:
    for block in range(
        start, end, 128
    ):  # a block's rows stay in cache while each column is searched
        for column in range(X.shape[1]):
            edge, gap = edges[column], count[column]
            for row in range(np.uint64(block), np.uint64(min(block + 128, end))):
                x = X[row, column]
                at = np.uint64(0)
                for step in (128, 64, 32, 16, 8, 4, 2, 1):
                    at += np.uint64(step) * np.uint64(edge[at + np.uint64(step - 1)] < x)
                code = np.uint8(gap) if np.isnan(x) else np.uint8(at)
                by_row[row, column] = code
                by_column[column, row] = code


def bin_columns(X: Array, categorical: Sequence[int] = ()) -> Bins:
    X = as_kernel_input(X)
    rows, columns = X.shape
    is_category = np.zeros(columns, dtype=np.bool_)
    is_category[list(categorical)] = True
    chosen = (
        np.sort(np.random.default_rng(0).choice(rows, QUANTILE_ROWS, replace=False))
        if rows > QUANTILE_ROWS
        else None
    )
    sample = (X if chosen is None else X[chosen]).T
    edges, low, high = (
        np.full((columns, 256), np.inf),
        np.zeros((columns, 256)),
        np.zeros((columns, 256)),
    )
    count = np.zeros(columns, dtype=np.int64)

    def measure(part: slice) -> None:
        for column in range(part.start, part.stop):
            if is_category[column]:
                codes = X[:, column][~np.isnan(X[:, column])]
                if len(codes) and (codes.min() < 0 or codes.max() >= MAX_BINS or (codes % 1).any()):
                    raise ValueError(
                        f"Categorical column {column} must hold whole codes from 0 to {MAX_BINS - 1}."
                    )
                lows = highs = np.arange(codes.max(initial=0) + 1)
                between = lows[:-1]
            else:
                between, lows, highs = _bounds(X, column, sample)
            count[column] = len(lows)
            edges[column, : len(between)], low[column, : len(lows)], high[column, : len(lows)] = (
                between,
                lows,
                highs,
            )

    map_parallel(measure, slices(columns, 50_000 // rows))
    by_row, by_column = (
        np.empty((rows, columns), dtype=np.uint8),
        np.empty((columns, rows), dtype=np.uint8),
    )
    map_parallel(
        lambda part: _assign(X, edges, count, by_row, by_column, part.start, part.stop),
        slices(rows, 4_000),
    )
    return Bins(by_column, by_row, count, is_category, low, high)
