"""A plot as a file: a picture of it, or the numbers behind it."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QBuffer, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QGraphicsView

from workbench.data.writing.safe_writing import atomic_write
from workbench.data.writing.tables import write_columns
from workbench.runtime.answer import Array
from workbench.ui import theme
from workbench.ui.views.plots.ruler import Scale


class Series(NamedTuple):
    name: str
    x: Array
    y: Array


class AxisLabel(NamedTuple):
    title: str
    scale: Scale = Scale.PLAIN


def _open_buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    return buffer


def png_of(view: QGraphicsView) -> bytes:
    buffer = _open_buffer()
    view.grab().save(buffer, "PNG")
    return bytes(buffer.data().data())


def svg_of(view: QGraphicsView) -> bytes:
    buffer = _open_buffer()
    area = QRectF(QPointF(), view.viewport().size())
    drawing = QSvgGenerator()
    drawing.setOutputDevice(buffer)
    drawing.setViewBox(area)
    drawing.setResolution(view.logicalDpiX())
    with QPainter(drawing) as painter:
        painter.fillRect(area, QColor(theme.colours.card))
        view.scene().render(painter, area, area)
    return bytes(buffer.data().data())


def write_picture(path: Path, picture: bytes) -> None:
    with atomic_write(path) as stream:
        stream.write(picture)


def _values_along(axis: AxisLabel, parts: Sequence[Array]) -> Array:
    positions = np.concatenate([np.empty(0), *parts])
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
