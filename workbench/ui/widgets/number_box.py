"""The box for a number."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QValidator, QWheelEvent
from PySide6.QtWidgets import (
    QDoubleSpinBox,
    QSizePolicy,
)

from workbench.runtime.reading.cells import read_number
from workbench.ui.widgets.controls import set_quietly

SMALLEST_STEP = 0.01


class NumberBox(QDoubleSpinBox):
    """Shows only the digits that matter, and takes either decimal mark, and 35% for 0.35.

    `none` is a word for "no value". It stands one below `low`, and reaches `changed` as None.
    """

    def __init__(
        self,
        name: str,
        low: float,
        high: float,
        changed: Callable[[Any], object] | None = None,
        *,
        whole: bool = False,
        none: str = "",
    ) -> None:
        super().__init__(decimals=0 if whole else 12)
        self.setKeyboardTracking(False)
        self.low = low
        self.whole = whole
        self.none = none
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setRange(low - 1 if none else low, high)
        self.setSpecialValueText(none)
        self.setCorrectionMode(self.CorrectionMode.CorrectToNearestValue)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(70)
        if changed is not None:
            self.valueChanged.connect(lambda value: changed(self._meaning_of(value)))

    def _meaning_of(self, value: float) -> float | None:
        if value < self.low:
            return None
        return int(value) if self.whole else value

    def show_value(self, value: float | None) -> None:
        set_quietly(self, self.minimum() if value is None else value)

    def textFromValue(self, value: float) -> str:
        """Without thousands separators, which would be decimal marks to some who edit it."""
        return np.format_float_positional(value, precision=10, fractional=False, trim="-")

    def valueFromText(self, text: str) -> float:
        if self.none and text.strip() in ("", self.none):
            return self.minimum()
        value = read_number(text, self._decimal_mark_in(text))
        if math.isnan(value):
            return self.value()
        if text.rstrip().endswith("%") and not self.whole:
            value /= 100
        return min(max(value, self.low), self.maximum())

    def _decimal_mark_in(self, text: str) -> str:
        marks = [mark for mark in ".," if not math.isnan(read_number(text, mark))]
        if len(marks) == 1:
            return marks[0]
        # Such as 1,000. The box writes a point itself, so only a comma is in doubt.
        if "," not in text or self.whole:
            return "."
        is_too_large = read_number(text, ".") > self.maximum()
        return "," if is_too_large or self.locale().decimalPoint() == "," else "."

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        """Anything may be typed: `valueFromText` makes what it can of it."""
        return QValidator.State.Acceptable, text, position

    def stepBy(self, steps: int) -> None:
        upwards = steps > 0
        stepped = self.value() + steps * self._step_size(upwards=upwards)
        if upwards and self.value() < self.low:
            self.setValue(self.low)
        elif stepped < self.low:
            self.setValue(self.minimum())
        else:
            self.setValue(stepped)

    def _step_size(self, *, upwards: bool) -> float:
        """One in the leading digit. From 0.1, a step up is 0.1 and a step down is 0.01."""
        if self.whole:
            return 1
        nudged = abs(self.value()) * (1.01 if upwards else 0.99)
        return 10 ** math.floor(math.log10(max(nudged, SMALLEST_STEP)))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past a setting must not change it
