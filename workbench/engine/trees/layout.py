"""Joining grown trees into the runtime's TreesNode, and taking one back out."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeGuard

import numpy as np

from workbench.engine.trees.kernels.tree import Tree
from workbench.runtime.answer import Array
from workbench.runtime.nodes import Node
from workbench.runtime.nodes.trees import TreesNode
from workbench.runtime.trees import BY_CATEGORY


def plain_link(n_classes: int) -> str:
    """The link of trees whose leaf values are the answer as they stand."""
    return "probability" if n_classes else "number"


def _shifted_children(tree: Tree, first_split: int, first_value: int) -> Array:
    # np.where is slower, since splits and leaves follow each other at random.
    shifts = np.array([first_split, -first_value], dtype=np.int32)
    return tree.children + shifts.take(tree.children < 0)


def _shifted_thresholds(tree: Tree, first_mask: int) -> Array:
    """A category split's threshold is the row of its mask."""
    if not len(tree.masks):
        return tree.threshold
    return np.where(tree.flags >= BY_CATEGORY, tree.threshold + first_mask, tree.threshold)


def _joined_leaf_rows(trees: Sequence[Tree]) -> Array | None:
    """In the smallest type that holds them, since a forest has millions of leaves."""
    by_tree = [tree.leaf_rows for tree in trees if tree.leaf_rows is not None]
    if len(by_tree) < len(trees):
        return None
    leaf_rows = np.concatenate(by_tree)
    return leaf_rows.astype(np.min_scalar_type(leaf_rows.max()))


def join_trees(
    trees: Sequence[Tree],
    link: str,
    base: Array | None = None,
    outputs: Sequence[int] | None = None,
) -> TreesNode:
    """One node whose answer is `link(base + the sum of the trees' leaf values)`.

    `outputs` says, for each tree, which output its values are added to.
    """
    roots = []
    children = []
    thresholds = []
    n_splits = 0
    n_values = 0
    n_masks = 0
    for tree in trees:
        roots.append(n_splits if len(tree.column) else ~n_values)
        children.append(_shifted_children(tree, first_split=n_splits, first_value=n_values))
        thresholds.append(_shifted_thresholds(tree, first_mask=n_masks))
        n_splits += len(tree.column)
        n_values += len(tree.values)
        n_masks += len(tree.masks)

    values = np.concatenate([tree.values for tree in trees])
    return TreesNode(
        link=link,
        column=np.concatenate([tree.column for tree in trees]),
        threshold=np.concatenate(thresholds),
        children=np.concatenate(children),
        flags=np.concatenate([tree.flags for tree in trees]),
        masks=np.concatenate([tree.masks for tree in trees]),
        values=values,
        roots=np.array(roots, dtype=np.int32),
        output=np.array(outputs or [0] * len(trees), dtype=np.int32),
        base=np.zeros(values.shape[1]) if base is None else np.array(base, dtype=float),
        leaf_rows=_joined_leaf_rows(trees),
    )


def _splits_before(node: TreesNode, tree: int) -> int:
    later_roots = node.roots[tree:]
    return int(later_roots[later_roots >= 0].min(initial=len(node.column)))


def trees_between(node: TreesNode, start: int, stop: int) -> TreesNode:
    """Some of a node's trees, without its base. They share all of its values and masks."""
    first = _splits_before(node, start)
    end = _splits_before(node, stop)
    children = node.children[first:end]
    roots = node.roots[start:stop]
    # A tree has one more leaf than it has splits.
    leaf_rows = None if node.leaf_rows is None else node.leaf_rows[first + start : end + stop]
    return replace(
        node,
        column=node.column[first:end],
        threshold=node.threshold[first:end],
        children=np.where(children >= 0, children - first, children),
        flags=node.flags[first:end],
        roots=np.where(roots >= 0, roots - first, roots),
        output=node.output[start:stop],
        base=np.zeros(len(node.base)),
        leaf_rows=leaf_rows,
    )


def first_trees(node: TreesNode, count: int) -> TreesNode:
    """As if no more had been joined. It is a copy, so that the others can be freed."""
    kept = trees_between(node, 0, count)
    n_values = len(kept.column) + count  # a tree has one more leaf than it has splits
    n_masks = int(np.count_nonzero(kept.flags >= BY_CATEGORY))
    shared = replace(kept, values=node.values[:n_values], masks=node.masks[:n_masks])
    return copy.deepcopy(replace(shared, base=node.base))


def is_one_tree(node: Node) -> TypeGuard[TreesNode]:
    """Whether the node is a single tree, whose leaf values are its whole answer."""
    if not isinstance(node, TreesNode) or len(node.roots) != 1:
        return False
    return node.link in ("probability", "number") and not node.base.any()


def tree_of(node: TreesNode, values: Array) -> Tree:
    """The splits of a node that is one tree, with other values in its leaves."""
    return Tree(
        column=node.column,
        threshold=node.threshold,
        children=node.children,
        flags=node.flags,
        masks=node.masks,
        values=values,
        gains=np.zeros(0),
    )


def as_shares(amounts: Array) -> Array:
    """Scaled to sum to 1, unless all are 0."""
    total = amounts.sum()
    return amounts / total if total > 0 else amounts


def importances(trees: Sequence[Tree], weights: Array | None = None) -> Array:
    """Each column's share of the gain, averaged over trees."""
    gains = np.array([tree.gains for tree in trees])
    totals = gains.sum(axis=1, keepdims=True)
    shares = gains / np.where(totals > 0, totals, 1)
    if weights is None:
        weights = np.ones(len(trees))
    return as_shares(weights @ shares)
