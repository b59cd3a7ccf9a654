"""Rows inside a table that are not data: units, repeated headers, totals and footnotes."""

from __future__ import annotations

import re

import numpy as np

from workbench.data.grid import Grid, cell_text
from workbench.data.parsing import Cells, Texts
from workbench.runtime.answer import Array
from workbench.runtime.cells import GAP_WORDS, read_numbers, text_key
from workbench.runtime.errors import listed

TOTAL = re.compile(r"(?:(?:grand|sub|overall) ?)?(?:totals?|totale|totaal|sum|summe|gesamt|итого|всего|합계|총계):?")
NOTE = re.compile(
    r"^[*#©(]|^(?i:source|note|generated|exported|printed|page|end of)\b|:|(?:\S+ ){3}|^\d+ (?:rows|records)"
)
LAST_ROWS = 8
SAMPLE_ROWS = 200


def _numbers(cells: Cells, decimal: str, rows: slice) -> Array:
    if not isinstance(cells, Texts):
        return cells[rows]
    used, at = np.unique(cells.codes[rows], return_inverse=True)
    return read_numbers([cells.distinct[code] for code in used], decimal)[at]


def _is_total(grid: Grid, row: int, texts: list[str], numeric: list[int]) -> bool:
    for cells, text in zip(grid.columns, texts, strict=True):
        if (
            isinstance(cells, Texts)
            and TOTAL.fullmatch(text_key(text))
            and (cells.codes == cells.codes[row]).sum() == 1
        ):
            others = [other for at, other in enumerate(texts) if at not in numeric and other != text]
            if not any(others) or _adds_up(grid, row, numeric):
                return True
    return (
        not all(texts)
        and not any(text for at, text in enumerate(texts) if at not in numeric)
        and _adds_up(grid, row, numeric)
    )


def _adds_up(grid: Grid, row: int, numeric: list[int]) -> bool:
    sums = []
    for at in [at for at in numeric if cell_text(grid.columns[at], row)][:5]:
        *above, own = np.nan_to_num(_numbers(grid.columns[at], grid.reading.decimal, slice(row + 1)))
        sums.append(np.count_nonzero(above) > 2 and np.isclose(own, np.sum(above), rtol=1e-3) and own != 0)
    return bool(2 * sum(sums) > len(sums))


def _gives_units(grid: Grid, numeric: list[int]) -> bool:
    """No numbers, a short word over some number column, and nothing that the rows below also hold."""
    first = [cell_text(cells, 0) for cells in grid.columns]
    words = [at for at, text in enumerate(first) if text_key(text) not in GAP_WORDS]
    units, others = [at for at in words if at in numeric], [at for at in words if at not in numeric]
    if not units or any(re.search(r"^\W*\d", first[at]) for at in units):
        return False
    recurs = any(isinstance(cells := grid.columns[at], Texts) and cells.counts()[cells.codes[0]] > 1 for at in words)
    bracketed = all(first[at][0] in "([" for at in units)
    return not recurs and (bracketed or not others or len({first[at] for at in units}) > 1)


def leave_out_odd_rows(grid: Grid) -> None:
    decimal, rows = grid.reading.decimal, grid.rows
    if rows < 4:
        return
    sample = slice(1, min(SAMPLE_ROWS, rows - 1))
    numeric = [
        at for at, cells in enumerate(grid.columns) if np.isfinite(_numbers(cells, decimal, sample)).mean() > 0.5
    ]
    odd: dict[int, str] = {}
    if grid.reading.has_header and _gives_units(grid, numeric):
        odd[0] = "gives units, not data"
    lead = grid.columns[0]
    if isinstance(lead, Texts) and grid.names[0] in lead.distinct:
        for row in np.flatnonzero(lead.codes == lead.distinct.index(grid.names[0])).tolist():
            if all(cell_text(cells, row) == name for cells, name in zip(grid.columns, grid.names, strict=True)):
                odd[row] = "repeats the header"
    for row in range(rows - 1, max(2, rows - 1 - LAST_ROWS), -1):
        texts = [cell_text(cells, row) for cells in grid.columns]
        is_prose = not np.isfinite(read_numbers(texts[:1], decimal)[0]) and (
            bool(NOTE.search(texts[0])) or 0 in numeric
        )
        if _is_total(grid, row, texts, numeric):
            odd[row] = "holds totals"
        elif texts[0] and not any(texts[1:]) and len(texts) > 1 and is_prose:
            odd[row] = "is a note under the table"
        else:
            break
    for row, why in sorted(odd.items())[:LAST_ROWS]:
        start = listed(filter(None, (cell_text(cells, row) for cells in grid.columns[:12])))
        grid.notices.append(f"Row {row + 1:,} ({start}) {why}, so it was left out. 'Keep all rows' keeps it.")
    if len(odd) > LAST_ROWS:
        grid.notices.append(f"{len(odd) - LAST_ROWS:,} more such rows were left out.")
    if odd:
        grid.keep(np.setdiff1d(np.arange(rows), list(odd)))
