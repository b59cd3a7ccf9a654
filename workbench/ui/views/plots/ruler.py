"""A plot's axis."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import Enum, auto

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics

from workbench.runtime.figures import YEARS, show_cell, show_number, show_short
from workbench.runtime.reading.dates import date_text

LARGEST_POWER = 300  # a float overflows not far above
MOST_POWERS = 6
SHORTENED_FROM = 1e6  # an axis that reaches this far reads 500k, 1M, 1.5M
PIXELS_PER_DATE = 90
DATE_STEPS = (("D", 1), ("D", 2), ("D", 7), ("D", 14), ("M", 1), ("M", 3), ("M", 6), ("Y", 1))
LONGER_DATE_STEPS = tuple(("Y", years) for years in (2, 5, 10, 50, 100, 1000))
DAYS_IN = {"D": 1, "M": 30, "Y": 365}
LONGEST_NAME = 120
NAMES_SHARE = 0.36  # of a plot's width, the most that names at its left may take
NARROWEST_NAME = 60


class Scale(Enum):
    PLAIN = auto()
    LOG = auto()  # the positions are powers of ten
    DATE = auto()  # the positions are days since 1970
    PERCENT = auto()  # the positions are shares of 1


def _power_of_ten(position: float) -> float:
    return 10 ** min(max(position, -LARGEST_POWER), LARGEST_POWER)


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


def _date_ticks(low: float, high: float, size: float) -> tuple[int, list[float]]:
    """The days between ticks, and the ticks: at the starts of days, months or years."""
    least_days = (high - low) * PIXELS_PER_DATE / max(size, 1)
    steps = DATE_STEPS + LONGER_DATE_STEPS
    wide_enough = (step for step in steps if DAYS_IN[step[0]] * step[1] >= least_days)
    unit, count = next(wide_enough, steps[-1])
    ends = np.array([low, high]).astype("datetime64[D]").astype(f"datetime64[{unit}]")
    first, last = ends.astype(int)
    starts = np.arange(first - first % count, last + 1, count).astype(f"datetime64[{unit}]")
    days = starts.astype("datetime64[D]").astype(float)
    return DAYS_IN[unit] * count, [day for day in days.tolist() if low <= day <= high]


def _digits_for(largest: float, step: float) -> int:
    """Enough to tell apart values that lie `step` apart."""
    if not (largest > 0 and step > 0):
        return 4
    return min(15, max(4, math.ceil(math.log10(largest / step)) + 2))


class Ruler(pg.AxisItem):
    """Numbers as people write them, dates, or names."""

    number_scale = Scale.PLAIN  # pyqtgraph has a `scale` of its own
    _names: Sequence[tuple[float, str]] | None = None

    def show_names(self, names: Sequence[tuple[float, str]] | None) -> None:
        """In place of numbers, each at its position. They are shortened to the room there is."""
        self._names = names
        self.setTicks(None)
        self.fit_names()

    def fit_names(self) -> None:
        if self._names is None:
            return
        width = self.parentItem().geometry().width()
        if self.orientation == "left":
            room = width * NAMES_SHARE
        else:
            room = 0.85 * width / max(1, len(self._names))
        metrics = QFontMetrics(self.font())
        pixels = int(max(room, NARROWEST_NAME))
        ticks = [
            (position, metrics.elidedText(name[:LONGEST_NAME], Qt.TextElideMode.ElideRight, pixels))
            for position, name in self._names
        ]
        self.setTicks([ticks])

    def show_number(self, position: float) -> str:
        """For a read-out: in full."""
        if self.number_scale is Scale.DATE:
            return date_text(round(position))
        if self.number_scale is Scale.LOG:
            return show_number(_power_of_ten(position))
        if self.number_scale is Scale.PERCENT:
            return f"{show_number(100 * position, digits=3)}%"
        return show_cell(position, digits=4)

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        low, high = sorted((low, high))
        if self.number_scale is Scale.DATE:
            return [_date_ticks(low, high, size)]
        if self.number_scale is Scale.PLAIN or self.number_scale is Scale.PERCENT:
            return super().tickValues(low, high, size)[:2]
        ticks = _log_ticks(low, high)
        if len(ticks) < 2:  # so close up, a logarithm is as good as straight
            _, values = super().tickValues(_power_of_ten(low), _power_of_ten(high), size)[0]
            ticks = [math.log10(value) for value in values if value > 0]
        return [(1, ticks)]

    def tickStrings(self, values: Sequence[float], _scale: float, spacing: float) -> list[str]:
        if self.number_scale is Scale.DATE:
            return [self._date_tick(value, spacing) for value in values]
        if self.number_scale is Scale.LOG:
            return [self._log_tick(value) for value in values]
        return [self._plain_tick(value, spacing) for value in values]

    def _date_tick(self, day: float, spacing: float) -> str:
        units = [unit for unit, days in DAYS_IN.items() if days <= spacing]
        return str(np.array(day).astype("datetime64[D]").astype(f"datetime64[{units[-1]}]"))

    def _log_tick(self, position: float) -> str:
        show = show_short if _power_of_ten(max(self.range)) >= SHORTENED_FROM else show_number
        return show(_power_of_ten(position), digits=8)

    def _plain_tick(self, value: float, spacing: float) -> str:
        largest = max(map(abs, self.range))
        digits = _digits_for(largest, spacing)
        if abs(value) < 1e-6 * spacing:  # rounding error in the tick at 0
            value = 0.0
        if self.number_scale is Scale.PERCENT:
            return f"{show_number(100 * value, digits)}%"
        if largest >= SHORTENED_FROM:
            return show_short(value, digits)
        may_be_years = all(YEARS.start - 100 <= end <= YEARS.stop for end in self.range)
        text = show_number(value, digits)
        return text.replace(",", "") if may_be_years else text


@contextmanager
def titled_axes_shown(plot: pg.PlotItem) -> Iterator[None]:
    """A small plot hides its axes, which it needs while it is large."""
    axes = {side: plot.getAxis(side) for side in ("left", "bottom")}
    hidden = [side for side, axis in axes.items() if axis.labelText and not axis.isVisible()]
    for side in hidden:
        plot.showAxis(side)
    try:
        yield
    finally:
        for side in hidden:
            plot.hideAxis(side)
