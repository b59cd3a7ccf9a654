"""Searching a column of numbers in a node of few rows, which most nodes of a full tree are.

Every row's code is tried as the cut, by comparing it with all the others. That is more arithmetic
than a histogram needs, but it is done in lanes, and has no branch for the processor to guess.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from workbench.engine.trees.kernels.bins import N_CODES, Bins
from workbench.engine.trees.kernels.cart_cuts import (
    NO_GAIN,
    TIE,
    bounds_of,
    is_right_heavier,
    weight_in,
)
from workbench.engine.trees.kernels.cart_histogram import NodeRows, columns_of
from workbench.engine.trees.kernels.cart_workspace import (
    ENTROPY,
    FEW_ROWS,
    GINI,
    PAIR,
    Limits,
    Scratch,
)
from workbench.engine.trees.kernels.jit import helper, unsigned
from workbench.engine.trees.kernels.lanes import N_LANES, full, largest, load, store, where
from workbench.engine.trees.kernels.splitting import ANY_CUT
from workbench.runtime.answer import Array

CONSTANT = -math.inf  # in place of the gain of a column whose rows all have one code


class CodeCut(NamedTuple):
    last_left: int  # both are codes
    first_right: int
    right_is_heavier: bool


@helper
def suits_few_rows(limits: Limits, node: NodeRows) -> bool:
    is_by_variance = node.width == PAIR and limits.criterion != ENTROPY
    return len(node.rows) <= FEW_ROWS and is_by_variance and not limits.random_cuts


@helper
def gather_codes(node: NodeRows, bins: Bins, batch: Array) -> None:
    """Fill in `gathered.codes` for the columns of the batch."""
    columns = columns_of(batch)
    for i in range(len(node.rows)):
        codes = bins.by_row[node.rows[i]]
        for column in columns:
            node.gathered.codes[column, i] = codes[column]


@helper
def is_plain(bins: Bins, node: NodeRows, column: int) -> bool:
    """Whether the column is of numbers, and has no gaps in this node."""
    if bins.is_category[column]:
        return False
    if bins.has_gaps[column]:
        for i in range(len(node.rows)):
            if node.gathered.codes[column, i] == bins.sizes[column]:
                return False
    return True


@helper
def score_cuts(scratch: Scratch, limits: Limits, node: NodeRows, column: int) -> float:
    """Fill in the column's `gathered.gains`, and return the best, NO_GAIN or CONSTANT.

    Lanes past the last row hold codes of earlier nodes. Any code is a cut, so they do no harm.
    """
    gathered = node.gathered
    codes = gathered.codes[column]
    bounds = bounds_of(scratch, limits, PAIR, ANY_CUT, NO_GAIN)
    weight = weight_in(scratch.total, 0, PAIR, limits.criterion)
    total_y = scratch.total[1]
    has_classes = limits.criterion == GINI
    scale = (2.0 if has_classes else 1.0) / weight

    best = full(CONSTANT)
    for start in range(0, len(node.rows), N_LANES):
        cuts = load(codes, start)
        left_first = full(0.0)
        left_y = full(0.0)
        left_rows = full(0.0)
        for i in range(len(node.rows)):
            goes_left = cuts >= codes[i]
            left_first = where(goes_left, left_first + gathered.first[i], left_first)
            left_y = where(goes_left, left_y + gathered.second[i], left_y)
            left_rows = where(goes_left, left_rows + 1.0, left_rows)

        left_weight = left_first + left_y if has_classes else left_first
        right_weight = full(weight) - left_weight
        spread = left_y * weight - left_weight * total_y
        gains = spread * spread / (left_weight * right_weight) * scale
        has_rows = (left_rows >= bounds.fewest_left) & (left_rows <= bounds.most_left)
        has_weight = (left_weight > bounds.least_weight) & (right_weight > bounds.least_weight)
        parts_rows = (left_rows >= 1.0) & (left_rows <= scratch.total[2] - 1)
        otherwise = where(parts_rows, full(NO_GAIN), full(CONSTANT))
        gains = where(has_rows & has_weight, gains, otherwise)
        store(gathered.gains[column], start, gains)
        best = where(gains > best, gains, best)
    return largest(best)


@helper
def find_cut(scratch: Scratch, limits: Limits, node: NodeRows, column: int, gain: float) -> CodeCut:
    """The first cut for which `score_cuts` found that gain. It fills in `scratch.goes_right`."""
    gathered = node.gathered
    codes = gathered.codes[column]
    gains = gathered.gains[column]
    last_left = N_CODES
    for i in range(len(node.rows)):
        is_worse = gains[i] * (1 + TIE) < gain
        last_left = min(last_left, int(codes[i]) + N_CODES * is_worse)

    second_as_weight = 1.0 if limits.criterion == GINI else 0.0
    first_right = N_CODES
    left_weight = 0.0
    for i in range(len(node.rows)):
        code = int(codes[i])
        is_left = code <= last_left
        scratch.goes_right[unsigned(code)] = not is_left
        first_right = min(first_right, code + N_CODES * is_left)
        left_weight += is_left * (gathered.first[i] + second_as_weight * gathered.second[i])
    weight = weight_in(scratch.total, 0, PAIR, limits.criterion)
    return CodeCut(last_left, first_right, is_right_heavier(left_weight, weight))
