"""A table of fields, which measures its own columns."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QItemSelectionModel,
    Signal,
)
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QTableView,
)

from workbench.runtime.answer import Array
from workbench.ui.views.tables.field_model import FieldModel
from workbench.ui.views.tables.field_painter import FieldPainter
from workbench.ui.views.tables.fields import Field

ROW_HEIGHT = 24
MEASURED_COLUMNS, MEASURED_ROWS, WIDEST = 60, 30, 260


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
