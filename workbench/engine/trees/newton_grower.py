"""Growing gradient-boosting trees on one set of rows, reusing the bins and the working memory."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from workbench.engine.core.pool import threads, together
from workbench.engine.trees.binning import bin_columns
from workbench.engine.trees.kernels import newton
from workbench.engine.trees.layout import Tree
from workbench.runtime.answer import Array

CELLS_PER_THREAD = 60_000  # below this, meeting at barriers costs more than a second thread saves


class NewtonGrower:
    def __init__(self, X: Array, settings: newton.Settings, categorical: Sequence[int]) -> None:
        self.bins, self.settings = bin_columns(X, categorical), settings
        self.team = max(1, min(threads(), X.size // CELLS_PER_THREAD, X.shape[1]))
        self.work = newton.workspace(self.bins, settings, self.team)

    def grow(self, gradients: Array, hessians: Array, seed: int) -> Tree:
        work, bins, settings = self.work, self.bins, self.settings
        work.barrier[0] = 0
        together(
            lambda rank, size: newton.grow(
                work, bins, settings, gradients, hessians, seed, rank, size
            ),
            self.team,
        )
        fields, self._leaf_of_node = newton.harvest(work, bins, settings)
        return Tree(*fields)

    def leaves(self) -> Array:
        """The leaf of the latest tree that each training row is in."""
        return self._leaf_of_node[self.work.leaf]

    def add_to(self, raw: Array, tree: Tree) -> None:
        newton.add_leaf_values(
            raw, self.work.leaf, tree.values[np.maximum(self._leaf_of_node, 0), 0]
        )
