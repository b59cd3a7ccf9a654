"""The list of steps: a numbered sentence for each, above what it does."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QDropEvent, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from workbench.model.insight.data.steps.listing import StepLine
from workbench.ui import theme
from workbench.ui.views.tables.field_model import LEFT, Index
from workbench.ui.widgets import tip

PADDING = 4
NUMBER_WIDTH = 28
MOVING_KEYS = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}
MOVING_MODIFIERS = Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.ControlModifier


class StepPainter(QStyledItemDelegate):
    def __init__(self, view: StepList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, _index: Index) -> QSize:
        return QSize(0, 2 * option.fontMetrics.height() + 2 * PADDING + 2)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        line = self._view.lines[index.row()]
        colours = theme.colours
        is_selected = bool(option.state & QStyle.StateFlag.State_Selected)
        fill = colours.tint if is_selected else colours.card
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(colours.accent if is_selected else colours.border))
        painter.setBrush(QColor(colours.error_tint if line.is_broken else fill))
        painter.drawRoundedRect(option.rect.toRectF().adjusted(0.5, 0.5, -0.5, -2.5), 5, 5)

        metrics = option.fontMetrics
        area = option.rect.adjusted(NUMBER_WIDTH, PADDING, -PADDING, 0)
        area.setHeight(metrics.height())
        painter.setPen(QColor(colours.muted))
        number = QRect(option.rect.left(), area.top(), NUMBER_WIDTH, area.height())
        painter.drawText(number, Qt.AlignmentFlag.AlignCenter, str(index.row() + 1))
        effect_colour = colours.error if line.is_broken else colours.muted
        for text, colour in ((line.sentence, colours.text), (line.effect, effect_colour)):
            painter.setPen(QColor(colour))
            fitted = metrics.elidedText(text, Qt.TextElideMode.ElideRight, area.width())
            painter.drawText(area, LEFT | Qt.TextFlag.TextSingleLine, fitted)
            area.translate(0, metrics.height())
        painter.restore()


class StepList(QListWidget):
    """It changes nothing itself. Positions are counted from 0."""

    edit_requested = Signal(int)
    removal_requested = Signal(int)
    move_requested = Signal(int, int)  # from, and to

    def __init__(self) -> None:
        super().__init__()
        self.lines: Sequence[StepLine] = ()
        self.setAccessibleName("Steps. Enter edits, Delete removes, Alt with Up or Down moves")
        self.setItemDelegate(StepPainter(self))
        self.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.doubleClicked.connect(lambda index: self.edit_requested.emit(index.row()))

    def show_lines(self, lines: Sequence[StepLine], *, current: int) -> None:
        while self.count() > len(lines):
            self.takeItem(self.count() - 1)
        self.lines = lines
        while self.count() < len(lines):
            self.addItem(QListWidgetItem())
        for position, line in enumerate(lines):
            self.item(position).setText(f"{line.sentence}. {line.effect}")  # for screen readers
            self.item(position).setToolTip(tip(f"{line.sentence}\n{line.effect}"))
        self.setCurrentRow(min(current, len(lines) - 1))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        position = self.currentRow()
        key = Qt.Key(event.key())
        if position < 0:
            super().keyPressEvent(event)
        elif key in MOVING_KEYS and event.modifiers() & MOVING_MODIFIERS:
            self.move_requested.emit(position, position + MOVING_KEYS[key])
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_F2):
            self.edit_requested.emit(position)
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.removal_requested.emit(position)
        else:
            super().keyPressEvent(event)

    def dropEvent(self, event: QDropEvent) -> None:
        """Qt would move the item, where it is the document that must change."""
        moved = self.currentRow()
        others = [position for position in range(self.count()) if position != moved]
        middles = [self.visualItemRect(self.item(position)).center().y() for position in others]
        to = sum(middle < event.position().y() for middle in middles)
        event.setDropAction(Qt.DropAction.IgnoreAction)
        self.stopAutoScroll()
        self.setState(QAbstractItemView.State.NoState)
        self.viewport().update()
        self.move_requested.emit(moved, to)
