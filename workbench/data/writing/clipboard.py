"""A table as the text that a spreadsheet pastes."""

from __future__ import annotations

import csv
import html
import io
import math
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.data.writing.defusing import defused
from workbench.data.writing.sheet_cells import Percent, sheet_cells
from workbench.data.writing.tables import SHEET_ROWS
from workbench.runtime.answer import Array
from workbench.runtime.errors import UserError
from workbench.runtime.reading.cells import number_text

BLOCK_ROWS = 5_000
MOST_CELLS = 10_000_000
MOST_HTML_CELLS = 100_000  # spreadsheets paste HTML slowly
# Without it, Excel makes 123 of the code 00123, and a date of the size 1/2.
KEEP_AS_TEXT = " style=\"mso-number-format:'\\@'\""
DATE = re.compile(r"\d{4}-\d\d-\d\d( [\d:]+)?")


class Pasteable(NamedTuple):
    text: bytes  # UTF-8, with tabs between the cells
    html: str  # empty for a large table
    rows: int


class PastedColumn(NamedTuple):
    texts: Array
    is_text: Array


def check_copy_size(*, rows: int, columns: int) -> None:
    if rows >= SHEET_ROWS or rows * columns > MOST_CELLS:
        raise UserError(
            f"A copy holds at most {SHEET_ROWS - 1:,} rows and {MOST_CELLS:,} cells. "
            "Select fewer rows, or save the table as CSV."
        )


def _cell_text(cell: object, decimal: str) -> str:
    if isinstance(cell, str):
        return defused(cell)
    if isinstance(cell, Percent):
        return f"{100 * cell:.15g}%".replace(".", decimal)
    if isinstance(cell, float):
        return "" if math.isnan(cell) else number_text(cell).replace(".", decimal)
    return str(cell)


def _pasted_column(cells: Array, *, is_category: bool, decimal: str) -> PastedColumn:
    typed = sheet_cells(cells, decimal=".", is_category=is_category)
    codes, distinct = pd.factorize(typed, use_na_sentinel=False)
    values = distinct.tolist()
    texts = [_cell_text(cell, decimal) for cell in values]
    is_text = [isinstance(cell, str) and not DATE.fullmatch(cell) for cell in values]
    return PastedColumn(np.array(texts, dtype=object)[codes], np.array(is_text, dtype=bool)[codes])


def _tabbed(names: Sequence[str], columns: Sequence[PastedColumn], rows: int) -> bytes:
    stream = io.BytesIO()
    text = io.TextIOWrapper(stream, encoding="utf-8", errors="replace", newline="")
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerow(map(defused, names))
    for start in range(0, rows, BLOCK_ROWS):
        block = [column.texts[start : start + BLOCK_ROWS].tolist() for column in columns]
        for cells in zip(*block, strict=True):  # one by one, so that other threads get a turn
            writer.writerow(cells)
    text.flush()
    return stream.getvalue()


def _html_cell(tag: str, text: str, *, is_text: bool) -> str:
    style = KEEP_AS_TEXT if is_text else ""
    # HTML drops the spaces that kept " =1+1" from being a formula.
    return f"<{tag}{style}>{html.escape(defused(text.strip()))}</{tag}>"


def _html(names: Sequence[str], columns: Sequence[PastedColumn], rows: int) -> str:
    lines = [[_html_cell("th", name, is_text=True) for name in names]]
    for row in range(rows):
        lines.append(
            [_html_cell("td", column.texts[row], is_text=column.is_text[row]) for column in columns]
        )
    body = "".join(f"<tr>{''.join(cells)}</tr>" for cells in lines)
    return f'<meta charset="utf-8"><table>{body}</table>'


def pasteable(
    names: Sequence[str], columns: Sequence[Array], *, categories: Collection[str], decimal: str
) -> Pasteable:
    """`decimal` is the mark that the user's spreadsheet expects. Text cells use a point."""
    pasted = [
        _pasted_column(cells, is_category=name in categories, decimal=decimal)
        for name, cells in zip(names, columns, strict=True)
    ]
    rows = len(columns[0])
    is_small = rows * len(columns) <= MOST_HTML_CELLS
    markup = _html(names, pasted, rows) if is_small else ""
    return Pasteable(text=_tabbed(names, pasted, rows), html=markup, rows=rows)
