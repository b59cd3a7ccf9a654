"""Recording what is painted, in pixels and in the light theme's colours, to be drawn again.

Painted straight into an SVG, a plot would keep the data's coordinates, at six digits, and pens
that office programs scale with them. It would also keep the dark theme.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import astuple
from itertools import groupby
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFont,
    QFontInfo,
    QImage,
    QPaintDevice,
    QPaintEngine,
    QPaintEngineState,
    QPainter,
    QPainterPath,
    QPen,
    QPixmap,
    QPolygonF,
    QTextItem,
    QTransform,
)

from workbench.ui import theme

POINTS_PER_INCH = 72
SHARP_PIXELS = 800


class Shape(NamedTuple):
    path: QPainterPath
    pen: QPen
    brush: QBrush

    def draw(self, painter: QPainter) -> None:
        painter.setPen(self.pen)
        painter.setBrush(self.brush)
        painter.drawPath(self.path)


class Spots(NamedTuple):
    centres: QPolygonF
    radius: float
    brush: QBrush

    def draw(self, painter: QPainter) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self.brush)
        for centre in self.centres.toList():
            painter.drawEllipse(centre, self.radius, self.radius)


class Words(NamedTuple):
    text: str
    start: QPointF
    font: QFont
    colour: QColor
    transform: QTransform

    def draw(self, painter: QPainter) -> None:
        painter.save()
        painter.setTransform(self.transform, True)
        painter.setFont(self.font)
        painter.setPen(self.colour)
        painter.drawText(self.start, self.text)
        painter.restore()


class Picture(NamedTuple):
    image: QImage
    area: QRectF
    transform: QTransform
    opacity: float
    is_smooth: bool

    def draw(self, painter: QPainter) -> None:
        painter.save()
        painter.setTransform(self.transform, True)
        painter.setOpacity(self.opacity)
        image = self.image
        if not self.is_smooth:  # whatever shows an SVG would blur a few large cells together
            longest = max(image.width(), image.height())
            image = image.scaled(image.size() * (1 + SHARP_PIXELS // longest))
        painter.drawImage(self.area, image)
        painter.restore()


class Mark(NamedTuple):
    content: Shape | Spots | Words | Picture
    clip: QRectF | None


class Recorder(QPaintEngine):
    def __init__(self) -> None:
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self.marks: list[Mark] = []
        self._light = dict(zip(astuple(theme.colours), astuple(theme.LIGHT), strict=True))

    def begin(self, _device: QPaintDevice) -> bool:
        return True

    def end(self) -> bool:
        return True

    def type(self) -> QPaintEngine.Type:
        return QPaintEngine.Type.User

    def updateState(self, _state: QPaintEngineState) -> None:
        """The painter is asked instead, at each mark."""

    def drawPath(self, path: QPainterPath) -> None:
        self._add_shape(path, self._brush())

    def drawPolygon(self, points: Sequence[QPointF], mode: QPaintEngine.PolygonDrawMode) -> None:  # type: ignore[override]
        path = QPainterPath()
        path.addPolygon(QPolygonF(points))
        if mode == QPaintEngine.PolygonDrawMode.PolylineMode:
            self._add_shape(path, QBrush())
        else:
            path.closeSubpath()
            self._add_shape(path, self._brush())

    def drawLines(self, lines: Sequence[QLineF]) -> None:  # type: ignore[override]
        path = QPainterPath()
        for line in lines:
            if path.isEmpty() or path.currentPosition() != line.p1():
                path.moveTo(line.p1())
            path.lineTo(line.p2())
        self._add_shape(path, QBrush())

    def drawPoints(self, points: Sequence[QPointF]) -> None:  # type: ignore[override]
        pen = self._pen()
        centres = self.painter().transform().map(QPolygonF(points))
        self._add(Spots(centres, radius=pen.widthF() / 2, brush=pen.brush()))

    def drawTextItem(self, start: QPointF, item: QTextItem) -> None:  # type: ignore[override]
        painter = self.painter()
        font = QFont(item.font())
        font.setFamily(QFontInfo(font).family())  # its real name, which other programs know
        if font.pixelSize() < 0:  # points would take the size of whatever is drawn on later
            pixels = font.pointSizeF() * painter.device().logicalDpiY() / POINTS_PER_INCH
            font.setPixelSize(round(pixels))
        colour = self._pen().color()
        self._add(Words(item.text(), QPointF(start), font, colour, QTransform(painter.transform())))

    def drawImage(self, area: QRectF, image: QImage, source: QRectF, *_: object) -> None:  # type: ignore[override]
        painter = self.painter()
        picture = Picture(
            image=image.copy(source.toRect()),
            area=QRectF(area),
            transform=QTransform(painter.transform()),
            opacity=painter.opacity(),
            is_smooth=painter.testRenderHint(QPainter.RenderHint.SmoothPixmapTransform),
        )
        self._add(picture)

    def drawPixmap(self, area: QRectF, pixmap: QPixmap, source: QRectF) -> None:  # type: ignore[override]
        self.drawImage(area, pixmap.toImage(), source)

    def _add_shape(self, path: QPainterPath, brush: QBrush) -> None:
        self._add(Shape(self.painter().transform().map(path), self._pen(), brush))

    def _add(self, content: Shape | Spots | Words | Picture) -> None:
        painter = self.painter()
        clip = None
        if painter.hasClipping():
            clip = painter.transform().mapRect(painter.clipBoundingRect())
        self.marks.append(Mark(content, clip))

    def _colour(self, colour: QColor) -> QColor:
        light = self._light.get(colour.name(), colour.name())
        return theme.faded(light, colour.alphaF() * self.painter().opacity())

    def _pen(self) -> QPen:
        pen = QPen(self.painter().pen())
        width = pen.widthF()
        if not pen.isCosmetic():
            width *= abs(self.painter().transform().determinant()) ** 0.5
        pen.setWidthF(width or 1)
        pen.setCosmetic(False)
        pen.setColor(self._colour(pen.color()))
        return pen

    def _brush(self) -> QBrush:
        brush = QBrush(self.painter().brush())
        brush.setColor(self._colour(brush.color()))
        return brush


class Sketch(QPaintDevice):
    """Paint on it on the GUI thread. Its marks may be replayed on any."""

    def __init__(self, size: QSize) -> None:
        super().__init__()
        self._recorder = Recorder()
        self._measure = QImage(size, QImage.Format.Format_Mono)

    @property
    def marks(self) -> list[Mark]:
        return self._recorder.marks

    def paintEngine(self) -> QPaintEngine:
        return self._recorder

    def metric(self, metric: QPaintDevice.PaintDeviceMetric) -> int:
        return self._measure.metric(metric)


def replay(marks: Sequence[Mark], painter: QPainter) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    for clip, alike in groupby(marks, key=lambda mark: mark.clip):
        painter.save()
        if clip is not None:
            painter.setClipRect(clip)
        for mark in alike:
            mark.content.draw(painter)
        painter.restore()
