"""The settings of a gradient-boosting tree, and the memory that a team of threads grows it in.

Gradients and hessians are scaled to integers, so that sums are exact: a sibling's histogram by
subtraction loses nothing, and the tree is the same for any size of team. A cell is two int64s,
added as one vector: the gradient, and the "packed" hessian, whose low bits count the rows.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from workbench.engine.trees.kernels.bins import N_CODES, Bins, Span, bin_offsets
from workbench.engine.trees.kernels.jit import helper
from workbench.runtime.answer import Array

# The two halves of a cell.
GRADIENT = 0
HESSIAN = 1

ROOT = 0
MAX_WAVE = 64
APART = 16  # int64s between what different threads write, so that they share no cache line

CELL = np.dtype([("gradient", np.int64), ("packed", np.int64)], align=True)
NODE = np.dtype(
    [
        ("gradient", np.int64),
        ("packed", np.int64),
        ("depth", np.int64),
        ("slot", np.int64),  # of its histogram
        ("left_child", np.int64),  # 0 in a leaf; the right child is the node after it
        ("finder", np.int64),  # the thread whose candidate is best
        # The least and the most that it may answer, in integer steps of gradient over hessian.
        ("low", np.float64),
        ("high", np.float64),
    ],
    align=True,
)
CANDIDATE = np.dtype(
    [
        ("gain", np.float64),  # 0 if there is none
        ("column", np.int64),
        ("cut", np.int64),  # for numbers, the last bin that goes left
        ("split_flags", np.int64),
        ("left_gradient", np.int64),
        ("left_packed", np.int64),
    ],
    align=True,
)
SPAN = np.dtype([("start", np.int64), ("end", np.int64)], align=True)
COUNTS = np.dtype(
    [
        ("nodes", np.int64),
        ("wave", np.int64),
        ("slots", np.int64),
        ("ranked", np.int64),
        ("seed", np.int64),
        ("is_dismissed", np.int64),
    ],
    align=True,
)


class Settings(NamedTuple):
    max_depth: int
    max_leaves: int
    best_first: bool
    min_leaf: int
    l2: float
    subsample: float
    columns_per_split: int
    random_cuts: bool
    count_bits: int  # how many low bits of a packed hessian count the rows
    symmetric: bool = False  # whether all the splits of one level are the same


class Worker(NamedTuple):
    """One thread of the team."""

    rank: int
    team_size: int
    shares_rows: bool  # if not, it sums its own columns over all rows, in an `order` of its own


class Workspace(NamedTuple):
    # Per row.
    cells: Array  # of CELL
    order: Array  # within each thread's share, the rows of each node together
    spare: Array
    node_of_row: Array  # the leaf that it ends in
    # Shared by the team.
    directions: Array  # per column: 1 if values must rise with it, -1 if they must fall, else 0
    offsets: Array  # where each column's bins start in a histogram
    histograms: Array  # slot × bin, of cells
    nodes: Array  # of NODE
    wave: Array  # the nodes that are being split
    counts: Array  # one COUNTS
    units: Array  # what one integer step of gradient, and of hessian, is worth
    barrier: Array
    # Per thread.
    spans: Array  # × node, of SPAN: its rows in `order`
    partial: Array  # × place in the wave: histograms of its rows. The first thread has none.
    candidates: Array  # × node, of CANDIDATE: the best split among its columns
    goes_right: Array  # × node × code, for that candidate
    is_drawn: Array  # × column
    running: Array  # × 3 × code, for scanning a column of numbers
    ranking: Array  # for sorting categories
    keys: Array


def new_workspace(bins: Bins, settings: Settings, team_size: int, directions: Array) -> Workspace:
    n_rows, n_columns = bins.by_row.shape
    offsets = bin_offsets(bins)
    n_bins = offsets[-1]
    n_nodes = 2 * settings.max_leaves
    wave_size = 1 if settings.best_first else min(MAX_WAVE, settings.max_leaves)
    if settings.symmetric:  # a level is one wave
        wave_size = settings.max_leaves
    return Workspace(
        cells=_records(n_rows, CELL),
        order=np.empty(n_rows, np.uint32),
        spare=np.empty(n_rows, np.uint32),
        node_of_row=np.zeros(n_rows, np.uint32),
        directions=directions,
        offsets=offsets,
        histograms=np.empty((settings.max_leaves, n_bins, 2), np.int64),
        nodes=_records(n_nodes, NODE),
        wave=np.zeros(wave_size, np.int64),
        counts=_records(1, COUNTS),
        units=np.zeros(2),
        barrier=np.zeros(2 * APART, np.int64)[APART:],
        spans=_records((team_size, n_nodes), SPAN),
        partial=np.empty((team_size - 1, wave_size, n_bins, 2), np.int64),
        candidates=_records((team_size, n_nodes), CANDIDATE),
        goes_right=np.zeros((team_size, n_nodes, N_CODES), np.uint8),
        is_drawn=np.zeros((team_size, n_columns + APART), np.int64),
        running=np.zeros((team_size, 3, N_CODES), np.int64),
        ranking=np.zeros((team_size, N_CODES), np.int64),
        keys=np.zeros((team_size, N_CODES)),
    )


def with_rows_of_its_own(work: Workspace) -> Workspace:
    """For a thread that sorts all rows by itself."""
    return work._replace(
        order=np.empty_like(work.order),
        spare=np.empty_like(work.spare),
        node_of_row=np.empty_like(work.node_of_row),
    )


def _records(shape: int | tuple[int, int], dtype: np.dtype) -> Array:
    """Zeros whose fields are attributes in plain Python too, as they are in numba."""
    return np.zeros(shape, dtype).view(np.recarray)


@helper
def rows_in(packed: int, count_bits: int) -> int:
    return packed & ((1 << count_bits) - 1)


@helper
def hessian_in(packed: int, count_bits: int) -> int:
    return packed >> count_bits


@helper
def share_of(count: int, worker: Worker) -> Span:
    """This thread's share of `count` rows or columns."""
    start = count * worker.rank // worker.team_size
    end = count * (worker.rank + 1) // worker.team_size
    return Span(start, end)
