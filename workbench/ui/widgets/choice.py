"""The drop-down."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
)

from workbench.ui.widgets.text import tip


class Choice(QComboBox):
    """A drop-down over Python values. Only the user's own choices call `chosen`."""

    def __init__(
        self, name: str, chosen: Callable[[Any], object], style: str = "", characters: int = 0
    ) -> None:
        super().__init__(maxVisibleItems=20)
        self.setAccessibleName(name)
        self.setObjectName(style)
        self.setToolTip(tip(name))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        policy = QComboBox.SizeAdjustPolicy
        self.setSizeAdjustPolicy(
            policy.AdjustToMinimumContentsLengthWithIcon if characters else policy.AdjustToContents
        )
        self.setIconSize(QSize(0, 0))
        self.setMinimumContentsLength(characters)
        self.options: list[tuple[Any, str]] = []
        self.activated.connect(lambda at: chosen(self.options[at][0]))

    @property
    def value(self) -> Any:
        return self.options[self.currentIndex()][0] if self.options else None

    def offer(self, options: Iterable[tuple[Any, str]], *preferred: Any) -> None:
        """Show the first preferred value that is on offer; else stay on the current one, or take the first."""
        options, before = list(options), self.value
        if options != self.options:
            self.options = options
            self.clear()
            self.addItems([title for _, title in options])
        places = (
            at
            for wanted in (*preferred, before)
            for at, (value, _) in enumerate(options)
            if value == wanted and type(value) is type(wanted)
        )
        self.setCurrentIndex(next(places, 0))

    def paintEvent(self, _event: QPaintEvent) -> None:
        """Qt would cut a long name off with no sign that it had."""
        option: Any = QStyleOptionComboBox()
        self.initStyleOption(option)
        box = QStyle.ComplexControl.CC_ComboBox
        room = (
            self.style()
            .subControlRect(box, option, QStyle.SubControl.SC_ComboBoxEditField, self)
            .width()
        )
        option.currentText = self.fontMetrics().elidedText(
            option.currentText, Qt.TextElideMode.ElideMiddle, room
        )
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(box, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(480, self.view().sizeHintForColumn(0) + 30))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past a setting must not change it
