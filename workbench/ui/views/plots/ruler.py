"""A plot's axis."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto

import numpy as np
import pyqtgraph as pg

from workbench.runtime.figures import show_cell, show_number
from workbench.runtime.reading.dates import date_text

LARGEST_POWER = 300  # a float overflows not far above
MOST_POWERS = 6


class Scale(Enum):
    PLAIN = auto()
    LOG = auto()  # the positions are powers of ten
    DATE = auto()  # the positions are days since 1970
    PERCENT = auto()  # the positions are shares of 1


def _log_ticks(low: float, high: float) -> list[float]:
    decades = high - low
    if decades > 2.5:
        multiples = [1.0]
    elif decades > 0.7:
        multiples = [1, 2, 5]
    else:
        multiples = [1, 1.2, 1.5, 2, 3, 5, 7, 8.5]
    stride = max(1, np.ceil(decades / MOST_POWERS))
    powers = np.arange(np.floor(low), high + 1, stride)
    ticks = powers[:, None] + np.log10(multiples)
    return [tick for tick in ticks.ravel().tolist() if low <= tick <= high]


class Ruler(pg.AxisItem):
    """Numbers with thousands separators, powers of ten, or dates."""

    number_scale = Scale.PLAIN  # pyqtgraph has a `scale` of its own

    def show_number(self, value: float) -> str:
        if self.number_scale is Scale.DATE:
            return date_text(round(value))
        low, high = self.range
        if self.number_scale is Scale.LOG:
            value = 10 ** min(max(value, -LARGEST_POWER), LARGEST_POWER)
        elif abs(value) < 1e-9 * abs(high - low):  # rounding error in the tick at 0
            value = 0.0
        if self.number_scale is Scale.PERCENT:
            return f"{show_number(100 * value)}%"
        return show_cell(value, digits=4)

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        if self.number_scale is Scale.LOG:
            return [(1, _log_ticks(low, high))]
        return super().tickValues(low, high, size)[:2]

    def tickStrings(self, values: Sequence[float], _scale: float, _spacing: float) -> list[str]:
        return [self.show_number(value) for value in values]
