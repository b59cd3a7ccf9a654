"""Finding a node's best split, column by column.

Each `try_` function returns the better of `best` and its own column's split. Whichever that is,
`Scratch.goes_right` then belongs to it.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from workbench.engine.trees.kernels.bins import N_CODES, Bins
from workbench.engine.trees.kernels.cart_cuts import NO_GAIN, TIE, Cut, best_cut, weight_in
from workbench.engine.trees.kernels.cart_few_rows import (
    CONSTANT,
    find_cut,
    gather_codes,
    is_plain,
    score_cuts,
    suits_few_rows,
)
from workbench.engine.trees.kernels.cart_histogram import (
    NodeRows,
    clear_histogram,
    fill_for_pair,
    fill_histograms,
    list_bins,
)
from workbench.engine.trees.kernels.cart_workspace import (
    COLUMNS_IN_BATCH,
    DIRECTION,
    GAPS_ALONE,
    Filled,
    Limits,
    Scratch,
    cells_per_bin,
)
from workbench.engine.trees.kernels.chance import next_uniform
from workbench.engine.trees.kernels.jit import helper, signed
from workbench.engine.trees.kernels.splitting import ANY_CUT, NO_CUT, insert_by_key
from workbench.runtime.answer import Array
from workbench.runtime.trees import BY_CATEGORY, GAP_RIGHT

NO_COLUMN = -1
UNSETTLED = -1  # in place of the flags of a split of which only the gain is known yet
CLASS_ORDERINGS = 4  # how many of many classes are tried as the key that sorts the categories


class Split(NamedTuple):
    column: int
    gain: float
    threshold: float  # 0 for categories
    flags: int


class Columns(NamedTuple):
    order: Array
    directions: Array  # as in BinnedRows


class Search(NamedTuple):
    scratch: Scratch
    bins: Bins
    limits: Limits
    node: NodeRows
    columns: Columns


@helper
def no_split() -> Split:
    return Split(column=NO_COLUMN, gain=NO_GAIN, threshold=0.0, flags=0)


@helper
def _beats(cut: Cut, best: Split) -> bool:
    return cut.last_left >= 0 and cut.gain > best.gain * (1 + TIE)


@helper
def _mark_sides(scratch: Scratch, n_occupied: int, cut: Cut) -> None:
    for position in range(n_occupied):
        scratch.goes_right[scratch.order[position]] = position > cut.last_left


@helper
def _draw_cut(scratch: Scratch, low: Array, high: Array, n_bins: int) -> tuple[float, int]:
    """A random threshold among the first `n_bins` occupied bins, and the position of its cut."""
    order = scratch.order
    share = next_uniform(scratch.random_state)
    threshold = high[order[0]] * (1 - share) + low[order[n_bins - 1]] * share
    position = 0
    while position < n_bins - 2 and low[order[position + 1]] <= threshold:
        position += 1
    return threshold, position


@helper
def _move_last_to_front(order: Array, count: int) -> None:
    last = order[count - 1]
    for position in range(count - 1, 0, -1):
        order[position] = order[position - 1]
    order[0] = last


@helper
def _threshold_between(below: float, above: float, drawn: float, is_random: bool) -> float:
    threshold = max(drawn, below) if is_random else below / 2 + above / 2
    if below <= threshold < above:
        return threshold
    return below  # neighbouring floats have no midpoint


@helper
def _try_numbers(
    scratch: Scratch, bins: Bins, limits: Limits, filled: Filled, best: Split
) -> Split:
    """Gaps are tried on the right, and then on the left."""
    column, _, _, n_occupied = filled
    order = scratch.order
    low = bins.low[column]
    high = bins.high[column]
    gap = bins.sizes[column]
    has_gaps = signed(order[n_occupied - 1]) == gap
    n_bins = n_occupied - 1 if has_gaps else n_occupied

    drawn = 0.0
    only = ANY_CUT
    if limits.random_cuts:
        drawn, only = _draw_cut(scratch, low, high, n_bins)

    for gaps_left in range(2 if has_gaps and n_bins > 1 else 1):
        if gaps_left:
            _move_last_to_front(order, n_occupied)
            if limits.random_cuts:
                only += 1
        scratch.leeway[GAPS_ALONE] = n_bins - 1 if has_gaps and not gaps_left else NO_CUT
        cut = best_cut(scratch, limits, filled, only, best.gain)
        if not _beats(cut, best):
            continue
        last_left = signed(order[cut.last_left])
        first_right = signed(order[cut.last_left + 1])
        if last_left == gap:  # the mirror image of gaps alone on the right
            continue
        if first_right == gap:
            threshold = np.inf
        else:
            below = high[last_left]
            threshold = _threshold_between(below, low[first_right], drawn, limits.random_cuts)
        gap_right = not gaps_left if has_gaps else cut.right_is_heavier
        flags = GAP_RIGHT if gap_right else 0
        best = Split(column=column, gain=cut.gain, threshold=threshold, flags=flags)
        _mark_sides(scratch, n_occupied, cut)
    return best


@helper
def _sort_categories(scratch: Scratch, limits: Limits, filled: Filled, key_cell: int) -> None:
    """By their mean target or their share of one class, as `key_cell` says; or else at random."""
    for position in range(filled.n_occupied):
        code = scratch.order[position]
        if limits.random_cuts:
            key = next_uniform(scratch.random_state)
        else:
            cell = signed(code) * cells_per_bin(filled.width)
            weight = weight_in(filled.histogram, cell, filled.width, limits.criterion)
            key = filled.histogram[cell + key_cell] / weight
        insert_by_key(scratch.order, scratch.keys, position, code, key)


@helper
def _try_categories(
    scratch: Scratch, bins: Bins, limits: Limits, filled: Filled, best: Split
) -> Split:
    """Sorted by mean target, the best division of categories is a cut. A gap is one more."""
    column, _, width, n_occupied = filled
    first_key_cell = 1
    n_orderings = 1
    if width > 2:
        first_key_cell = int(next_uniform(scratch.random_state) * width)
        if not limits.random_cuts:
            n_orderings = min(width, CLASS_ORDERINGS)

    for ordering in range(n_orderings):
        _sort_categories(scratch, limits, filled, (first_key_cell + ordering) % width)
        only = ANY_CUT
        if limits.random_cuts:
            only = int(next_uniform(scratch.random_state) * (n_occupied - 1))
        cut = best_cut(scratch, limits, filled, only, best.gain)
        if not _beats(cut, best):
            continue
        for code in range(N_CODES):  # categories that this node never saw follow most rows
            scratch.goes_right[code] = cut.right_is_heavier
        _mark_sides(scratch, n_occupied, cut)
        gap_flag = GAP_RIGHT if scratch.goes_right[bins.sizes[column]] else 0
        best = Split(column=column, gain=cut.gain, threshold=0.0, flags=BY_CATEGORY + gap_flag)
    return best


@helper
def try_column(scratch: Scratch, bins: Bins, limits: Limits, filled: Filled, best: Split) -> Split:
    if bins.is_category[filled.column]:
        return _try_categories(scratch, bins, limits, filled, best)
    return _try_numbers(scratch, bins, limits, filled, best)


@helper
def _draw_batch(order: Array, start: int, end: int, random_state: Array) -> None:
    """Those steps of a shuffle."""
    for position in range(start, end):
        pick = position + int(next_uniform(random_state) * (len(order) - position))
        order[position], order[pick] = order[pick], order[position]


@helper
def _settled(scratch: Scratch, bins: Bins, limits: Limits, node: NodeRows, best: Split) -> Split:
    """With its threshold and its sides, which are worked out only for the winner."""
    column = best.column
    cut = find_cut(scratch, limits, node, column, best.gain)
    below = bins.high[column, cut.last_left]
    above = bins.low[column, cut.first_right]
    threshold = _threshold_between(below, above, drawn=0.0, is_random=False)
    flags = GAP_RIGHT if cut.right_is_heavier else 0
    return Split(column=column, gain=best.gain, threshold=threshold, flags=flags)


@helper
def _try_plain(search: Search, column: int, best: Split) -> tuple[Split, bool]:
    """The better split, and whether the column varies in this node."""
    gain = score_cuts(search.scratch, search.limits, search.node, column)
    if gain >= 0 and gain > best.gain * (1 + TIE):
        best = Split(column=column, gain=gain, threshold=0.0, flags=UNSETTLED)
    return best, gain != CONSTANT


@helper
def _try_histogram(search: Search, column: int, place: int, best: Split) -> tuple[Split, bool]:
    """As `_try_plain`, for the histogram at that place in the batch."""
    scratch, bins, limits, node, columns = search
    filled = list_bins(scratch, node, bins, column, place)
    varies = filled.n_occupied > 1
    if varies:
        if len(columns.directions):
            scratch.leeway[DIRECTION] = columns.directions[column]
        best = try_column(scratch, bins, limits, filled, best)
    clear_histogram(scratch, filled)
    return best, varies


@helper
def _try_batch(search: Search, batch: Array, n_constant: int, best: Split) -> tuple[Split, int]:
    """`batch` is part of the columns' order. Those that do not vary join the front of that."""
    scratch, bins, limits, node, columns = search
    has_few_rows = suits_few_rows(limits, node) and not len(columns.directions)
    if has_few_rows:
        gather_codes(node, bins, batch)
    else:
        fill_histograms(scratch.histograms, node, bins, batch, limits)

    for place in range(len(batch)):
        column = signed(batch[place])
        if has_few_rows and is_plain(bins, node, column):
            best, varies = _try_plain(search, column, best)
        else:
            if has_few_rows:
                alone = batch[place : place + 1]
                fill_for_pair(scratch.histograms[place:], node, bins.by_row, alone)
            best, varies = _try_histogram(search, column, place, best)
        if not varies:
            batch[place] = columns.order[n_constant]
            columns.order[n_constant] = column
            n_constant += 1
    return best, n_constant


@helper
def best_split(search: Search) -> tuple[Split, int]:
    """Draw columns, by shuffling their order, until enough of them vary in this node.

    Also returns how many at the front of that order are now known not to vary.
    """
    scratch, bins, limits, node, columns = search
    order = columns.order
    best = no_split()
    n_constant = node.n_constant
    end = n_constant
    while end < len(order):
        n_wanted = limits.max_columns - (end - n_constant)
        if n_wanted <= 0 and best.column != NO_COLUMN:
            break
        start = end
        end = min(start + max(1, min(n_wanted, COLUMNS_IN_BATCH)), len(order))
        _draw_batch(order, start, end, scratch.random_state)
        best, n_constant = _try_batch(search, order[start:end], n_constant, best)

    if best.flags == UNSETTLED:
        best = _settled(scratch, bins, limits, node, best)
    return best, n_constant
