"""Laying out the crowns of a node's trees for kernels/sweeping.py."""

from __future__ import annotations

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from workbench.engine.trees.kernels.jit import as_kernel_input
from workbench.engine.trees.kernels.sweeping import (
    MOST_EDGES,
    MOST_SPLITS,
    Crowns,
    Scales,
    Sweep,
    Turns,
    choose_crowns,
)
from workbench.runtime.answer import Array
from workbench.runtime.nodes.trees import TreesNode
from workbench.runtime.trees import BY_CATEGORY, GAP_RIGHT, MASK_BYTES

LARGE_TREE_CROWN = 63  # splits: six levels, since sweeping a seventh saves nothing
HALVINGS_PER_STEP = 2  # ranking a cell, against following a row: what takes the same time

# Nodes never change, so each is laid out once.
_sweeps: WeakKeyDictionary[TreesNode, Sweep | None] = WeakKeyDictionary()


def sweep_of(trees: TreesNode) -> Sweep | None:
    """None if ranking a row would cost more than sweeping saves."""
    if trees not in _sweeps:
        _sweeps[trees] = _new_sweep(trees)
    return _sweeps[trees]


def _crowns_of(trees: TreesNode) -> Crowns:
    n_trees = len(trees.roots)
    are_small = len(trees.column) <= MOST_SPLITS * n_trees
    room = MOST_SPLITS if are_small else LARGE_TREE_CROWN
    crowns = Crowns(
        splits=np.full((n_trees, room), -1, dtype=np.int32),
        labels=np.zeros((n_trees, room), dtype=np.uint8),
        places=np.full((n_trees, room + 1), ~0, dtype=np.int32),
    )
    children = as_kernel_input(trees.children, np.int32)
    choose_crowns(children, as_kernel_input(trees.roots, np.int32), crowns)
    return crowns


def _new_sweep(trees: TreesNode) -> Sweep | None:
    if not len(trees.column):
        return None
    crowns = _crowns_of(trees)
    is_swept = crowns.splits >= 0
    sizes = is_swept.sum(axis=1)
    scales, turns = _scales_and_turns(trees, crowns.splits[is_swept], crowns.labels[is_swept])
    halvings_per_row = np.log2(scales.n_edges + 1).sum()
    steps_saved_per_row = np.log2(sizes + 1).sum()
    if halvings_per_row > HALVINGS_PER_STEP * steps_saved_per_row:
        return None
    return Sweep(
        scales=scales,
        turns=turns,
        bounds=np.append(0, sizes.cumsum()),
        places=crowns.places[:, : sizes.max() + 1].copy(),
    )


class _Cuts(NamedTuple):
    """The distinct questions that the splits ask, by column and then by threshold."""

    column: Array
    by_category: Array
    threshold: Array
    masks: Array  # which are distinct too
    of_split: Array


def _distinct_cuts(trees: TreesNode, splits: Array) -> _Cuts:
    column = trees.column[splits]
    threshold = trees.threshold[splits]
    by_category = trees.flags[splits] >= BY_CATEGORY
    masks = trees.masks.take(threshold[by_category].astype(np.intp), axis=0)
    as_wholes = masks.view(f"V{MASK_BYTES}").ravel()
    _, firsts, mask_rows = np.unique(as_wholes, return_index=True, return_inverse=True)
    threshold[by_category] = mask_rows

    distinct, position = np.unique(threshold, return_inverse=True)
    keys = (2 * column.astype(np.int64) + by_category) * len(distinct) + position
    _, examples, of_split = np.unique(keys, return_index=True, return_inverse=True)
    return _Cuts(
        column=column[examples],
        by_category=by_category[examples],
        threshold=threshold[examples],
        masks=masks[firsts],
        of_split=of_split,
    )


def _scales_and_turns(trees: TreesNode, splits: Array, labels: Array) -> tuple[Scales, Turns]:
    """A column has as many scales as it takes to hold its thresholds."""
    cuts = _distinct_cuts(trees, splits)
    place_in_column = np.arange(len(cuts.column)) - np.searchsorted(cuts.column, cuts.column)
    place_on_scale = np.where(cuts.by_category, 0, place_in_column % MOST_EDGES)
    opens_scale = place_on_scale == 0
    scale = np.cumsum(opens_scale) - 1
    n_edges = np.bincount(scale)
    edges = np.full((len(n_edges), 1 << int(n_edges.max()).bit_length()), np.inf)
    edges[scale, place_on_scale] = cuts.threshold
    scales = Scales(
        column=cuts.column[opens_scale],
        by_category=cuts.by_category[opens_scale],
        edges=edges,
        n_edges=n_edges,
        masks=cuts.masks,
    )
    shift = (trees.flags[splits] & GAP_RIGHT == 0).astype(np.uint8)
    turns = Turns(
        scale=scale[cuts.of_split].astype(np.uint32),
        shift=shift,
        limit=place_on_scale[cuts.of_split].astype(np.uint8) + shift,
        label=labels,
    )
    return scales, turns
