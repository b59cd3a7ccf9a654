"""Buttons, tick boxes and sliders."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDoubleSpinBox,
    QPushButton,
    QSlider,
)

from workbench.ui.widgets.text import tip

HEAVIEST = 2.0  # the end of a slider for a vote's weight; the inspector takes any weight


def button(
    text: str, pressed: Callable[[], object], style: str = "", hint: str = ""
) -> QPushButton:
    control = QPushButton(text, autoDefault=False)
    control.setObjectName(style)
    control.setToolTip(tip(hint))
    control.clicked.connect(lambda: pressed())  # without Qt's `checked` argument
    return control


def tick_box(
    text: str,
    ticked: bool = False,
    clicked: Callable[[bool], object] = lambda _: None,
    hint: str = "",
) -> QCheckBox:
    control = QCheckBox(text)
    control.setChecked(ticked)
    control.setToolTip(tip(hint))
    control.clicked.connect(lambda: clicked(control.isChecked()))
    return control


def slider(name: str, highest: int, moved: Callable[[int], object]) -> QSlider:
    control = QSlider(Qt.Orientation.Horizontal)
    control.setMaximum(highest)
    control.setAccessibleName(name)
    control.valueChanged.connect(moved)
    return control


def set_quietly(control: QSlider | QDoubleSpinBox, value: Any) -> None:
    """Without a signal, and never under the user's hand."""
    if isinstance(control, QSlider) and control.isSliderDown():
        return
    with QSignalBlocker(control):
        control.setValue(value)
