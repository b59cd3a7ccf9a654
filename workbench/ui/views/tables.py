"""Tables that draw only the cells in view, so that a million rows cost no more than ten."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QRectF,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QColor, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QHeaderView,
    QStyledItemDelegate,
    QTableView,
    QWidget,
)

from workbench.data.table import Column, Table
from workbench.model.insight.row_order import alphabetical_ranks, sorted_positions
from workbench.model.problem.row_edits import RowEdits
from workbench.runtime.answer import Array
from workbench.ui import theme
from workbench.ui.panels.panel import Panel
from workbench.ui.widgets import tip

Role = Qt.ItemDataRole
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
SELECTABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
ROW_HEIGHT = 24
REPAINT_MS = (
    100  # text that changes faster cannot be read, and painting it would slow the plots beside it
)
MEASURED_COLUMNS, MEASURED_ROWS, WIDEST = 60, 30, 260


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


class FieldModel(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.fields: Sequence[Field] = ()
        self.order: Array = np.arange(0)
        self.marked: Array | None = None
        self.sorted_by: tuple[int | None, bool] = None, True

    def rowCount(self, _parent: Any = None) -> int:
        return len(self.order)

    def columnCount(self, _parent: Any = None) -> int:
        return len(self.fields)

    def headerData(self, at: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical or at >= len(self.fields):
            return None
        field = self.fields[at]
        if role == Role.DisplayRole and at == self.sorted_by[0]:
            return f"{field.title} {'▾' if self.sorted_by[1] else '▴'}"
        if role == Role.TextAlignmentRole:
            return (
                RIGHT if field.right else Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
            )
        return (
            field.title
            if role == Role.DisplayRole
            else tip(field.hint or field.title)
            if role == Role.ToolTipRole
            else None
        )

    def data(self, index: Any, role: int = Role.DisplayRole) -> Any:
        if role not in (Role.DisplayRole, Role.EditRole, Role.ToolTipRole, Role.CheckStateRole):
            return None
        field, item = self.fields[index.column()], int(self.order[index.row()])
        if role == Role.CheckStateRole:
            return field.checked and (
                Qt.CheckState.Checked if field.checked(item) else Qt.CheckState.Unchecked
            )
        return tip(field.text(item)[:1000]) if role == Role.ToolTipRole else field.text(item)

    def flags(self, index: Any) -> Qt.ItemFlag:
        field = self.fields[index.column()]
        if not field.edit:
            return SELECTABLE
        return SELECTABLE | (
            Qt.ItemFlag.ItemIsUserCheckable if field.checked else Qt.ItemFlag.ItemIsEditable
        )

    def setData(self, index: Any, value: Any, _role: int = Role.EditRole) -> bool:
        field, item = self.fields[index.column()], int(self.order[index.row()])
        if field.edit:
            field.edit(item, not field.checked(item) if field.checked else value)
        return True


class FieldPainter(QStyledItemDelegate):
    """Asks a field once per cell. Qt's own painter would call into Python for seven roles."""

    def paint(self, painter: QPainter, option: Any, index: Any) -> None:
        view: Any = self.parent()
        model: FieldModel = view.items
        field, item, colours = (
            model.fields[index.column()],
            int(model.order[index.row()]),
            theme.colours,
        )
        if field.checked:
            super().paint(painter, option, index)
            return
        rect, chosen = (
            option.rect,
            view.selectionModel().isSelected(index) if model.marked is None else model.marked[item],
        )
        if fill := (field.fill and field.fill(item)) or (QColor(colours.tint) if chosen else None):
            painter.fillRect(rect, fill)
        if view.hasFocus() and index == view.currentIndex():
            painter.fillRect(
                rect.left(), rect.bottom() - 1, rect.width(), 2, QColor(colours.accent)
            )
        if field.bars and (bars := field.bars(item)) is not None:
            self._bars(painter, QRectF(rect).adjusted(6, 4, -6, -4), bars)
        painter.setPen(QColor((field.colour and field.colour(item)) or colours.text))
        text = option.fontMetrics.elidedText(
            field.text(item)[:200].replace("\n", " "),
            Qt.TextElideMode.ElideRight,
            rect.width() - 10,
        )
        painter.drawText(
            rect.adjusted(6, 0, -6, 0),
            RIGHT if field.right else Qt.AlignmentFlag.AlignVCenter,
            text,
        )

    def createEditor(self, parent: QWidget, option: Any, index: Any) -> QWidget:
        model: FieldModel = index.model()
        field, item = model.fields[index.column()], int(model.order[index.row()])
        if not (options := field.options and field.options(item)):
            return super().createEditor(parent, option, index)
        editor = QComboBox(parent, editable=True)
        editor.addItems(options)
        editor.activated.connect(self._commit)
        return editor

    def _commit(self) -> None:
        editor: Any = self.sender()
        self.commitData.emit(editor)
        self.closeEditor.emit(editor)

    def _bars(self, painter: QPainter, area: QRectF, bars: Any) -> None:
        if np.ndim(bars) == 0:
            length = max(1.0, (area.width() - 44) * min(1.0, bars))
            painter.fillRect(
                QRectF(area.left(), area.top() + 3, length, area.height() - 6),
                QColor(theme.GROUP_COLOURS["Boosting"]),
            )
            return
        width = area.width() / max(len(bars), 6)
        for at, share in enumerate(bars):
            height = max(1.0, share * area.height()) if share else 0
            painter.fillRect(
                QRectF(area.left() + at * width, area.bottom() - height, width - 1, height),
                theme.faded(theme.colours.accent, 0.7),
            )


class FieldView(QTableView):
    picked = Signal()  # the user changed the selection

    def __init__(self, name: str, stretch: int | None = None) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.items, self.stretch = FieldModel(self), stretch
        self.setModel(self.items)
        self.setItemDelegate(FieldPainter(self))
        self.setAccessibleName(name)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setMinimumSectionSize(10)
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        self.horizontalHeader().setHighlightSections(False)
        # A header that shares the selection asks every row, at each repaint, whether a column is selected.
        self.horizontalHeader().setSelectionModel(QItemSelectionModel(self.items, self))
        self.horizontalHeader().setMinimumSectionSize(20)
        self.selectionModel().selectionChanged.connect(self.picked)

    @property
    def current(self) -> int | None:
        at = self.currentIndex().row()
        return int(self.items.order[at]) if 0 <= at < len(self.items.order) else None

    def show_items(self, fields: Sequence[Field], order: Array | int) -> None:
        model, order = self.items, np.arange(order) if isinstance(order, int) else order
        same_columns = [field.title for field in fields] == [field.title for field in model.fields]
        if same_columns and len(order) == len(
            model.order
        ):  # keeps the scroll position and the cursor
            model.fields, model.order = fields, order
            self._repaint()
        else:
            model.beginResetModel()
            model.fields, model.order = fields, order
            model.endResetModel()
        if not same_columns:
            self.verticalScrollBar().setValue(0)
            self.horizontalScrollBar().setValue(0)
        if not same_columns or self.stretch is not None:
            self._measure()

    def toggle_sort(self, at: int) -> bool:
        """Mark a column as the sorted one, largest first unless it already was. True if descending."""
        descending = self.items.sorted_by != (at, True)
        self.items.sorted_by = at, descending
        self.horizontalHeader().viewport().update()
        return descending

    def _repaint(self) -> None:
        self.viewport().update()

    def _measure(self) -> None:
        fields, width_of = self.items.fields, self.fontMetrics().horizontalAdvance
        items = self.items.order[:: 1 + len(self.items.order) // MEASURED_ROWS].tolist()
        widths = [
            field.width
            or min(
                WIDEST,
                int(
                    max(
                        [
                            width_of(field.title) * 1.15 + 4 + 8 * (field.key is not None),
                            *(width_of(field.text(i)[:80]) for i in items),
                        ]
                    )
                )
                + 14,
            )
            for at, field in enumerate(fields)
            if at < MEASURED_COLUMNS or field.width
        ]
        if self.stretch is not None and widths:
            spare = self.viewport().width() - sum(widths)
            if (
                shared := (spare - WIDEST) // len(widths)
            ) > 0:  # figures stay near the names that they belong to
                widths, spare = [width + shared for width in widths], spare - shared * len(widths)
            widths[self.stretch] = max(min(140, widths[self.stretch]), widths[self.stretch] + spare)
        for at, width in enumerate(widths):
            self.setColumnWidth(at, width)

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        if self.stretch is not None:
            self._measure()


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
