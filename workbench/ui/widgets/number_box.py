"""The box for a number."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QValidator, QWheelEvent
from PySide6.QtWidgets import (
    QDoubleSpinBox,
    QSizePolicy,
)

from workbench.runtime.reading.cells import read_number
from workbench.ui.widgets.controls import set_quietly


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
