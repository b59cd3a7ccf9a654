"""The small controls that every part uses. Text given to them stays text, whatever it looks like."""

from __future__ import annotations

import html
import math
from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QValidator, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPlainTextEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QVBoxLayout,
    QWidget,
)

from workbench.runtime.reading.cells import read_number

HEAVIEST = 2.0  # the end of a slider for a vote's weight; the inspector takes any weight
Part = (
    QWidget | QLayout | None | tuple[QWidget | QLayout, int]
)  # None is a spring; a pair gives a stretch


def tip(text: str) -> str:
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def menu_text(text: str) -> str:
    return text.replace("&", "&&")


def label(text: str = "", style: str = "", wrap: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setObjectName(style)
    return made


class ElidedLabel(QLabel):
    """One line that shortens itself to fit, and shows the whole on hover."""

    def __init__(self, text: str = "", style: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setObjectName(style)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(tip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(20, super().minimumSizeHint().height())

    def shortened(self) -> str:
        return self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideRight, self.width() + 1
        )

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, self.shortened())


class Readout(ElidedLabel):
    """An ElidedLabel that changes many times a second. A label's new text would lay out and repaint its whole tab."""

    def __init__(self, text: str = "", style: str = "") -> None:
        super().__init__(text, style)
        QLabel.setText(self, " ")

    def setText(self, text: str) -> None:
        self.setAccessibleName(text)
        self.setToolTip(tip(text))
        self.update()

    def text(self) -> str:
        return self.accessibleName()


def button(
    text: str, pressed: Callable[[], object], style: str = "", hint: str = ""
) -> QPushButton:
    made = QPushButton(text, autoDefault=False)
    made.setObjectName(style)
    made.setToolTip(tip(hint))
    made.clicked.connect(lambda: pressed())
    return made


def tick_box(
    text: str,
    ticked: bool = False,
    clicked: Callable[[bool], object] = lambda _: None,
    hint: str = "",
) -> QCheckBox:
    made = QCheckBox(text)
    made.setChecked(ticked)
    made.setToolTip(tip(hint))
    made.clicked.connect(lambda: clicked(made.isChecked()))
    return made


class Notices(QPlainTextEdit):
    """A few lines of text that scroll, and can be copied."""

    def __init__(self, lines: int, text: str = "", name: str = "Notices") -> None:
        super().__init__(text, readOnly=True, tabChangesFocus=True)
        self.setAccessibleName(name)
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 14)

    def show_all(self, notices: Iterable[str], otherwise: str = "") -> None:
        text = "\n".join(f"• {notice}" for notice in notices) or otherwise
        self.setPlainText(text)
        self.setHidden(not text)


def slider(name: str, highest: int, moved: Callable[[int], object]) -> QSlider:
    made = QSlider(Qt.Orientation.Horizontal)
    made.setMaximum(highest)
    made.setAccessibleName(name)
    made.valueChanged.connect(moved)
    return made


def set_quietly(control: Any, value: float) -> None:
    if not (isinstance(control, QSlider) and control.isSliderDown()):
        with QSignalBlocker(control):
            control.setValue(value)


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


class NumberBox(QDoubleSpinBox):
    """Shows only the digits that matter, takes either decimal mark, and may have a word for "no value"."""

    def __init__(
        self,
        name: str,
        low: float,
        high: float,
        changed: Callable[[Any], object],
        whole: bool = False,
        none: str = "",
    ) -> None:
        super().__init__(decimals=0 if whole else 12)
        self.setKeyboardTracking(False)
        self.low, self.whole, self.none = low, whole, none
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setRange(low - bool(none), high)
        self.setSpecialValueText(none)
        self.setCorrectionMode(self.CorrectionMode.CorrectToNearestValue)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(70)
        self.valueChanged.connect(
            lambda value: changed(None if value < low else int(value) if whole else value)
        )

    def show_value(self, value: float | None) -> None:
        set_quietly(self, self.minimum() if value is None else value)

    def textFromValue(self, value: float) -> str:
        return f"{value:.8g}"

    def valueFromText(self, text: str) -> float:
        if self.none and text.strip() in ("", self.none):
            return self.minimum()
        value = read_number(text, "." if self.whole or "," not in text else ",")
        return self.value() if math.isnan(value) else min(max(value, self.low), self.maximum())

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        return QValidator.State.Acceptable, text, position

    def stepBy(self, steps: int) -> None:
        size = (
            1
            if self.whole
            else 10
            ** math.floor(math.log10(max(abs(self.value()) * (1.01 if steps > 0 else 0.99), 0.01)))
        )
        stepped = self.value() + steps * size
        self.setValue(
            self.low
            if self.value() < self.low and steps > 0
            else self.minimum()
            if stepped < self.low
            else stepped
        )

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def _fill(layout: QBoxLayout, parts: Iterable[Part], spacing: int, margin: int) -> Any:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item, stretch)
        else:
            layout.addLayout(item, stretch)
    return layout


def row(*parts: Part, spacing: int = 8, margin: int = 0) -> QHBoxLayout:
    return _fill(QHBoxLayout(), parts, spacing, margin)


def column(*parts: Part, spacing: int = 6, margin: int = 0) -> QVBoxLayout:
    return _fill(QVBoxLayout(), parts, spacing, margin)


def boxed(layout: QLayout, style: str = "plain") -> QFrame:
    box = QFrame()
    box.setObjectName(style)
    box.setLayout(layout)
    return box


def section(title: str | QWidget, *parts: Part, beside: Iterable[QWidget] = ()) -> QFrame:
    """A headed part of a panel, whose width its stretch alone decides."""
    head = boxed(
        row(
            ElidedLabel(title, "heading") if isinstance(title, str) else title,
            None,
            *beside,
            spacing=2,
        )
    )
    head.setFixedHeight(24)
    box = boxed(column(head, *parts, spacing=4))
    box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return box


def scrolling(content: QWidget | None = None) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.viewport().setObjectName("plain")
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    if content is not None:
        area.setWidget(content)
    return area


def replace_content(area: QScrollArea, content: QWidget) -> None:
    """The old content may hold the control whose signal is being handled, so it is deleted later."""
    if old := area.takeWidget():
        old.setParent(area)
        old.hide()
        old.deleteLater()
    area.setWidget(content)
