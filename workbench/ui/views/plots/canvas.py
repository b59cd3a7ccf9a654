"""What every plot does, whatever it shows: zoom, fill the panel, and offer to be saved."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import (
    QContextMenuEvent,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QMenu, QToolTip

from workbench.ui import theme
from workbench.ui.views.corner_buttons import BUTTON_SIZE, corner_button
from workbench.ui.views.filling import Cover
from workbench.ui.views.host import Saver
from workbench.ui.views.plots.ruler import Ruler, titled_axes_shown
from workbench.ui.views.plots.zoom import Zoom
from workbench.ui.widgets import boxed, row, tip
from workbench.ui.widgets.files import file_name

ZOOM_PER_WHEEL_UNIT = 0.998
ZOOM_KEYS = {Qt.Key.Key_Plus: 0.8, Qt.Key.Key_Equal: 0.8, Qt.Key.Key_Minus: 1.25}
FILES = {
    "png": "Save for a slide (PNG)…",
    "svg": "Save for a slide (SVG)…",
    "csv": "Save the numbers (CSV)…",
}
TOP_MARGIN = 7  # a tick at the very top needs room for half its label
FILL = "Fill the panel"
RESET = "Reset the zoom"


class Canvas(pg.PlotWidget):
    """The wheel zooms, a drag then moves about, and a double-click shows the whole again."""

    zoom_type: type[Zoom] = Zoom

    def __init__(self, name: str, saver: Saver, rulers: dict[str, Ruler]) -> None:
        super().__init__(background=theme.colours.card, axisItems=rulers, enableMenu=False)
        self._saver = saver
        self.title = ""
        self.box = self.plotItem.vb
        self.zoom = self.zoom_type(self.box, self)
        self.cover: Cover | None = None  # while it fills the panel
        self._while_filling = ExitStack()
        self.clicked: Callable[[float, float], object] | None = None  # gets the plot's x and y
        self._pressed_at: QPoint | None = None
        self._panned_from: QPoint | None = None
        self._clicked_at = (0.0, 0.0)
        self._click_timer = QTimer(self, singleShot=True)
        self._click_timer.timeout.connect(self._deliver_click)

        self.setAccessibleName(name)
        self.plotItem.hideButtons()
        # pyqtgraph leaves this menu ownerless, to outlive the plot.
        self.plotItem.ctrlMenu.setParent(self, Qt.WindowType.Popup)
        self.box.setMouseEnabled(x=False, y=False)
        self._add_buttons()
        self._keep_clear_of_buttons(False)

    def _add_buttons(self) -> None:
        self.reset_button = corner_button(
            "magnify-minus-outline", f"{RESET} (double-click)", self.zoom.reset
        )
        self.save_button = corner_button(
            "tray-arrow-down", "Save or copy this plot", self._open_menu_at_button
        )
        self.fill_button = corner_button("arrow-expand", FILL, self.toggle_fill)
        buttons = row(self.reset_button, self.save_button, self.fill_button, spacing=1)
        self._buttons = boxed(buttons)
        self._buttons.setParent(self)
        self.zoom.changed.connect(self._place_buttons)
        self.box.geometryChanged.connect(self._place_buttons)
        self._place_buttons()

    def _place_buttons(self) -> None:
        self.reset_button.setVisible(self.zoom.is_in)
        self.fill_button.setVisible(self.cover is None)
        self._buttons.adjustSize()
        corner = self.mapFromScene(self.box.sceneBoundingRect().topRight())
        has_room_above = corner.y() > BUTTON_SIZE
        top = 1 if has_room_above else corner.y() + 3
        self._buttons.move(corner.x() - self._buttons.width() - 2, top)

    def _keep_clear_of_buttons(self, is_clear: bool) -> None:
        self.plotItem.layout.setContentsMargins(
            1, BUTTON_SIZE + 3 if is_clear else TOP_MARGIN, 1, 1
        )

    @property
    def heading(self) -> str:
        return self.title or self.accessibleName()

    def describe(self, _x: float, _y: float) -> str:
        """The hover text."""
        raise NotImplementedError

    def save(self, path: Path) -> None:
        raise NotImplementedError

    def copy_picture(self) -> None:
        raise NotImplementedError

    def coordinates_at(self, pixel: QPoint) -> tuple[float, float]:
        point = self.box.mapSceneToView(self.mapToScene(pixel))
        return point.x(), point.y()

    def toggle_fill(self) -> None:
        if self.cover is not None:
            self.cover.give_back()
            return
        self.cover = Cover(self, self.heading)
        self.cover.closed.connect(self._forget_cover)
        self._while_filling.enter_context(titled_axes_shown(self.plotItem))
        self._place_buttons()

    def _forget_cover(self) -> None:
        self.cover = None
        self._while_filling.close()
        self._place_buttons()

    def paintEvent(self, event: QPaintEvent) -> None:
        self.zoom.resume()
        if self.cover is not None:  # the content may be another's by now
            self.cover.heading.setText(self.heading)
        super().paintEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            x, y = self.coordinates_at(event.pos())
            QToolTip.showText(event.globalPos(), tip(self.describe(x, y)), self)
            return True
        return super().viewportEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = event.angleDelta().y()
        event.setAccepted(turn > 0 or self.zoom.is_in)  # else a list of plots may scroll
        centre = QPointF(*self.coordinates_at(event.position().toPoint()))
        self.zoom.scale(ZOOM_PER_WHEEL_UNIT**turn, centre)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy_picture()
        elif event.key() in ZOOM_KEYS:
            self.zoom.scale(ZOOM_KEYS[Qt.Key(event.key())], self.box.viewRect().center())
        else:
            event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()  # pyqtgraph's own gestures would hide legend entries
        self._pressed_at = event.position().toPoint()
        self._panned_from = None

    def _is_near_press(self, pixel: QPoint) -> bool:
        """A hand shakes a little in a click, which must not become a drag."""
        if self._pressed_at is None:
            return False
        return (pixel - self._pressed_at).manhattanLength() < QApplication.startDragDistance()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is None or not event.buttons() or not self.zoom.is_in:
            return
        pixel = event.position().toPoint()
        if self._panned_from is None and self._is_near_press(pixel):
            return
        start = self._pressed_at if self._panned_from is None else self._panned_from
        self.zoom.pan(QPointF(*self.coordinates_at(start)) - QPointF(*self.coordinates_at(pixel)))
        self._panned_from = pixel

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        is_click = self._pressed_at is not None and self._panned_from is None
        self._pressed_at = None
        if not is_click or event.button() != Qt.MouseButton.LeftButton:
            return
        self._clicked_at = self.coordinates_at(event.position().toPoint())
        if self.zoom.is_in:  # it may be half of a double-click, which must change nothing else
            self._click_timer.start(QApplication.doubleClickInterval())
        else:
            self._deliver_click()

    def mouseDoubleClickEvent(self, _event: QMouseEvent) -> None:
        self._click_timer.stop()
        self._pressed_at = None
        self.zoom.reset()

    def _deliver_click(self) -> None:
        self._click(*self._clicked_at)

    def _click(self, x: float, y: float) -> None:
        if self.clicked:
            self.clicked(x, y)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._open_menu(event.globalPos())

    def _open_menu_at_button(self) -> None:
        self._open_menu(self.save_button.mapToGlobal(self.save_button.rect().bottomLeft()))

    def _open_menu(self, place: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Copy as a picture\tCtrl+C", self.copy_picture)
        for kind, text in FILES.items():
            menu.addAction(text, partial(self._ask_to_save, kind))
        menu.addSeparator()
        menu.addAction(FILL if self.cover is None else "Back\tEsc", self.toggle_fill)
        menu.addAction(f"{RESET}\tDouble-click", self.zoom.reset).setEnabled(self.zoom.is_in)
        menu.popup(place)

    def _ask_to_save(self, kind: str) -> None:
        name = file_name(self.heading, kind)
        path = self._saver.ask_save_path("Save the plot", name, f"{kind.upper()} (*.{kind})")
        if path:
            self.save(path)
