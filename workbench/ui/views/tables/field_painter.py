"""Painting and editing the cells of a table of fields."""

from __future__ import annotations

from typing import cast

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QComboBox,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from workbench.runtime.answer import Array
from workbench.ui import theme
from workbench.ui.views.tables.field_model import LEFT, RIGHT, FieldModel, Index
from workbench.ui.views.tables.fields import Field

PADDING = 6
FIGURE_WIDTH = 44  # what the longest bar leaves free for the text beside it
FEWEST_BINS = 6  # so that two bins are not drawn as two slabs
LONGEST_TEXT = 200


def _paint_share(painter: QPainter, area: QRectF, share: float, colour: str) -> None:
    length = max(1.0, (area.width() - FIGURE_WIDTH) * min(1.0, share))
    bar = QRectF(area.left(), area.top() + 3, length, area.height() - 6)
    painter.fillRect(bar, QColor(colour or theme.GROUP_COLOURS["Boosting"]))


def _paint_histogram(painter: QPainter, area: QRectF, shares: Array) -> None:
    width = area.width() / max(len(shares), FEWEST_BINS)
    colour = theme.faded(theme.colours.accent, 0.7)
    for position, share in enumerate(shares):
        height = max(1.0, share * area.height()) if share else 0
        bar = QRectF(area.left() + position * width, area.bottom() - height, width - 1, height)
        painter.fillRect(bar, colour)


def _paint_bars(painter: QPainter, cell: QRect, bars: float | Array | None, colour: str) -> None:
    area = QRectF(cell).adjusted(PADDING, 4, -PADDING, -4)
    if isinstance(bars, np.ndarray):
        _paint_histogram(painter, area, bars)
    elif bars is not None:
        _paint_share(painter, area, bars, colour)


def _paint_text(painter: QPainter, option: QStyleOptionViewItem, field: Field, item: int) -> None:
    cell = option.rect
    colour = field.colour(item) if field.colour else None
    painter.setPen(QColor(colour or theme.colours.text))
    text = field.text(item)[:LONGEST_TEXT].replace("\n", " ")
    text = option.fontMetrics.elidedText(text, Qt.TextElideMode.ElideRight, cell.width() - 10)
    painter.drawText(cell.adjusted(PADDING, 0, -PADDING, 0), RIGHT if field.right else LEFT, text)


class FieldPainter(QStyledItemDelegate):
    """Asks a field once per cell. Qt's own painter would call into Python for seven roles."""

    def __init__(self, view: QTableView, model: FieldModel) -> None:
        super().__init__(view)
        self._view = view
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        field, item = self._model.cell(index)
        cell = option.rect
        if field.checked:
            option.state &= ~QStyle.StateFlag.State_HasFocus  # its frame would pass for a button
            super().paint(painter, option, index)
            self._underline_if_current(painter, cell, index)
            return
        fill = field.fill(item) if field.fill else None
        if fill is not None:
            painter.fillRect(cell, fill)
        elif self._is_selected(index, item):
            painter.fillRect(cell, QColor(theme.colours.tint))
        self._underline_if_current(painter, cell, index)
        if field.bars:
            _paint_bars(painter, cell, field.bars(item), field.bar_colour)
        _paint_text(painter, option, field, item)

    def _underline_if_current(self, painter: QPainter, cell: QRect, index: Index) -> None:
        if self._view.hasFocus() and index == self._view.currentIndex():
            underline = QRect(cell.left(), cell.bottom() - 1, cell.width(), 2)
            painter.fillRect(underline, QColor(theme.colours.accent))

    def _is_selected(self, index: Index, item: int) -> bool:
        if self._model.marked is None:
            return self._view.selectionModel().isSelected(index)
        return self._model.marked[item]

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        field, item = self._model.cell(index)
        options = field.options(item) if field.options else ()
        if not options:
            return super().createEditor(parent, option, index)
        editor = QComboBox(parent, editable=True)
        editor.addItems(options)
        editor.activated.connect(self._commit)
        return editor

    def _commit(self) -> None:
        editor = cast(QWidget, self.sender())
        self.commitData.emit(editor)
        self.closeEditor.emit(editor)
