"""Gestures on plots and tables."""

from PySide6.QtCore import QPoint, QPointF, Qt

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
