"""The canvas, and the gestures on it."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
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
from workbench.ui.designer.cards import Cards, menu_spot, track
from workbench.ui.designer.commands import Commands
from workbench.ui.designer.dragging import MIME, dragged, start_drag
from workbench.ui.designer.layout import Card, arrange
from workbench.ui.widgets import HEAVIEST, tip

MARGIN = 6
KNOB_REACH = 7
SMALLEST_READABLE, SMALLEST, LARGEST = 0.7, 0.15, 2.0


class DesignView(QGraphicsView):
    menu_requested = Signal(QPoint)
    picker_requested = Signal(object, str)  # a Place or None, and what has been typed
    rename_requested = Signal()
    hinted = Signal(str)  # why the hovering drop would be refused, or ""

    def __init__(self, trainer: Trainer, commands: Commands) -> None:
        super().__init__()
        self.trainer, self.session, self.commands = trainer, trainer.session, commands
        self.cards = Cards(trainer)
        self.setScene(QGraphicsScene(self))
        self.scene().addItem(self.cards)
        self.setAcceptDrops(True)
        self.setAccessibleName("Design")
        self.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
        )
        self.zoom: float | None = None  # None follows the window
        self._pressed: tuple[Card, QPoint] | None = None
        self._sliding: tuple[Card, object] | None = None
        self._carried: Block | None = None
        self._reason = ""
        for signal in (self.session.edited, commands.folded):
            signal.connect(self.rearrange)
        for signal in (
            self.session.problem_changed,
            trainer.run_changed,
            trainer.progressed,
            trainer.ended,
        ):
            signal.connect(self.viewport().update)
        self.session.block_selected.connect(self._selected)

    def fitting_zoom(self) -> float:
        least = arrange(self.session.design.root, 0, 0, self.commands.collapsed).size
        room = self.maximumViewportSize()
        return min(
            1,
            (room.width() - 3 * MARGIN) / max(1, least.width()),
            (room.height() - 3 * MARGIN) / max(1, least.height()),
        )

    def set_zoom(self, zoom: float) -> None:
        self.zoom = min(LARGEST, max(SMALLEST, zoom))
        self.rearrange()

    def zoom_by(self, factor: float) -> None:
        self.set_zoom(self.transform().m11() * factor)

    def zoom_to_fit(self) -> None:
        self.zoom = (
            None if self.fitting_zoom() >= SMALLEST_READABLE else max(SMALLEST, self.fitting_zoom())
        )
        self.rearrange()

    def rearrange(self) -> None:
        zoom, room = (
            self.zoom or max(SMALLEST_READABLE, self.fitting_zoom()),
            self.maximumViewportSize(),
        )
        width, height = (room.width() - 4 * MARGIN) / zoom, (room.height() - 3 * MARGIN) / zoom
        self.cards.show_layout(
            arrange(self.session.design.root, width, height, self.commands.collapsed)
        )
        self.setTransform(QTransform.fromScale(zoom, zoom))
        self.setSceneRect(self.cards.boundingRect())
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.rearrange()

    def _selected(self) -> None:
        if (card := self.cards.layout.card(self.session.selected)) and not self._pressed:
            self.ensureVisible(QRectF(card.rect.left(), card.rect.top(), 160, 50), 0, 0)
            self.setAccessibleDescription(f"Selected: {card.block.title(self.session.task)}")
        self.viewport().update()

    def drawBackground(self, painter: QPainter, _rect: QRectF) -> None:  # type: ignore[override]
        if self.session.design.root is None:
            colour = theme.colours.accent if self._carried else theme.colours.faint
            area = self.mapToScene(self.viewport().rect()).boundingRect().adjusted(4, 4, -4, -4)
            painter.setPen(QPen(theme.faded(colour, 1), 1.2, Qt.PenStyle.DashLine))
            painter.setBrush(theme.faded(colour, 0.08))
            painter.drawRoundedRect(area, 10, 10)

    def _point(self, event: QMouseEvent | QDropEvent) -> QPointF:
        return self.mapToScene(event.position().toPoint())

    def _slide(self, point: QPointF) -> None:
        assert self._sliding is not None
        card, gesture = self._sliding
        share = min(1, max(0, (point.x() - track(card).left()) / track(card).width()))
        shown = self.trainer.shown_weights(card.parent.uid) if card.parent else {}
        self.session.set_weight(card.block.uid, round(share * HEAVIEST, 2), shown, gesture)

    def _on_knob(self, card: Card, point: QPointF) -> bool:
        shown = self.trainer.shown_weights(card.parent.uid) if card.parent else {}
        share = min(1, shown.get(card.block.uid, 1.0) / HEAVIEST)
        knob = track(card).left() + track(card).width() * share
        return abs(point.x() - knob) <= KNOB_REACH

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, layout = self._point(event), self.cards.layout
        if not (card := layout.card_at(point)):
            return
        self._pressed = card, event.position().toPoint()
        self.session.select_block(card.block.uid)
        if (
            event.button() == Qt.MouseButton.LeftButton
            and card.slider
            and track(card).adjusted(-KNOB_REACH, 0, KNOB_REACH, 0).contains(point)
        ):
            self._sliding = card, object()
            if not self._on_knob(card, point):  # taking hold of a weight does not yet move it
                self._slide(point)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._sliding:
            self._slide(self._point(event))
        elif (
            self._pressed
            and self._pressed[0].parent
            and event.buttons() & Qt.MouseButton.LeftButton
        ):
            card, start = self._pressed
            if (
                event.position().toPoint() - start
            ).manhattanLength() >= QApplication.startDragDistance():
                self._pressed = None
                start_drag(self, card.block.uid, theme.block_icon(card.block.spec))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        point, pressed, sliding = self._point(event), self._pressed, self._sliding
        self._pressed = self._sliding = None
        if pressed and not sliding and event.button() == Qt.MouseButton.LeftButton:
            if menu_spot(pressed[0]).contains(point):
                self.menu_requested.emit(event.globalPosition().toPoint())
            elif (
                (socket := self.cards.layout.socket_at(point))
                and socket.text
                and socket.owner is pressed[0].block
            ):
                self.picker_requested.emit(socket.place, "")

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        card = self.cards.layout.card_at(self._point(event))
        if card and self._point(event).y() < menu_spot(card).bottom():
            self.rename_requested.emit()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._pressed = None
        self.menu_requested.emit(event.globalPos())

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom_by(1.001 ** event.angleDelta().y())
        else:
            super().wheelEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        uids, block = [card.block.uid for card in self.cards.layout.cards], self.session.block
        parent = self.session.design.parent(block.uid) if block else None
        if (
            event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Down)
            and block
            and block.uid in uids
        ):
            step = -1 if event.key() == Qt.Key.Key_Left else 1
            self.session.select_block(uids[(uids.index(block.uid) + step) % len(uids)])
        elif event.key() == Qt.Key.Key_Up and parent:
            self.session.select_block(parent.uid)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) or event.text().isalpha():
            self.picker_requested.emit(None, event.text().strip())
        else:
            event.ignore()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            card = self.cards.layout.card_at(self.mapToScene(event.pos()))
            findings = [f.text for f in self.session.findings if card and f.block == card.block.uid]
            QToolTip.showText(
                event.globalPos(),
                tip("\n".join(findings) or (card.block.spec.help if card else "")),
                self,
            )
            return True
        return super().viewportEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        name = dragged(event.mimeData()) if event.mimeData().hasFormat(MIME) else ""
        self._carried = Block(name) if name in CATALOGUE else self.session.design.find(name)
        event.setAccepted(self._carried is not None)
        if block := self._carried:
            self.cards.open_places = {
                s.place
                for s in self.cards.layout.sockets
                if not self.commands.refusal(block, s.place)
            }
            self.viewport().update()

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        if self._carried:
            place, mark = self.cards.layout.target_at(self._point(event))
            self._reason = self.commands.refusal(self._carried, place)
            self.cards.mark = (mark, not self._reason) if mark.isValid() else None
            self.hinted.emit(self._reason)
            self.viewport().update()
            event.accept()  # even when refused, so that the drop arrives and can say why

    def dragLeaveEvent(self, _event: QDragLeaveEvent | None = None) -> None:
        self._carried, self.cards.mark, self.cards.open_places = None, None, set()
        self.hinted.emit("")
        self.viewport().update()

    def dropEvent(self, event: QDropEvent) -> None:
        block = self._carried
        self.dragLeaveEvent()
        if block:
            self.commands.put(block, self.cards.layout.target_at(self._point(event))[0])
            self.setFocus()
            event.accept()
