"""Where each card and slot goes: a pure function from the tree to rectangles."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass, field

from PySide6.QtCore import QPointF, QRectF

from workbench.model.design.design import Block, Place

PAD, GAP = 10, 8
HEADER, SUMMARY, FOOTER, SLIDER, CAPTION = 34, 18, 22, 22, 20
CARD_WIDTH, WIDEST_CARD, ADD_WIDTH, EMPTY_SLOT = 198, 340, 96, 30
PER_ROW = 4


@dataclass(frozen=True)
class Card:
    block: Block
    rect: QRectF
    parent: Block | None
    open: bool  # whether its slots are shown
    footer: QRectF | None  # for its score or state; an ensemble of many has that in its header
    slider: QRectF | None


@dataclass(frozen=True)
class Socket:
    place: Place
    rect: QRectF
    owner: Block
    caption: str  # for a slot that holds one block
    text: str  # shown while it is empty


@dataclass
class CardLayout:
    size: QRectF = field(default_factory=QRectF)
    cards: list[Card] = field(default_factory=list)  # parents first
    sockets: list[Socket] = field(default_factory=list)

    def card(self, uid: str | None) -> Card | None:
        return next((card for card in self.cards if card.block.uid == uid), None)

    def card_at(self, point: QPointF) -> Card | None:
        return next((card for card in reversed(self.cards) if card.rect.contains(point)), None)

    def socket_at(self, point: QPointF) -> Socket | None:
        """Unless a card inside the socket has its own claim to the point."""
        socket, card = (
            next((s for s in reversed(self.sockets) if s.rect.contains(point)), None),
            self.card_at(point),
        )
        return (
            socket
            if socket and card and (card.block is socket.owner or not card.block.spec.members)
            else None
        )

    def target_at(self, point: QPointF) -> tuple[Place, QRectF]:
        """Where a drop would go, and the mark that shows it."""
        card, socket = self.card_at(point), self.socket_at(point)
        if card and card.parent and card.parent.takes_many and card.block in card.parent.members:
            beside = not card.block.takes_many or not card.rect.adjusted(
                2 * PAD, 0, -2 * PAD, 0
            ).contains(point)
            if beside and not (socket and socket.owner is card.block):
                after = point.x() > card.rect.center().x()
                edge = card.rect.right() + GAP / 2 if after else card.rect.left() - GAP / 2
                index = card.parent.members.index(card.block) + after
                return Place(card.parent.uid, index), QRectF(
                    edge - 2, card.rect.top(), 4, card.rect.height()
                )
        if socket:
            return socket.place, socket.rect
        if card and card.block.spec.members:
            own = next(
                (s.rect for s in self.sockets if s.place == Place(card.block.uid)), card.rect
            )
            return Place(card.block.uid), own
        return Place(), self.size


class _Arranger:
    def __init__(self, collapsed: Collection[str]) -> None:
        self.collapsed, self.layout = collapsed, CardLayout()
        self.sizes: dict[str, tuple[float, float]] = {}

    def is_open(self, block: Block) -> bool:
        return block.spec.members is not None and block.uid not in self.collapsed

    def extras(self, block: Block, parent: Block | None) -> tuple[int, int]:
        """The heights of a card's footer and slider."""
        in_slot = parent is not None and not (parent.takes_many and block in parent.members)
        footer = 0 if in_slot or (block.takes_many and self.is_open(block)) else FOOTER
        return footer, SLIDER if parent and parent.kind == "voting" else 0

    def slot_size(self, held: Block | None, owner: Block) -> tuple[float, float]:
        width, height = self.measure(held, owner) if held else (CARD_WIDTH - 2 * PAD, EMPTY_SLOT)
        return width + 12, height + CAPTION + 6

    def rows(self, block: Block) -> list[tuple[Block, ...]]:
        per_row = (
            math.ceil(len(block.members) / math.ceil(len(block.members) / PER_ROW))
            if block.members
            else 1
        )
        return [block.members[at : at + per_row] for at in range(0, len(block.members), per_row)]

    def row_size(self, row: tuple[Block, ...], owner: Block) -> tuple[float, float]:
        sizes = [self.measure(member, owner) for member in row]
        return sum(width + GAP for width, _ in sizes), max(height for _, height in sizes)

    def measure(self, block: Block, parent: Block | None) -> tuple[float, float]:
        if block.uid not in self.sizes:
            width, height = (
                float(CARD_WIDTH if self.extras(block, parent)[0] else CARD_WIDTH - 2 * PAD),
                float(HEADER + SUMMARY),
            )
            if self.is_open(block) and block.takes_many:
                rows = [self.row_size(row, block) for row in self.rows(block)] or [(CARD_WIDTH, 84)]
                final = self.slot_size(block.final, block) if block.spec.final else (-GAP, 0)
                width = max(w for w, _ in rows) + ADD_WIDTH + final[0] + GAP + 2 * PAD
                height = HEADER + 2 + max(sum(h + GAP for _, h in rows) - GAP, final[1]) + PAD
            elif self.is_open(block):
                inner = self.slot_size(block.members[0] if block.members else None, block)
                width, height = inner[0] + 2 * PAD, height + inner[1] + 4
            self.sizes[block.uid] = (
                width,
                height + sum(self.extras(block, parent)) + 4 * (not block.takes_many),
            )
        return self.sizes[block.uid]

    def place_slot(self, owner: Block, final: bool, rect: QRectF) -> None:
        slot, held = (
            (owner.spec.final, owner.final)
            if final
            else (owner.spec.members, next(iter(owner.members), None))
        )
        assert slot is not None
        self.layout.sockets.append(
            Socket(
                Place(owner.uid, final=final),
                rect,
                owner,
                slot.title,
                "" if held else slot.when_empty,
            )
        )
        if held:
            self.place(held, owner, rect.adjusted(6, CAPTION, -6, -6))

    def place_members(self, block: Block, body: QRectF) -> None:
        if block.spec.final:
            width = self.slot_size(block.final, block)[0]
            self.place_slot(
                block, True, QRectF(body.right() - width, body.top(), width, body.height())
            )
            body = body.adjusted(0, 0, -width - GAP, 0)
        rows, top, used = self.rows(block), body.top(), body.left()
        spare_height = (
            body.height() + GAP - sum(self.row_size(row, block)[1] + GAP for row in rows)
        ) / max(1, len(rows))
        for row in rows:
            width, height = self.row_size(row, block)
            spare, left = (
                min((body.width() - ADD_WIDTH - width) / len(row), WIDEST_CARD - CARD_WIDTH),
                body.left(),
            )
            for member in row:
                rect = QRectF(
                    left, top, self.measure(member, block)[0] + spare * 0.85, height + spare_height
                )
                self.place(member, block, rect)
                left = rect.right() + GAP
            top, used = top + height + spare_height + GAP, max(used, left)
        rest = QRectF(used, body.top(), body.right() - used, body.height())
        self.layout.sockets.append(Socket(Place(block.uid), rest, block, "", "Drop a model"))

    def place(self, block: Block, parent: Block | None, rect: QRectF) -> None:
        footer, slider = self.extras(block, parent)
        inside = rect.adjusted(PAD, 0, -PAD, -4)
        slider_rect = (
            QRectF(inside.left(), inside.bottom() - slider, inside.width(), slider)
            if slider
            else None
        )
        footer_rect = (
            QRectF(inside.left(), inside.bottom() - slider - footer, inside.width(), footer)
            if footer
            else None
        )
        self.layout.cards.append(
            Card(block, rect, parent, self.is_open(block), footer_rect, slider_rect)
        )
        if self.is_open(block) and block.takes_many:
            self.place_members(block, rect.adjusted(PAD, HEADER + 2, -PAD, -PAD - slider))
        elif self.is_open(block):
            height = self.slot_size(next(iter(block.members), None), block)[1]
            self.place_slot(
                block,
                False,
                QRectF(inside.left(), rect.top() + HEADER + SUMMARY + 2, inside.width(), height),
            )


def arrange(
    root: Block | None, width: float, height: float, collapsed: Collection[str] = ()
) -> CardLayout:
    """Cards grow to use `width` and some of `height`, but never shrink below what they hold."""
    arranger = _Arranger(collapsed)
    if root is not None:
        least_width, least_height = arranger.measure(root, None)
        many = root.takes_many and arranger.is_open(root)
        size = (
            max(least_width, width if many else min(width, 380)),
            max(least_height, min(height, 200) if many else 0),
        )
        arranger.layout.size = QRectF(0, 0, *size)
        arranger.place(root, None, arranger.layout.size)
    return arranger.layout
