"""A plot's axis."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg

from workbench.runtime.reading.dates import date_text


class Ruler(pg.AxisItem):
    """Numbers with thousands separators, powers of ten, or dates."""

    style_of_numbers = "plain"

    def show_number(self, value: float) -> str:
        if self.style_of_numbers == "date":
            return date_text(round(value))
        if self.style_of_numbers == "log":
            value = 10 ** min(max(value, -300), 300)
        elif abs(value) < 1e-9 * abs(
            self.range[1] - self.range[0]
        ):  # rounding error in the tick at 0
            value = 0.0
        return (
            f"{value:,.0f}" if 1000 <= abs(value) < 1e12 and abs(value) > 2200 else f"{value:.4g}"
        )

    def tickValues(self, low: float, high: float, size: float) -> list[Any]:
        if self.style_of_numbers != "log":
            return super().tickValues(low, high, size)[:2]
        powers = np.arange(np.floor(low), high + 1, max(1, np.ceil((high - low) / 6)))
        steps = np.log10(
            [1]
            if high - low > 2.5
            else [1, 2, 5]
            if high - low > 0.7
            else [1, 1.2, 1.5, 2, 3, 5, 7, 8.5]
        )
        return [
            (
                1,
                [
                    value
                    for value in (powers[:, None] + steps).ravel().tolist()
                    if low <= value <= high
                ],
            )
        ]

    def tickStrings(self, values: Sequence[float], _scale: float, _spacing: float) -> list[str]:
        return [self.show_number(value) for value in values]
