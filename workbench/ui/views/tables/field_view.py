"""A table of fields, which measures its own columns."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QItemSelectionModel, QLocale, QModelIndex, QPoint, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QEnterEvent, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QMenu, QTableView

from workbench.runtime.answer import Array
from workbench.runtime.errors import counted
from workbench.ui.views.corner_buttons import corner_button
from workbench.ui.views.host import OutputHost, Outputs, holder_of
from workbench.ui.views.tables.contents import Contents
from workbench.ui.views.tables.field_model import FieldModel, Sort
from workbench.ui.views.tables.field_painter import FieldPainter
from workbench.ui.views.tables.fields import Field
from workbench.ui.widgets import files

ROW_HEIGHT = 24
WIDEST = 260
NARROWEST_STRETCHED = 140
MEASURED_COLUMNS = 60
MEASURED_ROWS = 30
MEASURED_CHARACTERS = 80
BOLD_FACTOR = 1.15  # of a title's width in the header's font
SORT_MARK_WIDTH = 8
CELL_MARGIN = 14


def titles_of(fields: Sequence[Field]) -> list[str]:
    return [field.title for field in fields]


class FieldView(QTableView):
    """The column at `stretch`, if any, takes up the room that the others leave."""

    picked = Signal()  # the user changed the selection
    menu_opening = Signal(QMenu, QModelIndex)  # for others to add to; the cell may be invalid

    def __init__(self, name: str, stretch: int | None = None) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.items = FieldModel(self)
        self._stretch = stretch
        self._wanted_widths: dict[int, int] = {}  # of the columns whose texts are cut
        self.setModel(self.items)
        self.setItemDelegate(FieldPainter(self, self.items))
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self._set_up_headers()
        self.selectionModel().selectionChanged.connect(self.picked)
        self.menu_button = corner_button(
            "tray-arrow-down", "Copy or save this table", self._open_menu_at_button
        )
        self.menu_button.setParent(self)
        self.menu_button.hide()

    def _set_up_headers(self) -> None:
        side = self.verticalHeader()
        side.hide()
        side.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        side.setMinimumSectionSize(10)
        side.setDefaultSectionSize(ROW_HEIGHT)
        top = self.horizontalHeader()
        top.setHighlightSections(False)
        top.setMinimumSectionSize(20)
        top.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        top.customContextMenuRequested.connect(self._open_menu_at_title)
        # A header that shares the selection asks every row, at each repaint, whether a column
        # is selected.
        top.setSelectionModel(QItemSelectionModel(self.items, self))

    @property
    def current(self) -> int | None:
        """The item under the cursor."""
        line = self.currentIndex().row()
        return int(self.items.order[line]) if 0 <= line < len(self.items.order) else None

    def show_items(self, fields: Sequence[Field], order: Array | int) -> None:
        """`order` is the items to list, or just how many there are."""
        model = self.items
        if isinstance(order, int):
            order = np.arange(order)
        same_columns = titles_of(fields) == titles_of(model.fields)
        if same_columns and len(order) == len(model.order):
            # Without a reset, the scroll position and the cursor stay.
            model.fields = fields
            model.order = order
            self._repaint()
            self.horizontalHeader().viewport().update()  # a title is aligned as its cells are
        else:
            model.beginResetModel()
            model.fields = fields
            model.order = order
            model.endResetModel()
        if not same_columns:
            self.verticalScrollBar().setValue(0)
            self.horizontalScrollBar().setValue(0)
        if not same_columns or self._stretch is not None:
            self.fit_columns()

    def mark_item(self, marked: int | None, count: int) -> None:
        """Tint one of `count` items, whatever is selected."""
        self.items.marked = np.arange(count) == marked

    def toggle_sort(self, column: int) -> bool:
        """Mark a column as sorted, largest first unless it already was. True if descending."""
        descending = self.items.sorted_by != Sort(column, descending=True)
        self.items.sorted_by = Sort(column, descending)
        self.horizontalHeader().viewport().update()
        return descending

    def chosen_items(self) -> Array:
        """Those that the user has selected in order to act on them, in the order shown."""
        return np.arange(0)

    def copy(self, items: Array) -> None:
        if self.items.fields:
            contents = Contents(self.items.fields, items)
            self._outputs().copy(partial(contents.for_clipboard, QLocale().decimalPoint()))

    def save(self, path: Path) -> None:
        contents = Contents(self.items.fields, self.items.order)
        self._outputs().write(path, partial(contents.write, path))

    def _outputs(self) -> Outputs:
        host = holder_of(self, OutputHost)  # type: ignore[type-abstract]
        assert host is not None
        return host.outputs

    def _ask_to_save(self) -> None:
        title, _, _how_to_use = self.accessibleName().partition(". ")
        name = files.file_name(title, "csv")
        if path := files.ask_save_path(self, "Save the table", name, files.TABLES):
            self.save(path)

    def _open_menu(self, place: QPoint, cell: QModelIndex) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        chosen = self.chosen_items()
        shortcut = "\tCtrl+C"
        if len(chosen):
            text = f"Copy {counted(len(chosen), 'selected row')}{shortcut}"
            menu.addAction(text, partial(self.copy, chosen))
            shortcut = ""
        menu.addAction(f"Copy the table{shortcut}", partial(self.copy, self.items.order))
        menu.addAction("Save the table (CSV, Excel or Parquet)…", self._ask_to_save)
        for action in menu.actions():
            action.setEnabled(bool(self.items.fields))
        self.menu_opening.emit(menu, cell)
        menu.popup(place)

    def _open_menu_at_button(self) -> None:
        place = self.menu_button.mapToGlobal(self.menu_button.rect().bottomLeft())
        self._open_menu(place, QModelIndex())

    def _open_menu_at_title(self, point: QPoint) -> None:
        top = self.horizontalHeader()
        self._open_menu(top.mapToGlobal(point), self.items.index(0, top.logicalIndexAt(point)))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        cell = self.currentIndex()
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            cell = self.indexAt(event.pos())
        self._open_menu(event.globalPos(), cell)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            chosen = self.chosen_items()
            self.copy(chosen if len(chosen) else self.items.order)
        else:
            super().keyPressEvent(event)

    def enterEvent(self, _event: QEnterEvent) -> None:
        """The button covers the end of the last title, and so shows only under the mouse."""
        self.menu_button.move(self.width() - self.menu_button.width() - 2, 2)
        self.menu_button.show()
        self.menu_button.raise_()

    def leaveEvent(self, _event: QEvent) -> None:
        self.menu_button.hide()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._stretch is not None:
            self.fit_columns()
        elif event.size().width() != event.oldSize().width():
            self._widen_cut_columns()

    def _repaint(self) -> None:
        self.viewport().update()

    def fit_columns(self) -> None:
        order = self.items.order
        sample = order[:: 1 + len(order) // MEASURED_ROWS].tolist()
        widths = [
            field.width or self._measured_width(field, sample)
            for column, field in enumerate(self.items.fields)
            if column < MEASURED_COLUMNS or field.width
        ]
        self._wanted_widths = {
            column: width
            for column, width in enumerate(widths)
            if width > WIDEST and not self.items.fields[column].width
        }
        for column in self._wanted_widths:
            widths[column] = WIDEST
        if self._stretch is not None and widths:
            widths = self._stretched(widths, self._stretch)
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width)
        if self._stretch is None:
            self._widen_cut_columns()

    def _widen_cut_columns(self) -> None:
        """They share the room that the others leave."""
        cut = self._wanted_widths
        others = self.horizontalHeader().length() - sum(map(self.columnWidth, cut))
        room = self.viewport().width() - others
        for column, wanted in cut.items():
            self.setColumnWidth(column, max(WIDEST, min(wanted, room // len(cut))))

    def _measured_width(self, field: Field, sample: list[int]) -> int:
        width_of = self.fontMetrics().horizontalAdvance
        title_width = width_of(field.title) * BOLD_FACTOR + 4
        if field.key is not None:
            title_width += SORT_MARK_WIDTH
        cell_widths = [width_of(field.text(item)[:MEASURED_CHARACTERS]) for item in sample]
        return int(max([title_width, *cell_widths])) + CELL_MARGIN

    def _stretched(self, widths: list[int], stretch: int) -> list[int]:
        spare = self.viewport().width() - sum(widths)
        # Much room is shared by all, so that figures stay near the names that they belong to.
        share = max(0, (spare - WIDEST) // len(widths))
        widths = [width + share for width in widths]
        spare -= share * len(widths)
        narrowest = min(NARROWEST_STRETCHED, widths[stretch])
        widths[stretch] = max(narrowest, widths[stretch] + spare)
        return widths
