"""Reading a grown gradient-boosting tree out of its workspace."""

from __future__ import annotations

import numpy as np

from workbench.engine.trees.kernels.bins import Bins
from workbench.engine.trees.kernels.jit import allocating_helper, helper, kernel, lean_kernel
from workbench.engine.trees.kernels.newton_workspace import (
    GRADIENT,
    HESSIAN,
    ROOT,
    Settings,
    Workspace,
    hessian_in,
    rows_in,
)
from workbench.engine.trees.kernels.splitting import clipped, list_leaf_rows, pack_mask
from workbench.engine.trees.kernels.tree import LEFT, RIGHT, Tree
from workbench.runtime.answer import Array
from workbench.runtime.trees import BY_CATEGORY, MASK_BYTES


@allocating_helper
def _references(nodes: Array) -> Array:
    """How a Tree refers to each node: a split by its index, and a leaf by ~its row of values."""
    references = np.empty(len(nodes), np.int32)
    n_splits = 0
    n_leaves = 0
    for node in range(len(nodes)):
        if nodes[node].left_child:
            references[node] = n_splits
            n_splits += 1
        else:
            references[node] = ~n_leaves
            n_leaves += 1
    return references


@helper
def _newton_step(work: Workspace, settings: Settings, node: int) -> float:
    """−G / (H + λ), within the leaf's bounds."""
    leaf = work.nodes[node]
    hessian = hessian_in(leaf.packed, settings.count_bits) * work.units[HESSIAN] + settings.l2
    step = -leaf.gradient * work.units[GRADIENT] / hessian if hessian > 0 else 0.0
    if leaf.low == -np.inf and leaf.high == np.inf:
        return step
    unit = work.units[GRADIENT] / work.units[HESSIAN]
    return clipped(step, leaf.low * unit, leaf.high * unit)


@helper
def _threshold(bins: Bins, column: int, cut: int) -> float:
    if cut == bins.sizes[column] - 1:  # only gaps go right
        return np.inf
    below = bins.high[column, cut]
    above = bins.low[column, cut + 1]
    middle = below / 2 + above / 2
    return middle if middle < above else below  # neighbouring floats have no midpoint


@kernel
def harvest(work: Workspace, bins: Bins, settings: Settings) -> tuple[Tree, Array]:
    """The tree, with Newton steps as its values, and for each leaf node its row of those."""
    nodes = work.nodes[: work.counts[0].nodes]
    references = _references(nodes)
    gradient_unit = work.units[GRADIENT]
    hessian_unit = work.units[HESSIAN]

    n_splits = len(nodes) // 2
    column = np.empty(n_splits, np.int32)
    threshold = np.empty(n_splits)
    children = np.empty((n_splits, 2), np.int32)
    child_rows = np.empty((n_splits, 2), np.uint32)
    flags = np.empty(n_splits, np.uint8)
    masks = np.zeros((n_splits, MASK_BYTES), np.uint8)
    values = np.empty((n_splits + 1, 1))
    gains = np.zeros(len(bins.sizes))

    n_masks = 0
    for node in range(len(nodes)):
        index = references[node]
        if index < 0:
            values[~index, 0] = _newton_step(work, settings, node)
            continue
        finder = nodes[node].finder
        split = work.candidates[finder, node]
        column[index] = split.column
        flags[index] = split.split_flags
        gains[split.column] += split.gain * gradient_unit / hessian_unit * gradient_unit
        for side in (LEFT, RIGHT):
            child = nodes[node].left_child + side
            children[index, side] = references[child]
            child_rows[index, side] = rows_in(nodes[child].packed, settings.count_bits)
        if split.split_flags >= BY_CATEGORY:
            pack_mask(work.goes_right[finder, node], bins.sizes[split.column], masks[n_masks])
            threshold[index] = n_masks
            n_masks += 1
        else:
            threshold[index] = _threshold(bins, split.column, split.cut)

    root_rows = rows_in(nodes[ROOT].packed, settings.count_bits)
    tree = Tree(
        column=column,
        threshold=threshold,
        children=children,
        flags=flags,
        masks=masks[:n_masks].copy(),
        values=values,
        gains=gains,
        leaf_rows=list_leaf_rows(children, child_rows, root_rows),
    )
    return tree, ~references


@lean_kernel
def add_leaf_values(raw: Array, node_of_row: Array, value_of_node: Array) -> None:
    for row in range(len(raw)):
        raw[row] += value_of_node[node_of_row[row]]
