"""The passes over every row that each round of AdaBoost makes.

numpy would convert the masks and the indices first, which takes longer than the work.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from workbench.engine.trees.kernels.jit import ZERO, kernel, lean_kernel, signed, unsigned
from workbench.runtime.answer import Array

PARTIAL_SUMS = 64  # side by side, in the same order on every processor


class Scaling(NamedTuple):
    """One factor for the weights of the rows that were missed, and one for all others."""

    missed: Array
    of_missed: float
    of_others: float


@lean_kernel
def scale_weights(weights: Array, scaling: Scaling, scaled: Array) -> None:
    missed, of_missed, of_others = scaling
    for row in range(len(weights)):
        scaled[row] = weights[row] * (of_missed if missed[row] else of_others)


@lean_kernel
def add_where(values: Array, is_chosen: Array, amount: float) -> None:
    for row in range(len(values)):
        values[row] += amount if is_chosen[row] else 0.0


@kernel
def sum_where(values: Array, is_chosen: Array) -> float:
    sums = np.zeros(PARTIAL_SUMS)
    for start in range(0, len(values), PARTIAL_SUMS):
        for step in range(min(PARTIAL_SUMS, len(values) - start)):
            row = unsigned(start + step)
            value = values[row]
            sums[step] += value if is_chosen[row] else 0.0
    total = 0.0
    for partial in sums:
        total += partial
    return total


@lean_kernel
def list_where(marks: Array, wanted: bool, rows: Array) -> int:
    """List the rows with that mark in `rows`, which has room for all. Returns their number."""
    count = ZERO
    for row in range(len(marks)):
        rows[count] = row
        count += unsigned(marks[row] == wanted)
    return signed(count)


@kernel
def look_up(table: Array, positions: Array) -> Array:
    """`table[positions]`."""
    found = np.empty(len(positions), table.dtype)
    for row in range(len(positions)):
        found[row] = table[unsigned(positions[row])]
    return found
