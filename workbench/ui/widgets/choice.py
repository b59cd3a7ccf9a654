"""The drop-down."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QStyle, QStyleOptionComboBox, QStylePainter

from workbench.ui.widgets.text import tip

WIDEST_POPUP = 480
POPUP_PADDING = 30


def same_value(first: object, second: object) -> bool:
    """Stricter than ==, to which 1, 1.0 and True are all one."""
    return type(first) is type(second) and first == second


class Choice(QComboBox):
    """A drop-down over Python values. Only the user's own choices call `chosen`.

    It is as wide as `characters`, or without those, as its longest option.
    """

    def __init__(
        self,
        name: str,
        chosen: Callable[[Any], object] | None = None,
        style: str = "",
        characters: int = 0,
    ) -> None:
        super().__init__(maxVisibleItems=20)
        self.options: list[tuple[Any, str]] = []  # each value, with its title
        self.setAccessibleName(name)
        self.setObjectName(style)
        self.setToolTip(tip(name))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        if characters:
            self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        else:
            self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToContents)
        self.setIconSize(QSize(0, 0))
        self.setMinimumContentsLength(characters)
        if chosen is not None:
            self.activated.connect(lambda position: chosen(self.options[position][0]))

    @property
    def value(self) -> Any:
        return self.options[self.currentIndex()][0] if self.options else None

    def offer(self, options: Iterable[tuple[Any, str]], *preferred: Any) -> None:
        """Show the first preferred value on offer; else the current one; else the first."""
        current = self.value
        options = list(options)
        if options != self.options:
            self.options = options
            self.clear()
            self.addItems([title for _, title in options])
        self.setCurrentIndex(self._first_position_of([*preferred, current]))

    def _first_position_of(self, candidates: list[Any]) -> int:
        for candidate in candidates:
            for position, (value, _) in enumerate(self.options):
                if same_value(value, candidate):
                    return position
        return 0

    def paintEvent(self, _event: QPaintEvent) -> None:
        """Qt would cut a long name off with no sign that it had."""
        option: Any = QStyleOptionComboBox()  # its fields are missing from PySide's stubs
        self.initStyleOption(option)
        control = QStyle.ComplexControl.CC_ComboBox
        text_area = self.style().subControlRect(
            control, option, QStyle.SubControl.SC_ComboBoxEditField, self
        )
        option.currentText = self.fontMetrics().elidedText(
            option.currentText, Qt.TextElideMode.ElideMiddle, text_area.width()
        )
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(control, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def showPopup(self) -> None:
        popup = self.view()
        popup.setMinimumWidth(min(WIDEST_POPUP, popup.sizeHintForColumn(0) + POPUP_PADDING))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past a setting must not change it
