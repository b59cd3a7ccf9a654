"""A table of the data's rows: sortable, and tied to the shared selection."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemView

from workbench.model.insight.row_order import sorted_positions
from workbench.runtime.answer import Array
from workbench.ui.views.host import RowHost
from workbench.ui.views.tables.field_model import Index, Sort
from workbench.ui.views.tables.field_view import FieldView, titles_of
from workbench.ui.views.tables.fields import Field

# Text that changes faster cannot be read, and painting it would slow the plots beside it.
REPAINT_MS = 100
LINES_ABOVE_SELECTION = 2

SelectionFlag = QItemSelectionModel.SelectionFlag


class Listing(NamedTuple):
    fields: Sequence[Field]
    rows: Array  # each item's table row
    kept: Array | None  # the items to list, unless all are

    def order(self, sort: Sort) -> Array:
        items = np.arange(len(self.rows)) if self.kept is None else self.kept
        if sort.column is None or sort.column >= len(self.fields):
            return items
        key = self.fields[sort.column].key
        if key is None:
            return items
        return items[sorted_positions(key()[items], descending=sort.descending)]


def _selects_to_an_end(event: QEvent | None) -> bool:
    if not isinstance(event, QKeyEvent) or event.key() not in (Qt.Key.Key_Home, Qt.Key.Key_End):
        return False
    return bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)


class RowsView(FieldView):
    def __init__(self, name: str, host: RowHost, *, sort_by: int | None = None) -> None:
        super().__init__(name)
        self._host = host
        self._sorting = host.background()
        self._default_sort = Sort(sort_by)
        self._listing: Listing | None = None  # the latest, which may still be being sorted
        self._rows: Array = np.arange(0)  # of the listing on show
        self._is_syncing = False
        self._repainting = QTimer(self, singleShot=True, interval=REPAINT_MS)
        self._repainting.timeout.connect(self.viewport().update)
        self.items.sorted_by = self._default_sort
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.horizontalHeader().sectionClicked.connect(self._sort_by)
        self.picked.connect(self._share_selection)
        host.on_rows_selected(self._follow_selection)

    def show_rows(self, fields: Sequence[Field], rows: Array, kept: Array | None = None) -> None:
        """`rows` is each item's table row, and `kept` the items to list."""
        self._follow_sorted_column(fields)
        self._listing = Listing(fields, rows, kept)
        self._sort_and_show(self._listing)

    def chosen_items(self) -> Array:
        order = self.items.order
        return order[:0] if self.items.marked is None else order[self.items.marked[order]]

    def _sort_and_show(self, listing: Listing) -> None:
        order = partial(listing.order, self.items.sorted_by)
        self._sorting.follow(order, partial(self._show_sorted, listing))

    def _show_sorted(self, listing: Listing, order: Array) -> None:
        if listing.rows is not self._rows:
            self._rows = listing.rows
            self._mark_selection()
        self.show_items(listing.fields, order)

    def _sort_by(self, column: int) -> None:
        self.toggle_sort(column)
        if self._listing is not None:
            self._sort_and_show(self._listing)

    def _follow_sorted_column(self, fields: Sequence[Field]) -> None:
        """Columns come and go, and the sort belongs to a column, not to its position."""
        column, descending = self.items.sorted_by
        if column is None or self._listing is None:
            return
        before = titles_of(self._listing.fields)
        titles = titles_of(fields)
        if titles == before:
            return
        if column < len(before) and before[column] in titles:
            self.items.sorted_by = Sort(titles.index(before[column]), descending)
        else:
            self.items.sorted_by = self._default_sort

    def selectionCommand(self, index: Index, event: QEvent | None = None) -> SelectionFlag:
        """Ctrl+Shift+End and Home select up to there, as in a spreadsheet. Qt would only move."""
        if _selects_to_an_end(event):
            return SelectionFlag.SelectCurrent | SelectionFlag.Rows
        return super().selectionCommand(index, event)

    def selectionChanged(self, _selected: QItemSelection, _deselected: QItemSelection) -> None:
        """Qt's own lists every selected cell whenever an accessibility client is listening."""
        self.viewport().update()

    def _repaint(self) -> None:
        if not self._repainting.isActive():
            self._repainting.start()

    @contextmanager
    def _syncing(self) -> Iterator[None]:
        """Qt's selection and the shared one each set the other, which must not echo."""
        self._is_syncing = True
        try:
            yield
        finally:
            self._is_syncing = False

    def _mark_selection(self) -> Array:
        marked = np.isin(self._rows, self._host.selected_rows(), kind="table")
        self.items.marked = marked
        self.viewport().update()
        return marked

    def _share_selection(self) -> None:
        if self._is_syncing:
            return
        selection = self.selectionModel().selection()
        spans = [np.arange(0)]
        for position in range(selection.count()):
            span = selection.at(position)
            spans.append(self.items.order[span.top() : span.bottom() + 1])
        with self._syncing():
            self._host.select_rows(self._rows[np.concatenate(spans)])

    def _follow_selection(self) -> None:
        marked = self._mark_selection()
        if self._is_syncing:
            return
        with self._syncing():
            self.clearSelection()
        lines = np.flatnonzero(marked[self.items.order])
        if len(lines):
            self.verticalScrollBar().setValue(int(lines[0]) - LINES_ABOVE_SELECTION)
