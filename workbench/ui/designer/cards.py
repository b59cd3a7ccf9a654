"""Painting the cards."""

from __future__ import annotations

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem

from workbench.controller.trainer import Trainer
from workbench.model.design.design import Place
from workbench.ui import theme
from workbench.ui.designer.layout import CAPTION, HEADER, PAD, SUMMARY, Card, CardLayout, Socket
from workbench.ui.designer.standing import BlockStanding, block_standing
from workbench.ui.widgets import HEAVIEST

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter

CORNER_RADIUS = 8
ICON_SIZE = 20
BADGE_SIZE = 16
BAR_HEIGHT = 4
KNOB_RADIUS = 5
STATE_WIDTH = 76  # kept free for "Fit 3 of 6", so that the bar beside it stands still
OUTLINE_REACH = 4  # how far outlines and marks may stick out of the layout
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
) -> float:
    """One line, shortened to fit. Returns the width that it took."""
    _use_ink(painter, colour, bold=bold)
    metrics = QFontMetricsF(painter.font())
    shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, max(0, rect.width()))
    painter.drawText(rect, align, shown)
    return metrics.horizontalAdvance(shown)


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


def _draw_footer(painter: QPainter, footer: QRectF, standing: BlockStanding, *, bold: bool) -> None:
    text_width = _draw_text(painter, footer, standing.text, standing.colour, bold=bold)
    if standing.progress is not None:
        beside_text = footer.adjusted(max(text_width, STATE_WIDTH) + 8, 0, 0, 0)
        _draw_bar(painter, beside_text, standing.progress, theme.colours.accent)


def _draw_mark(painter: QPainter, mark: DropMark) -> None:
    colour = theme.colours.accent if mark.allowed else theme.colours.error
    _draw_box(
        painter,
        mark.rect,
        theme.faded(colour, 0.15),
        outline=QPen(QColor(colour), 2.5),
        radius=min(CORNER_RADIUS, mark.rect.width() / 2),
    )


class Cards(QGraphicsItem):
    """The whole design as one item, painted from a `CardLayout`."""

    def __init__(self, trainer: Trainer) -> None:
        super().__init__()
        self.trainer = trainer
        self.session = trainer.session
        self.layout = CardLayout()
        self.open_places: set[Place] = set()  # during a drag, the slots that would take the block
        self.mark: DropMark | None = None

    def show_layout(self, layout: CardLayout) -> None:
        self.prepareGeometryChange()
        self.layout = layout

    def weight_of(self, card: Card) -> float:
        assert card.parent is not None
        return self.trainer.shown_weights(card.parent.uid).get(card.block.uid, 1.0)

    def knob_of(self, card: Card) -> QPointF:
        track = card.track
        share = min(1, self.weight_of(card) / HEAVIEST)
        return QPointF(track.left() + track.width() * share, track.center().y())

    def boundingRect(self) -> QRectF:
        reach = OUTLINE_REACH
        return self.layout.size.adjusted(-reach, -reach, reach, reach)

    def paint(self, painter: QPainter, *_: object) -> None:
        titles = self.session.design.titles(self.session.task)
        switched_off: set[str] = set()
        for card in self.layout.cards:
            uid = card.block.uid
            if not card.block.enabled or (card.parent and card.parent.uid in switched_off):
                switched_off.add(uid)
            painter.setOpacity(SWITCHED_OFF_OPACITY if uid in switched_off else 1)
            self._draw_card(painter, card, titles.get(uid, ""))
            for socket in self.layout.sockets:
                if socket.owner is card.block:
                    self._draw_socket(painter, socket)
        painter.setOpacity(1)
        if self.mark:
            _draw_mark(painter, self.mark)

    def _draw_card(self, painter: QPainter, card: Card, title: str) -> None:
        colours = theme.colours
        rect = card.rect
        _draw_box(painter, rect, QColor(colours.card), outline=self._outline(card))
        icon = theme.block_icon(card.block.spec)
        icon.paint(painter, int(rect.left() + PAD), int(rect.top() + 8), ICON_SIZE, ICON_SIZE)
        _draw_text(painter, card.menu_spot, "⋮", colours.muted, bold=True, align=CENTRE)

        # Between the icon and the menu. It shrinks as things are drawn at its ends.
        head = QRectF(rect.left() + PAD + 27, rect.top() + 2, rect.width() - PAD - 50, HEADER - 2)
        head.adjust(0, 0, -self._draw_badge(painter, card, head), 0)
        standing = block_standing(card.block, self.trainer)
        if card.block.takes_many and card.open:
            score_width = _draw_text(
                painter, head, standing.text, standing.colour, bold=True, align=RIGHT
            )
            head.adjust(0, 0, -score_width - 10, 0)
            title_width = _draw_text(painter, head, title, colours.text, bold=True)
            summary_rect = head.adjusted(title_width + 12, 0, 0, 0)
        else:
            _draw_text(painter, head, title, colours.text, bold=True)
            summary_top = rect.top() + HEADER - 2
            summary_rect = QRectF(rect.left() + PAD, summary_top, rect.width() - 2 * PAD, SUMMARY)
        _draw_text(painter, summary_rect, self._summary(card), colours.muted)

        if card.footer:
            _draw_footer(painter, card.footer, standing, bold=card.parent is None)
        if card.slider:
            self._draw_slider(painter, card, card.slider)

    def _outline(self, card: Card) -> QPen:
        block = card.block
        if block.uid == self.session.selected:
            return QPen(QColor(theme.colours.accent), 2.2)
        colour = theme.GROUP_COLOURS[block.spec.group] if block.takes_many else theme.colours.border
        return QPen(QColor(colour), 1.2)

    def _summary(self, card: Card) -> str:
        block = card.block
        decision = self.session.design.decision
        parts = [block.summary(self.session.task)]
        if block.members and not card.open:
            parts.insert(0, f"{len(block.members)} inside")
        if card.parent is None and decision.applies:
            parts.append(decision.in_words())
        return " · ".join(part for part in parts if part)

    def _draw_badge(self, painter: QPainter, card: Card, head: QRectF) -> float:
        """A "!" at the end of `head`, if the block has findings. Returns the width that it took."""
        findings = self.session.findings_about(card.block.uid)
        if not findings:
            return 0
        colours = theme.colours
        stops_training = any(finding.stops_training for finding in findings)
        top = head.center().y() - BADGE_SIZE / 2
        badge = QRectF(head.right() - BADGE_SIZE, top, BADGE_SIZE, BADGE_SIZE)
        _draw_box(painter, badge, QColor(colours.error if stops_training else colours.warning))
        _draw_text(painter, badge, "!", colours.card, bold=True, align=CENTRE)
        return BADGE_SIZE + 6

    def _draw_slider(self, painter: QPainter, card: Card, slider: QRectF) -> None:
        weight = self.weight_of(card)
        number = f"{weight:.2f}" if weight < 10 else f"{weight:.0f}"
        _draw_text(painter, slider, "weight", theme.colours.muted)
        _draw_text(painter, slider, number, theme.colours.text, align=RIGHT)

        colour = theme.GROUP_COLOURS["Combine"]
        _draw_bar(painter, card.track, min(1, weight / HEAVIEST), colour)
        painter.setPen(QPen(QColor(colour), 2))
        painter.setBrush(QColor(theme.colours.card))
        painter.drawEllipse(self.knob_of(card), KNOB_RADIUS, KNOB_RADIUS)

    def _draw_socket(self, painter: QPainter, socket: Socket) -> None:
        is_lit = socket.place in self.open_places
        colour = theme.colours.accent if is_lit else theme.GROUP_COLOURS[socket.owner.spec.group]
        fill = theme.faded(colour, 0.16 if is_lit else 0.06)
        dashes = QPen(QColor(colour), 1, Qt.PenStyle.DashLine)
        _draw_box(painter, socket.rect, fill, outline=dashes)

        ink = QColor(colour).lighter(135).name() if theme.colours == theme.DARK else colour
        inside = socket.rect.adjusted(8, 1, -8, -2)
        if socket.caption:
            caption_rect = QRectF(inside.left(), inside.top(), inside.width(), CAPTION - 2)
            _draw_text(painter, caption_rect, socket.caption, ink)
            below_caption = inside.adjusted(0, CAPTION - 4, 0, 0)
            _draw_text(painter, below_caption, socket.text, theme.colours.muted)
        else:
            _use_ink(painter, ink)
            painter.drawText(inside, CENTRE | Qt.TextFlag.TextWordWrap, f"{socket.text}\nor click")
