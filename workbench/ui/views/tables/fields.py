"""What a table is made of: fields, each of which answers for one column."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtGui import QColor

from workbench.data.table import Column, Table
from workbench.model.insight.row_order import alphabetical_ranks
from workbench.model.problem.row_edits import RowEdits
from workbench.runtime.answer import Array


class Field(NamedTuple):
    """One column of a table. Its functions take an item's number."""

    title: str
    text: Callable[[int], str]
    key: Callable[[], Array] | None = None  # what it sorts by
    right: bool = False
    colour: Callable[[int], str | None] | None = None
    fill: Callable[[int], QColor | None] | None = None
    bars: Callable[[int], Any] | None = None  # a share, or a histogram
    edit: Callable[[int, Any], object] | None = None
    options: Callable[[int], Sequence[str]] | None = None  # offered while editing
    checked: Callable[[int], bool] | None = None
    width: int = 0
    hint: str = ""


def text_fields(titles: Sequence[str], rows: Sequence[Sequence[str]], left: int = 1) -> list[Field]:
    """For a small table of ready texts, whose first `left` columns are words."""
    return [
        Field(title, lambda item, at=at: rows[item][at], right=at >= left)  # type: ignore[misc]
        for at, title in enumerate(titles)
    ]


def cell_fields(table: Table, rows: Array | None = None, without: str = "") -> list[Field]:
    """The table's own columns. `rows` gives each item's table row."""

    def field(column: Column) -> Field:
        def key() -> Array:
            values = column.values if rows is None else column.values[rows]
            if not column.is_coded:
                return values
            return np.append(alphabetical_ranks(column.levels), np.nan)[values]

        return Field(
            column.name,
            lambda item: column.text(item if rows is None else rows[item]),
            key,
            column.type == "number",
        )

    return [field(column) for column in table.columns if column.name != without]


def edit_fields(edits: RowEdits, rows: Array) -> list[Field]:
    """A column that marks corrected and excluded rows, if there are any."""
    if not edits:
        return []
    return [
        Field(
            "Changed",
            lambda item: edits.note(rows[item]),
            key=lambda: edits.touched(rows),
            width=110,
        )
    ]
