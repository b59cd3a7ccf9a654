"""A node's trees, laid out once so that any number of rows can be explained."""

from __future__ import annotations

import numpy as np

from workbench.engine.core.pool import map_parallel
from workbench.engine.core.scope import current
from workbench.engine.trees.kernels.jit import as_kernel_input
from workbench.engine.trees.shapley.kernels import (
    LANES,
    Paths,
    Quadrature,
    Trail,
    Walk,
    add_credits,
    trace_paths,
)
from workbench.engine.trees.walk import splits_of
from workbench.runtime.answer import Array
from workbench.runtime.nodes.trees import TreesNode


def has_counted_paths(trees: TreesNode) -> bool:
    """Format 1 has no counts. The kernels also trust that one path leads to each split."""
    if trees.leaf_rows is None:
        return False
    entered = np.concatenate([trees.roots[trees.roots >= 0], trees.children[trees.children >= 0]])
    return bool((np.bincount(entered, minlength=len(trees.column)) == 1).all())


def _rows_beside_splits(trees: TreesNode) -> Array:
    """`leaf_rows`, without the trees that are only a leaf."""
    assert trees.leaf_rows is not None
    has_splits = trees.roots >= 0
    n_leaves = np.ones(len(trees.roots), dtype=np.intp)
    n_leaves[has_splits] += np.diff(trees.roots[has_splits], append=len(trees.column))
    return trees.leaf_rows[np.repeat(has_splits, n_leaves)]


def _paths_of(trees: TreesNode, player_of: Array) -> Paths:
    children = as_kernel_input(trees.children, np.int32)
    n_splits = len(children)
    paths = Paths(
        player=as_kernel_input(player_of[trees.column], np.int32),
        side_rows=np.zeros((n_splits, 2), dtype=np.int64),
        level=np.zeros(n_splits, dtype=np.int32),
        earlier=np.zeros(n_splits, dtype=np.int32),
        n_players=np.zeros(n_splits, dtype=np.int32),
    )
    paths.side_rows[children < 0] = _rows_beside_splits(trees)
    parent = np.full(n_splits, -1, dtype=np.int32)
    parent[children[children >= 0]] = np.nonzero(children >= 0)[0]
    trace_paths(children, parent, paths)
    return paths


def _quadrature(n_factors: int) -> Quadrature:
    """From 0 to 1, and exact for a product of fewer than so many linear factors."""
    points, weights = np.polynomial.legendre.leggauss((n_factors + 1) // 2)
    return Quadrature(points=(points + 1) / 2, weights=weights / 2)


class TreeShapley:
    """Of the sum before the link. A split on an absent player sends a row both ways, in the
    proportion in which the training rows went. `player_of` has an entry for each feature.
    """

    def __init__(self, trees: TreesNode, player_of: Array, n_players: int) -> None:
        self._n_features = len(player_of)
        self._n_players = n_players
        self._n_outputs = len(trees.base)
        paths = _paths_of(trees, player_of)
        rule = _quadrature(int(paths.n_players.max(initial=1)))
        self._n_levels = int(paths.level.max(initial=0)) + 2
        self._n_points = len(rule.points)
        self.steps_per_row = 2 * len(trees.column) * self._n_points * trees.values.shape[1]

        splits = splits_of(trees)
        self._walks: list[tuple[int, Walk]] = []
        for offset, leaf_values in enumerate(trees.values.T):
            values = as_kernel_input(leaf_values)
            for first in np.unique(trees.output):
                roots = trees.roots[(trees.output == first) & (trees.roots >= 0)]
                walk = Walk(splits=splits, paths=paths, rule=rule, roots=roots, values=values)
                self._walks.append((first + offset, walk))

    def values(self, X: Array) -> Array:
        """Rows × outputs × players."""
        if X.shape[1] != self._n_features:
            raise ValueError("The trees were laid out for another number of columns.")
        blocks = [X[start : start + LANES] for start in range(0, len(X), LANES)]
        values = np.concatenate(map_parallel(self._of_block, blocks))
        current().stop.check()
        return values

    def _of_block(self, block: Array) -> Array:
        by_column = np.zeros((self._n_features, LANES))
        by_column[:, : len(block)] = block.T
        credits = np.zeros((self._n_outputs, self._n_players, LANES))
        trail = self._new_trail()
        for output, walk in self._walks:
            add_credits(by_column, walk, trail, credits[output], current().stop.flag)
        return credits.transpose(2, 0, 1)[: len(block)]

    def _new_trail(self) -> Trail:
        levels = self._n_levels
        return Trail(
            node=np.zeros(levels, dtype=np.int64),
            next_side=np.zeros(levels, dtype=np.int64),
            chance=np.ones(levels),
            goes_right=np.ones((levels, LANES)),
            follows=np.ones((levels, LANES)),
            product=np.ones((levels, self._n_points, LANES)),
            below=np.ones((levels, self._n_points, LANES)),
        )
