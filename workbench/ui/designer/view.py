"""The column of cards, and the gestures on it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QEvent, QMargins, QPoint, QPointF, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QFont,
    QFontMetricsF,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QApplication, QGraphicsScene, QGraphicsView, QStyle, QToolTip

from workbench.controller.trainer import Trainer
from workbench.model.design.blocks import CATALOGUE
from workbench.model.design.design import Block, new_block
from workbench.ui import theme
from workbench.ui.designer.arranging import arrange
from workbench.ui.designer.cards import OUTLINE_REACH, Cards, DropMark
from workbench.ui.designer.commands import Commands
from workbench.ui.designer.dragging import dragged, start_drag
from workbench.ui.designer.layout import Card
from workbench.ui.designer.lettering import Lettering
from workbench.ui.designer.standing import block_standing
from workbench.ui.widgets import HEAVIEST, tip

KNOB_REACH = 6
SPOT_REACH = 3  # around the small things that can be clicked
USUAL_SCORE = "0.000"  # scores get at least its room, so that cards stand still as they arrive
SCROLL_EDGE = 24  # a drag that hovers this near the top or the bottom scrolls the cards
SCROLL_STEP = 8
SCROLL_MS = 30
LEFT_BUTTON = Qt.MouseButton.LeftButton
Key = Qt.Key


@dataclass(frozen=True)
class _Press:
    card: Card
    position: QPoint


@dataclass(frozen=True, eq=False)
class _Slide:
    """One drag of a weight's knob. It is its edits' gesture, so they are undone as one."""

    card: Card


def _is_on(spot: QRectF | None, point: QPointF) -> bool:
    reach = SPOT_REACH
    return spot is not None and spot.adjusted(-reach, -reach, reach, reach).contains(point)


class DesignView(QGraphicsView):
    menu_requested = Signal(QPoint)
    picker_requested = Signal(object, str)  # a Place or None, and what has been typed
    rename_requested = Signal()
    refusal_changed = Signal(str)  # why the hovering drop would be refused, or ""
    arranged = Signal()

    def __init__(self, trainer: Trainer, commands: Commands) -> None:
        super().__init__()
        self.trainer = trainer
        self.session = trainer.session
        self.commands = commands
        self.overflows = False  # whether full cards need more height than there is
        self.keeps_details = False  # whether they stay full even then
        self._press: _Press | None = None
        self._slide: _Slide | None = None
        self._carried: Block | None = None  # by the drag that hovers over the view
        self._hover = QPoint()  # where that drag is, in the viewport
        self._scroller = QTimer(self, interval=SCROLL_MS)
        self._scroller.timeout.connect(self._scroll_under_drag)

        self.cards = Cards(trainer)
        self.setScene(QGraphicsScene(self))
        self.scene().addItem(self.cards)
        self.setAlignment(Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignLeft)
        self.setAcceptDrops(True)
        self.setAccessibleName("Design")
        self.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
        )

        self.session.edited.connect(self.rearrange)
        commands.folded.connect(self.rearrange)
        self.session.block_selected.connect(self._show_selection)
        self.session.problem_changed.connect(self.rearrange)
        trainer.run_changed.connect(self.rearrange)
        trainer.assessed.connect(self.rearrange)
        trainer.progressed.connect(self.viewport().update)
        trainer.ended.connect(self.rearrange)

    # Layout

    def toggle_details(self) -> None:
        self.keeps_details = not self.keeps_details
        self.rearrange()
        self._show_selection()

    def rearrange(self) -> None:
        """Cards are full if they all fit so, and otherwise compact."""
        room = self.maximumViewportSize().shrunkBy(QMargins() + OUTLINE_REACH + 1)
        lay_out = partial(
            arrange,
            self.session.design.root,
            lettering=self._lettering(),
            collapsed=self.commands.collapsed,
        )
        layout = lay_out(room.width())
        self.overflows = layout.size.height() > room.height()
        compact = self.overflows and not self.keeps_details
        if compact:
            layout = lay_out(room.width(), compact=True)
        if layout.size.height() > room.height():
            bar_width = self.style().pixelMetric(QStyle.PixelMetric.PM_ScrollBarExtent)
            layout = lay_out(room.width() - bar_width, compact=compact)
        self.cards.show_layout(layout, compact=compact)
        self.setSceneRect(self.cards.boundingRect())
        self.viewport().update()
        self._describe_selection()
        self.arranged.emit()

    def _lettering(self) -> Lettering:
        design = self.session.design
        bold = QFont(self.font())
        bold.setBold(True)
        scores = [block_standing(block, self.trainer).short for block in design.blocks()]
        widths = map(QFontMetricsF(bold).horizontalAdvance, [USUAL_SCORE, *scores])
        titles = design.titles(self.session.task)
        return Lettering(font=self.font(), titles=titles, score_width=max(widths))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.rearrange()

    def _show_selection(self) -> None:
        self.commands.uncover_selected()
        card = self.cards.layout.card(self.session.selected)
        if card and not self._press:  # a card must not scroll away under the mouse
            self.ensureVisible(card.own, 0, OUTLINE_REACH)
        self._describe_selection()
        self.viewport().update()

    def _describe_selection(self) -> None:
        card = self.cards.layout.card(self.session.selected)
        facts = ". ".join(self._facts_about(card)) if card else "nothing"
        self.setAccessibleDescription(f"Selected: {facts}")

    def _facts_about(self, card: Card) -> list[str]:
        """All that its card says, with nothing shortened."""
        facts = [
            card.block.numbered_title(self.session.task),
            self.cards.summary(card),
            block_standing(card.block, self.trainer).text,
            f"Weight {self.cards.weight_text(card)}" if card.slider else "",
            *(finding.text for finding in self.cards.findings_on(card)),
        ]
        return [fact for fact in facts if fact]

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
        assert card.slider is not None
        if not _is_on(card.slider.track.adjusted(-SPOT_REACH, 0, SPOT_REACH, 0), point):
            return
        self._slide = _Slide(card)
        self.cards.sliding = card.block.uid
        self.viewport().update()
        is_on_knob = abs(point.x() - self.cards.knob_of(card).x()) <= KNOB_REACH
        if not is_on_knob:  # taking hold of a weight does not yet move it
            self._move_knob(self._slide, point)

    def _move_knob(self, slide: _Slide, point: QPointF) -> None:
        card = slide.card
        assert card.parent is not None
        assert card.slider is not None
        track = card.slider.track
        share = (point.x() - track.left()) / track.width()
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
        self.cards.sliding = None
        self.viewport().update()
        if press and event.button() == LEFT_BUTTON:
            self._click(press.card, event)

    def _click(self, card: Card, event: QMouseEvent) -> None:
        point = self._scene_point(event)
        socket = self.cards.layout.socket_at(point)
        if _is_on(card.fold_spot, point):
            self.commands.collapse()
        elif _is_on(card.menu_spot, point):
            self.menu_requested.emit(event.globalPosition().toPoint())
        elif socket and socket.text and socket.owner is card.block:
            self.picker_requested.emit(socket.place, "")

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = self._scene_point(event)
        card = self.cards.layout.card_at(point)
        if card and _is_on(card.title, point):
            self.rename_requested.emit()
        else:  # a second quick click on an arrow or a slider is a click like any other
            self.mousePressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._press = None
        self.menu_requested.emit(event.globalPos())

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().viewportEvent(event)
        card = self.cards.layout.card_at(self.mapToScene(event.pos()))
        text = "\n".join([*self._facts_about(card), card.block.spec.help]) if card else ""
        QToolTip.showText(event.globalPos(), tip(text), self)
        return True

    # The keyboard

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrows work as in any tree."""
        key = event.key()
        card = self.cards.layout.card(self.session.selected)
        if card and key in (Key.Key_Up, Key.Key_Down):
            self._step(card, 1 if key == Key.Key_Down else -1)
        elif card and key == Key.Key_Right:
            self._go_inwards(card)
        elif card and key == Key.Key_Left:
            self._go_outwards(card)
        elif key in (Key.Key_Return, Key.Key_Enter) or event.text().isalpha():
            self.picker_requested.emit(None, event.text().strip())
        else:
            event.ignore()

    def _step(self, card: Card, offset: int) -> None:
        cards = self.cards.layout.cards
        position = (cards.index(card) + offset) % len(cards)
        self.session.select_block(cards[position].block.uid)

    def _go_inwards(self, card: Card) -> None:
        if card.fold_spot and not card.open:
            self.commands.collapse()
        else:
            self._step(card, 1)

    def _go_outwards(self, card: Card) -> None:
        if card.open:
            self.commands.collapse()
        elif card.parent:
            self.session.select_block(card.parent.uid)

    # Drops

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        name = dragged(event.mimeData())
        block = new_block(name) if name in CATALOGUE else self.session.design.find(name)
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
        self._hover = event.position().toPoint()
        self._mark_target()
        if not self._scroller.isActive():
            self._scroller.start()
        event.accept()  # even when refused, so that the drop arrives and can say why

    def _mark_target(self) -> None:
        assert self._carried is not None
        target = self.cards.layout.target_at(self.mapToScene(self._hover))
        refusal = self.commands.refusal(self._carried, target.place)
        has_mark = target.mark.isValid()  # an empty design has none
        self.cards.mark = DropMark(target.mark, allowed=not refusal) if has_mark else None
        self.refusal_changed.emit(refusal)
        self.viewport().update()

    def _scroll_under_drag(self) -> None:
        bar = self.verticalScrollBar()
        before = bar.value()
        if self._hover.y() < SCROLL_EDGE:
            bar.setValue(before - SCROLL_STEP)
        elif self._hover.y() > self.viewport().height() - SCROLL_EDGE:
            bar.setValue(before + SCROLL_STEP)
        if bar.value() != before:
            self._mark_target()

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
        self._scroller.stop()
        self._carried = None
        self.cards.mark = None
        self.cards.open_places = set()
        self.refusal_changed.emit("")
        self.viewport().update()
