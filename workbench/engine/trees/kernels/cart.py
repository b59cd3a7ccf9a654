"""Kernels that grow one classification or regression tree, depth first.

A node's histogram has `width + 1` cells a bin: the weight of each class that is present in the node (for numbers,
the weight and the weighted target), then the number of rows. Only occupied bins are scanned and cleared, which is
what keeps the many small nodes of a full tree cheap.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import intrinsic

from workbench.engine.trees.binning import Bins
from workbench.engine.trees.kernels.jit import inner, kernel
from workbench.runtime.answer import Array
from workbench.runtime.trees import BY_CATEGORY, GAP_RIGHT, MASK_BYTES

GINI, ENTROPY, SQUARED_ERROR = range(3)
NO_SPLIT = -1e300
SPARSE_NODE = (
    160  # below this many rows, noting bins as they fill beats looking through all of them
)
CLASS_ORDERINGS = (
    4  # with many classes, how many are tried as the key that sorts a column's categories
)


class Limits(NamedTuple):
    criterion: int
    max_depth: int
    min_split: int
    min_leaf: int
    max_columns: int
    random_cuts: bool
    min_weight: float  # of a leaf


class Scratch(NamedTuple):
    histogram: Array
    order: Array  # the occupied bins, in the order in which they are scanned
    keys: Array
    total: Array  # the node's own cells
    left: Array
    side: Array  # for the best split so far: 1 where a bin goes right
    best: Array  # its gain, threshold and flags
    seen: Array
    random: Array


@intrinsic
def _lowest_bit(_context: Any, _word: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], context.get_constant(types.boolean, False))

    return types.int64(types.uint64), emit


@inner
def _uniform(state: Array) -> float:
    """SplitMix64, carried in an array so that a tree depends on its seed alone."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    z = state[0]
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64((z ^ (z >> np.uint64(31))) >> np.uint64(11)) / 2.0**53


@inner
def _plogp(x: float) -> float:
    return x * np.log(x) if x > 0 else 0.0


@inner
def _scan(work: Scratch, n: int, width: int, limits: Limits, only: int) -> tuple[float, int, bool]:
    """The best cut of order[:n] (or the cut at `only`): its gain, its last left position, and if right is heavier."""
    histogram, order, total, left = work.histogram, work.order, work.total, work.left
    stride, numbers = np.uint64(width + 1), limits.criterion == SQUARED_ERROR
    weight = total[0]
    for k in range(1, 1 if numbers else width):
        weight += total[k]
    best, where, best_left = NO_SPLIT, -1, 0.0
    rows = on_left = sum_left = 0.0
    least, most, tiny = (
        float(limits.min_leaf),
        total[width] - limits.min_leaf,
        max(weight * 1e-14, limits.min_weight),
    )
    if (
        width == 2 and limits.criterion != ENTROPY
    ):  # two-class Gini is twice the squared error of an indicator
        both = 0.0 if numbers else 1.0
        for at in range(n - 1):
            cell = order[at] * stride
            second = histogram[cell + np.uint64(1)]
            on_left += histogram[cell] + both * second
            sum_left += second
            rows += histogram[cell + np.uint64(2)]
            gain = (sum_left * weight - total[1] * on_left) ** 2 / (on_left * (weight - on_left))
            usable = (least <= rows) & (rows <= most) & (weight - on_left > tiny) & (on_left > tiny)
            if usable & (gain > best * (1 + 1e-10)) & ((only < 0) | (at == only)):
                best, where, best_left = gain, at, on_left
        return best * (1 + both) / weight, where, 2 * best_left < weight * (1 - 1e-10)
    whole = 0.0
    for k in range(width):
        left[k] = 0.0
        whole += total[k] ** 2 / weight if limits.criterion == GINI else _plogp(total[k])
    for at in range(n - 1):
        cell = order[at] * stride
        rows += histogram[cell + np.uint64(width)]
        on_left = sum_left = sum_right = 0.0
        for k in range(width):
            left[k] += histogram[cell + np.uint64(k)]
            on_left += left[k]
            sum_left += left[k] ** 2
            sum_right += (total[k] - left[k]) ** 2
        if (
            rows < least
            or rows > most
            or min(on_left, weight - on_left) <= tiny
            or (only >= 0 and at != only)
        ):
            continue
        gain = sum_left / on_left + sum_right / (weight - on_left) - whole
        if limits.criterion == ENTROPY:
            gain = _plogp(weight) - whole - _plogp(on_left) - _plogp(weight - on_left)
            for k in range(width):
                gain += _plogp(left[k]) + _plogp(total[k] - left[k])
        if gain > best + weight * 1e-12:
            best, where, best_left = gain, at, on_left
    return max(best, 0.0), where, 2 * best_left < weight * (1 - 1e-10)


@inner
def _beats(work: Scratch, gain: float, where: int) -> bool:
    return where >= 0 and gain > work.best[0] * (1 + 1e-10)


@inner
def _try_numbers(
    work: Scratch, n: int, width: int, limits: Limits, gap: int, low: Array, high: Array
) -> bool:
    order, improved = work.order, False
    has_gaps = order[n - 1] == gap
    real = n - has_gaps
    only, drawn = -1, 0.0
    if limits.random_cuts:
        share = _uniform(work.random)
        drawn, only = high[order[0]] * (1 - share) + low[order[real - 1]] * share, 0
        while only < real - 2 and low[order[only + 1]] <= drawn:
            only += 1
    for gaps_first in range(2 if has_gaps and real > 1 else 1):
        if gaps_first:
            for at in range(n - 1, 0, -1):
                order[at] = order[at - 1]
            order[0] = gap
        gain, where, right_heavier = _scan(
            work, n, width, limits, only + gaps_first if only >= 0 else -1
        )
        if not _beats(work, gain, where) or order[where] == gap:
            continue
        below, above = high[order[where]], low[order[where + 1]]
        threshold = max(drawn, below) if limits.random_cuts else below / 2 + above / 2
        if order[where + 1] == gap:
            threshold = np.inf
        elif not below <= threshold < above:  # neighbouring floats have no midpoint
            threshold = below
        gap_right = not gaps_first if has_gaps else right_heavier
        work.best[0], work.best[1], work.best[2] = gain, threshold, GAP_RIGHT * gap_right
        for at in range(n):
            work.side[order[at]] = at > where
        improved = True
    return improved


@inner
def _try_categories(work: Scratch, n: int, width: int, limits: Limits, gap: int) -> bool:
    """Sorted by mean target, the best division of categories is a cut. A gap is one more category."""
    order, keys, improved = work.order, work.keys, False
    first = int(_uniform(work.random) * width) if width > 2 else 1
    for attempt in range(1 if width == 2 or limits.random_cuts else min(width, CLASS_ORDERINGS)):
        for at in range(n):
            code = order[at]
            cell = np.int64(code) * (width + 1)
            weight = work.histogram[cell]
            for k in range(1, 1 if limits.criterion == SQUARED_ERROR else width):
                weight += work.histogram[cell + k]
            key = (
                _uniform(work.random)
                if limits.random_cuts
                else work.histogram[cell + (first + attempt) % width] / weight
            )
            to = at
            while to and keys[to - 1] > key:
                keys[to], order[to] = keys[to - 1], order[to - 1]
                to -= 1
            keys[to], order[to] = key, code
        only = int(_uniform(work.random) * (n - 1)) if limits.random_cuts else -1
        gain, where, right_heavier = _scan(work, n, width, limits, only)
        if _beats(work, gain, where):
            for code in range(256):
                work.side[code] = (
                    right_heavier  # categories that this node never saw follow most rows
                )
            for at in range(n):
                work.side[order[at]] = at > where
            work.best[0], work.best[2] = gain, BY_CATEGORY + GAP_RIGHT * work.side[gap]
            improved = True
    return improved


@inner
def _try_column(work: Scratch, n: int, width: int, limits: Limits, bins: Bins, column: int) -> bool:
    if bins.is_category[column]:
        return _try_categories(work, n, width, limits, bins.sizes[column])
    return _try_numbers(
        work, n, width, limits, bins.sizes[column], bins.low[column], bins.high[column]
    )


@inner
def _list_occupied(work: Scratch, width: int, gap: int) -> int:
    n = 0
    for code in range(gap + 1):
        work.order[np.uint64(n)] = code
        n += work.histogram[np.uint64(code * (width + 1) + width)] > 0
    return n


@inner
def _fill(
    work: Scratch,
    codes: Array,
    rows: Array,
    slots: Array,
    w: Array,
    wy: Array,
    width: int,
    gap: int,
) -> int:
    """Build one column's histogram and list its occupied bins. For classes `wy` is empty."""
    histogram, seen, stride, last = (
        work.histogram,
        work.seen,
        np.uint64(width + 1),
        np.uint64(width),
    )
    sparse = len(rows) < SPARSE_NODE
    for i in range(len(rows)):
        code = np.uint64(codes[rows[i]])
        cell = code * stride
        if len(wy):
            histogram[cell] += w[i]
            histogram[cell + np.uint64(1)] += wy[i]
        else:
            histogram[cell + slots[i]] += w[i]
        histogram[cell + last] += 1.0
        if sparse:
            seen[code >> np.uint64(6)] |= np.uint64(1) << (code & np.uint64(63))
    if not sparse:
        return _list_occupied(work, width, gap)
    n = 0
    for word in range(4):
        bits, seen[word] = seen[word], 0
        while bits:
            work.order[np.uint64(n)] = 64 * word + _lowest_bit(bits)
            bits &= bits - np.uint64(1)
            n += 1
    return n


@inner
def _search(
    work: Scratch, bins: Bins, columns: Array, node: tuple, width: int, limits: Limits
) -> int:
    """Draw columns until enough of them vary in this node. Returns the best one, or -1."""
    rows, slots, w, wy = node
    work.best[0], best, tried = NO_SPLIT, -1, 0
    for at in range(len(columns)):
        pick = at + int(_uniform(work.random) * (len(columns) - at))
        columns[at], columns[pick] = columns[pick], columns[at]
        column = columns[at]
        n = _fill(work, bins.by_column[column], rows, slots, w, wy, width, bins.sizes[column])
        if n > 1:
            tried += 1
            if _try_column(work, n, width, limits, bins, column):
                best = column
        for i in range(n):
            cell = work.order[i] * np.uint64(width + 1)
            work.histogram[cell] = work.histogram[cell + np.uint64(1)] = work.histogram[
                cell + np.uint64(2)
            ] = 0.0
            for k in range(3, width + 1):
                work.histogram[cell + np.uint64(k)] = 0.0
        if tried >= limits.max_columns and best >= 0:
            break
    return best


@inner
def _gather_classes(
    work: Scratch, node: tuple, y: Array, weights: Array, value: Array, slot_of: Array
) -> int:
    """Copy the node's weights and classes, numbering only the classes that are present. Returns how many are."""
    rows, slots, w, _ = node
    for k in range(len(value)):
        value[k] = 0.0
    for i in range(len(rows)):
        w[i], slots[i] = weights[rows[i]], np.uint32(y[rows[i]])
        value[slots[i]] += w[i]
    width, weight = 0, 0.0
    for k in range(len(value)):
        slot_of[k], work.total[width] = width, value[k]
        width += value[k] > 0
        weight += value[k]
    for k in range(len(value)):
        value[k] /= weight
    for i in range(len(rows) if 1 < width < len(value) else 0):
        slots[i] = slot_of[slots[i]]
    work.total[width] = len(rows)
    return width


@inner
def _gather_numbers(work: Scratch, node: tuple, y: Array, weights: Array, value: Array) -> int:
    """Targets are taken from the node's first, so that a large offset costs no precision. Returns 1 if all agree."""
    rows, _, w, wy = node
    origin, weight, total, varied = y[rows[0]], 0.0, 0.0, False
    for i in range(len(rows)):
        w[i] = weights[rows[i]]
        wy[i] = w[i] * (y[rows[i]] - origin)
        weight, total, varied = weight + w[i], total + wy[i], varied | (y[rows[i]] != origin)
    work.total[0], work.total[1], work.total[2], value[0] = (
        weight,
        total,
        len(rows),
        origin + total / weight,
    )
    return 1 + varied


@inner
def _partition(rows: Array, spare: Array, codes: Array, side: Array) -> int:
    """Stable and free of branches: each row is written to both sides, and only one side's cursor moves."""
    lefts = rights = np.uint64(0)
    for i in range(len(rows)):
        row = rows[i]
        right = np.uint64(side[codes[row]])
        rows[lefts] = spare[rights] = row
        lefts, rights = lefts + np.uint64(1) - right, rights + right
    for i in range(np.int64(rights)):
        rows[lefts + np.uint64(i)] = spare[i]
    return int(np.int64(lefts))


@inner
def _pack_mask(work: Scratch, gap: int, mask: Array) -> None:
    for code in range(256):
        mask[code >> 3] |= work.side[min(code, gap)] << (code & 7)


@kernel
def _scratch(width: int, seed: int) -> Scratch:
    return Scratch(
        np.zeros(256 * (width + 1) + 2),
        np.zeros(257, np.uint64),
        np.zeros(256),
        np.zeros(width + 2),
        np.zeros(width),
        np.zeros(256, np.uint8),
        np.zeros(3),
        np.zeros(4, np.uint64),
        np.full(1, seed, np.uint64),
    )


@kernel
def grow(
    bins: Bins,
    y: Array,
    weights: Array,
    n_classes: int,
    limits: Limits,
    seed: int,
    leaf: Array,
    stop: Array,
) -> tuple:
    """The fields of a Tree. If `leaf` is not empty, it receives the leaf of each row that has weight."""
    order, count = np.empty(len(weights) + 1, np.uint32), 0
    for row in range(len(weights)):
        order[count] = row
        count += weights[row] > 0
    most = min(count, 1 << min(limits.max_depth, 40))
    column, threshold = np.empty(most, np.int32), np.empty(most)
    children, flags = np.empty((most + 1, 2), np.int32), np.empty(most, np.uint8)
    masks = np.zeros((most if bins.is_category.any() else 0, MASK_BYTES), np.uint8)
    values, gains = np.empty((n_classes + most + 1, max(n_classes, 1))), np.zeros(len(bins.sizes))
    values[:n_classes] = np.eye(max(n_classes, 1))[:n_classes]  # all pure leaves share these rows
    work, columns, slot_of = (
        _scratch(max(n_classes, 2), seed),
        np.arange(len(bins.sizes)),
        np.zeros(n_classes, np.uint32),
    )
    spare, slots = np.empty(count, np.uint32), np.empty(count, np.uint32)
    w, wy = np.empty(count), np.empty(0 if n_classes else count)
    n_splits, n_masks, n_values = 0, 0, n_classes
    pending = [(0, count, 0, most, 0)]
    while pending and not stop[0]:
        start, end, depth, parent, side = pending.pop()
        rows = order[start:end]
        node = (rows, slots, w, wy)
        if n_classes:
            width = _gather_classes(work, node, y, weights, values[n_values], slot_of)
        else:
            width = _gather_numbers(work, node, y, weights, values[n_values])
        best = -1
        if (
            width > 1
            and depth < limits.max_depth
            and len(rows) >= max(limits.min_split, 2 * limits.min_leaf)
        ):
            best = _search(work, bins, columns, node, width, limits)
        if best < 0:
            value = int(y[rows[0]]) if n_classes and width == 1 else n_values
            n_values += value == n_values
            children[parent, side] = ~value
            for i in range(len(rows) if len(leaf) else 0):
                leaf[rows[i]] = value
            continue
        children[parent, side] = n_splits
        column[n_splits], threshold[n_splits], flags[n_splits] = best, work.best[1], work.best[2]
        gains[best] += work.best[0]
        if bins.is_category[best]:
            _pack_mask(work, bins.sizes[best], masks[n_masks])
            threshold[n_splits] = n_masks
            n_masks += 1
        middle = start + _partition(rows, spare, bins.by_column[best], work.side)
        pending.append((middle, end, depth + 1, n_splits, 1))
        pending.append((start, middle, depth + 1, n_splits, 0))
        n_splits += 1
    if not n_splits and not stop[0]:  # a tree without splits answers with its first value
        values[0], n_values = values[~children[most, 0]].copy(), 1
        leaf[:] = 0
    return (
        column[:n_splits].copy(),
        threshold[:n_splits].copy(),
        children[:n_splits].copy(),
        flags[:n_splits].copy(),
        masks[:n_masks].copy(),
        values[:n_values].copy(),
        gains,
    )


@inner
def weigh_bins(by_column: Array, y: Array, weights: Array, histograms: Array) -> None:
    """Add each row's weight to histograms[column, class, bin]. Four columns share one read of the row."""
    whole = len(by_column) // 4 * 4
    for c in range(0, whole, 4):
        a, b, d, e = by_column[c], by_column[c + 1], by_column[c + 2], by_column[c + 3]
        ha, hb, hd, he = histograms[c], histograms[c + 1], histograms[c + 2], histograms[c + 3]
        for row in range(len(y)):
            weight, k = weights[row], np.uint32(y[row])
            ha[k, a[row]] += weight
            hb[k, b[row]] += weight
            hd[k, d[row]] += weight
            he[k, e[row]] += weight
    for c in range(whole, len(by_column)):
        for row in range(len(y)):
            histograms[c, np.uint32(y[row]), by_column[c, row]] += weights[row]


@kernel
def cut_stump(bins: Bins, histograms: Array, limits: Limits, seed: int) -> tuple:
    """The best single split, from `weigh_bins`: its column or -1, each bin's side, its mask, and Scratch.best."""
    width = histograms.shape[1]
    work, best = _scratch(width, seed), -1
    work.best[0] = NO_SPLIT
    for column in range(len(histograms)):
        work.total[:] = 0.0
        for code in range(bins.sizes[column] + 1):
            cell, occupied = code * (width + 1), False
            for k in range(width):
                work.histogram[cell + k] = histograms[column, k, code]
                work.total[k] += histograms[column, k, code]
                occupied |= histograms[column, k, code] > 0
            work.histogram[cell + width] = occupied
            work.total[width] += occupied
        n = _list_occupied(work, width, bins.sizes[column])
        if n > 1 and _try_column(work, n, width, limits, bins, column):
            best = column
    mask = np.zeros((1 if best >= 0 and bins.is_category[best] else 0, MASK_BYTES), np.uint8)
    if len(mask):
        _pack_mask(work, bins.sizes[best], mask[0])
        work.best[1] = 0
    return best, work.side, mask, work.best
