"""The compiled twin of runtime/nodes/trees.py."""

from __future__ import annotations

import numpy as np

from workbench.engine.core.pool import map_parallel, slices
from workbench.engine.core.scope import current
from workbench.engine.trees.kernels.jit import as_kernel_input, inner, kernel
from workbench.engine.trees.layout import Tree
from workbench.runtime.answer import Answer, Array
from workbench.runtime.nodes import Node
from workbench.runtime.nodes.trees import TreesNode
from workbench.runtime.trees import BY_CATEGORY, GAP_RIGHT

FIELDS = ("column", "threshold", "children", "flags", "masks", "values", "roots", "output")
SMALL_TREE = 100  # splits up to which testing every split on a whole block beats following each row
BLOCK = 256


@inner
def _goes_right(x: float, threshold: float, flag: int, masks: Array) -> bool:
    if flag >= BY_CATEGORY and not np.isnan(x):
        code = np.uint64(min(max(x, 0.0), 255.0))
        return (
            masks[np.uint64(threshold), code >> np.uint64(3)] >> (code & np.uint64(7))
        ) & np.uint64(1) != 0
    return (x > threshold) | (np.isnan(x) & (flag & GAP_RIGHT != 0))


@inner
def _follow_rows(X: Array, splits: tuple, root: int, at: Array, active: Array) -> None:
    """All rows take one step at a time, so that the processor overlaps their memory reads."""
    column, threshold, children, flags, masks = splits
    count = len(X) if root >= 0 else 0
    for row in range(len(X)):
        at[row], active[row] = root, row
    while count:
        kept = np.uint64(0)
        for i in range(count):
            row = active[i]
            split = np.uint32(at[row])
            right = _goes_right(
                X[row, np.uint32(column[split])], threshold[split], flags[split], masks
            )
            child = children[split, np.uint8(right)]
            at[row], active[kept] = child, row
            kept += np.uint64(child >= 0)
        count = int(np.int64(kept))


@inner
def _sweep_splits(by_column: Array, splits: tuple, first: int, last: int, at: Array) -> None:
    """Parents come before children, so one vectorised pass per split moves every row that is waiting at it."""
    column, threshold, children, flags, _ = splits
    for row in range(BLOCK):
        at[row] = first
    for split in range(first, last):
        x, limit = by_column[column[split]], threshold[split]
        here, left, right = np.int32(split), children[split, 0], children[split, 1]
        if flags[split] & GAP_RIGHT:
            for row in range(BLOCK):
                child = left if x[row] <= limit else right
                at[row] = child if at[row] == here else at[row]
        else:
            for row in range(BLOCK):
                child = right if x[row] > limit else left
                at[row] = child if at[row] == here else at[row]


@kernel
def _add_leaves(
    X: Array, splits: tuple, values: Array, roots: Array, output: Array, total: Array, stop: Array
) -> None:
    ends = np.empty(len(roots), dtype=np.int64)
    end = len(splits[0])
    for tree in range(len(roots) - 1, -1, -1):
        ends[tree] = end
        end = roots[tree] if roots[tree] >= 0 else end
    sweep = (
        len(splits[4]) == 0
        and X.shape[1] <= len(splits[0]) <= SMALL_TREE * len(roots)
        and len(X) >= BLOCK // 4
    )
    block = BLOCK if sweep else 16 * BLOCK  # a large tree is worth keeping in cache for more rows
    at, active = np.empty(block, dtype=np.int32), np.empty(block, dtype=np.uint32)
    by_column = np.zeros((X.shape[1] if sweep else 0, BLOCK))
    for start in range(0, len(X), block):
        if stop[0]:
            return
        part, sums = X[start : start + block], total[start : start + block]
        for row in range(len(part) if sweep else 0):
            for column in range(X.shape[1]):
                by_column[column, row] = part[row, column]
        for tree in range(len(roots)):
            if sweep and roots[tree] >= 0:
                _sweep_splits(by_column, splits, roots[tree], ends[tree], at)
            else:
                _follow_rows(part, splits, roots[tree], at, active)
            for k in range(values.shape[1]):
                into = np.uint64(output[tree] + k)
                for row in range(len(part)):
                    sums[row, into] += values[np.uint32(~at[row]), k]


def sum_trees(trees: TreesNode, X: Array) -> Array:
    X, stop = as_kernel_input(X), current().stop
    arrays = [getattr(trees, name) for name in FIELDS]
    *splits, values, roots, output = (as_kernel_input(array, array.dtype) for array in arrays)
    if splits[0].max(initial=0) >= X.shape[1]:
        raise ValueError("The trees read more columns than they were given.")
    total = np.tile(trees.base, (len(X), 1))
    parts = slices(len(X), max(BLOCK, 100_000 // len(roots)))
    map_parallel(
        lambda part: _add_leaves(
            X[part], tuple(splits), values, roots, output, total[part], stop.flag
        ),
        parts,
    )
    stop.check()
    return total


@kernel
def _leaves(X: Array, splits: tuple) -> Array:
    at, active = np.empty(len(X), dtype=np.int32), np.empty(BLOCK, dtype=np.uint32)
    for start in range(0, len(X), BLOCK):
        _follow_rows(
            X[start : start + BLOCK], splits, 0 if len(splits[0]) else -1, at[start:], active
        )
    return ~at


def leaves(tree: Tree, X: Array) -> Array:
    """The row of `tree.values` that each row reaches."""
    return _leaves(as_kernel_input(X), tuple(tree[:5]))


def answer_compiled(node: Node, X: Array) -> Answer:
    return node.answer(X, sum_trees)
