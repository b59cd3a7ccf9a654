"""Buttons, tick boxes and sliders."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QPushButton,
    QSlider,
)

from workbench.ui.widgets.text import tip

HEAVIEST = 2.0  # the end of a slider for a vote's weight; the inspector takes any weight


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
