"""Small SVG charts for the report, which must be written without a display."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

import numpy as np

from workbench.runtime.answer import Array
from workbench.runtime.figures import show_number, show_short

# In the units of the SVG's view box, whose y runs downwards.
WIDTH = 420
HEIGHT = 280
PLOT_LEFT = 64
PLOT_RIGHT = WIDTH - 12
PLOT_TOP = 6
PLOT_BOTTOM = HEIGHT - 44
BARS_LEFT = 170
LONGEST_BAR = 190
BAR_SPACING = 22

COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
TEXT_STYLE = 'font-size="11" fill="#5f6b7f"'
LINE_STYLE = 'stroke-width="1.8"'
DOT_STYLE = 'stroke-width="4" stroke-linecap="round" stroke-opacity=".4"'
MOST_POINTS = 1_500
MOST_TICKS = 5
LONGEST_TEXT = 26
AXIS_MARGIN = 0.03  # of the values' range, at either end


class Series(NamedTuple):
    name: str  # one without a name gets no key
    x: Array
    y: Array


class Bar(NamedTuple):
    name: str
    length: float
    figure: str  # written at its end


@dataclass(frozen=True)
class _Scale:
    """From values to positions along one axis."""

    low: float
    high: float
    start: float
    end: float

    @classmethod
    def around(cls, arrays: Sequence[Array], *, start: float, end: float) -> _Scale:
        values = np.concatenate(arrays)
        margin = np.ptp(values) * AXIS_MARGIN or 0.5  # they may all be equal
        return cls(low=values.min() - margin, high=values.max() + margin, start=start, end=end)

    def positions(self, values: Array) -> Array:
        return np.interp(values, (self.low, self.high), (self.start, self.end))

    def ticks(self) -> list[tuple[float, str]]:
        """The position and the text of each, at round values."""
        least_step = (self.high - self.low) / MOST_TICKS
        round_steps = np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10(least_step))
        step = next(step for step in round_steps if step >= least_step)
        multiples = np.arange(np.ceil(self.low / step), np.floor(self.high / step) + 1)
        values = multiples * step + 0.0  # the sum turns -0 into 0
        return list(zip(self.positions(values), map(_number, values), strict=True))


def _number(value: float) -> str:
    return show_short(value, digits=4) if abs(value) >= 1e6 else show_number(value, digits=3)


def _text(x: float, y: float, text: str, *, anchor: str = "middle", upright: bool = False) -> str:
    if len(text) > LONGEST_TEXT:
        text = text[: LONGEST_TEXT - 1] + "…"
    turn = ' transform="rotate(-90)"' if upright else ""
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"{turn}>{escape(text)}</text>'


def _figure(title: str, shapes: list[str], *, height: float, keys: str = "") -> str:
    box = f'viewBox="0 0 {WIDTH} {height:g}"'
    opening = f'<svg {box} {TEXT_STYLE} role="img" aria-label="{escape(title)}">'
    svg = f"{opening}{''.join(shapes)}</svg>"
    return f"<figure><figcaption>{escape(title)}</figcaption>{svg}{keys}</figure>"


def _axes(x_scale: _Scale, y_scale: _Scale, *, across: str, up: str) -> list[str]:
    shapes = [_text(x, PLOT_BOTTOM + 16, text) for x, text in x_scale.ticks()]
    for y, text in y_scale.ticks():
        shapes.append(f'<path d="M{PLOT_LEFT} {y:.1f}H{PLOT_RIGHT}" stroke="#e3e7ee"/>')
        shapes.append(_text(PLOT_LEFT - 6, y + 4, text, anchor="end"))
    shapes.append(_text((WIDTH + PLOT_LEFT) / 2, HEIGHT - 8, across))
    shapes.append(_text(-PLOT_BOTTOM / 2, 10, up, upright=True))  # x and y turn with it
    return shapes


def _points(series: Series, x_scale: _Scale, y_scale: _Scale) -> list[str]:
    stride = 1 + len(series.x) // MOST_POINTS
    xs = x_scale.positions(series.x[::stride])
    ys = y_scale.positions(series.y[::stride])
    return [f"{x:.1f} {y:.1f}" for x, y in zip(xs, ys, strict=True)]


def _path(points: list[str], colour: str, *, dots: bool) -> str:
    if dots:  # each is a very short line with round ends; Qt would drop one of no length
        moves = "".join(f"M{point}h.1" for point in points)
    else:
        moves = "M" + "L".join(points)
    style = DOT_STYLE if dots else LINE_STYLE
    return f'<path d="{moves}" fill="none" stroke="{colour}" {style}/>'


def plot(title: str, series: Sequence[Series], *, across: str, up: str, dots: bool = False) -> str:
    x_scale = _Scale.around([line.x for line in series], start=PLOT_LEFT, end=PLOT_RIGHT)
    y_scale = _Scale.around([line.y for line in series], start=PLOT_BOTTOM, end=PLOT_TOP)
    shapes = _axes(x_scale, y_scale, across=across, up=up)
    keys = []
    for line, colour in zip(series, COLOURS, strict=False):
        shapes.append(_path(_points(line, x_scale, y_scale), colour, dots=dots))
        if line.name:
            keys.append(f'<span><b style="color:{colour}">●</b> {escape(line.name)}</span>')
    return _figure(title, shapes, height=HEIGHT, keys=f'<p class="keys">{" ".join(keys)}</p>')


def bar_chart(title: str, bars: Sequence[Bar]) -> str:
    """A negative length is drawn as none."""
    lengths = [max(bar.length, 0) for bar in bars]
    longest = max(lengths) or 1
    shapes = []
    for position, bar in enumerate(bars):
        top = PLOT_TOP + BAR_SPACING * position
        baseline = top + 12
        width = lengths[position] / longest * LONGEST_BAR
        shapes += [
            _text(BARS_LEFT - 6, baseline, bar.name, anchor="end"),
            f'<rect x="{BARS_LEFT}" y="{top}" width="{width:.1f}" height="15" rx="2" '
            f'fill="{COLOURS[0]}"/>',
            _text(BARS_LEFT + 5 + width, baseline, bar.figure, anchor="start"),
        ]
    return _figure(title, shapes, height=2 * PLOT_TOP + BAR_SPACING * len(bars))
