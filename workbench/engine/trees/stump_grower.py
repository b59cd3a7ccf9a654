"""Growing one stump after another on weights that change a little each time."""

from __future__ import annotations

import math

import numpy as np

from workbench.engine.core.pool import map_parallel, slices
from workbench.engine.trees.kernels.bins import Bins, bin_offsets
from workbench.engine.trees.kernels.cart_search import NO_COLUMN
from workbench.engine.trees.kernels.cart_workspace import Limits
from workbench.engine.trees.kernels.row_weights import Scaling, list_where, look_up
from workbench.engine.trees.kernels.stump import (
    COLUMNS_AT_ONCE,
    BinWeights,
    WeightedRows,
    split_stump,
    weigh_bins,
)
from workbench.engine.trees.kernels.tree import Tree
from workbench.runtime.answer import Array

CELLS_PER_THREAD = 400_000  # the least work that is worth another thread


def _rows_on_each_side(side_of_row: Array, draws: Array | None) -> Array:
    if draws is not None:
        side_of_row = np.repeat(side_of_row, draws)
    n_right = np.count_nonzero(side_of_row)
    return np.array([len(side_of_row) - n_right, n_right], np.uint32)


class StumpGrower:
    """It keeps each class's weight in each bin. Tell it of the weights before each `grow`."""

    def __init__(self, bins: Bins, y: Array, n_classes: int, limits: Limits) -> None:
        self._bins = bins
        self._y = y
        self._limits = limits
        self._offsets = bin_offsets(bins)
        self._histogram = np.zeros((n_classes, self._offsets[-1]))
        self._all_rows = np.arange(len(y), dtype=np.uint32)
        self._some_rows = np.empty(len(y), np.uint32)

    def weigh(self, weights: Array) -> None:
        self._histogram[:] = 0
        self._add(self._all_rows, weights, factor=1.0)

    def reweigh(self, weights: Array, scaling: Scaling) -> None:
        """As `weigh`, if `weights` are the last ones after `scaling`.

        All bins take the factor of the larger group of rows, so only the smaller one is read.
        """
        are_few_missed = 2 * np.count_nonzero(scaling.missed) <= len(weights)
        if are_few_missed:
            of_few = scaling.of_missed
            of_most = scaling.of_others
        else:
            of_few = scaling.of_others
            of_most = scaling.of_missed
        n_few = list_where(scaling.missed, bool(are_few_missed), self._some_rows)
        self._histogram *= of_most
        self._add(self._some_rows[:n_few], weights, factor=1 - of_most / of_few)

    def _add(self, rows: Array, weights: Array, *, factor: float) -> None:
        by_column = self._bins.by_column
        added = WeightedRows(rows=rows, y=self._y, weights=weights, factor=factor)

        def add(groups: slice) -> None:
            columns = slice(COLUMNS_AT_ONCE * groups.start, COLUMNS_AT_ONCE * groups.stop)
            sums = BinWeights(histogram=self._histogram, offsets=self._offsets[columns])
            weigh_bins(by_column[columns], added, sums)

        n_groups = math.ceil(len(by_column) / COLUMNS_AT_ONCE)
        fewest_groups = math.ceil(CELLS_PER_THREAD / (COLUMNS_AT_ONCE * max(1, len(rows))))
        map_parallel(add, slices(n_groups, fewest_groups, per_thread=1))

    def grow(self, seed: int, draws: Array | None) -> tuple[Tree, Array] | None:
        """A stump and each row's leaf, or None if no column can be split."""
        sums = BinWeights(histogram=self._histogram, offsets=self._offsets)
        split, goes_right, masks = split_stump(self._bins, sums, self._limits, seed)
        if split.column == NO_COLUMN:
            return None
        start, end = self._offsets[split.column : split.column + 2]
        is_right = goes_right[: end - start].view(bool)
        by_bin = self._histogram[:, start:end]
        class_weights = np.array([by_bin @ ~is_right, by_bin @ is_right])
        gains = np.zeros(len(self._bins.sizes))
        gains[split.column] = split.gain
        leaf_of_row = look_up(goes_right.astype(np.int32), self._bins.by_column[split.column])
        stump = Tree(
            column=np.array([split.column], np.int32),
            threshold=np.array([split.threshold]),
            children=np.array([[~0, ~1]], np.int32),
            flags=np.array([split.flags], np.uint8),
            masks=masks,
            values=class_weights / class_weights.sum(axis=1, keepdims=True),
            gains=gains,
            leaf_rows=_rows_on_each_side(leaf_of_row, draws),
        )
        return stump, leaf_of_row
