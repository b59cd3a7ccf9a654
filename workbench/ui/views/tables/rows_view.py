"""A table of the data's rows: sortable, and tied to the shared selection."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    Qt,
    QTimer,
)
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
)

from workbench.model.insight.row_order import sorted_positions
from workbench.runtime.answer import Array
from workbench.ui.panels.panel import Panel
from workbench.ui.views.tables.field_view import (
    FieldView,
)
from workbench.ui.views.tables.fields import Field

REPAINT_MS = (
    100  # text that changes faster cannot be read, and painting it would slow the plots beside it
)


class RowsView(FieldView):
    """Rows of the data: sortable, and tied to the selection that all panels share."""

    def __init__(self, name: str, panel: Panel, sort_by: int | None = None) -> None:
        super().__init__(name)
        self.panel, self.session = panel, panel.session
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.default_sort = sort_by, True
        self.items.sorted_by = self.default_sort
        self.horizontalHeader().sectionClicked.connect(self._sort_by)
        self.rows: Array = np.arange(0)
        self._wanted: tuple[Sequence[Field], Array, Array | None] | None = None
        self._picking = False
        self._repainting = QTimer(self, singleShot=True, interval=REPAINT_MS)
        self._repainting.timeout.connect(self.viewport().update)
        self.picked.connect(self._share)
        self.session.rows_selected.connect(self._follow)

    def show_rows(self, fields: Sequence[Field], rows: Array, kept: Array | None = None) -> None:
        """`rows` is each item's table row, and `kept` the items to list."""
        self._follow_sorted_column(fields)
        self._wanted = fields, rows, kept
        at, descending = self.items.sorted_by
        key = fields[at].key if at is not None and at < len(fields) else None

        def ordered() -> Array:
            items = np.arange(len(rows)) if kept is None else kept
            if key is None:
                return items
            return items[sorted_positions(key()[items], descending=descending)]

        def show(order: Array) -> None:
            moved, self.rows = rows is not self.rows, rows
            if moved:
                self._mark()
            self.show_items(fields, order)

        self.panel.compute("order", ordered, show, patient=True)

    def _follow_sorted_column(self, fields: Sequence[Field]) -> None:
        """Columns come and go, and the sort belongs to a column, not to its position."""
        at, descending = self.items.sorted_by
        if at is None or self._wanted is None:
            return
        before = [field.title for field in self._wanted[0]]
        titles = [field.title for field in fields]
        if titles == before:
            return
        if at < len(before) and before[at] in titles:
            self.items.sorted_by = titles.index(before[at]), descending
        else:
            self.items.sorted_by = self.default_sort

    def selectionCommand(
        self, index: Any, event: QEvent | None = None
    ) -> QItemSelectionModel.SelectionFlag:
        """Ctrl+Shift+End and Home select up to there, as in a spreadsheet. Qt would only move the cursor."""
        if (
            isinstance(event, QKeyEvent)
            and event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End)
            and event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        ):
            return (
                QItemSelectionModel.SelectionFlag.SelectCurrent
                | QItemSelectionModel.SelectionFlag.Rows
            )
        return super().selectionCommand(index, event)

    def selectionChanged(self, _selected: QItemSelection, _deselected: QItemSelection) -> None:
        """Qt's own lists every selected cell whenever an accessibility client is listening."""
        self.viewport().update()

    def _repaint(self) -> None:
        if not self._repainting.isActive():
            self._repainting.start()

    def _sort_by(self, at: int) -> None:
        self.toggle_sort(at)
        if self._wanted:
            self.show_rows(*self._wanted)

    def _mark(self) -> None:
        self.items.marked = np.isin(self.rows, self.panel.selected_rows(), kind="table")
        self.viewport().update()

    def _share(self) -> None:
        ranges = self.selectionModel().selection()
        spans = [
            self.items.order[ranges.at(at).top() : ranges.at(at).bottom() + 1]
            for at in range(ranges.count())
        ]
        if not self._picking:
            self._picking = True
            self.panel.select_rows(self.rows[np.concatenate(spans)] if spans else np.arange(0))
            self._picking = False

    def _follow(self) -> None:
        self._mark()
        if not self._picking and self.items.marked is not None:
            self._picking = True
            self.clearSelection()
            self._picking = False
            if len(found := np.flatnonzero(self.items.marked[self.items.order])):
                self.verticalScrollBar().setValue(int(found[0]) - 2)
