"""A plot as a file: a picture of it, or the numbers behind it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QBuffer, QPointF, QRectF
from PySide6.QtGui import QImageWriter
from PySide6.QtSvg import QSvgGenerator

from workbench.data.writing.safe_writing import atomic_write
from workbench.data.writing.tables import write_columns
from workbench.runtime.answer import Array
from workbench.runtime.reading.dates import date_text
from workbench.ui.views.plots import slide
from workbench.ui.views.plots.ruler import Scale
from workbench.ui.views.plots.sketch import Mark

FONT_FAMILY = re.compile(rb'font-family="([^"]*)" ')


class Series(NamedTuple):
    name: str
    x: Array
    y: Array


class AxisLabel(NamedTuple):
    title: str
    scale: Scale = Scale.PLAIN


def write_png(path: Path, marks: Sequence[Mark]) -> None:
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(slide.image_of(marks))
    _write_bytes(path, bytes(buffer.data().data()))


def write_svg(path: Path, marks: Sequence[Mark], *, title: str) -> None:
    buffer = QBuffer()
    drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default cannot clip
    drawing.setOutputDevice(buffer)
    drawing.setSize(slide.SIZE)
    drawing.setViewBox(QRectF(QPointF(), slide.SIZE))
    drawing.setTitle(title)
    drawing.setDescription(title)
    slide.draw_on(drawing, marks)
    # Where the font is not installed, the words must not fall back to one with serifs.
    svg = FONT_FAMILY.sub(rb'font-family="\1, Arial, sans-serif" ', buffer.data().data())
    _write_bytes(path, svg)


def _write_bytes(path: Path, content: bytes) -> None:
    with atomic_write(path) as stream:
        stream.write(content)


def _values_along(axis: AxisLabel, parts: Sequence[Array]) -> Array:
    positions = np.concatenate([np.empty(0), *parts])
    if axis.scale is Scale.DATE:
        dates = [date_text(day) if np.isfinite(day) else "" for day in positions.tolist()]
        return np.array(dates, dtype=object)
    return 10**positions if axis.scale is Scale.LOG else positions


def write_series(
    path: Path, all_series: Sequence[Series], *, across: AxisLabel, up: AxisLabel
) -> None:
    """A line for each point."""
    names = np.array([series.name for series in all_series], dtype=object)
    lengths = np.array([len(series.x) for series in all_series], dtype=int)
    x = _values_along(across, [series.x for series in all_series])
    y = _values_along(up, [series.y for series in all_series])
    titles = ["series", across.title or "x", up.title or "y"]
    write_columns(path, titles, [np.repeat(names, lengths), x, y])
