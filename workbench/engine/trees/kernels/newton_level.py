"""Finding the one split that all the open leaves of a symmetric tree share.

A cut's score is the sum of the leaves' scores. A leaf that it would leave too few rows of on one
side stays whole, and may be split on a later level. The first thread does all of this.
"""

from __future__ import annotations

from typing import NamedTuple

from workbench.engine.trees.kernels.bins import N_CODES, Bins
from workbench.engine.trees.kernels.chance import uniform_at
from workbench.engine.trees.kernels.jit import helper
from workbench.engine.trees.kernels.newton_search import (
    CATEGORY_SMOOTHING,
    Search,
    Sums,
    draw_columns,
    handicap_of,
    leaves_enough_rows,
    most_rows_go_right,
    score_of,
    search_of,
)
from workbench.engine.trees.kernels.newton_workspace import (
    GRADIENT,
    HESSIAN,
    ROOT,
    Settings,
    Worker,
    Workspace,
    hessian_in,
    rows_in,
)
from workbench.engine.trees.kernels.splitting import NO_CUT, insert_by_key
from workbench.runtime.answer import Array
from workbench.runtime.trees import BY_CATEGORY, GAP_RIGHT

LEAST_LEAF_GAIN = 1e-300  # above 0, so that a leaf is split along with the rest even if it loses


class Cut(NamedTuple):
    gain: float
    column: int
    gaps_first: bool
    last: int  # the last position in the column's ranking that goes left, or NO_CUT


@helper
def _is_open(work: Workspace, settings: Settings, node: int) -> bool:
    return not work.nodes[node].left_child and work.nodes[node].depth < settings.max_depth


@helper
def _sums_at(work: Workspace, node: int, column: int, code: int) -> Sums:
    slot = work.nodes[node].slot
    position = work.offsets[column] + code
    return Sums(work.histograms[slot, position, GRADIENT], work.histograms[slot, position, HESSIAN])


@helper
def _rank_categories(work: Workspace, settings: Settings, column: int) -> int:
    """By G / H over all open leaves. Returns the number that have rows."""
    root = work.nodes[ROOT]
    bits = settings.count_bits
    smoothing = CATEGORY_SMOOTHING * hessian_in(root.packed, bits) / rows_in(root.packed, bits)
    n_ranked = 0
    for code in range(work.offsets[column + 1] - work.offsets[column]):
        gradient = 0
        packed = 0
        for node in range(work.counts[0].nodes):
            if _is_open(work, settings, node):
                sums = _sums_at(work, node, column, code)
                gradient += sums.gradient
                packed += sums.packed
        if packed:
            key = gradient / (hessian_in(packed, bits) + smoothing)
            insert_by_key(work.ranking[0], work.keys[0], n_ranked, code, key)
            n_ranked += 1
    return n_ranked


@helper
def _rank(work: Workspace, bins: Bins, settings: Settings, column: int, gaps_first: bool) -> int:
    """Put the column's codes in the order in which cuts part them, and return their number."""
    if bins.is_category[column]:
        return _rank_categories(work, settings, column)
    gap = bins.sizes[column]
    ranking = work.ranking[0]
    for position in range(gap + 1):
        ranking[position] = position - 1 if gaps_first else position
    if gaps_first:
        ranking[0] = gap
    return gap + 1


@helper
def _gain(search: Search, left: Sums, unsplit: float) -> float:
    total = search.total
    right_score = score_of(search, total.gradient - left.gradient, total.packed - left.packed)
    return score_of(search, left.gradient, left.packed) + right_score - unsplit


@helper
def _add_gains(cells: Array, search: Search, ranking: Array, gains: Array) -> None:
    unsplit = score_of(search, search.total.gradient, search.total.packed)
    gradient = 0
    packed = 0
    gain = 0.0
    for position in range(len(gains)):
        code = ranking[position]
        if cells[code, HESSIAN]:
            gradient += cells[code, GRADIENT]
            packed += cells[code, HESSIAN]
            gain = 0.0
            if leaves_enough_rows(search, packed):
                gain = _gain(search, Sums(gradient, packed), unsplit)
        gains[position] += gain


@helper
def _has_gaps(work: Workspace, settings: Settings, column: int) -> bool:
    gap = work.offsets[column + 1] - work.offsets[column] - 1
    for node in range(work.counts[0].nodes):
        if _is_open(work, settings, node) and _sums_at(work, node, column, gap).packed:
            return True
    return False


@helper
def _best_position(gains: Array, first: int) -> int:
    """Of several equal ones in a row, which empty bins give, the middle one."""
    best = first
    last_equal = first
    for position in range(first + 1, len(gains)):
        if gains[position] > gains[best]:
            best = position
            last_equal = position
        elif gains[position] == gains[best] and last_equal == position - 1:
            last_equal = position
    return (best + last_equal) // 2


@helper
def _search_column(work: Workspace, bins: Bins, settings: Settings, asked: Cut, draw: float) -> Cut:
    column = asked.column
    n_ranked = _rank(work, bins, settings, column, asked.gaps_first)
    first = 1 if asked.gaps_first else 0  # the gaps alone were tried on the right
    if n_ranked - 1 <= first:
        return asked
    gains = work.keys[0, : n_ranked - 1]
    for position in range(len(gains)):
        gains[position] = 0.0
    for node in range(work.counts[0].nodes):
        if _is_open(work, settings, node):
            search = search_of(work, settings, node)
            cells = work.histograms[work.nodes[node].slot, work.offsets[column] :]
            _add_gains(cells, search, work.ranking[0], gains)

    last = _best_position(gains, first)
    if bins.is_category[column]:
        gain = gains[last] / handicap_of(n_ranked)
        return Cut(gain=gain, column=column, gaps_first=False, last=last)
    if settings.random_cuts:
        n_cuts = max(1, bins.sizes[column] - 1)
        last = first + min(int(draw * n_cuts), len(gains) - first - 1)
    return Cut(gain=gains[last], column=column, gaps_first=asked.gaps_first, last=last)


@helper
def _best_cut(work: Workspace, bins: Bins, settings: Settings, seed: int) -> Cut:
    n_columns = len(bins.sizes)
    stream = work.counts[0].nodes
    draw_columns(work.is_drawn[0][:n_columns], settings.columns_per_split, seed, stream)
    best = Cut(gain=0.0, column=0, gaps_first=False, last=NO_CUT)
    for column in range(n_columns):
        if not work.is_drawn[0, column]:
            continue
        draw = uniform_at(seed, stream, n_columns + column)
        has_two_orders = not bins.is_category[column] and _has_gaps(work, settings, column)
        for order in range(2 if has_two_orders else 1):
            asked = Cut(gain=0.0, column=column, gaps_first=order == 1, last=NO_CUT)
            cut = _search_column(work, bins, settings, asked, draw)
            if cut.gain > best.gain:
                best = cut
    return best


@helper
def _side_flags(work: Workspace, bins: Bins, node: int, cut: Cut, unseen_go_right: bool) -> int:
    """For categories, this fills in the node's `goes_right` too."""
    if not bins.is_category[cut.column]:
        has_gaps = _sums_at(work, node, cut.column, bins.sizes[cut.column]).packed != 0
        gap_right = not cut.gaps_first if has_gaps else unseen_go_right
        return GAP_RIGHT if gap_right else 0
    goes_right = work.goes_right[0, node]
    for code in range(N_CODES):
        goes_right[code] = unseen_go_right
    for position in range(work.counts[0].ranked):
        goes_right[work.ranking[0, position]] = position > cut.last
    return BY_CATEGORY + (GAP_RIGHT if goes_right[bins.sizes[cut.column]] else 0)


@helper
def _offer(work: Workspace, bins: Bins, settings: Settings, node: int, cut: Cut) -> None:
    """Make the cut this leaf's candidate, or let the leaf sit this level out."""
    gradient = 0
    packed = 0
    for position in range(cut.last + 1):
        sums = _sums_at(work, node, cut.column, work.ranking[0, position])
        gradient += sums.gradient
        packed += sums.packed
    search = search_of(work, settings, node)
    if not leaves_enough_rows(search, packed):
        work.nodes[node].depth += 1
        return

    left = Sums(gradient, packed)
    unsplit = score_of(search, search.total.gradient, search.total.packed)
    candidate = work.candidates[0, node]
    candidate.gain = max(_gain(search, left, unsplit), LEAST_LEAF_GAIN)
    candidate.column = cut.column
    candidate.cut = cut.last - 1 if cut.gaps_first else cut.last
    candidate.split_flags = _side_flags(work, bins, node, cut, most_rows_go_right(search, left))
    candidate.left_gradient = gradient
    candidate.left_packed = packed


@helper
def search_level(work: Workspace, bins: Bins, settings: Settings, worker: Worker) -> None:
    """Give the open leaves their candidates. The other threads' have no gain."""
    counts = work.counts[0]
    for node in range(counts.nodes):
        if not work.nodes[node].left_child:
            for rank in range(worker.team_size):
                work.candidates[rank, node].gain = 0.0
    if not work.nodes[ROOT].packed:
        return
    cut = _best_cut(work, bins, settings, counts.seed)
    if cut.last == NO_CUT:
        return
    counts.ranked = _rank(work, bins, settings, cut.column, cut.gaps_first)
    for node in range(counts.nodes):
        if _is_open(work, settings, node):
            _offer(work, bins, settings, node, cut)
