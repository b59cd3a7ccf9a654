"""Growing one classification or regression tree, depth first."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from workbench.engine.trees.kernels.cart_histogram import (
    PURE,
    NodeRows,
    gather_classes,
    gather_numbers,
    gather_two_classes,
)
from workbench.engine.trees.kernels.cart_search import (
    NO_COLUMN,
    Columns,
    Search,
    Split,
    best_split,
    no_split,
)
from workbench.engine.trees.kernels.cart_workspace import (
    HIGH,
    IS_BOUNDED,
    LOW,
    PAIR,
    BinnedRows,
    Gathered,
    Limits,
    Scratch,
    new_gathered,
    new_scratch,
)
from workbench.engine.trees.kernels.jit import allocating_helper, helper, kernel
from workbench.engine.trees.kernels.splitting import clipped, list_leaf_rows, pack_mask, partition
from workbench.engine.trees.kernels.tree import LEFT, RIGHT, Tree
from workbench.runtime.answer import Array
from workbench.runtime.trees import BY_CATEGORY, MASK_BYTES

ABOVE_ROOT = -1  # the root hangs from a spare last row of `children`
DEEP = 40  # from here on, only the rows limit the number of leaves

# Entries of Draft.used.
SPLITS = 0
MASKS = 1
VALUES = 2


class Draft(NamedTuple):
    """The arrays of a Tree, with room for the largest that could grow."""

    column: Array
    threshold: Array
    children: Array
    flags: Array
    masks: Array
    values: Array
    gains: Array
    child_rows: Array  # laid out as `children`, and filled in for leaves
    used: Array


class Reach(NamedTuple):
    """The least and the most that a leaf may answer: a number, or the second class's share."""

    low: float
    high: float


class Branch(NamedTuple):
    """A node that is yet to become a split or a leaf. Its rows are `order[start:end]`."""

    start: int
    end: int
    depth: int
    parent: int
    side: int
    reach: Reach
    n_constant: int  # as in NodeRows


class Examined(NamedTuple):
    split: Split
    width: int
    n_constant: int


class Workspace(NamedTuple):
    order: Array  # the rows that have weight, those of each node together
    spare: Array
    columns: Columns
    gathered: Gathered
    scratch: Scratch
    leaf_of_row: Array


@allocating_helper
def _new_workspace(training: BinnedRows, seed: int, leaf_of_row: Array) -> Workspace:
    order = np.empty(len(training.weights) + 1, np.uint32)
    n_rows = 0
    for row in range(len(training.weights)):
        order[n_rows] = row
        n_rows += training.weights[row] > 0
    n_columns = len(training.bins.sizes)
    return Workspace(
        order=order[:n_rows],
        spare=np.empty(n_rows, np.uint32),
        columns=Columns(np.arange(n_columns).astype(np.uint32), training.directions),
        gathered=new_gathered(n_rows, n_columns, training.n_classes),
        scratch=new_scratch(max(training.n_classes, PAIR), seed),
        leaf_of_row=leaf_of_row,
    )


@allocating_helper
def _new_draft(training: BinnedRows, most_leaves: int) -> Draft:
    n_classes = training.n_classes
    most_masks = most_leaves if training.bins.is_category.any() else 0
    values = np.empty((n_classes + most_leaves + 1, max(n_classes, 1)))
    for label in range(n_classes):  # all pure leaves of a class share one row
        values[label] = 0.0
        values[label, label] = 1.0
    used = np.zeros(3, np.int64)
    used[VALUES] = n_classes
    return Draft(
        column=np.empty(most_leaves, np.int32),
        threshold=np.empty(most_leaves),
        children=np.empty((most_leaves + 1, 2), np.int32),
        flags=np.empty(most_leaves, np.uint8),
        masks=np.zeros((most_masks, MASK_BYTES), np.uint8),
        values=values,
        gains=np.zeros(len(training.bins.sizes)),
        child_rows=np.zeros((most_leaves + 1, 2), np.uint32),
        used=used,
    )


@helper
def _count_draws(draws: Array, rows: Array) -> int:
    if not len(draws):
        return len(rows)
    count = 0
    for i in range(len(rows)):
        count += draws[rows[i]]
    return count


@helper
def _is_bounded(branch: Branch) -> bool:
    return branch.reach.low > -np.inf or branch.reach.high < np.inf


@helper
def _add_leaf(
    draft: Draft, work: Workspace, training: BinnedRows, branch: Branch, width: int
) -> None:
    """The leaf's value is waiting in the first unused row of `draft.values`."""
    rows = work.order[branch.start : branch.end]
    if training.n_classes and width == PURE and not _is_bounded(branch):
        leaf = int(training.y[rows[0]])
    else:
        leaf = draft.used[VALUES]
        draft.used[VALUES] += 1
    draft.children[branch.parent, branch.side] = ~leaf
    draft.child_rows[branch.parent, branch.side] = _count_draws(training.draws, rows)
    if len(work.leaf_of_row):
        for i in range(len(rows)):
            work.leaf_of_row[rows[i]] = leaf


@helper
def _add_leaf_of_one_row(
    draft: Draft, work: Workspace, training: BinnedRows, branch: Branch
) -> None:
    """Most leaves of a full tree are such, and need no examining."""
    if not training.n_classes:
        draft.values[draft.used[VALUES], 0] = training.y[work.order[branch.start]]
    _add_leaf(draft, work, training, branch, PURE)


@helper
def _add_split(
    draft: Draft, work: Workspace, training: BinnedRows, branch: Branch, split: Split
) -> int:
    """Record the split, and divide the rows. Returns where those that go right start."""
    index = draft.used[SPLITS]
    draft.used[SPLITS] += 1
    draft.children[branch.parent, branch.side] = index
    draft.column[index] = split.column
    draft.threshold[index] = split.threshold
    draft.flags[index] = split.flags
    draft.gains[split.column] += split.gain

    goes_right = work.scratch.goes_right
    if split.flags >= BY_CATEGORY:
        mask = draft.used[MASKS]
        draft.used[MASKS] += 1
        draft.threshold[index] = mask
        pack_mask(goes_right, training.bins.sizes[split.column], draft.masks[mask])

    rows = work.order[branch.start : branch.end]
    codes = training.bins.by_column[split.column]
    return branch.start + partition(rows, work.spare, codes, goes_right)


@helper
def _bounded_mean(training: BinnedRows, rows: Array, reach: Reach) -> float:
    weight = 0.0
    weighted_y = 0.0
    for i in range(len(rows)):
        weight += training.weights[rows[i]]
        weighted_y += training.weights[rows[i]] * training.y[rows[i]]
    return clipped(weighted_y / weight, reach.low, reach.high)


@helper
def _reaches_of_children(
    work: Workspace, training: BinnedRows, branch: Branch, split: Split, middle: int
) -> tuple[Reach, Reach]:
    """Across a split on a rising or falling column, neither side may pass their border."""
    reach = branch.reach
    direction = training.directions[split.column] if len(training.directions) else 0
    if not direction or split.threshold == np.inf:  # or only gaps go right
        return reach, reach
    left_mean = _bounded_mean(training, work.order[branch.start : middle], reach)
    right_mean = _bounded_mean(training, work.order[middle : branch.end], reach)
    border = (left_mean + right_mean) / 2
    lower = Reach(reach.low, border)
    upper = Reach(border, reach.high)
    return (lower, upper) if direction > 0 else (upper, lower)


@helper
def _keep_to_bounds(work: Workspace, training: BinnedRows, branch: Branch, value: Array) -> None:
    """Clip the branch's value, and tell the search its bounds."""
    low, high = branch.reach
    last = len(value) - 1
    value[last] = clipped(value[last], low, high)
    origin = 0.0
    if training.n_classes == 2:
        value[0] = 1 - value[1]
    else:
        origin = training.y[work.order[branch.start]]  # as in `gather_numbers`
    leeway = work.scratch.leeway
    leeway[IS_BOUNDED] = _is_bounded(branch)
    leeway[LOW] = low - origin
    leeway[HIGH] = high - origin


@helper
def _examine(
    draft: Draft, work: Workspace, training: BinnedRows, limits: Limits, branch: Branch
) -> Examined:
    """The branch's value goes in the first unused row of the draft."""
    rows = work.order[branch.start : branch.end]
    value = draft.values[draft.used[VALUES]]
    if training.n_classes == PAIR:
        width = gather_two_classes(work.scratch, work.gathered, training, rows, value)
    elif training.n_classes:
        width = gather_classes(work.scratch, work.gathered, training, rows, value)
    else:
        width = gather_numbers(work.scratch, work.gathered, training, rows, value)
    if len(training.directions):
        _keep_to_bounds(work, training, branch, value)

    fewest_rows = max(limits.min_split, 2 * limits.min_leaf)
    if width <= PURE or branch.depth >= limits.max_depth or len(rows) < fewest_rows:
        return Examined(split=no_split(), width=width, n_constant=branch.n_constant)
    node = NodeRows(rows=rows, gathered=work.gathered, width=width, n_constant=branch.n_constant)
    search = Search(
        scratch=work.scratch, bins=training.bins, limits=limits, node=node, columns=work.columns
    )
    split, n_constant = best_split(search)
    return Examined(split=split, width=width, n_constant=n_constant)


@helper
def _make_root_the_first_value(draft: Draft, leaf_of_row: Array) -> None:
    """A tree without splits answers with its first value."""
    leaf = ~draft.children[ABOVE_ROOT, LEFT]
    for k in range(draft.values.shape[1]):
        draft.values[0, k] = draft.values[leaf, k]
    draft.used[VALUES] = 1
    for row in range(len(leaf_of_row)):
        leaf_of_row[row] = 0


@allocating_helper
def _finish(draft: Draft) -> Tree:
    n_splits = draft.used[SPLITS]
    children = draft.children[:n_splits].copy()
    return Tree(
        column=draft.column[:n_splits].copy(),
        threshold=draft.threshold[:n_splits].copy(),
        children=children,
        flags=draft.flags[:n_splits].copy(),
        masks=draft.masks[: draft.used[MASKS]].copy(),
        values=draft.values[: draft.used[VALUES]].copy(),
        gains=draft.gains,
        leaf_rows=list_leaf_rows(children, draft.child_rows, draft.child_rows[ABOVE_ROOT, LEFT]),
    )


@kernel
def grow(training: BinnedRows, limits: Limits, seed: int, leaf_of_row: Array, stop: Array) -> Tree:
    """Grow a tree, which is left unfinished if `stop[0]` is set meanwhile.

    Unless `leaf_of_row` is empty, it receives the leaf of each row that has weight.
    """
    work = _new_workspace(training, seed, leaf_of_row)
    n_rows = len(work.order)
    draft = _new_draft(training, min(n_rows, 1 << min(limits.max_depth, DEEP)))

    anywhere = Reach(-np.inf, np.inf)
    pending = [
        Branch(
            start=0, end=n_rows, depth=0, parent=ABOVE_ROOT, side=LEFT, reach=anywhere, n_constant=0
        )
    ]
    while pending and not stop[0]:
        branch = pending.pop()
        if branch.end - branch.start == 1 and not _is_bounded(branch):
            _add_leaf_of_one_row(draft, work, training, branch)
            continue
        split, width, n_constant = _examine(draft, work, training, limits, branch)
        if split.column == NO_COLUMN:
            _add_leaf(draft, work, training, branch, width)
            continue
        parent = draft.used[SPLITS]
        middle = _add_split(draft, work, training, branch, split)
        left, right = _reaches_of_children(work, training, branch, split, middle)
        depth = branch.depth + 1
        pending.append(
            Branch(
                start=middle,
                end=branch.end,
                depth=depth,
                parent=parent,
                side=RIGHT,
                reach=right,
                n_constant=n_constant,
            )
        )
        pending.append(
            Branch(
                start=branch.start,
                end=middle,
                depth=depth,
                parent=parent,
                side=LEFT,
                reach=left,
                n_constant=n_constant,
            )
        )

    if not draft.used[SPLITS] and not stop[0]:
        _make_root_the_first_value(draft, leaf_of_row)
    return _finish(draft)
