"""Growing gradient-boosting trees, on a team of threads that meet at barriers.

Leaves are split in waves. Each thread searches a share of the columns. Where rows are many, it
builds histograms from a share of them; where they are few, for its own columns, which then never
leave its core. The first thread alone adds nodes.
"""

from __future__ import annotations

import numpy as np

from workbench.engine.trees.kernels.bins import N_CODES, Bins, Span
from workbench.engine.trees.kernels.intrinsics import atomic_add, atomic_read, give_way
from workbench.engine.trees.kernels.jit import helper, lean_kernel
from workbench.engine.trees.kernels.newton_histogram import (
    fill_histogram,
    merge_histograms,
    subtract_histogram,
)
from workbench.engine.trees.kernels.newton_level import search_level
from workbench.engine.trees.kernels.newton_search import Sums, bounded_step, search_node, search_of
from workbench.engine.trees.kernels.newton_workspace import (
    GRADIENT,
    HESSIAN,
    ROOT,
    Settings,
    Worker,
    Workspace,
    rows_in,
    share_of,
)
from workbench.engine.trees.kernels.splitting import partition
from workbench.runtime.answer import Array
from workbench.runtime.trees import BY_CATEGORY, GAP_RIGHT

SPINS_BEFORE_GIVING_WAY = 500


@helper
def _meet(barrier: Array, team_size: int) -> None:
    """Wait for the whole team. It spins, as waking a thread takes longer than most steps do."""
    if team_size == 1:
        return
    meetings_held = atomic_add(barrier, 1) // team_size
    arrivals_needed = (meetings_held + 1) * team_size
    spins = 0
    while atomic_read(barrier) < arrivals_needed:
        spins += 1
        if spins > SPINS_BEFORE_GIVING_WAY:
            give_way()


@helper
def _set_span(work: Workspace, rank: int, node: int, start: int, end: int) -> None:
    span = work.spans[rank, node]
    span.start = start
    span.end = end


@helper
def _add_leaf(work: Workspace, sums: Sums, depth: int, slot: int) -> None:
    counts = work.counts[0]
    leaf = work.nodes[counts.nodes]
    counts.nodes += 1
    leaf.gradient = sums.gradient
    leaf.packed = sums.packed
    leaf.depth = depth
    leaf.slot = slot
    leaf.left_child = 0


@helper
def _put_rows_in_root(work: Workspace, worker: Worker) -> None:
    n_rows = len(work.order)
    start, end = share_of(n_rows, worker) if worker.shares_rows else Span(0, n_rows)
    order = work.order[start:end]
    for row in range(len(order)):
        order[row] = start + row
    _set_span(work, worker.rank, ROOT, start, end)


@helper
def _add_root(work: Workspace) -> None:
    """Its histogram is in slot 0, where the bins of any one column hold every row."""
    gradient = 0
    packed = 0
    for code in range(work.offsets[1]):
        gradient += work.histograms[0, code, GRADIENT]
        packed += work.histograms[0, code, HESSIAN]
    counts = work.counts[0]
    counts.nodes = 0
    counts.slots = 1
    _add_leaf(work, Sums(gradient, packed), depth=0, slot=0)
    work.nodes[ROOT].low = -np.inf
    work.nodes[ROOT].high = np.inf


@helper
def _best_finder(work: Workspace, node: int, team_size: int) -> int:
    finder = 0
    for rank in range(1, team_size):
        if work.candidates[rank, node].gain > work.candidates[finder, node].gain:
            finder = rank
    return finder


@helper
def _choose_wave(work: Workspace, settings: Settings, team_size: int) -> None:
    """Pick the leaves to split next: all that gain, or the best one if leaves are limited."""
    counts = work.counts[0]
    n_leaves = (counts.nodes + 1) // 2
    n_chosen = 0
    best_gain = 0.0
    for node in range(counts.nodes):
        leaf = work.nodes[node]
        if leaf.left_child or leaf.depth >= settings.max_depth:
            continue
        leaf.finder = _best_finder(work, node, team_size)
        gain = work.candidates[leaf.finder, node].gain
        if settings.best_first:
            if gain > best_gain and n_leaves < settings.max_leaves:
                best_gain = gain
                work.wave[0] = node
                n_chosen = 1
        elif gain > 0 and n_chosen < min(len(work.wave), settings.max_leaves - n_leaves):
            work.wave[n_chosen] = node
            n_chosen += 1
    counts.wave = n_chosen


@helper
def _smaller_child(work: Workspace, settings: Settings, node: int) -> int:
    left = work.nodes[node].left_child
    n_left = rows_in(work.nodes[left].packed, settings.count_bits)
    n_right = rows_in(work.nodes[left + 1].packed, settings.count_bits)
    return left + 1 if n_left > n_right else left


@helper
def _children_may_split(work: Workspace, settings: Settings, node: int) -> bool:
    return work.nodes[node].depth + 1 < settings.max_depth


@helper
def _bound_children(work: Workspace, bins: Bins, settings: Settings, node: int) -> None:
    """Across a split on a rising or falling column, neither side may pass the middle."""
    parent = work.nodes[node]
    left = work.nodes[parent.left_child]
    right = work.nodes[parent.left_child + 1]
    left.low = parent.low
    left.high = parent.high
    right.low = parent.low
    right.high = parent.high

    split = work.candidates[parent.finder, node]
    direction = work.directions[split.column]
    if not direction or split.cut == bins.sizes[split.column] - 1:  # or only gaps go right
        return
    search = search_of(work, settings, node)
    left_step = bounded_step(search, left.gradient, left.packed)
    right_step = bounded_step(search, right.gradient, right.packed)
    middle = (left_step + right_step) / 2
    if direction > 0:
        left.high = middle
        right.low = middle
    else:
        left.low = middle
        right.high = middle


@helper
def _add_children(work: Workspace, bins: Bins, settings: Settings, node: int) -> None:
    counts = work.counts[0]
    parent = work.nodes[node]
    split = work.candidates[parent.finder, node]
    left = Sums(split.left_gradient, split.left_packed)
    right = Sums(parent.gradient - left.gradient, parent.packed - left.packed)
    parent.left_child = counts.nodes
    _add_leaf(work, left, parent.depth + 1, parent.slot)
    _add_leaf(work, right, parent.depth + 1, parent.slot)
    _bound_children(work, bins, settings, node)

    # The larger child keeps its parent's histogram, and the smaller one's is taken out of that.
    if _children_may_split(work, settings, node):
        work.nodes[_smaller_child(work, settings, node)].slot = counts.slots
        counts.slots += 1


@helper
def _mark_sides(goes_right: Array, cut: int, gap: int, flags: int) -> None:
    for code in range(N_CODES):
        goes_right[code] = code > cut
    goes_right[gap] = flags & GAP_RIGHT


@helper
def _divide_rows(
    work: Workspace, bins: Bins, settings: Settings, worker: Worker, place: int
) -> None:
    """Send this thread's rows of a node in the wave to its children, and sum the smaller one's."""
    rank = worker.rank
    node = work.wave[place]
    finder = work.nodes[node].finder
    left = work.nodes[node].left_child
    split = work.candidates[finder, node]
    codes = bins.by_column[split.column]
    goes_right = work.goes_right[finder, node]  # for categories, the search has filled it in
    if split.split_flags < BY_CATEGORY:
        goes_right = work.goes_right[rank, node]
        _mark_sides(goes_right, split.cut, bins.sizes[split.column], split.split_flags)
    start = work.spans[rank, node].start
    end = work.spans[rank, node].end
    rows = work.order[start:end]

    if not _children_may_split(work, settings, node):  # the rows only need to learn their leaf
        for i in range(len(rows)):
            work.node_of_row[rows[i]] = left + goes_right[codes[rows[i]]]
        _set_span(work, rank, left, 0, 0)
        _set_span(work, rank, left + 1, 0, 0)
        return

    middle = start + partition(rows, work.spare[start:end], codes, goes_right)
    _set_span(work, rank, left, start, middle)
    _set_span(work, rank, left + 1, middle, end)
    fill_histogram(work, bins, worker, _smaller_child(work, settings, node), place)


@helper
def _search_children(
    work: Workspace, bins: Bins, settings: Settings, worker: Worker, place: int
) -> None:
    node = work.wave[place]
    if not _children_may_split(work, settings, node):
        return
    smaller = _smaller_child(work, settings, node)
    merge_histograms(work, worker, smaller, place)
    subtract_histogram(work, worker, node, smaller)
    if settings.symmetric:
        return
    left = work.nodes[node].left_child
    for child in range(left, left + 2):
        search_node(work, bins, settings, worker, child)


@helper
def _note_leaf_of_each_row(work: Workspace, rank: int) -> None:
    for node in range(work.counts[0].nodes):
        if not work.nodes[node].left_child:
            span = work.spans[rank, node]
            for row in work.order[span.start : span.end]:
                work.node_of_row[row] = node


@helper
def _grow_tree(work: Workspace, bins: Bins, settings: Settings, worker: Worker) -> None:
    rank = worker.rank
    team_size = worker.team_size
    counts = work.counts[0]

    _put_rows_in_root(work, worker)
    fill_histogram(work, bins, worker, ROOT, place=0)
    _meet(work.barrier, team_size)
    merge_histograms(work, worker, ROOT, place=0)
    _meet(work.barrier, team_size)
    if rank == 0:
        _add_root(work)
    _meet(work.barrier, team_size)
    if not settings.symmetric:
        search_node(work, bins, settings, worker, ROOT)

    while True:
        _meet(work.barrier, team_size)
        if rank == 0:
            if settings.symmetric:
                search_level(work, bins, settings, worker)
            _choose_wave(work, settings, team_size)
            for place in range(counts.wave):
                _add_children(work, bins, settings, work.wave[place])
        _meet(work.barrier, team_size)
        if not counts.wave:
            break
        for place in range(counts.wave):
            _divide_rows(work, bins, settings, worker, place)
        _meet(work.barrier, team_size)
        for place in range(counts.wave):
            _search_children(work, bins, settings, worker, place)
    _note_leaf_of_each_row(work, rank)
    _meet(work.barrier, team_size)


@lean_kernel
def grow(work: Workspace, bins: Bins, settings: Settings, worker: Worker) -> None:
    """The first thread calls this for each tree, once it has made the cells.

    The others call it once, with `work.barrier` at 0, and stay until they are dismissed.
    """
    while True:
        _meet(work.barrier, worker.team_size)
        if work.counts[0].is_dismissed:
            return
        _grow_tree(work, bins, settings, worker)
        if worker.rank == 0:
            return
