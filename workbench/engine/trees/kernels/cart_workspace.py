"""What a classification or regression tree is grown from, and the memory that it is grown in."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from workbench.engine.trees.kernels.bins import N_CODES, Bins
from workbench.engine.trees.kernels.jit import allocating_helper, helper
from workbench.runtime.answer import Array

GINI = 0
ENTROPY = 1
SQUARED_ERROR = 2

WORD_BITS = 64
PAIR = 2  # the width of a node of numbers or of two classes
FEWEST_CELLS = 4  # in a bin, so that a pair's is one vector
COLUMNS_IN_BATCH = 4
FEW_ROWS = 32  # a multiple of the lanes

# Entries of Scratch.leeway, which are all 0 in a tree without rising or falling columns.
IS_BOUNDED = 0
LOW = 1  # the least and the most that the node's leaves may answer, measured as its targets are
HIGH = 2
DIRECTION = 3  # of the column that is being searched
GAPS_ALONE = 4  # the position of the cut that sends only gaps to the right, or NO_CUT


class Limits(NamedTuple):
    criterion: int
    max_depth: int
    min_split: int
    min_leaf: int
    max_columns: int
    random_cuts: bool
    min_weight: float  # of a leaf


class BinnedRows(NamedTuple):
    bins: Bins
    y: Array  # class positions, or numbers
    n_classes: int  # 0 for numbers
    weights: Array
    draws: Array  # how often each row was drawn; empty if every row counts once
    directions: Array  # per column: 1 for rising, -1 for falling, else 0; empty if all are 0


class Scratch(NamedTuple):
    """For the search of one column in one node.

    A bin's cells hold the weight of each class that is present in the node (for numbers, the
    weight and the weighted target), then the number of rows.
    """

    histograms: Array  # for each column of a batch: flat, bin after bin
    order: Array  # the occupied bins, in the order in which they are scanned
    keys: Array  # what categories are sorted by
    total: Array  # the cells of the whole node
    left: Array  # the cells to the left of a cut
    goes_right: Array  # per bin, for the best split so far
    leeway: Array
    seen: Array  # one bit per bin
    random_state: Array


class Filled(NamedTuple):
    """A column whose histogram is built, and whose occupied bins are in `Scratch.order`."""

    column: int
    histogram: Array
    width: int
    n_occupied: int


class Gathered(NamedTuple):
    """The targets of one node's rows, copied side by side since every column reads them."""

    first: Array  # in a node whose width is PAIR, what each row adds to its bin's first cell
    second: Array
    weights: Array  # in a wider node
    slots: Array  # each row's class, numbered among those that are present in the node
    slot_of_class: Array
    # For a node of few rows, column × row.
    codes: Array
    gains: Array  # of the cut after that row's code


@helper
def cells_per_bin(width: int) -> int:
    return max(FEWEST_CELLS, width + 1)


@allocating_helper
def new_scratch(width: int, seed: int) -> Scratch:
    return Scratch(
        # One bin to spare, or a batch's histograms would compete for the same places in the cache.
        histograms=np.zeros((COLUMNS_IN_BATCH, (N_CODES + 1) * cells_per_bin(width))),
        order=np.zeros(N_CODES + 1, np.uint64),
        keys=np.zeros(N_CODES),
        total=np.zeros(width + 2),
        left=np.zeros(width),
        goes_right=np.zeros(N_CODES, np.uint8),
        leeway=np.zeros(GAPS_ALONE + 1),
        seen=np.zeros(N_CODES // WORD_BITS, np.uint64),
        random_state=np.full(1, seed, np.uint64),
    )


@allocating_helper
def new_gathered(n_rows: int, n_columns: int, n_classes: int) -> Gathered:
    n_wide_rows = 0 if n_classes in (0, PAIR) else n_rows
    return Gathered(
        first=np.empty(n_rows),
        second=np.empty(n_rows),
        weights=np.empty(n_wide_rows),
        slots=np.empty(n_wide_rows, np.uint32),
        slot_of_class=np.zeros(n_classes, np.uint32),
        codes=np.zeros((n_columns, FEW_ROWS)),
        gains=np.empty((n_columns, FEW_ROWS)),
    )
