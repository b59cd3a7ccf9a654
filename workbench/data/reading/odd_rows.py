"""Leaving out the rows of a table that are not data."""

from __future__ import annotations

import numpy as np

from workbench.data.reading.grid import Grid
from workbench.runtime.reading.odd_rows import find_odd_rows, odd_row_notices
from workbench.runtime.reading.orange import orange_header


def leave_out_odd_rows(grid: Grid) -> None:
    odd = find_odd_rows(grid, decimal=grid.reading.decimal, has_header=grid.reading.has_header)
    if 0 in odd:  # it may be the line of types that Orange writes under the names
        grid.declared = orange_header(grid)
    if odd:
        grid.notices += odd_row_notices(grid, odd, way_out="'Keep all rows' keeps it.")
        grid.keep(np.setdiff1d(np.arange(grid.rows), list(odd)))
