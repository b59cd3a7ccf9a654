"""Where each card and slot goes: a pure function from the tree of blocks to rectangles.

Cards are measured from the inside out, and then placed from the outside in.
"""

from __future__ import annotations

import math
from collections.abc import Collection
from typing import NamedTuple

from PySide6.QtCore import QRectF

from workbench.model.design.design import Block, Place
from workbench.ui.designer.layout import (
    CAPTION,
    FOOTER,
    GAP,
    HEADER,
    PAD,
    SLIDER,
    SUMMARY,
    Card,
    CardLayout,
    Socket,
)

CARD_WIDTH = 198
INNER_CARD_WIDTH = CARD_WIDTH - 2 * PAD  # of a card in a slot
WIDEST_CARD = 340
WIDEST_LONE_CARD = 380  # at the top of the design, unless it is an open ensemble of many
TALLEST_STRETCH = 200  # spare room makes such an ensemble no taller than this
DROP_AREA_WIDTH = 96  # beside an ensemble's members
EMPTY_SLOT_HEIGHT = 30
EMPTY_ENSEMBLE_HEIGHT = 84
SLOT_MARGIN = 6
BOTTOM_MARGIN = 4
UNDER_TEXT = 2  # between a card's text and what it holds
MOST_PER_ROW = 4
CARDS_SHARE = 0.85  # of a row's spare width; the drop area gets the rest

Row = tuple[Block, ...]


class Size(NamedTuple):
    width: float
    height: float


def _rows(ensemble: Block) -> list[Row]:
    """As even as they can be: five members make rows of three and two."""
    members = ensemble.members
    if not members:
        return []
    row_count = math.ceil(len(members) / MOST_PER_ROW)
    per_row = math.ceil(len(members) / row_count)
    return [members[start : start + per_row] for start in range(0, len(members), per_row)]


def _only_member(block: Block) -> Block | None:
    return block.members[0] if block.members else None


def _slider_height(parent: Block | None) -> int:
    return SLIDER if parent and parent.kind == "voting" else 0


class _Ruler:
    """The least room that things need."""

    def __init__(self, collapsed: Collection[str]) -> None:
        self._collapsed = collapsed
        self._card_sizes: dict[str, Size] = {}

    def is_open(self, block: Block) -> bool:
        return block.spec.members is not None and block.uid not in self._collapsed

    def shows_many(self, block: Block) -> bool:
        return block.takes_many and self.is_open(block)

    def footer_height(self, block: Block, parent: Block | None) -> int:
        # A bag's or a boost's member has no fits of its own to show. A stack's final model has.
        is_part_of_parent = parent is not None and not parent.takes_many
        return 0 if is_part_of_parent or self.shows_many(block) else FOOTER

    def slot(self, held: Block | None, owner: Block) -> Size:
        inner = self.card(held, owner) if held else Size(INNER_CARD_WIDTH, EMPTY_SLOT_HEIGHT)
        return Size(inner.width + 2 * SLOT_MARGIN, inner.height + CAPTION + SLOT_MARGIN)

    def row(self, row: Row, owner: Block) -> Size:
        """With a gap after each card."""
        sizes = [self.card(member, owner) for member in row]
        return Size(sum(size.width + GAP for size in sizes), max(size.height for size in sizes))

    def card(self, block: Block, parent: Block | None) -> Size:
        if block.uid not in self._card_sizes:
            self._card_sizes[block.uid] = self._measure_card(block, parent)
        return self._card_sizes[block.uid]

    def _measure_card(self, block: Block, parent: Block | None) -> Size:
        footer = self.footer_height(block, parent)
        if self.shows_many(block):
            body = self._members(block)
            width = body.width + 2 * PAD
            height = HEADER + UNDER_TEXT + body.height + PAD
        elif self.is_open(block):
            slot = self.slot(_only_member(block), block)
            width = slot.width + 2 * PAD
            height = HEADER + SUMMARY + slot.height + 2 * UNDER_TEXT
        else:
            width = CARD_WIDTH if footer else INNER_CARD_WIDTH
            height = HEADER + SUMMARY

        height += footer + _slider_height(parent)
        if not block.takes_many:
            height += BOTTOM_MARGIN
        return Size(width, height)

    def _members(self, ensemble: Block) -> Size:
        """The rows of members, then the drop area, then any final model's slot."""
        rows = [self.row(row, ensemble) for row in _rows(ensemble)]
        if not rows:
            rows = [Size(CARD_WIDTH, EMPTY_ENSEMBLE_HEIGHT)]
        width = max(row.width for row in rows) + DROP_AREA_WIDTH
        height = sum(row.height + GAP for row in rows) - GAP
        if not ensemble.spec.final:
            return Size(width, height)
        final = self.slot(ensemble.final, ensemble)
        return Size(width + GAP + final.width, max(height, final.height))


class _Placer:
    """Shares out the room that there is."""

    def __init__(self, ruler: _Ruler, layout: CardLayout) -> None:
        self._ruler = ruler
        self._layout = layout

    def place_card(self, block: Block, parent: Block | None, rect: QRectF) -> None:
        inside = rect.adjusted(PAD, 0, -PAD, -BOTTOM_MARGIN)
        slider_height = _slider_height(parent)
        footer_height = self._ruler.footer_height(block, parent)
        slider_top = inside.bottom() - slider_height

        def strip(top: float, height: float) -> QRectF:
            return QRectF(inside.left(), top, inside.width(), height)

        card = Card(
            block=block,
            parent=parent,
            rect=rect,
            open=self._ruler.is_open(block),
            footer=strip(slider_top - footer_height, footer_height) if footer_height else None,
            slider=strip(slider_top, slider_height) if slider_height else None,
        )
        self._layout.cards.append(card)

        if self._ruler.shows_many(block):
            body = rect.adjusted(PAD, HEADER + UNDER_TEXT, -PAD, -PAD - slider_height)
            self._place_members(block, body)
        elif card.open:
            top = rect.top() + HEADER + SUMMARY + UNDER_TEXT
            height = self._ruler.slot(_only_member(block), block).height
            self._place_slot(block, strip(top, height), final=False)

    def _place_slot(self, owner: Block, rect: QRectF, *, final: bool) -> None:
        slot = owner.spec.final if final else owner.spec.members
        held = owner.final if final else _only_member(owner)
        assert slot is not None
        socket = Socket(
            place=Place(owner.uid, final=final),
            owner=owner,
            rect=rect,
            caption=slot.title,
            text="" if held else slot.when_empty,
        )
        self._layout.sockets.append(socket)
        if held:
            inside = rect.adjusted(SLOT_MARGIN, CAPTION, -SLOT_MARGIN, -SLOT_MARGIN)
            self.place_card(held, owner, inside)

    def _place_members(self, ensemble: Block, body: QRectF) -> None:
        if ensemble.spec.final:
            width = self._ruler.slot(ensemble.final, ensemble).width
            final_rect = QRectF(body.right() - width, body.top(), width, body.height())
            self._place_slot(ensemble, final_rect, final=True)
            body = body.adjusted(0, 0, -width - GAP, 0)

        rows = _rows(ensemble)
        heights = [self._ruler.row(row, ensemble).height for row in rows]
        spare_height = body.height() + GAP - sum(height + GAP for height in heights)
        top = body.top()
        free_left = body.left()
        for row, least_height in zip(rows, heights, strict=True):
            height = least_height + spare_height / len(rows)
            row_end = self._place_row(row, ensemble, QRectF(body.left(), top, body.width(), height))
            free_left = max(free_left, row_end)
            top += height + GAP

        drop_area = Socket(
            place=Place(ensemble.uid),
            owner=ensemble,
            rect=QRectF(free_left, body.top(), body.right() - free_left, body.height()),
            caption="",
            text="Drop a model",
        )
        self._layout.sockets.append(drop_area)

    def _place_row(self, row: Row, ensemble: Block, room: QRectF) -> float:
        """Returns where the free part of `room` begins."""
        spare_width = room.width() - DROP_AREA_WIDTH - self._ruler.row(row, ensemble).width
        growth = CARDS_SHARE * min(spare_width / len(row), WIDEST_CARD - CARD_WIDTH)
        left = room.left()
        for member in row:
            width = self._ruler.card(member, ensemble).width + growth
            rect = QRectF(left, room.top(), width, room.height())
            self.place_card(member, ensemble, rect)
            left = rect.right() + GAP
        return left


def arrange(
    root: Block | None, width: float, height: float, collapsed: Collection[str] = ()
) -> CardLayout:
    """Cards grow to use `width` and some of `height`, but never shrink below what they hold."""
    if root is None:
        return CardLayout()
    ruler = _Ruler(collapsed)
    least = ruler.card(root, None)
    if ruler.shows_many(root):
        offered = Size(width, min(height, TALLEST_STRETCH))
    else:
        offered = Size(min(width, WIDEST_LONE_CARD), 0)
    size = QRectF(0, 0, max(least.width, offered.width), max(least.height, offered.height))
    layout = CardLayout(size)
    _Placer(ruler, layout).place_card(root, None, size)
    return layout
