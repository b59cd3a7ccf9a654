"""Growing many classification or regression trees on one set of rows, which are binned once."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from workbench.engine.core.pool import map_parallel, slices
from workbench.engine.core.sample import Sample
from workbench.engine.core.scope import current
from workbench.engine.trees.binning import bin_columns
from workbench.engine.trees.kernels import cart
from workbench.engine.trees.kernels.bins import N_CODES
from workbench.engine.trees.kernels.cart_search import NO_COLUMN
from workbench.engine.trees.kernels.cart_workspace import Limits, Training
from workbench.engine.trees.kernels.jit import as_kernel_input
from workbench.engine.trees.kernels.stump import COLUMNS_AT_ONCE, split_stump, weigh_bins
from workbench.engine.trees.kernels.tree import Tree
from workbench.engine.trees.walk import leaves
from workbench.runtime.answer import Array

NO_LEAVES = np.empty(0, dtype=np.int32)
EACH_ROW_ONCE = np.empty(0, dtype=np.int64)
NO_DIRECTIONS = np.empty(0, dtype=np.int64)
ROWS_TO_WEIGH = 250_000  # times groups of columns: the least work that is worth another thread
WEIGHT_ROUNDING = 1e-12  # so that a leaf of exactly the least weight is allowed


def _rows_on_each_side(side_of_row: Array, draws: Array | None) -> Array:
    if draws is not None:
        side_of_row = np.repeat(side_of_row, draws)
    n_right = np.count_nonzero(side_of_row)
    return np.array([len(side_of_row) - n_right, n_right], np.uint32)


class CartGrower:
    """In `limits`, min_weight is a share of all weight.

    Where the weights come from drawing rows, `draws` says how often each was drawn. It serves only
    to count the rows in each leaf.
    """

    def __init__(
        self,
        sample: Sample,
        limits: Limits,
        categorical: Sequence[int],
        directions: Array | None = None,
    ) -> None:
        self._X = sample.X
        self._y = as_kernel_input(sample.y, np.int32 if sample.n_classes else np.float64)
        self._n_classes = sample.n_classes
        self._limits = limits
        self._directions = NO_DIRECTIONS if directions is None else directions
        self._bins = bin_columns(sample.X, categorical)
        self._stop = current().stop

    def grow(self, weights: Array, seed: int, draws: Array | None = None) -> Tree:
        return self._grow(weights, seed, draws, NO_LEAVES)

    def grow_and_place(
        self, weights: Array, seed: int, draws: Array | None = None
    ) -> tuple[Tree, Array]:
        """A tree, and the leaf that each training row is in."""
        if not weights.all():  # the kernel never sees rows without weight
            tree = self.grow(weights, seed, draws)
            return tree, leaves(tree, self._X)
        if self._is_plain_stump():
            placed = self._grow_stump(weights, seed, draws)
            if placed is not None:
                return placed
        leaf_of_row = np.empty(len(weights), dtype=np.int32)
        return self._grow(weights, seed, draws, leaf_of_row), leaf_of_row

    def _grow(self, weights: Array, seed: int, draws: Array | None, leaf_of_row: Array) -> Tree:
        weights = as_kernel_input(weights)
        training = Training(
            bins=self._bins,
            y=self._y,
            n_classes=self._n_classes,
            weights=weights,
            draws=EACH_ROW_ONCE if draws is None else as_kernel_input(draws, np.int64),
            directions=self._directions,
        )
        limits = self._limits
        if limits.min_weight:
            min_weight = limits.min_weight * weights.sum() * (1 - WEIGHT_ROUNDING)
            limits = limits._replace(min_weight=min_weight)
        tree = cart.grow(training, limits, seed, leaf_of_row, self._stop.flag)
        self._stop.check()
        return tree

    def _is_plain_stump(self) -> bool:
        """Whether the stump's own kernel will do, which counts no rows and draws no columns."""
        limits = self._limits
        is_stump = limits.max_depth == 1 and self._n_classes > 1 and not len(self._directions)
        allows_any_leaf = limits.min_leaf == 1 and limits.min_split == 2 and not limits.min_weight
        return is_stump and allows_any_leaf and limits.max_columns == len(self._bins.sizes)

    def _weigh_bins(self, weights: Array) -> Array:
        """Columns × classes × codes."""
        by_column = self._bins.by_column
        histograms = np.zeros((len(by_column), self._n_classes, N_CODES))

        def weigh(groups: slice) -> None:
            columns = slice(COLUMNS_AT_ONCE * groups.start, COLUMNS_AT_ONCE * groups.stop)
            weigh_bins(by_column[columns], self._y, weights, histograms[columns])

        n_groups = math.ceil(len(by_column) / COLUMNS_AT_ONCE)
        map_parallel(weigh, slices(n_groups, ROWS_TO_WEIGH // len(weights), per_thread=1))
        return histograms

    def _grow_stump(
        self, weights: Array, seed: int, draws: Array | None
    ) -> tuple[Tree, Array] | None:
        """As `grow_and_place`, or None if no column can be split."""
        histograms = self._weigh_bins(weights)
        split, goes_right, masks = split_stump(self._bins, histograms, self._limits, seed)
        if split.column == NO_COLUMN:
            return None
        histogram = histograms[split.column]
        class_weights = np.array([histogram @ (1 - goes_right), histogram @ goes_right])
        gains = np.zeros(len(histograms))
        gains[split.column] = split.gain
        leaf_of_row = goes_right.take(self._bins.by_column[split.column])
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
