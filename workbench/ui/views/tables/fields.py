"""What a table is made of: fields, each of which answers for one column.

An item is a line's number before any sorting or filtering.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtGui import QColor

from workbench.data.table import Column, Table
from workbench.model.insight.row_order import column_keys
from workbench.model.problem.row_edits import RowEdits
from workbench.runtime.answer import Array
from workbench.runtime.figures import show_number

INDENT = "    "  # for each level of a nested name


class Field(NamedTuple):
    """One column of a table. Its functions take an item, and are asked only for cells in view."""

    title: str
    text: Callable[[int], str]
    key: Callable[[], Array] | None = None  # what it sorts by; called off the GUI thread
    right: bool = False  # aligned as numbers are
    colour: Callable[[int], str | None] | None = None
    fill: Callable[[int], QColor | None] | None = None
    bars: Callable[[int], float | Array | None] | None = None  # a share, or a histogram
    bar_colour: str = ""  # of a share; empty for the usual one
    edit: Callable[[int, Any], object] | None = None  # gets the new text, or the new tick
    options: Callable[[int], Sequence[str]] | None = None  # offered while editing
    checked: Callable[[int], bool] | None = None
    width: int = 0  # 0 has it measured
    hint: str = ""
    # Every item's value in full, for a copy or a file; called off the GUI thread. Else `text` is.
    values: Callable[[], Array] | None = None


def text_field(title: str, texts: Sequence[str], *, right: bool = False, hint: str = "") -> Field:
    """For a small table, whose texts are ready."""
    return Field(title, texts.__getitem__, right=right, hint=hint)


def shortened_field(title: str, texts: Sequence[str], *, in_full: Sequence[str]) -> Field:
    """Cut short on screen, and whole in a copy."""
    return Field(title, texts.__getitem__, values=lambda: np.array(in_full, dtype=object))


def number_field(
    title: str,
    numbers: Array | Sequence[float | None],
    show: Callable[[float], str] = show_number,
    *,
    hint: str = "",
) -> Field:
    """Rounded by `show` on screen, and whole in a copy. None and NaN are blank."""
    values = np.asarray(numbers, dtype=float)

    def text(item: int) -> str:
        return "" if np.isnan(values[item]) else show(values[item])

    return Field(title, text, key=lambda: values, right=True, hint=hint, values=lambda: values)


def row_number_field(rows: Array, colour: str | None = None) -> Field:
    """`rows` gives each item's table row, which the user counts from 1."""
    return Field(
        "Row",
        lambda item: f"{rows[item] + 1:,}",
        key=lambda: rows,
        right=True,
        colour=lambda _: colour,
        values=lambda: rows + 1,
    )


def _cell_text(column: Column, row: int) -> str:
    """Without thousands separators, since a number in a user's table may be a code or a year."""
    text = column.text(row)
    if column.type == "number" and "e" in text:
        return show_number(column.values[row], digits=15)
    return text


def cell_field(column: Column, rows: Array | None) -> Field:
    return Field(
        column.name,
        lambda item: _cell_text(column, item if rows is None else rows[item]),
        key=lambda: column_keys(column, rows),
        right=column.type == "number",
        values=lambda: column.texts(slice(None) if rows is None else rows),
    )


def cell_fields(table: Table) -> list[Field]:
    """The table's own columns."""
    return [cell_field(column, None) for column in table.columns]


def edit_fields(edits: RowEdits, rows: Array) -> list[Field]:
    """A column that marks corrected and excluded rows, if there are any."""
    if not edits:
        return []
    changed = Field(
        "Changed", lambda item: edits.note(rows[item]), key=lambda: edits.touched(rows), width=110
    )
    return [changed]
