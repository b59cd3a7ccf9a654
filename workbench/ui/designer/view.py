"""The canvas, and the gestures on it."""

from __future__ import annotations

from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPen,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QGraphicsScene, QGraphicsView, QToolTip

from workbench.controller.trainer import Trainer
from workbench.model.design.blocks import CATALOGUE
from workbench.model.design.design import Block
from workbench.ui import theme
from workbench.ui.designer.arranging import arrange
from workbench.ui.designer.cards import Cards, DropMark
from workbench.ui.designer.commands import Commands
from workbench.ui.designer.dragging import dragged, start_drag
from workbench.ui.designer.layout import Card
from workbench.ui.widgets import HEAVIEST, tip

MARGIN = 6
KNOB_REACH = 7
SMALLEST_ZOOM = 0.15
SMALLEST_READABLE_ZOOM = 0.7  # below this, the view scrolls unless the user asks for less
LARGEST_ZOOM = 2.0
ZOOM_PER_WHEEL_UNIT = 1.001
LEFT_BUTTON = Qt.MouseButton.LeftButton
KEY_STEPS: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1}


@dataclass(frozen=True)
class _Press:
    card: Card
    position: QPoint


@dataclass(frozen=True, eq=False)
class _Slide:
    """One drag of a weight's knob. It is its edits' gesture, so they are undone as one."""

    card: Card


class DesignView(QGraphicsView):
    menu_requested = Signal(QPoint)
    picker_requested = Signal(object, str)  # a Place or None, and what has been typed
    rename_requested = Signal()
    refusal_changed = Signal(str)  # why the hovering drop would be refused, or ""

    def __init__(self, trainer: Trainer, commands: Commands) -> None:
        super().__init__()
        self.trainer = trainer
        self.session = trainer.session
        self.commands = commands
        self.zoom: float | None = None  # None follows the window
        self._press: _Press | None = None
        self._slide: _Slide | None = None
        self._carried: Block | None = None  # by the drag that hovers over the view

        self.cards = Cards(trainer)
        self.setScene(QGraphicsScene(self))
        self.scene().addItem(self.cards)
        self.setAcceptDrops(True)
        self.setAccessibleName("Design")
        self.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
        )

        self.session.edited.connect(self.rearrange)
        commands.folded.connect(self.rearrange)
        self.session.block_selected.connect(self._show_selection)
        self.session.problem_changed.connect(self.viewport().update)
        trainer.run_changed.connect(self.viewport().update)
        trainer.progressed.connect(self.viewport().update)
        trainer.ended.connect(self.viewport().update)

    # Zoom and layout

    def fitting_zoom(self) -> float:
        least = arrange(self.session.design.root, 0, 0, self.commands.collapsed).size
        room = self.maximumViewportSize()
        across = (room.width() - 3 * MARGIN) / max(1, least.width())
        down = (room.height() - 3 * MARGIN) / max(1, least.height())
        return min(1, across, down)

    def zoom_by(self, factor: float) -> None:
        current = self.transform().m11()
        self.zoom = min(LARGEST_ZOOM, max(SMALLEST_ZOOM, current * factor))
        self.rearrange()

    def zoom_to_fit(self) -> None:
        fitting = self.fitting_zoom()
        self.zoom = None if fitting >= SMALLEST_READABLE_ZOOM else max(SMALLEST_ZOOM, fitting)
        self.rearrange()

    def rearrange(self) -> None:
        zoom = self.zoom or max(SMALLEST_READABLE_ZOOM, self.fitting_zoom())
        room = self.maximumViewportSize()
        width = (room.width() - 4 * MARGIN) / zoom
        height = (room.height() - 3 * MARGIN) / zoom
        layout = arrange(self.session.design.root, width, height, self.commands.collapsed)
        self.cards.show_layout(layout)
        self.setTransform(QTransform.fromScale(zoom, zoom))
        self.setSceneRect(self.cards.boundingRect())
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.rearrange()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom_by(ZOOM_PER_WHEEL_UNIT ** event.angleDelta().y())
        else:
            super().wheelEvent(event)

    def _show_selection(self) -> None:
        card = self.cards.layout.card(self.session.selected)
        if card and not self._press:  # a card must not scroll away under the mouse
            title_corner = QRectF(card.rect.left(), card.rect.top(), 160, 50)
            self.ensureVisible(title_corner, 0, 0)
            self.setAccessibleDescription(f"Selected: {card.block.title(self.session.task)}")
        self.viewport().update()

    def drawBackground(self, painter: QPainter, _rect: QRectF | QRect) -> None:
        """An empty design is one large drop area."""
        if self.session.design.root is not None:
            return
        colour = theme.colours.accent if self._carried else theme.colours.faint
        visible = self.mapToScene(self.viewport().rect()).boundingRect()
        painter.setPen(QPen(theme.faded(colour, 1), 1.2, Qt.PenStyle.DashLine))
        painter.setBrush(theme.faded(colour, 0.08))
        painter.drawRoundedRect(visible.adjusted(4, 4, -4, -4), 10, 10)

    # The mouse

    def _scene_point(self, event: QMouseEvent | QDropEvent) -> QPointF:
        return self.mapToScene(event.position().toPoint())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = self._scene_point(event)
        card = self.cards.layout.card_at(point)
        if card is None:
            return
        self._press = _Press(card, event.position().toPoint())
        self.session.select_block(card.block.uid)
        if event.button() == LEFT_BUTTON and card.slider:
            self._take_hold_of_slider(card, point)

    def _take_hold_of_slider(self, card: Card, point: QPointF) -> None:
        if not card.track.adjusted(-KNOB_REACH, 0, KNOB_REACH, 0).contains(point):
            return
        self._slide = _Slide(card)
        is_on_knob = abs(point.x() - self.cards.knob_of(card).x()) <= KNOB_REACH
        if not is_on_knob:  # taking hold of a weight does not yet move it
            self._move_knob(self._slide, point)

    def _move_knob(self, slide: _Slide, point: QPointF) -> None:
        card = slide.card
        assert card.parent is not None
        share = (point.x() - card.track.left()) / card.track.width()
        weight = round(HEAVIEST * min(1, max(0, share)), 2)
        shown = self.trainer.shown_weights(card.parent.uid)
        self.session.set_weight(card.block.uid, weight, shown, gesture=slide)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._slide:
            self._move_knob(self._slide, self._scene_point(event))
            return
        press = self._press
        if press is None or press.card.parent is None or not event.buttons() & LEFT_BUTTON:
            return
        moved = event.position().toPoint() - press.position
        if moved.manhattanLength() >= QApplication.startDragDistance():
            self._press = None
            block = press.card.block
            start_drag(self, block.uid, theme.block_icon(block.spec))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        press = None if self._slide else self._press
        self._press = None
        self._slide = None
        if press and event.button() == LEFT_BUTTON:
            self._click(press.card, event)

    def _click(self, card: Card, event: QMouseEvent) -> None:
        point = self._scene_point(event)
        socket = self.cards.layout.socket_at(point)
        if card.menu_spot.contains(point):
            self.menu_requested.emit(event.globalPosition().toPoint())
        elif socket and socket.text and socket.owner is card.block:
            self.picker_requested.emit(socket.place, "")

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = self._scene_point(event)
        card = self.cards.layout.card_at(point)
        if card and point.y() < card.menu_spot.bottom():  # on its title's line
            self.rename_requested.emit()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._press = None
        self.menu_requested.emit(event.globalPos())

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().viewportEvent(event)
        card = self.cards.layout.card_at(self.mapToScene(event.pos()))
        text = self._help_for(card.block) if card else ""
        QToolTip.showText(event.globalPos(), tip(text), self)
        return True

    def _help_for(self, block: Block) -> str:
        findings = self.session.findings_about(block.uid)
        return "\n".join(finding.text for finding in findings) or block.spec.help

    # The keyboard

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        selected = self.session.selected
        shown = [card.block.uid for card in self.cards.layout.cards]
        parent = self.session.design.parent(selected) if selected else None
        if key in KEY_STEPS and selected in shown:
            position = shown.index(selected) + KEY_STEPS[key]
            self.session.select_block(shown[position % len(shown)])
        elif key == Qt.Key.Key_Up and parent:
            self.session.select_block(parent.uid)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) or event.text().isalpha():
            self.picker_requested.emit(None, event.text().strip())
        else:
            event.ignore()

    # Drops

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        name = dragged(event.mimeData())
        block = Block(name) if name in CATALOGUE else self.session.design.find(name)
        self._carried = block
        event.setAccepted(block is not None)
        if block is None:
            return
        places = [socket.place for socket in self.cards.layout.sockets]
        self.cards.open_places = {
            place for place in places if not self.commands.refusal(block, place)
        }
        self.viewport().update()

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        if self._carried is None:
            return
        target = self.cards.layout.target_at(self._scene_point(event))
        refusal = self.commands.refusal(self._carried, target.place)
        has_mark = target.mark.isValid()  # an empty design has none
        self.cards.mark = DropMark(target.mark, allowed=not refusal) if has_mark else None
        self.refusal_changed.emit(refusal)
        self.viewport().update()
        event.accept()  # even when refused, so that the drop arrives and can say why

    def dragLeaveEvent(self, _event: QDragLeaveEvent) -> None:
        self._end_drag()

    def dropEvent(self, event: QDropEvent) -> None:
        block = self._carried
        self._end_drag()
        if block:
            target = self.cards.layout.target_at(self._scene_point(event))
            self.commands.put(block, target.place)
            self.setFocus()
            event.accept()

    def _end_drag(self) -> None:
        self._carried = None
        self.cards.mark = None
        self.cards.open_places = set()
        self.refusal_changed.emit("")
        self.viewport().update()
