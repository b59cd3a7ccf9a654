"""Painting the cards."""

from __future__ import annotations

from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem

from workbench.controller.trainer import Trainer
from workbench.evaluation.metrics import METRICS
from workbench.model.design.design import Block, Place
from workbench.ui import theme
from workbench.ui.designer.layout import CAPTION, HEADER, PAD, SUMMARY, Card, CardLayout, Socket
from workbench.ui.widgets import HEAVIEST

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def track(card: Card) -> QRectF:
    assert card.slider is not None
    return card.slider.adjusted(52, 0, -40, 0)


def menu_spot(card: Card) -> QRectF:
    return QRectF(card.rect.right() - 24, card.rect.top() + 6, 20, 22)


def _text(
    painter: QPainter, rect: QRectF, text: str, colour: str, bold: bool = False, align: Any = LEFT
) -> float:
    """Returns the width that it took."""
    font = QFont(painter.font())
    font.setBold(bold)
    painter.setFont(font)
    painter.setPen(QColor(colour))
    shown = QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideRight, max(0, rect.width()))
    painter.drawText(rect, align, shown)
    return QFontMetricsF(font).horizontalAdvance(shown)


def _box(
    painter: QPainter, rect: QRectF, fill: QColor, pen: QPen | None = None, radius: float = 8
) -> None:
    painter.setPen(pen or Qt.PenStyle.NoPen)
    painter.setBrush(fill)
    painter.drawRoundedRect(rect, radius, radius)


class Cards(QGraphicsItem):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__()
        self.trainer, self.session, self.layout = trainer, trainer.session, CardLayout()
        self.open_places: set[Place] = set()  # during a drag, the slots that would take the block
        self.mark: tuple[QRectF, bool] | None = None  # where it would land, and whether it may

    def show_layout(self, layout: CardLayout) -> None:
        self.prepareGeometryChange()
        self.layout = layout

    def boundingRect(self) -> QRectF:
        return self.layout.size.adjusted(-4, -4, 4, 4)

    def paint(self, painter: QPainter, *_: Any) -> None:
        titles, off = self.session.design.titles(self.session.task), set()
        for card in self.layout.cards:
            if not card.block.enabled or (card.parent and card.parent.uid in off):
                off.add(card.block.uid)
            painter.setOpacity(0.45 if card.block.uid in off else 1)
            self._card(painter, card, titles.get(card.block.uid, ""))
            for socket in self.layout.sockets:
                if socket.owner is card.block:
                    self._socket(painter, socket)
        painter.setOpacity(1)
        if self.mark:
            colour = theme.colours.accent if self.mark[1] else theme.colours.error
            _box(
                painter,
                self.mark[0],
                theme.faded(colour, 0.15),
                QPen(QColor(colour), 2.5),
                min(8, self.mark[0].width() / 2),
            )

    def _standing(self, block: Block) -> tuple[str, str, float | None]:
        """A card's score or state, its colour, and how far its training has come."""
        trainer, colours = self.trainer, theme.colours
        if not block.enabled:
            return "Switched off", colours.muted, None
        if trainer.live and trainer.live.state(block.uid):
            return trainer.live.state(block.uid), colours.accent, trainer.live.share(block.uid)
        result = trainer.run.results.get(block.uid) if trainer.run else None
        if result is None:
            return "", colours.muted, None
        text = f"{METRICS[trainer.metric].title} {METRICS[trainer.metric].show(result.scores[trainer.metric])}"
        if trainer.foreign_source:
            return f"{trainer.foreign_source}: {text}", colours.faint, None
        if trainer.stale:
            return f"was {text}", colours.faint, None
        spread = METRICS[trainer.metric].show(result.spread(trainer.metric))
        return (
            f"{text} ± {spread}" if block is self.session.design.root and spread != "–" else text,
            colours.text,
            None,
        )

    def _card(self, painter: QPainter, card: Card, title: str) -> None:
        block, rect, colours = card.block, card.rect, theme.colours
        group = theme.GROUP_COLOURS[block.spec.group]
        edge = QPen(QColor(group if block.takes_many else colours.border), 1.2)
        _box(
            painter,
            rect,
            QColor(colours.card),
            QPen(QColor(colours.accent), 2.2) if block.uid == self.session.selected else edge,
        )
        theme.block_icon(block.spec).paint(
            painter, int(rect.left() + PAD), int(rect.top() + 8), 20, 20
        )
        _text(painter, menu_spot(card), "⋮", colours.muted, True, Qt.AlignmentFlag.AlignCenter)
        head = QRectF(rect.left() + PAD + 27, rect.top() + 2, rect.width() - PAD - 50, HEADER - 2)
        if findings := [finding for finding in self.session.findings if finding.block == block.uid]:
            spot = QRectF(head.right() - 16, head.center().y() - 8, 16, 16)
            _box(
                painter,
                spot,
                QColor(
                    colours.error if any(f.stops_training for f in findings) else colours.warning
                ),
            )
            _text(painter, spot, "!", colours.card, True, Qt.AlignmentFlag.AlignCenter)
            head.adjust(0, 0, -22, 0)
        standing, colour, share = self._standing(block)
        summary = block.summary(self.session.task)
        if card.parent is None and self.session.design.decision.applies:
            summary = f"{summary} · {self.session.design.decision.in_words()}".strip(" ·")
        if block.members and not card.open:
            summary = f"{len(block.members)} inside · {summary}".strip(" ·")
        if block.takes_many and card.open:
            head.adjust(0, 0, -_text(painter, head, standing, colour, True, RIGHT) - 10, 0)
            _text(
                painter,
                head.adjusted(_text(painter, head, title, colours.text, True) + 12, 0, 0, 0),
                summary,
                colours.muted,
            )
        else:
            _text(painter, head, title, colours.text, True)
            _text(
                painter,
                QRectF(rect.left() + PAD, rect.top() + HEADER - 2, rect.width() - 2 * PAD, SUMMARY),
                summary,
                colours.muted,
            )
        if card.footer:
            taken = _text(painter, card.footer, standing, colour, card.parent is None)
            if share is not None:
                bar = QRectF(
                    card.footer.left() + max(taken, 76) + 8, card.footer.center().y() - 2, 0, 4
                )
                bar.setRight(card.footer.right())
                self._bar(painter, bar, share, colours.accent)
        if card.slider and card.parent:
            self._slider(
                painter, card, self.trainer.shown_weights(card.parent.uid).get(block.uid, 1.0)
            )

    def _bar(self, painter: QPainter, bar: QRectF, share: float, colour: str) -> None:
        _box(painter, bar, QColor(theme.colours.border), radius=2)
        _box(
            painter,
            QRectF(bar.left(), bar.top(), bar.width() * share, bar.height()),
            QColor(colour),
            radius=2,
        )

    def _slider(self, painter: QPainter, card: Card, weight: float) -> None:
        assert card.slider is not None
        line, colour, share = track(card), theme.GROUP_COLOURS["Combine"], min(1, weight / HEAVIEST)
        _text(painter, card.slider, "weight", theme.colours.muted)
        _text(
            painter,
            card.slider,
            f"{weight:.2f}" if weight < 10 else f"{weight:.0f}",
            theme.colours.text,
            align=RIGHT,
        )
        self._bar(
            painter, QRectF(line.left(), line.center().y() - 2, line.width(), 4), share, colour
        )
        painter.setPen(QPen(QColor(colour), 2))
        painter.setBrush(QColor(theme.colours.card))
        painter.drawEllipse(QPointF(line.left() + line.width() * share, line.center().y()), 5, 5)

    def _socket(self, painter: QPainter, socket: Socket) -> None:
        lit = socket.place in self.open_places
        colour = theme.colours.accent if lit else theme.GROUP_COLOURS[socket.owner.spec.group]
        ink = QColor(colour).lighter(135).name() if theme.colours == theme.DARK else colour
        _box(
            painter,
            socket.rect,
            theme.faded(colour, 0.16 if lit else 0.06),
            QPen(QColor(colour), 1, Qt.PenStyle.DashLine),
        )
        inside = socket.rect.adjusted(8, 1, -8, -2)
        if socket.caption:
            _text(
                painter,
                QRectF(inside.left(), inside.top(), inside.width(), CAPTION - 2),
                socket.caption,
                ink,
            )
            _text(painter, inside.adjusted(0, CAPTION - 4, 0, 0), socket.text, theme.colours.muted)
        else:
            _text(painter, inside, "", ink)
            painter.drawText(
                inside,
                Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap,
                f"{socket.text}\nor click",
            )
