"""Growing many classification or regression trees on one set of rows, which are binned once."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from workbench.engine.core.sample import Sample
from workbench.engine.core.scope import current
from workbench.engine.trees.binning import bin_columns
from workbench.engine.trees.kernels import cart
from workbench.engine.trees.kernels.cart_workspace import BinnedRows, Limits
from workbench.engine.trees.kernels.jit import as_kernel_input
from workbench.engine.trees.kernels.row_weights import Scaling
from workbench.engine.trees.kernels.tree import Tree
from workbench.engine.trees.stump_grower import StumpGrower
from workbench.engine.trees.walk import leaves
from workbench.runtime.answer import Array

NO_LEAVES = np.empty(0, dtype=np.int32)
EACH_ROW_ONCE = np.empty(0, dtype=np.int64)
NO_DIRECTIONS = np.empty(0, dtype=np.int64)
WEIGHT_ROUNDING = 1e-12  # so that a leaf of exactly the least weight is allowed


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
        self._stumps: StumpGrower | None = None

    def grow(self, weights: Array, seed: int, draws: Array | None = None) -> Tree:
        return self._grow(weights, seed, draws, NO_LEAVES)

    def grow_and_place(
        self, weights: Array, seed: int, draws: Array | None = None, scaling: Scaling | None = None
    ) -> tuple[Tree, Array]:
        """A tree, and the leaf that each training row is in.

        `scaling` may say how `weights` came from those of the last call, which speeds up stumps.
        """
        if not weights.min():  # the kernel never sees rows without weight
            self._stumps = None
            tree = self.grow(weights, seed, draws)
            return tree, leaves(tree, self._X)
        if self._is_plain_stump():
            placed = self._grow_stump(weights, seed, draws, scaling)
            if placed is not None:
                return placed
        leaf_of_row = np.empty(len(weights), dtype=np.int32)
        return self._grow(weights, seed, draws, leaf_of_row), leaf_of_row

    def _grow(self, weights: Array, seed: int, draws: Array | None, leaf_of_row: Array) -> Tree:
        weights = as_kernel_input(weights)
        training = BinnedRows(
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

    def _grow_stump(
        self, weights: Array, seed: int, draws: Array | None, scaling: Scaling | None
    ) -> tuple[Tree, Array] | None:
        if self._stumps is None:
            self._stumps = StumpGrower(self._bins, self._y, self._n_classes, self._limits)
            scaling = None
        if scaling is None:
            self._stumps.weigh(as_kernel_input(weights))
        else:
            self._stumps.reweigh(weights, scaling)
        return self._stumps.grow(seed, draws)
