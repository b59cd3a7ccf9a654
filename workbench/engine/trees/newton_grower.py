"""Growing gradient-boosting trees on one set of rows, reusing the bins and the working memory."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from workbench.engine.core.pool import threads, together
from workbench.engine.trees.binning import bin_columns
from workbench.engine.trees.kernels import newton
from workbench.engine.trees.kernels.newton_harvest import add_leaf_values, harvest
from workbench.engine.trees.kernels.newton_histogram import Derivatives
from workbench.engine.trees.kernels.newton_workspace import Settings, Worker, new_workspace
from workbench.engine.trees.kernels.tree import Tree
from workbench.runtime.answer import Array

CELLS_PER_THREAD = 60_000  # below this, meeting at barriers costs more than a second thread saves


class NewtonGrower:
    def __init__(
        self,
        X: Array,
        settings: Settings,
        categorical: Sequence[int],
        directions: Array | None = None,
    ) -> None:
        self.directions = directions
        self._bins = bin_columns(X, categorical)
        self._settings = settings
        self._most_threads = max(1, min(threads(), X.size // CELLS_PER_THREAD, X.shape[1]))
        by_column = np.zeros(X.shape[1], np.int64) if directions is None else directions
        self._work = new_workspace(self._bins, settings, self._most_threads, by_column)

    def grow(self, gradients: Array, hessians: Array, seed: int) -> Tree:
        """A tree whose values are Newton steps."""
        derivatives = Derivatives(gradients=gradients, hessians=hessians)

        def take_part(rank: int, team_size: int) -> None:
            worker = Worker(rank=rank, team_size=team_size, seed=seed)
            newton.grow(self._work, self._bins, self._settings, derivatives, worker)

        self._work.barrier[0] = 0
        together(take_part, self._most_threads)
        tree, self._leaf_of_node = harvest(self._work, self._bins, self._settings)
        return tree

    def leaves(self) -> Array:
        """The leaf of the latest tree that each training row is in."""
        return self._leaf_of_node[self._work.node_of_row]

    def add_to(self, raw: Array, tree: Tree) -> None:
        """Add the latest tree's values, which may have been changed, to the rows' raw scores."""
        leaf_of_node = np.maximum(self._leaf_of_node, 0)  # no row ends in a split
        add_leaf_values(raw, self._work.node_of_row, tree.values[leaf_of_node, 0])
