"""The compiled twin of runtime/nodes/trees.py."""

from __future__ import annotations

import numpy as np

from workbench.engine.core.pool import map_parallel, slices
from workbench.engine.core.scope import current
from workbench.engine.trees.kernels.jit import as_kernel_input
from workbench.engine.trees.kernels.tree import Tree
from workbench.engine.trees.kernels.walking import BLOCK, Forest, Splits, add_trees, find_leaves
from workbench.runtime.answer import Answer, Array
from workbench.runtime.nodes import Node
from workbench.runtime.nodes.trees import TreesNode

WALKS_PER_PART = 100_000  # rows × trees: the least work that is worth another thread


def _for_kernel(array: Array) -> Array:
    return as_kernel_input(array, array.dtype)


def splits_of(trees: TreesNode | Tree) -> Splits:
    """As the kernels take them."""
    return Splits(
        column=_for_kernel(trees.column),
        threshold=_for_kernel(trees.threshold),
        children=_for_kernel(trees.children),
        flags=_for_kernel(trees.flags),
        masks=_for_kernel(trees.masks),
    )


def _forest_of(trees: TreesNode) -> Forest:
    return Forest(
        splits=splits_of(trees),
        values=_for_kernel(trees.values),
        roots=_for_kernel(trees.roots),
        output=_for_kernel(trees.output),
    )


def sum_trees(trees: TreesNode, X: Array) -> Array:
    X = as_kernel_input(X)
    forest = _forest_of(trees)
    if forest.splits.column.max(initial=0) >= X.shape[1]:
        raise ValueError("The trees read more columns than they were given.")
    total = np.tile(trees.base, (len(X), 1))
    stop = current().stop

    def add(rows: slice) -> None:
        add_trees(X[rows], forest, total[rows], stop.flag)

    fewest_rows = max(BLOCK, WALKS_PER_PART // len(forest.roots))
    map_parallel(add, slices(len(X), fewest_rows))
    stop.check()
    return total


def leaves(tree: Tree, X: Array) -> Array:
    """The row of `tree.values` that each row reaches."""
    return find_leaves(as_kernel_input(X), splits_of(tree))


def answer_compiled(node: Node, X: Array) -> Answer:
    return node.answer(X, sum_trees)
