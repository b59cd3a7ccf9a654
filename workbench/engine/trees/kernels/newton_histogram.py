"""Summing the rows' cells into histograms."""

from __future__ import annotations

from workbench.engine.trees.kernels.bins import Bins, Span
from workbench.engine.trees.kernels.intrinsics import add_pair, prefetch
from workbench.engine.trees.kernels.jit import ONE, TWO, ZERO, helper, signed, unsigned
from workbench.engine.trees.kernels.newton_workspace import (
    GRADIENT,
    HESSIAN,
    Worker,
    Workspace,
    share_of,
)
from workbench.runtime.answer import Array

ROWS_AHEAD = 12  # how early a row's memory is asked for
CELLS_IN_CACHE = 500_000  # a smaller table is near enough without asking


@helper
def _add_row(histogram: Array, offsets: Array, codes: Array, gradient: int, packed: int) -> None:
    """Four columns a turn, which the compiler does not think of by itself."""
    n_columns = len(codes)
    for first in range(0, n_columns - 3, 4):
        for step in (ZERO, ONE, TWO, unsigned(3)):
            column = unsigned(first) + step
            add_pair(histogram, offsets[column] + codes[column], gradient, packed)
    for last in range(n_columns // 4 * 4, n_columns):
        column = unsigned(last)
        add_pair(histogram, offsets[column] + codes[column], gradient, packed)


@helper
def _fill(histogram: Array, work: Workspace, by_row: Array, rows: Array, columns: Span) -> None:
    for position in range(work.offsets[columns.start], work.offsets[columns.end]):
        histogram[unsigned(position), GRADIENT] = 0
        histogram[unsigned(position), HESSIAN] = 0
    cells = work.cells
    offsets = work.offsets[columns.start : columns.end]
    n_columns = by_row.shape[1]
    last = len(rows) - 1
    for i in range(len(rows)):
        if by_row.size > CELLS_IN_CACHE:
            ahead = signed(rows[unsigned(min(i + ROWS_AHEAD, last))])
            prefetch(by_row, ahead * n_columns + columns.start)
            prefetch(by_row, ahead * n_columns + columns.end - 1)
            prefetch(cells, ahead)
        row = rows[i]
        gradient = cells[row].gradient
        packed = cells[row].packed
        if packed:
            _add_row(histogram, offsets, by_row[row][columns.start : columns.end], gradient, packed)


@helper
def fill_histogram(work: Workspace, bins: Bins, worker: Worker, node: int, place: int) -> None:
    """Sum this thread's part of a node. `place` is that of the node's parent in the wave."""
    histogram = work.histograms[work.nodes[node].slot]
    columns = Span(0, len(bins.sizes))
    if not worker.shares_rows:
        columns = share_of(len(bins.sizes), worker)
    elif worker.rank:
        histogram = work.partial[worker.rank - 1, place]
    span = work.spans[worker.rank, node]
    _fill(histogram, work, bins.by_row, work.order[span.start : span.end], columns)


@helper
def _own_bins(work: Workspace, worker: Worker) -> tuple[int, int]:
    """Where this thread's columns start and end in a histogram."""
    first_column, end_column = share_of(len(work.offsets) - 1, worker)
    return work.offsets[first_column], work.offsets[end_column]


@helper
def merge_histograms(work: Workspace, worker: Worker, node: int, place: int) -> None:
    """Over this thread's columns, add up what all threads have summed in `fill_histogram`."""
    if not worker.shares_rows:
        return
    start, end = _own_bins(work, worker)
    total = work.histograms[work.nodes[node].slot, start:end]
    for other in range(worker.team_size - 1):
        part = work.partial[other, place, start:end]
        for i in range(len(total)):
            add_pair(total, i, part[i, GRADIENT], part[i, HESSIAN])


@helper
def subtract_histogram(work: Workspace, worker: Worker, parent: int, child: int) -> None:
    """Over this thread's columns, turn the parent's histogram into that of its other child."""
    start, end = _own_bins(work, worker)
    rest = work.histograms[work.nodes[parent].slot, start:end]
    part = work.histograms[work.nodes[child].slot, start:end]
    for i in range(len(part)):
        add_pair(rest, i, -part[i, GRADIENT], -part[i, HESSIAN])
