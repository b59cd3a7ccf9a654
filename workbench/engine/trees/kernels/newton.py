"""Kernels that grow one gradient-boosting tree, on a team of threads that meet at barriers.

Gradients are scaled to integers, so that sums are exact: a sibling's histogram by subtraction loses nothing, and the
tree is the same for any size of team. A cell is two int64s, added as one vector: the gradient, and the hessian with
the row count in its low bits. Each thread owns a share of the rows while histograms are built, and a share of the
columns while they are searched.
"""

from __future__ import annotations

import sys
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from workbench.engine.trees.binning import Bins
from workbench.engine.trees.kernels.jit import inner, kernel
from workbench.runtime.answer import Array
from workbench.runtime.trees import BY_CATEGORY, GAP_RIGHT, MASK_BYTES

# Columns of Workspace.nodes.
SUM_G, SUM_H, DEPTH, SLOT, CHILD, FINDER, COLUMN = range(7)
# Columns of Workspace.found.
LEFT_G, LEFT_H, FOUND_COLUMN, CUT, FLAGS = range(5)
# Entries of Workspace.counts.
N_NODES, N_WAVE, N_SLOTS = range(3)
CATEGORY_SMOOTHING = (
    10.0  # rows of no effect added to each category, or rare ones would lead every ordering
)
MAX_WAVE = 64


class Settings(NamedTuple):
    max_depth: int
    max_leaves: int
    best_first: bool
    min_leaf: int
    l2: float
    subsample: float
    columns_per_split: int
    random_cuts: bool
    count_bits: int


class Workspace(NamedTuple):
    offsets: Array  # where each column's bins start in a histogram
    cells: Array  # rows × 2
    order: Array
    spare: Array
    spans: Array  # thread × node × (start, end) in `order`
    histograms: Array  # slot × bins × 2
    partial: Array  # (thread - 1) × wave × bins × 2
    nodes: Array
    found: Array  # thread × node: the best split among that thread's columns
    gains: Array  # thread × node
    sides: Array  # thread × node × bin: 1 where it goes right
    wave: Array  # the nodes being split
    counts: Array
    peaks: Array  # thread × (largest gradient, largest hessian)
    columns: Array  # thread × columns, for drawing
    ranking: Array  # thread × 256, for sorting categories
    keys: Array
    barrier: Array
    leaf: Array  # the node that each row ends in


def _address(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    return builder.gep(context.make_array(array_type)(context, builder, array).data, [index])


@intrinsic
def _add_cell(_context: Any, cells: Any, _at: Any, _g: Any, _h: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pair = ir.VectorType(ir.IntType(64), 2)
        first = _address(
            context, builder, signature.args[0], args[0], builder.add(args[1], args[1])
        )
        address, added = builder.bitcast(first, pair.as_pointer()), ir.Constant(pair, ir.Undefined)
        for lane in range(2):
            added = builder.insert_element(added, args[2 + lane], ir.Constant(ir.IntType(32), lane))
        builder.store(builder.add(builder.load(address, align=8), added), address, align=8)
        return context.get_dummy_value()

    return types.void(cells, types.int64, types.int64, types.int64), emit


@intrinsic
def _prefetch(_context: Any, array: Any, _at: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = builder.bitcast(
            _address(context, builder, signature.args[0], *args), cgutils.voidptr_t
        )
        word = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
        prefetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(prefetch, [address, word(0), word(3), word(1)])
        return context.get_dummy_value()

    return types.void(array, types.int64), emit


@intrinsic
def _atomic_add(_context: Any, counter: Any, _amount: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = _address(context, builder, signature.args[0], args[0], ir.IntType(64)(0))
        return builder.atomic_rmw("add", address, args[1], "seq_cst")

    return types.int64(counter, types.int64), emit


@intrinsic
def _give_way(_context: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, _args: Any) -> Any:
        name = "SwitchToThread" if sys.platform == "win32" else "sched_yield"
        kind = ir.FunctionType(ir.IntType(32), [])
        builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [])
        return context.get_dummy_value()

    return types.void(), emit


@inner
def _meet(barrier: Array, size: int) -> None:
    """Spin, because waking a sleeping thread takes longer than most steps do."""
    if size > 1:
        everyone, spins = (_atomic_add(barrier, 1) // size + 1) * size, 0
        while _atomic_add(barrier, 0) < everyone:
            spins += 1
            if spins > 500:
                _give_way()


@inner
def _chance(seed: int, first: int, second: int) -> float:
    """A uniform draw that depends only on its arguments, and so not on which thread asks."""
    z = np.uint64(seed) + np.uint64(first) * np.uint64(0x9E3779B97F4A7C15)
    z += np.uint64(second) * np.uint64(0xD1B54A32D192ED03)
    z = (z ^ (z >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
    z = (z ^ (z >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
    return np.int64((z ^ (z >> np.uint64(32))) >> np.uint64(11)) / 2.0**53


@inner
def _units(work: Workspace, settings: Settings, size: int) -> tuple[float, float]:
    """What one integer step of gradient and of hessian is worth, such that no sum can overflow."""
    peak_g = peak_h = 1e-200
    for rank in range(size):
        peak_g, peak_h = max(peak_g, work.peaks[rank, 0]), max(peak_h, work.peaks[rank, 1])
    rows = len(work.order)
    return peak_g * rows / 2.0**60, peak_h * rows / 2.0 ** (61 - settings.count_bits)


@inner
def _fill(histogram: Array, by_row: Array, offsets: Array, cells: Array, rows: Array) -> None:
    for at in range(len(histogram)):
        histogram[at, 0] = histogram[at, 1] = 0
    width, last = by_row.shape[1], len(rows) - 1
    for i in range(len(rows)):
        ahead = np.int64(rows[np.uint64(min(i + 12, last))])
        _prefetch(by_row, ahead * width)
        _prefetch(by_row, ahead * width + width - 1)
        _prefetch(cells, 2 * ahead)
        row = rows[i]
        g, h, codes = cells[row, 0], cells[row, 1], by_row[row]
        if h:
            for c in range(0, width - 3, 4):
                u = np.uint64(c)
                for step in (np.uint64(0), np.uint64(1), np.uint64(2), np.uint64(3)):
                    _add_cell(histogram, offsets[u + step] + codes[u + step], g, h)
            for c in range(width // 4 * 4, width):
                _add_cell(histogram, offsets[np.uint64(c)] + codes[np.uint64(c)], g, h)


@inner
def _scan(
    cells: Array, start: tuple, total: tuple, terms: tuple, floor: float, only: int
) -> tuple[float, int, int, int]:
    """The cut whose G²/H sum beats `floor`: that sum, its last left bin or -1, and the left sums."""
    bits, min_leaf, l2 = terms
    (g, h), mask = start, (1 << bits) - 1
    best, where, best_g, best_h = floor, -1, 0, 0
    most = (total[1] & mask) - min_leaf
    for at in range(len(cells)):
        g, h = g + cells[at, 0], h + cells[at, 1]
        left, right = (h >> bits) + l2, ((total[1] - h) >> bits) + l2
        above = float(g) ** 2 * right + float(total[0] - g) ** 2 * left
        if (
            above > best * left * right
            and min_leaf <= h & mask <= most
            and cells[at, 1]
            and (only < 0 or at >= only)
        ):
            best, where, best_g, best_h = above / (left * right), at, g, h
        if only >= 0 and at >= only and cells[at, 1]:
            break
    return best, where, best_g, best_h


@inner
def _search_categories(
    work: Workspace, rank: int, node: int, cells: Array, terms: tuple, floor: float
) -> float:
    bits, min_leaf, l2 = terms
    total_g, total_h, mask = work.nodes[node, SUM_G], work.nodes[node, SUM_H], (1 << bits) - 1
    ranking, keys, n = work.ranking[rank], work.keys[rank], 0
    smoothing = CATEGORY_SMOOTHING * (total_h >> bits) / (total_h & mask)
    mean = total_g / ((total_h >> bits) + l2)
    for code in range(len(cells)):
        if cells[code, 1]:
            key, to = (
                (cells[code, 0] + mean * smoothing) / ((cells[code, 1] >> bits) + smoothing),
                n,
            )
            while to and keys[to - 1] > key:
                keys[to], ranking[to] = keys[to - 1], ranking[to - 1]
                to -= 1
            keys[to], ranking[to] = key, code
            n += 1
    # Choosing an order is itself a fit to the rows, so a column of many categories must gain more to win.
    unsplit, handicap = total_g * mean, 1 + np.log2(max(n, 2) / 2) / 4
    best, where, g, h = floor, -1, 0, 0
    for at in range(n - 1):
        g, h = g + cells[ranking[at], 0], h + cells[ranking[at], 1]
        score = float(g) ** 2 / ((h >> bits) + l2) + float(total_g - g) ** 2 / (
            ((total_h - h) >> bits) + l2
        )
        score = unsplit + (score - unsplit) / handicap
        if score > best and min_leaf <= h & mask <= (total_h & mask) - min_leaf:
            best, where = score, at
            work.found[rank, node, LEFT_G], work.found[rank, node, LEFT_H] = g, h
    if where >= 0:
        side = work.sides[rank, node]
        for code in range(256):
            side[code] = 2 * (work.found[rank, node, LEFT_H] & mask) < total_h & mask
        for at in range(n):
            side[ranking[at]] = at > where
        work.found[rank, node, FLAGS] = BY_CATEGORY + GAP_RIGHT * side[len(cells) - 1]
    return best


@inner
def _search_numbers(
    work: Workspace, rank: int, node: int, cells: Array, terms: tuple, floor: float, draw: float
) -> float:
    total, gap, mask = (
        (work.nodes[node, SUM_G], work.nodes[node, SUM_H]),
        len(cells) - 1,
        (1 << terms[0]) - 1,
    )
    only, best, found = -1, floor, work.found[rank, node]
    if draw >= 0:
        first, last = 0, gap - 1
        while first < last and not cells[first, 1]:
            first += 1
        while last > first and not cells[last, 1]:
            last -= 1
        only = first + int(draw * (last - first))
    for gaps_left in range(2 if cells[gap, 1] else 1):
        start = (cells[gap, 0] * gaps_left, cells[gap, 1] * gaps_left)
        score, where, g, h = _scan(cells[:gap], start, total, terms, best, only)
        if where >= 0:
            above = where + 1
            while above < gap and not cells[above, 1]:
                above += 1
            gap_right = not gaps_left if cells[gap, 1] else 2 * (h & mask) < total[1] & mask
            best, found[LEFT_G], found[LEFT_H], found[FLAGS] = score, g, h, GAP_RIGHT * gap_right
            found[CUT] = gap - 1 if above == gap else (where + above - 1) // 2
    return best


@inner
def _search(
    work: Workspace, bins: Bins, settings: Settings, team: tuple, node: int, l2: float, seed: int
) -> None:
    """The best split of `node` among this thread's columns."""
    rank, size = team
    width, bits, drawn = len(bins.sizes), settings.count_bits, work.columns[rank]
    work.gains[rank, node] = 0.0
    if work.nodes[node, SUM_H] & ((1 << bits) - 1) < 2 * settings.min_leaf:
        return
    needed = settings.columns_per_split
    for column in range(width):  # selection sampling: exactly that many columns, in order
        drawn[column] = (
            needed >= width - column or _chance(seed, node + 1, column) * (width - column) < needed
        )
        needed -= drawn[column]
    terms, histogram = (bits, settings.min_leaf, l2), work.histograms[work.nodes[node, SLOT]]
    unsplit = float(work.nodes[node, SUM_G]) ** 2 / ((work.nodes[node, SUM_H] >> bits) + l2)
    lead = floor = unsplit * (1 + 1e-9)
    for column in range(width * rank // size, width * (rank + 1) // size):
        if not drawn[column]:
            continue
        cells, found = (
            histogram[work.offsets[column] : work.offsets[column + 1]],
            work.found[rank, node],
        )
        g, h, cut, flags = found[LEFT_G], found[LEFT_H], found[CUT], found[FLAGS]
        if bins.is_category[column]:
            score = _search_categories(work, rank, node, cells, terms, lead)
        else:
            draw = _chance(seed, node + 1, width + column) if settings.random_cuts else -1.0
            # Start a little below the lead, so that rounding cannot make the cut depend on who searched before.
            score = _search_numbers(
                work, rank, node, cells, terms, max(floor, lead * (1 - 1e-6)), draw
            )
        if score > lead:
            lead, work.gains[rank, node], found[FOUND_COLUMN] = score, score - unsplit, column
        else:
            found[LEFT_G], found[LEFT_H], found[CUT], found[FLAGS] = g, h, cut, flags


@inner
def _merge(work: Workspace, team: tuple, at: int, built: int, sibling: int) -> None:
    """Over this thread's columns, add up the threads' histograms and take the sum from the parent's."""
    rank, size = team
    width = len(work.offsets) - 1
    start, end = work.offsets[width * rank // size], work.offsets[width * (rank + 1) // size]
    own = work.histograms[built, start:end]
    for other in range(size - 1):
        part = work.partial[other, at, start:end]
        for i in range(len(own)):
            _add_cell(own, i, part[i, 0], part[i, 1])
    if sibling >= 0:
        rest = work.histograms[sibling, start:end]
        for i in range(len(own)):
            _add_cell(rest, i, -own[i, 0], -own[i, 1])


@inner
def _smaller_child(work: Workspace, settings: Settings, node: int) -> int:
    left, mask = work.nodes[node, CHILD], (1 << settings.count_bits) - 1
    return left + (work.nodes[left, SUM_H] & mask > work.nodes[left + 1, SUM_H] & mask)


@inner
def _choose_wave(work: Workspace, bins: Bins, settings: Settings, size: int) -> None:
    """Pick the leaves to split next (all that gain, or the best one if leaves are limited) and make their children."""
    nodes, count, n = work.nodes, work.counts[N_NODES], 0
    for node in range(count):
        if nodes[node, CHILD] or nodes[node, DEPTH] >= settings.max_depth:
            continue
        finder = 0
        for rank in range(1, size):
            finder = rank if work.gains[rank, node] > work.gains[finder, node] else finder
        nodes[node, FINDER], gain = finder, work.gains[finder, node]
        if gain <= 0 or (count + 1) // 2 + (0 if settings.best_first else n) >= settings.max_leaves:
            continue
        if not settings.best_first and n < MAX_WAVE:
            work.wave[n], n = node, n + 1
        elif settings.best_first and (
            not n or gain > work.gains[nodes[work.wave[0], FINDER], work.wave[0]]
        ):
            work.wave[0], n = node, 1
    for at in range(n):
        node, left = work.wave[at], count + 2 * at
        found, side = work.found[nodes[node, FINDER], node], work.sides[nodes[node, FINDER], node]
        nodes[node, CHILD], nodes[node, COLUMN] = left, found[FOUND_COLUMN]
        nodes[left, SUM_G], nodes[left + 1, SUM_G] = (
            found[LEFT_G],
            nodes[node, SUM_G] - found[LEFT_G],
        )
        nodes[left, SUM_H], nodes[left + 1, SUM_H] = (
            found[LEFT_H],
            nodes[node, SUM_H] - found[LEFT_H],
        )
        for child in (left, left + 1):
            nodes[child, DEPTH], nodes[child, CHILD], nodes[child, SLOT] = (
                nodes[node, DEPTH] + 1,
                0,
                nodes[node, SLOT],
            )
        if nodes[left, DEPTH] < settings.max_depth:
            nodes[_smaller_child(work, settings, node), SLOT] = work.counts[N_SLOTS]
            work.counts[N_SLOTS] += 1
        if found[FLAGS] < BY_CATEGORY:
            for code in range(256):
                side[code] = code > found[CUT]
            side[bins.sizes[found[FOUND_COLUMN]]] = found[FLAGS] & GAP_RIGHT
    work.counts[N_NODES], work.counts[N_WAVE] = count + 2 * n, n


@inner
def _divide(work: Workspace, bins: Bins, settings: Settings, rank: int, at: int) -> None:
    """Send this thread's rows of a node to its children, and build the smaller child's histogram."""
    node = work.wave[at]
    left, spans = work.nodes[node, CHILD], work.spans[rank]
    start, end = spans[node, 0], spans[node, 1]
    rows, spare = work.order[start:end], work.spare[start:end]
    codes, side = (
        bins.by_column[work.nodes[node, COLUMN]],
        work.sides[work.nodes[node, FINDER], node],
    )
    if work.nodes[left, DEPTH] >= settings.max_depth:  # the rows only need to learn their leaf
        for i in range(len(rows)):
            work.leaf[rows[i]] = left + side[codes[rows[i]]]
        spans[left, 0] = spans[left, 1] = spans[left + 1, 0] = spans[left + 1, 1] = 0
        return
    lefts = rights = np.uint64(0)
    for i in range(len(rows)):
        row = rows[i]
        right = np.uint64(side[codes[row]])
        rows[lefts] = spare[rights] = row
        lefts, rights = lefts + np.uint64(1) - right, rights + right
    for i in range(np.int64(rights)):
        rows[lefts + np.uint64(i)] = spare[i]
    middle = start + np.int64(lefts)
    spans[left, 0], spans[left, 1], spans[left + 1, 0], spans[left + 1, 1] = (
        start,
        middle,
        middle,
        end,
    )
    small = _smaller_child(work, settings, node)
    into = work.partial[rank - 1, at] if rank else work.histograms[work.nodes[small, SLOT]]
    _fill(
        into, bins.by_row, work.offsets, work.cells, work.order[spans[small, 0] : spans[small, 1]]
    )


@inner
def _start(
    work: Workspace, settings: Settings, team: tuple, g: Array, h: Array, seed: int
) -> float:
    """Scale this thread's gradients to integers, leaving out rows that are not sampled. Returns the scaled L2."""
    rank, size = team
    start, end = len(g) * rank // size, len(g) * (rank + 1) // size
    g, h, cells, order = g[start:end], h[start:end], work.cells[start:end], work.order[start:end]
    peak_g = peak_h = 0.0
    for row in range(len(g)):
        peak_g, peak_h = max(peak_g, abs(g[row])), max(peak_h, h[row])
    work.peaks[rank, 0], work.peaks[rank, 1] = peak_g, peak_h
    _meet(work.barrier, size)
    unit_g, unit_h = _units(work, settings, size)
    per_g, per_h, bits = 1 / unit_g, 1 / unit_h, settings.count_bits
    for row in range(len(g)):
        order[row] = start + row
        cells[row, 0] = np.int64(g[row] * per_g)
        cells[row, 1] = (((np.int64(h[row] * per_h) + 1) << bits) + 1) * (h[row] > 0)
    for row in range(len(g) if settings.subsample < 1 else 0):
        cells[row, 1] *= _chance(seed, 0, start + row) < settings.subsample
    work.spans[rank, 0, 0], work.spans[rank, 0, 1] = start, end
    return settings.l2 * per_h + 1e-9


@inner
def grow(
    work: Workspace,
    bins: Bins,
    settings: Settings,
    g: Array,
    h: Array,
    seed: int,
    rank: int,
    size: int,
) -> None:
    """Every thread of the team calls this. `work.barrier` must be 0."""
    team, nodes = (rank, size), work.nodes
    l2 = _start(work, settings, team, g, h, seed)
    into = work.partial[rank - 1, 0] if rank else work.histograms[0]
    _fill(
        into,
        bins.by_row,
        work.offsets,
        work.cells,
        work.order[work.spans[rank, 0, 0] : work.spans[rank, 0, 1]],
    )
    _meet(work.barrier, size)
    _merge(work, team, 0, 0, -1)
    _meet(work.barrier, size)
    if rank == 0:
        for field in range(nodes.shape[1]):
            nodes[0, field] = 0
        for at in range(work.offsets[1]):
            _add_cell(nodes, 0, work.histograms[0, at, 0], work.histograms[0, at, 1])
        work.counts[N_NODES], work.counts[N_SLOTS] = 1, 1
    _meet(work.barrier, size)
    _search(work, bins, settings, team, 0, l2, seed)
    while True:
        _meet(work.barrier, size)
        if rank == 0:
            _choose_wave(work, bins, settings, size)
        _meet(work.barrier, size)
        if not work.counts[N_WAVE]:
            break
        for at in range(work.counts[N_WAVE]):
            _divide(work, bins, settings, rank, at)
        _meet(work.barrier, size)
        for at in range(work.counts[N_WAVE]):
            left, small = nodes[work.wave[at], CHILD], _smaller_child(work, settings, work.wave[at])
            if nodes[left, DEPTH] < settings.max_depth:
                _merge(work, team, at, nodes[small, SLOT], nodes[work.wave[at], SLOT])
                _search(work, bins, settings, team, left, l2, seed)
                _search(work, bins, settings, team, left + 1, l2, seed)
    for node in range(work.counts[N_NODES]):
        if not nodes[node, CHILD]:
            for row in work.order[work.spans[rank, node, 0] : work.spans[rank, node, 1]]:
                work.leaf[row] = node
    if rank == 0:
        work.peaks[-1, 0], work.peaks[-1, 1] = _units(work, settings, size)


@kernel
def harvest(work: Workspace, bins: Bins, settings: Settings) -> tuple:
    """The fields of the grown Tree, with Newton steps as values, and each node's row in those values."""
    count, nodes = work.counts[N_NODES], work.nodes
    unit_g, unit_h = work.peaks[-1, 0], work.peaks[-1, 1]
    column, threshold = np.empty(count // 2, np.int32), np.empty(count // 2)
    children, flags = np.empty((count // 2, 2), np.int32), np.empty(count // 2, np.uint8)
    masks, values = np.zeros((count // 2, MASK_BYTES), np.uint8), np.empty((count // 2 + 1, 1))
    gains, place = np.zeros(len(bins.sizes)), np.empty(count, np.int32)
    n_splits = n_values = n_masks = 0
    for node in range(count):
        if nodes[node, CHILD]:
            place[node], n_splits = n_splits, n_splits + 1
        else:
            hessian = (nodes[node, SUM_H] >> settings.count_bits) * unit_h + settings.l2
            values[n_values, 0] = -nodes[node, SUM_G] * unit_g / hessian if hessian > 0 else 0.0
            place[node], n_values = ~n_values, n_values + 1
    for node in range(count):
        if not nodes[node, CHILD]:
            continue
        at, c, finder = place[node], nodes[node, COLUMN], nodes[node, FINDER]
        cut, gap = work.found[finder, node, CUT], bins.sizes[c]
        column[at], flags[at] = c, work.found[finder, node, FLAGS]
        children[at, 0], children[at, 1] = place[nodes[node, CHILD]], place[nodes[node, CHILD] + 1]
        gains[c] += work.gains[finder, node] * unit_g / unit_h * unit_g
        if flags[at] >= BY_CATEGORY:
            for code in range(256):
                masks[n_masks, code >> 3] |= work.sides[finder, node, min(code, gap)] << (code & 7)
            threshold[at], n_masks = n_masks, n_masks + 1
        elif cut == gap - 1:
            threshold[at] = np.inf
        else:
            middle = bins.high[c, cut] / 2 + bins.low[c, cut + 1] / 2
            threshold[at] = middle if middle < bins.low[c, cut + 1] else bins.high[c, cut]
    return (column, threshold, children, flags, masks[:n_masks].copy(), values, gains), ~place


@inner
def add_leaf_values(raw: Array, leaf: Array, by_node: Array) -> None:
    for row in range(len(raw)):
        raw[row] += by_node[leaf[row]]


def workspace(bins: Bins, settings: Settings, team: int) -> Workspace:
    rows, width = bins.by_row.shape
    offsets = np.append(0, np.cumsum(bins.sizes + 1))
    nodes, wave = (
        2 * settings.max_leaves,
        1 if settings.best_first else min(MAX_WAVE, settings.max_leaves),
    )
    return Workspace(
        offsets=offsets,
        cells=np.empty((rows, 2), np.int64),
        order=np.empty(rows, np.uint32),
        spare=np.empty(rows, np.uint32),
        spans=np.zeros((team, nodes, 2), np.int64),
        histograms=np.empty((settings.max_leaves, offsets[-1], 2), np.int64),
        partial=np.empty((team - 1, wave, offsets[-1], 2), np.int64),
        nodes=np.zeros((nodes, COLUMN + 1), np.int64),
        found=np.zeros((team, nodes, FLAGS + 1), np.int64),
        gains=np.zeros((team, nodes)),
        sides=np.zeros((team, nodes, 256), np.uint8),
        wave=np.zeros(wave, np.int64),
        counts=np.zeros(3, np.int64),
        peaks=np.zeros((team + 1, 2)),
        columns=np.zeros((team, width), np.int64),
        ranking=np.zeros((team, 256), np.int64),
        keys=np.zeros((team, 256)),
        barrier=np.zeros(1, np.int64),
        leaf=np.zeros(rows, np.uint32),
    )
