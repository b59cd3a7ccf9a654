"""Growing many trees on one set of rows, which are binned once."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from workbench.engine.core.pool import map_parallel, slices
from workbench.engine.core.sample import Sample
from workbench.engine.core.scope import current
from workbench.engine.trees.binning import bin_columns
from workbench.engine.trees.kernels import cart
from workbench.engine.trees.kernels.jit import as_kernel_input
from workbench.engine.trees.layout import Tree
from workbench.engine.trees.walk import leaves
from workbench.runtime.answer import Array

NO_LEAVES = np.empty(0, dtype=np.int32)


class CartGrower:
    """In `limits`, min_weight is a share of all weight."""

    def __init__(self, sample: Sample, limits: cart.Limits, categorical: Sequence[int]) -> None:
        self.X, self.limits, self.n_classes = sample.X, limits, sample.n_classes
        self.y = as_kernel_input(sample.y, np.int32 if self.n_classes else np.float64)
        self.bins = bin_columns(sample.X, categorical)
        self.stop = current().stop

    def grow(self, weights: Array, seed: int, leaf: Array = NO_LEAVES) -> Tree:
        weights = as_kernel_input(weights)
        limits = self.limits._replace(
            min_weight=self.limits.min_weight
            and self.limits.min_weight * weights.sum() * (1 - 1e-12)
        )
        tree = Tree(
            *cart.grow(
                self.bins, self.y, weights, self.n_classes, limits, seed, leaf, self.stop.flag
            )
        )
        self.stop.check()
        return tree

    def grow_and_place(self, weights: Array, seed: int) -> tuple[Tree, Array]:
        """A tree, and the leaf that each training row is in."""
        if not weights.all():
            tree = self.grow(weights, seed)
            return tree, leaves(tree, self.X)
        limits = self.limits
        plain = (
            limits.min_leaf == 1
            and not limits.min_weight
            and limits.min_split == 2
            and limits.max_columns == len(self.bins.sizes)
        )
        if (
            limits.max_depth == 1
            and self.n_classes > 1
            and plain
            and (stump := self._stump(weights, seed))
        ):
            return stump
        leaf = np.empty(len(weights), dtype=np.int32)
        return self.grow(weights, seed, leaf), leaf

    def _stump(self, weights: Array, seed: int) -> tuple[Tree, Array] | None:
        """A stump needs no partition, and its columns can be weighed on all cores."""
        by_column = self.bins.by_column
        histograms = np.zeros((len(by_column), self.n_classes, 256))
        fours = slices(-(-len(by_column) // 4), 250_000 // len(weights), per_thread=1)
        parts = [slice(4 * part.start, 4 * part.stop) for part in fours]
        map_parallel(
            lambda part: cart.weigh_bins(by_column[part], self.y, weights, histograms[part]), parts
        )
        column, side, masks, (gain, threshold, flags) = cart.cut_stump(
            self.bins, histograms, self.limits, seed
        )
        if column < 0:
            return None
        totals = np.array([histograms[column] @ (1 - side), histograms[column] @ side])
        gains = np.zeros(len(by_column))
        gains[column] = gain
        split = np.array([column], np.int32), np.array([threshold]), np.array([[~0, ~1]], np.int32)
        tree = Tree(
            *split,
            np.array([flags], np.uint8),
            masks,
            totals / totals.sum(axis=1, keepdims=True),
            gains,
        )
        return tree, side.take(by_column[column])
