"""Grown trees, and their joining into the runtime's "trees" node (see runtime/nodes/trees.py for the layout)."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeGuard

import numpy as np

from workbench.engine.trees.kernels.tree import Tree
from workbench.runtime.answer import Array
from workbench.runtime.nodes import Node
from workbench.runtime.nodes.trees import TreesNode
from workbench.runtime.trees import BY_CATEGORY


def join_trees(
    trees: Sequence[Tree],
    link: str,
    base: Array | None = None,
    outputs: Sequence[int] | None = None,
) -> TreesNode:
    """One node whose answer is `link(base + the sum of the trees' leaf values)`."""
    children, thresholds, roots = [], [], []
    splits = leaves = masks = 0
    for tree in trees:
        roots.append(splits if len(tree.column) else ~leaves)
        children.append(
            tree.children + np.where(tree.children >= 0, np.int32(splits), np.int32(-leaves))
        )
        thresholds.append(
            tree.threshold + masks * (tree.flags >= BY_CATEGORY) if masks else tree.threshold
        )
        splits, leaves, masks = (
            splits + len(tree.column),
            leaves + len(tree.values),
            masks + len(tree.masks),
        )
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
    )


def is_one_tree(node: Node) -> TypeGuard[TreesNode]:
    """Whether the node's leaf values are its whole answer."""
    return (
        isinstance(node, TreesNode)
        and len(node.roots) == 1
        and node.link in ("probability", "number")
        and not node.base.any()
    )


def tree_of(node: TreesNode, values: Array) -> Tree:
    return Tree(
        node.column,
        node.threshold,
        node.children,
        node.flags,
        node.masks,
        values,
        np.zeros(0),
    )


def importances(trees: Sequence[Tree], weights: Array | None = None) -> Array:
    """Each column's share of the gain, averaged over trees."""
    gains = np.array([tree.gains for tree in trees])
    totals = gains.sum(axis=1, keepdims=True)
    mean = (np.ones(len(trees)) if weights is None else weights) @ (
        gains / np.where(totals > 0, totals, 1)
    )
    return mean / mean.sum() if mean.sum() > 0 else mean
