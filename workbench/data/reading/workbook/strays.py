"""A few values far below or beside a table, which would stretch it over the space between."""

from __future__ import annotations

from itertools import pairwise

from workbench.data.reading.workbook.sheet import Cell, Sheet, cell_names
from workbench.runtime.errors import counted

FAR_ROWS = 100
FAR_COLUMNS = 20
MOST_STRAYS = 10


def _after_gaps(used: list[int], gap: int) -> list[int]:
    """Each position that follows a gap, among the last few."""
    last_few = used[-MOST_STRAYS - 1 :]
    return [after for before, after in pairwise(last_few) if after - before > gap]


def _below(sheet: Sheet) -> list[Cell]:
    used = sorted(sheet.rows)
    for first in _after_gaps(used, FAR_ROWS):
        far = used[used.index(first) :]
        near = used[: used.index(first)]
        width = max(len(sheet.rows[row]) for row in near)
        cells = [(row, column) for row in far for column in sheet.rows[row]]
        are_partial = all(len(sheet.rows[row]) <= width / 2 for row in far)
        if len(near) > len(far) and len(cells) <= MOST_STRAYS and are_partial:
            return cells
    return []


def _beside(sheet: Sheet) -> list[Cell]:
    for first in _after_gaps(sheet.used_columns(), FAR_COLUMNS):
        cells = [
            (row, column) for row in sheet.rows for column in sheet.rows[row] if column >= first
        ]
        if len(cells) <= MOST_STRAYS and len(cells) < len(sheet.rows) / 2:
            return cells
    return []


def leave_out_strays(sheet: Sheet) -> list[str]:
    """Changes the sheet, and returns notices."""
    strays = []
    for find in (_below, _beside):
        for row, column in find(sheet):
            strays.append((row, column))
            del sheet.rows[row][column]
            if not sheet.rows[row]:
                del sheet.rows[row]
    if not strays:
        return []
    values = counted(len(strays), "stray value")
    return [f"Left out {values} far from the table (cell {cell_names(strays)})."]
