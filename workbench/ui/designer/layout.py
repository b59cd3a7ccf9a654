"""The rectangles of a design's cards and slots, and what lies under a point."""

from __future__ import annotations

from dataclasses import dataclass, field

from PySide6.QtCore import QPointF, QRectF

from workbench.model.design.design import Block, Place

# In pixels at a zoom of 1.
PAD = 10  # inside a card
GAP = 8  # between cards
HEADER = 34  # the heights of a card's parts, from the top
SUMMARY = 18
FOOTER = 22
SLIDER = 22
CAPTION = 20  # the height of a slot's title
INSERT_MARK_WIDTH = 4


def is_one_of_many(block: Block, parent: Block | None) -> bool:
    """As against the top block, or one in a slot of its own."""
    return parent is not None and parent.takes_many and block in parent.members


@dataclass(frozen=True, kw_only=True)
class Card:
    block: Block
    parent: Block | None
    rect: QRectF
    open: bool  # whether its slots are shown
    footer: QRectF | None  # for its score or state; an ensemble of many has that in its header
    slider: QRectF | None  # for its weight in a vote

    @property
    def menu_spot(self) -> QRectF:
        return QRectF(self.rect.right() - 24, self.rect.top() + 6, 20, 22)

    @property
    def track(self) -> QRectF:
        """The part of the slider that its knob moves along, between the caption and the number."""
        assert self.slider is not None
        return self.slider.adjusted(52, 0, -40, 0)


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
    cards: list[Card] = field(default_factory=list)  # parents first
    sockets: list[Socket] = field(default_factory=list)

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
        if card.block is innermost.owner or not card.block.spec.members:
            return innermost
        return None

    def target_at(self, point: QPointF) -> DropTarget:
        card = self.card_at(point)
        socket = self.socket_at(point)
        if card and _means_beside(card, socket, point):
            return _target_beside(card, point)
        if socket:
            return DropTarget(socket.place, socket.rect)
        if card and card.block.spec.members:
            return self._target_inside(card)
        return DropTarget(Place(), self.size)

    def _target_inside(self, card: Card) -> DropTarget:
        place = Place(card.block.uid)
        for socket in self.sockets:
            if socket.place == place:
                return DropTarget(place, socket.rect)
        return DropTarget(place, card.rect)  # it is collapsed


def _means_beside(card: Card, socket: Socket | None, point: QPointF) -> bool:
    """Whether a drop on this card is meant to go next to it rather than into it."""
    if not is_one_of_many(card.block, card.parent):
        return False
    if socket and socket.owner is card.block:
        return False
    if not card.block.takes_many:
        return True
    middle = card.rect.adjusted(2 * PAD, 0, -2 * PAD, 0)
    return not middle.contains(point)


def _target_beside(card: Card, point: QPointF) -> DropTarget:
    assert card.parent is not None
    rect = card.rect
    position = card.parent.members.index(card.block)
    if point.x() > rect.center().x():
        position += 1
        edge = rect.right() + GAP / 2
    else:
        edge = rect.left() - GAP / 2
    mark = QRectF(edge - INSERT_MARK_WIDTH / 2, rect.top(), INSERT_MARK_WIDTH, rect.height())
    return DropTarget(Place(card.parent.uid, position), mark)
