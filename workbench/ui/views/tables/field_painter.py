"""Painting and editing the cells of a table of fields."""

from __future__ import annotations

from typing import Any

import numpy as np
from PySide6.QtCore import (
    QRectF,
    Qt,
)
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QComboBox,
    QStyledItemDelegate,
    QWidget,
)

from workbench.ui import theme
from workbench.ui.views.tables.field_model import RIGHT, FieldModel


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
