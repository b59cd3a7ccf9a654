"""The criteria: where to cut a column's occupied bins, once they are in `Scratch.order`."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from workbench.engine.trees.kernels.cart_workspace import (
    DIRECTION,
    ENTROPY,
    FEWEST_CELLS,
    GAPS_ALONE,
    GINI,
    HIGH,
    IS_BOUNDED,
    LOW,
    PAIR,
    SQUARED_ERROR,
    Filled,
    Limits,
    Scratch,
    cells_per_bin,
)
from workbench.engine.trees.kernels.jit import ONE, TWO, helper, signed, unsigned
from workbench.engine.trees.kernels.splitting import NO_CUT, clipped
from workbench.runtime.answer import Array

NO_GAIN = -1e300
# Sums this close, as a share of their size, are tied. The first wins, however rounding fell.
TIE = 1e-10
IMPURITY_TIE = 1e-12  # the same, as a share of the node's weight
LEAST_SHARE = 1e-300  # in place of 0, under a logarithm
NEGLIGIBLE = 1e-14  # a share of the node's weight that may be nothing but rounding


class Cut(NamedTuple):
    gain: float
    last_left: int  # a position in `Scratch.order`, or NO_CUT
    right_is_heavier: bool


class Bounds(NamedTuple):
    """What a cut must keep to."""

    fewest_left: float  # rows
    most_left: float
    least_weight: float  # on either side
    only: int  # the one position that may be cut, or ANY_CUT
    floor: float  # a cut that gains no more may be passed over


@helper
def weight_in(cells: Array, start: int, width: int, criterion: int) -> float:
    """The weight of the bin, or of the node, whose cells begin at `start`."""
    weight = cells[start]
    if criterion != SQUARED_ERROR:
        for k in range(1, width):
            weight += cells[start + k]
    return weight


@helper
def is_right_heavier(left_weight: float, weight: float) -> bool:
    return 2 * left_weight < weight * (1 - TIE)


@helper
def _cut_by_variance(
    scratch: Scratch, filled: Filled, bounds: Bounds, weight: float, has_classes: bool
) -> Cut:
    """Squared error, and two-class Gini, which is twice the squared error of an indicator."""
    histogram = filled.histogram
    total_y = scratch.total[1]
    # A bin's second cell is its weighted target. For classes, it is also part of its weight.
    second_as_weight = 1.0 if has_classes else 0.0
    scale = (2.0 if has_classes else 1.0) / weight
    to_beat = bounds.floor / scale
    best_gain = 0.0
    best_position = NO_CUT
    best_left_weight = 0.0
    left_rows = 0.0
    left_weight = 0.0
    left_y = 0.0
    for position in range(filled.n_occupied - 1):
        cell = scratch.order[position] * unsigned(FEWEST_CELLS)
        weighted_y = histogram[cell + ONE]
        left_weight += histogram[cell] + second_as_weight * weighted_y
        left_y += weighted_y
        left_rows += histogram[cell + TWO]
        right_weight = weight - left_weight
        # Only a new best costs a division.
        numerator = (left_y * weight - total_y * left_weight) ** 2
        if numerator <= to_beat * (left_weight * right_weight):
            continue

        has_rows = (bounds.fewest_left <= left_rows) & (left_rows <= bounds.most_left)
        has_weight = (right_weight > bounds.least_weight) & (left_weight > bounds.least_weight)
        is_allowed = (bounds.only < 0) | (position == bounds.only)
        if has_rows & has_weight & is_allowed:
            best_gain = numerator / (left_weight * right_weight)
            to_beat = best_gain * (1 + TIE)
            best_position = position
            best_left_weight = left_weight
    return Cut(
        gain=best_gain * scale,
        last_left=best_position,
        right_is_heavier=is_right_heavier(best_left_weight, weight),
    )


@helper
def _x_log_x(x: float) -> float:
    return x * np.log(x) if x > 0 else 0.0


@helper
def _entropy_gain(
    scratch: Scratch, width: int, unsplit: float, weight: float, left_weight: float
) -> float:
    gain = _x_log_x(weight) - unsplit - _x_log_x(left_weight) - _x_log_x(weight - left_weight)
    for k in range(width):
        gain += _x_log_x(scratch.left[k]) + _x_log_x(scratch.total[k] - scratch.left[k])
    return gain


@helper
def _cut_by_impurity(scratch: Scratch, filled: Filled, bounds: Bounds, criterion: int) -> Cut:
    """Entropy, and Gini among more than two classes."""
    _, histogram, width, n_occupied = filled
    total = scratch.total
    left = scratch.left
    weight = weight_in(total, 0, width, criterion)
    unsplit = 0.0  # the node's own term in the gain
    for k in range(width):
        left[k] = 0.0
        unsplit += total[k] ** 2 if criterion == GINI else _x_log_x(total[k])
    if criterion == GINI:
        unsplit /= weight

    best_gain = NO_GAIN
    best_position = NO_CUT
    best_left_weight = 0.0
    left_rows = 0.0
    for position in range(n_occupied - 1):
        cell = scratch.order[position] * unsigned(cells_per_bin(width))
        left_rows += histogram[cell + unsigned(width)]
        left_weight = 0.0
        left_squares = 0.0
        right_squares = 0.0
        for k in range(width):
            left[k] += histogram[cell + unsigned(k)]
            left_weight += left[k]
            left_squares += left[k] ** 2
            right_squares += (total[k] - left[k]) ** 2
        right_weight = weight - left_weight

        if left_rows < bounds.fewest_left or left_rows > bounds.most_left:
            continue
        if min(left_weight, right_weight) <= bounds.least_weight:
            continue
        if bounds.only >= 0 and position != bounds.only:
            continue
        if criterion == ENTROPY:
            gain = _entropy_gain(scratch, width, unsplit, weight, left_weight)
        else:
            gain = left_squares / left_weight + right_squares / right_weight - unsplit
        if gain > best_gain + weight * IMPURITY_TIE:
            best_gain = gain
            best_position = position
            best_left_weight = left_weight
    return Cut(
        gain=max(best_gain, 0.0),
        last_left=best_position,
        right_is_heavier=is_right_heavier(best_left_weight, weight),
    )


@helper
def _merit(answer: float, weight: float, weighted_y: float, criterion: int) -> float:
    """How well one answer suits some rows: their loss, negated, less what no answer changes."""
    if criterion == ENTROPY:
        of_second = weighted_y * np.log(max(answer, LEAST_SHARE))
        return of_second + max(weight - weighted_y, 0.0) * np.log(max(1 - answer, LEAST_SHARE))
    scale = 2.0 if criterion == GINI else 1.0
    return scale * answer * (2 * weighted_y - weight * answer)


@helper
def _cut_in_order(
    scratch: Scratch, filled: Filled, bounds: Bounds, weight: float, criterion: int
) -> Cut:
    """For numbers or two classes, where the sides' answers must keep to `scratch.leeway`."""
    _, histogram, _, n_occupied = filled
    leeway = scratch.leeway
    low = leeway[LOW]
    high = leeway[HIGH]
    total_y = scratch.total[1]
    unsplit = _merit(clipped(total_y / weight, low, high), weight, total_y, criterion)
    best = Cut(gain=abs(unsplit) * TIE, last_left=NO_CUT, right_is_heavier=False)
    left_rows = 0.0
    left_weight = 0.0
    left_y = 0.0
    for position in range(n_occupied - 1):
        cell = signed(scratch.order[position]) * FEWEST_CELLS
        left_weight += weight_in(histogram, cell, 2, criterion)
        left_y += histogram[cell + 1]
        left_rows += histogram[cell + 2]
        right_weight = weight - left_weight
        if left_rows < bounds.fewest_left or left_rows > bounds.most_left:
            continue
        if min(left_weight, right_weight) <= bounds.least_weight:
            continue
        if bounds.only >= 0 and position != bounds.only:
            continue

        left = clipped(left_y / left_weight, low, high)
        right = clipped((total_y - left_y) / right_weight, low, high)
        if leeway[DIRECTION] * (right - left) < 0 and position != leeway[GAPS_ALONE]:
            continue
        gain = _merit(left, left_weight, left_y, criterion) - unsplit
        gain += _merit(right, right_weight, total_y - left_y, criterion)
        if left != right and gain > best.gain * (1 + TIE):
            right_is_heavier = is_right_heavier(left_weight, weight)
            best = Cut(gain=gain, last_left=position, right_is_heavier=right_is_heavier)
    return best


@helper
def bounds_of(scratch: Scratch, limits: Limits, width: int, only: int, floor: float) -> Bounds:
    weight = weight_in(scratch.total, 0, width, limits.criterion)
    return Bounds(
        fewest_left=float(limits.min_leaf),
        most_left=scratch.total[width] - limits.min_leaf,
        least_weight=max(weight * NEGLIGIBLE, limits.min_weight),
        only=only,
        floor=floor,
    )


@helper
def best_cut(scratch: Scratch, limits: Limits, filled: Filled, only: int, floor: float) -> Cut:
    """The cut that gains most, or the one at position `only` unless that is ANY_CUT."""
    weight = weight_in(scratch.total, 0, filled.width, limits.criterion)
    bounds = bounds_of(scratch, limits, filled.width, only, floor)
    if scratch.leeway[IS_BOUNDED] or scratch.leeway[DIRECTION]:
        return _cut_in_order(scratch, filled, bounds, weight, limits.criterion)
    if filled.width == PAIR and limits.criterion != ENTROPY:
        return _cut_by_variance(scratch, filled, bounds, weight, limits.criterion == GINI)
    return _cut_by_impurity(scratch, filled, bounds, limits.criterion)
