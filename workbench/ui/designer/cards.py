"""Painting the cards."""

from __future__ import annotations

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem

from workbench.controller.trainer import Trainer
from workbench.model.design.design import Block, Place
from workbench.model.design.findings import Finding
from workbench.model.design.losses import loss_for
from workbench.ui import theme
from workbench.ui.designer.layout import Card, CardLayout, Slider, Socket, is_one_of_many
from workbench.ui.designer.lettering import title_font
from workbench.ui.designer.standing import BlockStanding, block_standing
from workbench.ui.widgets import HEAVIEST

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter

CORNER_RADIUS = 6
BADGE_SIZE = 12
BAR_HEIGHT = 3
KNOB_RADIUS = 4.5
ARROW_REACH = 3.5
# Squared error goes without saying, and a quantile is among the settings that a card shows.
LOSS_NAMES: dict[str | None, str] = {
    "absolute_error": "absolute loss",
    "huber": "Huber loss",
    "poisson": "Poisson loss",
    "gamma": "gamma loss",
    "tweedie": "Tweedie loss",
}
SHORTEST_SUMMARY = 45  # in less room, it would be a few letters that tell nothing
OUTLINE_REACH = 2  # how far outlines and marks may stick out of the layout
SWITCHED_OFF_OPACITY = 0.45


@dataclass(frozen=True)
class DropMark:
    """Where the dragged block would land, and whether it may."""

    rect: QRectF
    allowed: bool


def _use_ink(painter: QPainter, colour: str, *, bold: bool = False) -> None:
    font = QFont(painter.font())
    font.setBold(bold)
    painter.setFont(font)
    painter.setPen(QColor(colour))


def _draw_text(
    painter: QPainter,
    rect: QRectF,
    text: str,
    colour: str,
    *,
    bold: bool = False,
    align: Qt.AlignmentFlag = LEFT,
) -> None:
    """One line, shortened to fit."""
    _use_ink(painter, colour, bold=bold)
    metrics = QFontMetricsF(painter.font())
    shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, max(0, rect.width()))
    painter.drawText(rect, align, shown)


def _draw_box(
    painter: QPainter,
    rect: QRectF,
    fill: QColor,
    *,
    outline: QPen | None = None,
    radius: float = CORNER_RADIUS,
) -> None:
    painter.setPen(outline or Qt.PenStyle.NoPen)
    painter.setBrush(fill)
    painter.drawRoundedRect(rect, radius, radius)


def _draw_bar(painter: QPainter, area: QRectF, share: float, colour: str) -> None:
    """A thin bar along the middle of `area`, filled to `share`."""
    bar = QRectF(area.left(), area.center().y() - BAR_HEIGHT / 2, area.width(), BAR_HEIGHT)
    _draw_box(painter, bar, QColor(theme.colours.border), radius=BAR_HEIGHT / 2)
    bar.setWidth(bar.width() * share)
    _draw_box(painter, bar, QColor(colour), radius=BAR_HEIGHT / 2)


def _draw_fold_arrow(painter: QPainter, spot: QRectF, *, is_open: bool) -> None:
    reach = ARROW_REACH
    painter.save()
    painter.translate(spot.center() - QPointF(1.5, 0))
    painter.rotate(90 if is_open else 0)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.colours.muted))
    corners = [QPointF(1 - reach, -reach), QPointF(reach - 1, 0), QPointF(1 - reach, reach)]
    painter.drawPolygon(corners)
    painter.restore()


def _slot_ink(owner: Block) -> str:
    colour = theme.GROUP_COLOURS[owner.spec.group]
    return QColor(colour).lighter(135).name() if theme.colours == theme.DARK else colour


def _draw_mark(painter: QPainter, mark: DropMark) -> None:
    colour = theme.colours.accent if mark.allowed else theme.colours.error
    _draw_box(
        painter,
        mark.rect,
        theme.faded(colour, 0.15),
        outline=QPen(QColor(colour), 2.5),
        radius=min(CORNER_RADIUS, mark.rect.height() / 2),
    )


class Cards(QGraphicsItem):
    """The whole design as one item, painted from a `CardLayout`."""

    def __init__(self, trainer: Trainer) -> None:
        super().__init__()
        self.trainer = trainer
        self.session = trainer.session
        self.layout = CardLayout()
        self.compact = False
        self.sliding: str | None = None  # the block whose weight is being dragged
        self.open_places: set[Place] = set()  # during a drag, the slots that would take the block
        self.mark: DropMark | None = None

    def show_layout(self, layout: CardLayout, *, compact: bool) -> None:
        self.prepareGeometryChange()
        self.layout = layout
        self.compact = compact

    def weight_of(self, card: Card) -> float:
        assert card.parent is not None
        return self.trainer.shown_weights(card.parent.uid).get(card.block.uid, 1.0)

    def knob_of(self, card: Card) -> QPointF:
        assert card.slider is not None
        track = card.slider.track
        share = min(1, self.weight_of(card) / HEAVIEST)
        return QPointF(track.left() + track.width() * share, track.center().y())

    def boundingRect(self) -> QRectF:
        reach = OUTLINE_REACH
        return self.layout.size.adjusted(-reach, -reach, reach, reach)

    def _in_view(self) -> QRectF:
        view = self.scene().views()[0]
        return view.mapToScene(view.viewport().rect()).boundingRect()

    def paint(self, painter: QPainter, *_: object) -> None:
        in_view = self._in_view()
        switched_off: set[str] = set()
        for card in self.layout.cards:
            uid = card.block.uid
            if not card.block.enabled or (card.parent and card.parent.uid in switched_off):
                switched_off.add(uid)
            if not card.rect.intersects(in_view):
                continue
            painter.setOpacity(SWITCHED_OFF_OPACITY if uid in switched_off else 1)
            self._draw_card(painter, card)
            for socket in self.layout.sockets:
                if socket.owner is card.block:
                    self._draw_socket(painter, socket)
        painter.setOpacity(1)
        if self.mark:
            _draw_mark(painter, self.mark)

    def _draw_card(self, painter: QPainter, card: Card) -> None:
        colours = theme.colours
        _draw_box(painter, card.rect, QColor(colours.card), outline=self._outline(card))
        standing = block_standing(card.block, self.trainer)
        if standing.progress is not None:  # the card fills from the left
            done = card.own.adjusted(1, 1, -1, -1)
            done.setWidth(done.width() * standing.progress)
            _draw_box(painter, done, theme.faded(colours.accent, 0.18))
        if card.fold_spot:
            _draw_fold_arrow(painter, card.fold_spot, is_open=card.open)
        icon = QRectF(0, 0, card.icon.width(), card.icon.width())
        icon.moveCenter(card.icon.center())
        theme.block_icon(card.block.spec).paint(painter, icon.toRect())
        self._draw_badge(painter, card, icon.topRight() + QPointF(-2, 3))
        self._draw_title(painter, card)
        _draw_text(painter, card.menu_spot, "⋮", colours.muted, align=CENTRE)
        if card.summary.width() >= SHORTEST_SUMMARY:
            _draw_text(painter, card.summary, self.summary(card), colours.muted)
        self._draw_standing(painter, card, standing)
        if card.slider:
            self._draw_slider(painter, card, card.slider)

    def _draw_title(self, painter: QPainter, card: Card) -> None:
        painter.setFont(title_font(painter.font(), card.block, compact=self.compact))
        painter.setPen(QColor(theme.colours.text))
        line = QRectF(card.title)
        line.setHeight(card.title.height() / len(card.title_lines))
        for text in card.title_lines:
            painter.drawText(line, LEFT | Qt.TextFlag.TextDontClip, text)
            line.translate(0, line.height())

    def _draw_standing(self, painter: QPainter, card: Card, standing: BlockStanding) -> None:
        if card.slider and card.slider.number is None and card.block.uid == self.sliding:
            # The weight has no place of its own, so it borrows the score's.
            _draw_text(
                painter, card.score, self.weight_text(card), theme.colours.accent, align=RIGHT
            )
            return
        is_top = card.parent is None
        _draw_text(painter, card.score, standing.short, standing.colour, bold=is_top, align=RIGHT)

    def _outline(self, card: Card) -> QPen | None:
        block = card.block
        if block.uid == self.session.selected:
            return QPen(QColor(theme.colours.accent), 2)
        if card.parent and not is_one_of_many(block, card.parent):
            return None  # its slot's dashes go round it
        colour = theme.GROUP_COLOURS[block.spec.group] if block.takes_many else theme.colours.border
        return QPen(QColor(colour), 1)

    def summary(self, card: Card) -> str:
        block = card.block
        decision = self.session.design.decision
        parts = [block.summary(self.session.task)]
        if problem := self.session.problem:
            parts.append(LOSS_NAMES.get(loss_for(block, problem), ""))
        if block.children and not card.open:
            parts.insert(0, f"{len(block.children)} inside")
        if card.parent is None:
            parts.append(decision.in_words())
        return " · ".join(part for part in parts if part)

    def findings_on(self, card: Card) -> list[Finding]:
        """A collapsed card answers for what it hides."""
        blocks = [card.block] if card.open else card.block.walk()
        return [finding for block in blocks for finding in self.session.findings_about(block.uid)]

    def _draw_badge(self, painter: QPainter, card: Card, centre: QPointF) -> None:
        findings = self.findings_on(card)
        if not findings:
            return
        colours = theme.colours
        stops_training = any(finding.stops_training for finding in findings)
        badge = QRectF(0, 0, BADGE_SIZE, BADGE_SIZE)
        badge.moveCenter(centre)
        fill = QColor(colours.error if stops_training else colours.warning)
        _draw_box(painter, badge, fill, outline=QPen(QColor(colours.card)))
        _draw_text(painter, badge, "!", colours.card, bold=True, align=CENTRE)

    def weight_text(self, card: Card) -> str:
        weight = self.weight_of(card)
        return f"{weight:.2f}" if weight < 10 else f"{weight:.0f}"

    def _draw_slider(self, painter: QPainter, card: Card, slider: Slider) -> None:
        if slider.number:
            _draw_text(
                painter, slider.number, self.weight_text(card), theme.colours.muted, align=RIGHT
            )
        colour = theme.GROUP_COLOURS["Combine"]
        _draw_bar(painter, slider.track, min(1, self.weight_of(card) / HEAVIEST), colour)
        painter.setPen(QPen(QColor(colour), 1.6))
        painter.setBrush(QColor(theme.colours.card))
        painter.drawEllipse(self.knob_of(card), KNOB_RADIUS, KNOB_RADIUS)

    def _draw_socket(self, painter: QPainter, socket: Socket) -> None:
        is_lit = socket.place in self.open_places
        colour = theme.colours.accent if is_lit else _slot_ink(socket.owner)
        fill = theme.faded(colour, 0.16 if is_lit else 0.06)
        dashes = QPen(QColor(colour), 1, Qt.PenStyle.DashLine)
        # A filled slot shows around the card that it holds.
        rect = socket.rect if socket.text else socket.rect.adjusted(-1, -1, 1, 1)
        _draw_box(painter, rect, fill, outline=dashes)

        inside = socket.rect.adjusted(6, 0, -6, 0)
        if not socket.caption:
            _draw_text(painter, inside, socket.text, colour, align=CENTRE)
        elif socket.text:
            _draw_text(painter, inside, f"{socket.caption}: {socket.text}", colour)
        elif socket.place.final:
            inside.setHeight(QFontMetricsF(painter.font()).height() + 1)
            _draw_text(painter, inside, socket.caption, colour)
