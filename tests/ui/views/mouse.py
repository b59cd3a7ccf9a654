"""Gestures on plots and tables."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

LEFT = Qt.MouseButton.LeftButton


def pixel_of(plot, x, y):
    return plot.mapFromScene(plot.box.mapViewToScene(QPointF(x, y)))


def drag_through(qtbot, plot, pixels):
    qtbot.mousePress(plot.viewport(), LEFT, pos=pixels[0])
    for pixel in pixels[1:]:
        qtbot.mouseMove(plot.viewport(), pixel)
    qtbot.mouseRelease(plot.viewport(), LEFT, pos=pixels[-1])


def lasso(qtbot, plot, corners):
    """`corners` are in the plot's own coordinates."""
    drag_through(qtbot, plot, [pixel_of(plot, x, y) for x, y in corners])


def lasso_everything(qtbot, plot):
    area = plot.viewport().rect().adjusted(1, 1, -1, -1)
    start = area.topLeft()
    pixels = [start, start + QPoint(1, 0), area.topRight(), area.bottomRight(), area.bottomLeft()]
    drag_through(qtbot, plot, pixels)


def click_header(view, title):
    titles = [field.title for field in view.items.fields]
    view.horizontalHeader().sectionClicked.emit(titles.index(title))


def turn_wheel(plot, notches, pixel=None):
    """Away from the user zooms in. Without `pixel`, over the middle of the plot."""
    place = QPointF(pixel or plot.viewport().rect().center())
    event = QWheelEvent(
        place,
        place,
        QPoint(),
        QPoint(0, 120 * notches),
        Qt.MouseButton.NoButton,
        Qt.KeyboardModifier.NoModifier,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(plot.viewport(), event)


def double_click(qtbot, plot):
    """With the click that a real one begins with."""
    qtbot.mouseClick(plot.viewport(), LEFT)
    qtbot.mouseDClick(plot.viewport(), LEFT)
    qtbot.mouseRelease(plot.viewport(), LEFT)
