"""Small SVG charts for the report, which must be written without a display."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape

import numpy as np

from workbench.runtime.answer import Array

WIDTH, HEIGHT, LEFT, BOTTOM = 420, 280, 64, 44
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
MOST_POINTS = 1_500


def _figure(title: str, body: str, height: float, keys: str = "") -> str:
    opening = f'<svg viewBox="0 0 {WIDTH} {height:g}" role="img" aria-label="{escape(title)}">'
    return f"<figure><figcaption>{escape(title)}</figcaption>{opening}{body}</svg>{keys}</figure>"


def _text(x: float, y: float, text: str, anchor: str = "middle", more: str = "") -> str:
    return (
        f'<text x="{x:.1f}" y="{y:.1f}" '
        f'text-anchor="{anchor}"{more}>{escape(text if len(text) < 27 else text[:25] + "…")}</text>'
    )


def _ticks(low: float, high: float) -> Array:
    rough = (high - low) / 5
    step = next(
        size for size in np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10(rough)) if size >= rough
    )
    return np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step + 0.0


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"


def plot(
    title: str, across: str, up: str, series: Sequence[tuple[str, Array, Array]], dots: bool = False
) -> str:
    ranges = []
    for axis in (1, 2):
        values = np.concatenate([each[axis] for each in series])
        margin = np.ptp(values) * 0.03 or 0.5
        ranges.append((values.min() - margin, values.max() + margin))

    def place(x: Array, y: Array) -> tuple[Array, Array]:
        return np.interp(x, ranges[0], (LEFT, WIDTH - 12)), np.interp(
            y, ranges[1], (HEIGHT - BOTTOM, 6)
        )

    x_ticks, y_ticks = _ticks(*ranges[0]), _ticks(*ranges[1])
    xs, ys = place(x_ticks, y_ticks)
    parts = [
        _text(x, HEIGHT - BOTTOM + 16, _number(tick)) for x, tick in zip(xs, x_ticks, strict=True)
    ]
    for y, tick in zip(ys, y_ticks, strict=True):
        parts += [
            f'<path d="M{LEFT} {y:.1f}H{WIDTH - 12}" stroke="#e3e7ee"/>',
            _text(LEFT - 6, y + 4, _number(tick), "end"),
        ]
    parts += [
        _text((WIDTH + LEFT) / 2, HEIGHT - 8, across),
        _text(-(HEIGHT - BOTTOM) / 2, 10, up, more=' transform="rotate(-90)"'),
    ]
    keys = []
    for (name, x, y), colour in zip(series, COLOURS, strict=False):
        points = zip(
            *place(x[:: 1 + len(x) // MOST_POINTS], y[:: 1 + len(x) // MOST_POINTS]), strict=True
        )
        path = (
            "".join(f"M{x:.1f} {y:.1f}h0" for x, y in points)
            if dots
            else "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points)
        )
        style = (
            'stroke-width="4" stroke-linecap="round" stroke-opacity=".4"'
            if dots
            else 'stroke-width="1.8"'
        )
        parts.append(f'<path d="{path}" fill="none" stroke="{colour}" {style}/>')
        keys += [f'<span><b style="color:{colour}">●</b> {escape(name)}</span>'] * bool(name)
    return _figure(title, "".join(parts), HEIGHT, f'<p class="keys">{" ".join(keys)}</p>')


def bars(title: str, names: Sequence[str], lengths: Sequence[float], figures: Sequence[str]) -> str:
    longest, parts = max(*lengths, 0) or 1, []
    for at, (name, length, figure) in enumerate(zip(names, lengths, figures, strict=True)):
        y, width = 6 + 22 * at, max(length, 0) / longest * (WIDTH - 230)
        bar = f'<rect x="170" y="{y}" width="{width:.1f}" height="15" rx="2" fill="{COLOURS[0]}"/>'
        parts += [_text(164, y + 12, name, "end"), bar, _text(175 + width, y + 12, figure, "start")]
    return _figure(title, "".join(parts), 12 + 22 * len(names))
