"""Turning gradients into integer cells, and summing those into histograms."""

from __future__ import annotations

from typing import NamedTuple

from workbench.engine.trees.kernels.bins import Bins
from workbench.engine.trees.kernels.chance import uniform_at
from workbench.engine.trees.kernels.intrinsics import add_pair, prefetch
from workbench.engine.trees.kernels.jit import ONE, TWO, ZERO, helper, signed, unsigned
from workbench.engine.trees.kernels.newton_workspace import (
    GRADIENT,
    HESSIAN,
    Settings,
    Worker,
    Workspace,
    share_of,
)
from workbench.runtime.answer import Array

LEAST_PEAK = 1e-200  # keeps the units above zero
ROWS_AHEAD = 12  # how early a row's memory is asked for
ROW_STREAM = 0  # of random draws; each node has one of those that follow


class Derivatives(NamedTuple):
    """Of the loss, per row. A row whose hessian is 0 takes no part."""

    gradients: Array
    hessians: Array


@helper
def note_peaks(work: Workspace, worker: Worker, derivatives: Derivatives) -> None:
    start, end = share_of(len(work.order), worker)
    gradients = derivatives.gradients[start:end]
    hessians = derivatives.hessians[start:end]
    peak_gradient = 0.0
    peak_hessian = 0.0
    for row in range(len(gradients)):
        peak_gradient = max(peak_gradient, abs(gradients[row]))
        peak_hessian = max(peak_hessian, hessians[row])
    work.peaks[worker.rank, GRADIENT] = peak_gradient
    work.peaks[worker.rank, HESSIAN] = peak_hessian


@helper
def _units(work: Workspace, settings: Settings, team_size: int) -> tuple[float, float]:
    """The finest steps of gradient and of hessian with which no sum can overflow."""
    peak_gradient = LEAST_PEAK
    peak_hessian = LEAST_PEAK
    for rank in range(team_size):
        peak_gradient = max(peak_gradient, work.peaks[rank, GRADIENT])
        peak_hessian = max(peak_hessian, work.peaks[rank, HESSIAN])
    n_rows = len(work.order)
    gradient_unit = peak_gradient * n_rows / 2.0**60
    hessian_unit = peak_hessian * n_rows / 2.0 ** (61 - settings.count_bits)
    return gradient_unit, hessian_unit


@helper
def make_cells(
    work: Workspace, settings: Settings, worker: Worker, derivatives: Derivatives
) -> None:
    """Scale this thread's rows to integers. Those that take no part get a packed hessian of 0."""
    gradient_unit, hessian_unit = _units(work, settings, worker.team_size)
    if worker.rank == 0:
        work.units[GRADIENT] = gradient_unit
        work.units[HESSIAN] = hessian_unit
    gradient_scale = 1 / gradient_unit
    hessian_scale = 1 / hessian_unit

    start, end = share_of(len(work.order), worker)
    gradients = derivatives.gradients[start:end]
    hessians = derivatives.hessians[start:end]
    cells = work.cells[start:end]
    for row in range(len(gradients)):
        steps = signed(hessians[row] * hessian_scale) + 1  # rounded up, so never 0
        packed = (steps << settings.count_bits) + 1
        cells[row, GRADIENT] = signed(gradients[row] * gradient_scale)
        cells[row, HESSIAN] = packed if hessians[row] > 0 else 0
    if settings.subsample < 1:
        for row in range(len(cells)):
            is_sampled = uniform_at(worker.seed, ROW_STREAM, start + row) < settings.subsample
            cells[row, HESSIAN] *= is_sampled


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
def _fill(histogram: Array, work: Workspace, by_row: Array, rows: Array) -> None:
    for position in range(len(histogram)):
        histogram[position, GRADIENT] = 0
        histogram[position, HESSIAN] = 0
    cells = work.cells
    n_columns = by_row.shape[1]
    last = len(rows) - 1
    for i in range(len(rows)):
        ahead = signed(rows[unsigned(min(i + ROWS_AHEAD, last))])
        prefetch(by_row, ahead * n_columns)
        prefetch(by_row, ahead * n_columns + n_columns - 1)
        prefetch(cells, 2 * ahead)
        row = rows[i]
        gradient = cells[row, GRADIENT]
        packed = cells[row, HESSIAN]
        if packed:
            _add_row(histogram, work.offsets, by_row[row], gradient, packed)


@helper
def fill_histogram(work: Workspace, bins: Bins, rank: int, node: int, place: int) -> None:
    """Sum this thread's rows of a node. `place` is that of the node's parent in the wave."""
    if rank == 0:
        histogram = work.histograms[work.nodes[node].slot]
    else:
        histogram = work.partial[rank - 1, place]
    span = work.spans[rank, node]
    _fill(histogram, work, bins.by_row, work.order[span.start : span.end])


@helper
def _own_bins(work: Workspace, worker: Worker) -> tuple[int, int]:
    """Where this thread's columns start and end in a histogram."""
    first_column, end_column = share_of(len(work.offsets) - 1, worker)
    return work.offsets[first_column], work.offsets[end_column]


@helper
def merge_histograms(work: Workspace, worker: Worker, node: int, place: int) -> None:
    """Over this thread's columns, add up what all threads have summed in `fill_histogram`."""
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
