"""The compiled twin of runtime/nodes/trees.py."""

from __future__ import annotations

import math

import numpy as np

from workbench.engine.core.pool import map_parallel, slices, threads
from workbench.engine.core.scope import current
from workbench.engine.trees.kernels.jit import as_kernel_input
from workbench.engine.trees.kernels.sweeping import SWEPT_ROWS, Sweep, add_crowns, find_labels
from workbench.engine.trees.kernels.tree import Tree
from workbench.engine.trees.kernels.walking import (
    BLOCK,
    FEW_VALUES,
    Splits,
    Starts,
    TreeArrays,
    add_trees,
    find_leaves,
)
from workbench.engine.trees.sweep import sweep_of
from workbench.runtime.answer import Answer, Array
from workbench.runtime.nodes import Node
from workbench.runtime.nodes.trees import TreesNode

WALKS_PER_PART = 100_000  # rows × trees: the least work that is worth another thread
SWEPT_WALKS_PER_PART = 200_000
FOLLOWED_ROWS = 3_000  # at once, so that they and a tree stay in the cache
MOST_LABELS = 8_000_000  # rows × trees at once
# Less does not repay sweeping a whole block, or laying out the trees.
FEWEST_SWEPT_ROWS = 64
FEWEST_SWEPT_WALKS = 10_000


def _for_kernel(array: Array) -> Array:
    return array if array.flags.carray else as_kernel_input(array, array.dtype)


def splits_of(trees: TreesNode | Tree) -> Splits:
    """As the kernels take them."""
    return Splits(
        column=_for_kernel(trees.column),
        threshold=_for_kernel(trees.threshold),
        children=_for_kernel(trees.children),
        flags=_for_kernel(trees.flags),
        masks=_for_kernel(trees.masks),
    )


def _arrays_of(trees: TreesNode) -> TreeArrays:
    return TreeArrays(
        splits=splits_of(trees),
        values=_for_kernel(trees.values),
        roots=_for_kernel(trees.roots),
        output=_for_kernel(trees.output),
    )


def _starts(X: Array, arrays: TreeArrays, sweep: Sweep | None) -> Starts:
    if sweep is not None:
        return Starts(labels=find_labels(X, sweep), places=sweep.places)
    labels = np.zeros((len(arrays.roots), len(X)), dtype=np.uint8)
    return Starts(labels=labels, places=arrays.roots.reshape(-1, 1))


def _follow(X: Array, arrays: TreeArrays, sweep: Sweep | None, total: Array) -> None:
    """From below the crowns, or without a sweep from the roots."""
    stop = current().stop.flag

    def add(rows: slice) -> None:
        add_trees(X[rows], arrays, _starts(X[rows], arrays, sweep), total[rows], stop)

    # Every part reads every tree from memory, so the parts are as large as they may be.
    most_rows = min(FOLLOWED_ROWS, MOST_LABELS / len(arrays.roots))
    fewest_rows = max(BLOCK, WALKS_PER_PART // len(arrays.roots))
    per_thread = math.ceil(len(X) / (most_rows * threads()))
    map_parallel(add, slices(len(X), fewest_rows, per_thread=per_thread))


def _sweep_whole(X: Array, arrays: TreeArrays, sweep: Sweep, total: Array) -> None:
    stop = current().stop.flag

    def add(blocks: slice) -> None:
        rows = slice(blocks.start * SWEPT_ROWS, blocks.stop * SWEPT_ROWS)
        add_crowns(X[rows], sweep, arrays, total[rows], stop)

    fewest_blocks = math.ceil(SWEPT_WALKS_PER_PART / (SWEPT_ROWS * len(arrays.roots)))
    map_parallel(add, slices(math.ceil(len(X) / SWEPT_ROWS), fewest_blocks, per_thread=4))


def sum_trees(trees: TreesNode, X: Array) -> Array:
    """Rows × outputs, before the link. Every kernel adds a row's leaves in the trees' order."""
    X = as_kernel_input(X)
    arrays = _arrays_of(trees)
    if arrays.splits.column.max(initial=0) >= X.shape[1]:
        raise ValueError("The trees read more columns than they were given.")
    total = np.tile(trees.base, (len(X), 1))
    is_large_batch = len(X) >= FEWEST_SWEPT_ROWS and len(X) * len(trees.roots) >= FEWEST_SWEPT_WALKS
    sweep = sweep_of(trees) if is_large_batch else None
    if sweep is not None and sweep.places.max() < 0 and trees.values.shape[1] <= FEW_VALUES:
        _sweep_whole(X, arrays, sweep, total)
    else:
        _follow(X, arrays, sweep, total)
    current().stop.check()
    return total


def leaves(tree: Tree, X: Array) -> Array:
    """The row of `tree.values` that each row reaches."""
    return find_leaves(as_kernel_input(X), splits_of(tree))


def answer_compiled(node: Node, X: Array) -> Answer:
    return node.answer(X, sum_trees)
