"""Finding a node's best split in its histogram.

A split's score is the sum over both sides of G² / (H + λ). Its gain is how far that lies above
the score of the node unsplit.

Beneath a split on a rising or falling column, steps are bounded. A side then scores what its step,
once clipped, takes off the loss.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from workbench.engine.trees.kernels.bins import N_CODES, Bins
from workbench.engine.trees.kernels.chance import uniform_at
from workbench.engine.trees.kernels.float_bits import from_bits, magnitude_bits
from workbench.engine.trees.kernels.jit import helper
from workbench.engine.trees.kernels.newton_workspace import (
    GRADIENT,
    HESSIAN,
    Settings,
    Worker,
    Workspace,
    hessian_in,
    rows_in,
    share_of,
)
from workbench.engine.trees.kernels.splitting import ANY_CUT, NO_CUT, clipped, insert_by_key
from workbench.runtime.answer import Array
from workbench.runtime.trees import BY_CATEGORY, GAP_RIGHT

# Rows of no effect added to each category, or rare ones would lead every ordering.
CATEGORY_SMOOTHING = 10.0
LEAST_L2 = 1e-9  # so that a side without rows does not divide by zero
LEAST_GAIN = 1e-9  # as a share of the unsplit score; anything less is rounding


class Sums(NamedTuple):
    gradient: int
    packed: int


class Search(NamedTuple):
    """What the search of every column needs to know of the node."""

    total: Sums
    count_bits: int
    min_leaf: int
    l2: float  # in units of the hessian
    low: float  # the bounds of a step
    high: float
    is_bounded: bool


class Split(NamedTuple):
    score: float
    cut: int  # the last bin or position that goes left, or NO_CUT
    left: Sums
    flags: int


class CutRule(NamedTuple):
    """What a cut in one column of numbers must keep to."""

    only: int  # the bin from which just the first occupied one is tried, or ANY_CUT
    direction: int


class RunningSums(NamedTuple):
    """Per bin, for the cut after it."""

    gradients: Array
    packed: Array
    scores: Array  # as their bits


class CategoryScratch(NamedTuple):
    ranking: Array
    keys: Array
    goes_right: Array


@helper
def _no_split(floor: float) -> Split:
    return Split(score=floor, cut=NO_CUT, left=Sums(0, 0), flags=0)


@helper
def _denominator(search: Search, packed: int) -> float:
    return hessian_in(packed, search.count_bits) + search.l2


@helper
def search_of(work: Workspace, settings: Settings, node: int) -> Search:
    leaf = work.nodes[node]
    return Search(
        total=Sums(leaf.gradient, leaf.packed),
        count_bits=settings.count_bits,
        min_leaf=settings.min_leaf,
        l2=settings.l2 * (1 / work.units[HESSIAN]) + LEAST_L2,
        low=leaf.low,
        high=leaf.high,
        is_bounded=leaf.low > -np.inf or leaf.high < np.inf,
    )


@helper
def bounded_step(search: Search, gradient: int, packed: int) -> float:
    return clipped(-gradient / _denominator(search, packed), search.low, search.high)


@helper
def _score_of_step(search: Search, gradient: int, packed: int, step: float) -> float:
    return -step * (2.0 * gradient + _denominator(search, packed) * step)


@helper
def score_of(search: Search, gradient: int, packed: int) -> float:
    if search.is_bounded:
        return _score_of_step(search, gradient, packed, bounded_step(search, gradient, packed))
    return float(gradient) ** 2 / _denominator(search, packed)


@helper
def leaves_enough_rows(search: Search, left_packed: int) -> bool:
    most_left = rows_in(search.total.packed, search.count_bits) - search.min_leaf
    n_left = rows_in(left_packed, search.count_bits)
    return (search.min_leaf <= n_left) & (n_left <= most_left)


@helper
def most_rows_go_right(search: Search, left: Sums) -> bool:
    n_left = rows_in(left.packed, search.count_bits)
    return 2 * n_left < rows_in(search.total.packed, search.count_bits)


@helper
def _scan(cells: Array, search: Search, start: Sums, floor: float, running: RunningSums) -> Split:
    """The best cut that scores above `floor`, with `start` on the left from the outset.

    With the running sums in a loop of their own, the cuts are scored several at a time.
    """
    gradient, packed = start
    for code in range(len(cells)):
        gradient += cells[code, GRADIENT]
        packed += cells[code, HESSIAN]
        running.gradients[code] = gradient
        running.packed[code] = packed

    top = 0
    for code in range(len(cells)):
        gradient = running.gradients[code]
        packed = running.packed[code]
        left = _denominator(search, packed)
        right = _denominator(search, search.total.packed - packed)
        right_gradient = search.total.gradient - gradient
        numerator = float(gradient) ** 2 * right + float(right_gradient) ** 2 * left
        is_allowed = leaves_enough_rows(search, packed) & (packed != start.packed)
        score = magnitude_bits(numerator / (left * right)) * is_allowed
        running.scores[code] = score
        top = max(top, score)
    if from_bits(top) <= floor:
        return _no_split(floor)

    cut = 0
    while running.scores[cut] != top:
        cut += 1
    left_sums = Sums(running.gradients[cut], running.packed[cut])
    return Split(score=from_bits(top), cut=cut, left=left_sums, flags=0)


@helper
def _scan_in_order(cells: Array, search: Search, start: Sums, floor: float, rule: CutRule) -> Split:
    """As `_scan`, keeping to the rule and to the node's bounds."""
    only, direction = rule
    total = search.total
    last_occupied = len(cells) - 1
    while last_occupied > 0 and not cells[last_occupied, HESSIAN]:
        last_occupied -= 1

    best = _no_split(floor)
    gradient, packed = start
    for code in range(last_occupied + 1):
        gradient += cells[code, GRADIENT]
        packed += cells[code, HESSIAN]
        if not cells[code, HESSIAN] or code < only:
            continue
        right = Sums(total.gradient - gradient, total.packed - packed)
        left_step = bounded_step(search, gradient, packed)
        right_step = bounded_step(search, right.gradient, right.packed)
        score = _score_of_step(search, gradient, packed, left_step)
        score += _score_of_step(search, right.gradient, right.packed, right_step)
        # After the last bin only gaps go right, and they have no place in the order.
        is_in_order = code == last_occupied or direction * (right_step - left_step) >= 0
        if score > best.score and is_in_order and leaves_enough_rows(search, packed):
            best = Split(score=score, cut=code, left=Sums(gradient, packed), flags=0)
        if only >= 0:
            break
    return best


@helper
def _draw_cut(cells: Array, draw: float) -> int:
    """The bin that lies the share `draw` of the way from the first occupied bin to the last."""
    first = 0
    last = len(cells) - 1
    while first < last and not cells[first, HESSIAN]:
        first += 1
    while last > first and not cells[last, HESSIAN]:
        last -= 1
    return first + int(draw * (last - first))


@helper
def _centred(cells: Array, cut: int) -> int:
    """Move a cut to the middle of the empty bins after it, or to the end if all are empty."""
    following = cut + 1
    while following < len(cells) and not cells[following, HESSIAN]:
        following += 1
    if following == len(cells):
        return len(cells) - 1
    return (cut + following - 1) // 2


@helper
def _split_numbers(
    cells: Array, search: Search, floor: float, rule: CutRule, running: RunningSums
) -> Split:
    """Gaps, which are in the last cell, are tried on the right and then on the left."""
    gap = len(cells) - 1
    has_gaps = cells[gap, HESSIAN] != 0
    numbers = cells[:gap]
    best = _no_split(floor)
    start = Sums(0, 0)
    for gaps_left in range(2 if has_gaps else 1):
        if gaps_left:
            start = Sums(cells[gap, GRADIENT], cells[gap, HESSIAN])
        if rule.direction or search.is_bounded or rule.only != ANY_CUT:
            split = _scan_in_order(numbers, search, start, best.score, rule)
        else:
            split = _scan(numbers, search, start, best.score, running)
        if split.cut != NO_CUT:
            gap_right = not gaps_left if has_gaps else most_rows_go_right(search, split.left)
            flags = GAP_RIGHT if gap_right else 0
            cut = _centred(numbers, split.cut)
            best = Split(score=split.score, cut=cut, left=split.left, flags=flags)
    return best


@helper
def _rank_categories(cells: Array, search: Search, scratch: CategoryScratch, mean: float) -> int:
    """Sort the occupied bins by G / H, drawn towards the node's `mean`. Returns their number."""
    bits = search.count_bits
    packed = search.total.packed
    smoothing = CATEGORY_SMOOTHING * hessian_in(packed, bits) / rows_in(packed, bits)
    n_occupied = 0
    for code in range(len(cells)):
        if cells[code, HESSIAN]:
            gradient = cells[code, GRADIENT] + mean * smoothing
            hessian = hessian_in(cells[code, HESSIAN], bits) + smoothing
            insert_by_key(scratch.ranking, scratch.keys, n_occupied, code, gradient / hessian)
            n_occupied += 1
    return n_occupied


@helper
def handicap_of(n_categories: int) -> float:
    """Choosing an order is itself a fit to the rows, so many categories must gain more to win."""
    return 1 + np.log2(max(n_categories, 2) / 2) / 4


@helper
def _split_categories(
    cells: Array, search: Search, floor: float, scratch: CategoryScratch
) -> Split:
    """A gap is one more category. A split that beats `floor` fills `scratch.goes_right`."""
    total = search.total
    mean = total.gradient / _denominator(search, total.packed)
    n_occupied = _rank_categories(cells, search, scratch, mean)
    unsplit = total.gradient * mean
    if search.is_bounded:
        unsplit = score_of(search, total.gradient, total.packed)
    handicap = handicap_of(n_occupied)

    best = _no_split(floor)
    gradient = 0
    packed = 0
    for position in range(n_occupied - 1):
        gradient += cells[scratch.ranking[position], GRADIENT]
        packed += cells[scratch.ranking[position], HESSIAN]
        left_score = score_of(search, gradient, packed)
        right_score = score_of(search, total.gradient - gradient, total.packed - packed)
        score = unsplit + (left_score + right_score - unsplit) / handicap
        if score > best.score and leaves_enough_rows(search, packed):
            best = Split(score=score, cut=position, left=Sums(gradient, packed), flags=0)
    if best.cut == NO_CUT:
        return best

    unseen_go_right = most_rows_go_right(search, best.left)
    for code in range(N_CODES):
        scratch.goes_right[code] = unseen_go_right
    for position in range(n_occupied):
        scratch.goes_right[scratch.ranking[position]] = position > best.cut
    gap_flag = GAP_RIGHT if scratch.goes_right[len(cells) - 1] else 0
    return Split(score=best.score, cut=best.cut, left=best.left, flags=BY_CATEGORY + gap_flag)


@helper
def draw_columns(is_drawn: Array, count: int, seed: int, stream: int) -> None:
    """Selection sampling: exactly `count` columns, and the same ones in every thread."""
    needed = count
    for column in range(len(is_drawn)):
        remaining = len(is_drawn) - column
        is_taken = needed >= remaining or uniform_at(seed, stream, column) * remaining < needed
        is_drawn[column] = is_taken
        needed -= is_drawn[column]


@helper
def search_node(work: Workspace, bins: Bins, settings: Settings, worker: Worker, node: int) -> None:
    """Make the best split among this thread's columns its candidate for the node."""
    rank = worker.rank
    candidate = work.candidates[rank, node]
    candidate.gain = 0.0
    total = Sums(work.nodes[node].gradient, work.nodes[node].packed)
    if rows_in(total.packed, settings.count_bits) < 2 * settings.min_leaf:
        return

    search = search_of(work, settings, node)
    scratch = CategoryScratch(work.ranking[rank], work.keys[rank], work.goes_right[rank, node])
    running = RunningSums(work.running[rank, 0], work.running[rank, 1], work.running[rank, 2])
    histogram = work.histograms[work.nodes[node].slot]
    n_columns = len(bins.sizes)
    seed = work.counts[0].seed
    stream = node + 1
    is_drawn = work.is_drawn[rank][:n_columns]
    draw_columns(is_drawn, settings.columns_per_split, seed, stream)

    unsplit = score_of(search, total.gradient, total.packed)
    best_score = max(unsplit * (1 + LEAST_GAIN), unsplit * (1 - LEAST_GAIN))  # it may be below 0
    first_column, end_column = share_of(n_columns, worker)
    for column in range(first_column, end_column):
        if not is_drawn[column]:
            continue
        cells = histogram[work.offsets[column] : work.offsets[column + 1]]
        if bins.is_category[column]:
            split = _split_categories(cells, search, best_score, scratch)
        else:
            only = ANY_CUT
            if settings.random_cuts:
                only = _draw_cut(cells[:-1], uniform_at(seed, stream, n_columns + column))
            rule = CutRule(only=only, direction=work.directions[column])
            split = _split_numbers(cells, search, best_score, rule, running)
        if split.score > best_score:
            best_score = split.score
            candidate.gain = split.score - unsplit
            candidate.column = column
            candidate.cut = split.cut
            candidate.split_flags = split.flags
            candidate.left_gradient = split.left.gradient
            candidate.left_packed = split.left.packed
