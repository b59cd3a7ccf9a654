"""The rectangles of a design's cards and slots, and what lies under a point."""

from __future__ import annotations

from dataclasses import dataclass, field

from PySide6.QtCore import QPointF, QRectF

from workbench.model.design.design import Block, Place

GAP = 3  # between cards
EDGE = 6  # of an ensemble's card, where a drop goes beside it and not into it
INSERT_MARK_HEIGHT = 3


def is_one_of_many(block: Block, parent: Block | None) -> bool:
    """As against the top block, or one in a slot of its own."""
    return parent is not None and parent.takes_many and block is not parent.final


@dataclass(frozen=True, kw_only=True)
class Slider:
    """For a member's weight in a vote."""

    track: QRectF
    number: QRectF | None  # None on a card of one line


@dataclass(frozen=True, kw_only=True)
class Card:
    block: Block
    parent: Block | None
    rect: QRectF
    open: bool  # whether its slots are shown
    own: QRectF  # the part above its slots
    fold_spot: QRectF | None  # None if it has no slots
    icon: QRectF
    title: QRectF
    title_lines: list[str]
    score: QRectF  # for its score or its state
    menu_spot: QRectF
    summary: QRectF  # for its settings
    slider: Slider | None


@dataclass(frozen=True, kw_only=True)
class Socket:
    """The area of a slot, into which a block can be dropped."""

    place: Place
    owner: Block
    rect: QRectF
    caption: str  # for a slot that holds one block
    text: str  # shown while it is empty


@dataclass(frozen=True)
class DropTarget:
    place: Place
    mark: QRectF  # what shows the user where that is


@dataclass
class CardLayout:
    size: QRectF = field(default_factory=QRectF)
    cards: list[Card] = field(default_factory=list)  # from the top down
    sockets: list[Socket] = field(default_factory=list)  # outer ones before those inside them

    def card(self, uid: str | None) -> Card | None:
        return next((card for card in self.cards if card.block.uid == uid), None)

    def card_at(self, point: QPointF) -> Card | None:
        """The innermost one."""
        return next((card for card in reversed(self.cards) if card.rect.contains(point)), None)

    def socket_at(self, point: QPointF) -> Socket | None:
        """None where a card inside the socket has slots, and so its own claim to the point."""
        sockets = [socket for socket in self.sockets if socket.rect.contains(point)]
        card = self.card_at(point)
        if not sockets or card is None:
            return None
        innermost = sockets[-1]
        if card.block is innermost.owner:
            return innermost
        is_held = card.parent is innermost.owner
        return innermost if is_held and not card.block.spec.members else None

    def target_at(self, point: QPointF) -> DropTarget:
        card = self.card_at(point)
        if card is None:
            return self._target_outside()
        if socket := self.socket_at(point):
            return DropTarget(socket.place, socket.rect)
        if _means_beside(card, point):
            return _target_beside(card, point)
        if card.block.takes_many and not card.own.contains(point):
            return self._target_among_members(card, point)
        if card.block.spec.members:
            return self._target_inside(card)
        return self._target_outside()

    def _target_outside(self) -> DropTarget:
        if self.cards and self.cards[0].block.takes_many:
            return self._target_inside(self.cards[0])
        return DropTarget(Place(), self.size)

    def _target_among_members(self, ensemble: Card, point: QPointF) -> DropTarget:
        """For the gaps between its members, and the margins beside them."""
        for member in ensemble.block.members:
            card = self.card(member.uid)
            if card and point.y() <= card.rect.bottom():
                return _target_beside(card, point)
        return self._target_inside(ensemble)

    def _target_inside(self, card: Card) -> DropTarget:
        place = Place(card.block.uid)
        for socket in self.sockets:
            if socket.place == place:
                return DropTarget(place, socket.rect)
        return DropTarget(place, card.rect)  # it is collapsed


def _means_beside(card: Card, point: QPointF) -> bool:
    """Whether a drop on this card is meant to go next to it rather than into it."""
    if not is_one_of_many(card.block, card.parent):
        return False
    if not card.block.takes_many:
        return True
    return not card.rect.adjusted(0, EDGE, 0, -EDGE).contains(point)


def _target_beside(card: Card, point: QPointF) -> DropTarget:
    assert card.parent is not None
    rect = card.rect
    position = card.parent.members.index(card.block)
    if point.y() > rect.center().y():
        position += 1
        edge = rect.bottom() + GAP / 2
    else:
        edge = rect.top() - GAP / 2
    mark = QRectF(rect.left(), edge - INSERT_MARK_HEIGHT / 2, rect.width(), INSERT_MARK_HEIGHT)
    return DropTarget(Place(card.parent.uid, position), mark)
