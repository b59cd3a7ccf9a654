"""Rows inside a table that are not data: units, repeated headers, totals and footnotes."""

from __future__ import annotations

import re

import numpy as np

from ..answer import Array
from ..errors import listed
from .cells import GAP_WORDS, read_numbers, text_key
from .orange import orange_header
from .raw_table import Cells, RawTable, Texts, cell_text

TOTAL = re.compile(
    r"(?:(?:grand|sub|overall) ?)?(?:totals?|totale|totaal|sum|summe|gesamt|итого|всего|합계|총계):?"
)
NOTE = re.compile(
    r"^[*#©(]|^(?i:source|note|generated|exported|printed|page|end of)\b|:|(?:\S+ ){3}"
    r"|^\d+ (?:rows|records)|^[-=_`~]{3,}$"
)
LAST_ROWS = 8
SAMPLE_ROWS = 200


def _numbers_in(cells: Cells, decimal: str, rows: slice) -> Array:
    if not isinstance(cells, Texts):
        return cells[rows]
    used, at = np.unique(cells.codes[rows], return_inverse=True)
    return read_numbers([cells.distinct[code] for code in used], decimal)[at]


def _is_total(
    table: RawTable, row: int, texts: list[str], numeric: list[int], decimal: str
) -> bool:
    for cells, text in zip(table.columns, texts):
        if (
            isinstance(cells, Texts)
            and TOTAL.fullmatch(text_key(text))
            and (cells.codes == cells.codes[row]).sum() == 1
        ):
            others = [
                other for at, other in enumerate(texts) if at not in numeric and other != text
            ]
            if not any(others) or _adds_up(table, row, numeric, decimal):
                return True
    return (
        not all(texts)
        and not any(text for at, text in enumerate(texts) if at not in numeric)
        and _adds_up(table, row, numeric, decimal)
    )


def _adds_up(table: RawTable, row: int, numeric: list[int], decimal: str) -> bool:
    sums = []
    for at in [at for at in numeric if cell_text(table.columns[at], row)][:5]:
        *above, own = np.nan_to_num(_numbers_in(table.columns[at], decimal, slice(row + 1)))
        sums.append(
            np.count_nonzero(above) > 2 and np.isclose(own, np.sum(above), rtol=1e-3) and own != 0
        )
    return bool(2 * sum(sums) > len(sums))


def _gives_units(table: RawTable, numeric: list[int]) -> bool:
    """No numbers, a short word over some number column, and nothing that the rows below also hold."""
    first = [cell_text(cells, 0) for cells in table.columns]
    words = [at for at, text in enumerate(first) if text_key(text) not in GAP_WORDS]
    units, others = [at for at in words if at in numeric], [at for at in words if at not in numeric]
    if not units or any(re.search(r"^\W*\d", first[at]) for at in units):
        return False
    recurs = any(
        isinstance(cells := table.columns[at], Texts) and cells.counts()[cells.codes[0]] > 1
        for at in words
    )
    bracketed = all(first[at][0] in "([" for at in units)
    return not recurs and (bracketed or not others or len({first[at] for at in units}) > 1)


def _repeated_headers(table: RawTable) -> list[int]:
    lead = table.columns[0]
    if not isinstance(lead, Texts) or table.names[0] not in lead.distinct:
        return []
    rows = np.flatnonzero(lead.codes == lead.distinct.index(table.names[0])).tolist()
    return [row for row in rows if table.row_texts(row) == table.names]


def _is_note(texts: list[str], numeric: list[int], decimal: str) -> bool:
    if not texts[0] or any(texts[1:]) or len(texts) == 1:
        return False
    if np.isfinite(read_numbers(texts[:1], decimal)[0]):
        return False
    return 0 in numeric or bool(NOTE.search(texts[0][:500]))


def find_odd_rows(table: RawTable, decimal: str, has_header: bool) -> dict[int, str]:
    """Each row that is not data, and why."""
    rows = table.rows
    if rows < 4:
        return {}
    sample = slice(1, min(SAMPLE_ROWS, rows - 1))
    shares = [np.isfinite(_numbers_in(cells, decimal, sample)).mean() for cells in table.columns]
    numeric = [at for at, share in enumerate(shares) if share > 0.5]
    odd: dict[int, str] = {}
    if has_header and (declared := orange_header(table)):
        odd = dict.fromkeys(range(declared.rows), "is part of Orange's header")
    elif has_header and _gives_units(table, numeric):
        odd[0] = "gives units, not data"
    for row in _repeated_headers(table):
        odd[row] = "repeats the header"
    for row in range(rows - 1, max(2, rows - 1 - LAST_ROWS), -1):
        texts = table.row_texts(row)
        if _is_total(table, row, texts, numeric, decimal):
            odd[row] = "holds totals"
        elif _is_note(texts, numeric, decimal):
            odd[row] = "is a note under the table"
        else:
            break
    return odd


def odd_row_notices(table: RawTable, odd: dict[int, str], way_out: str) -> list[str]:
    notices = []
    for row, why in sorted(odd.items())[:LAST_ROWS]:
        start = listed(filter(None, (cell_text(cells, row) for cells in table.columns[:12])))
        notices.append(f"Row {row + 1:,} ({start}) {why}, so it was left out. {way_out}")
    if len(odd) > LAST_ROWS:
        notices.append(f"{len(odd) - LAST_ROWS:,} more such rows were left out.")
    return notices
