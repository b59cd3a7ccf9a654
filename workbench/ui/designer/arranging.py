"""Where each card and slot goes: a pure function from the tree of blocks to rectangles.

Cards stand in one column, each inside its ensemble's. A full card has its name and score on one
line, and its settings and weight on the next. A compact card has one line for all of them.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from PySide6.QtCore import QRectF

from workbench.model.design.design import Block, Place
from workbench.ui.designer.layout import GAP, Card, CardLayout, Slider, Socket, is_one_of_many
from workbench.ui.designer.lettering import Lettering

NARROWEST_CARD = 190  # a design that nests too deep for this scrolls sideways
NARROWEST_COMPACT_VOTER = 235  # a narrower card has its slider on a line of its own
INDENT = 6  # of what a card holds, at each side
PAD = 5  # between the parts of a line
FULL_MARGIN = 5  # above and below a card's text
COMPACT_MARGIN = 3
FOLD_WIDTH = 13
ICON_SIZE = 16
MENU_WIDTH = 14
FULL_TRACK = 64
COMPACT_TRACK = 38
WEIGHT_WIDTH = 40
DROP_TEXT = "Drop a model here, or click"


def _take_left(line: QRectF, width: float) -> QRectF:
    """Cuts that much off `line`, and returns it."""
    part = QRectF(line.left(), line.top(), width, line.height())
    line.setLeft(part.right())
    return part


def _take_right(line: QRectF, width: float) -> QRectF:
    part = QRectF(line.right() - width, line.top(), width, line.height())
    line.setRight(part.left())
    return part


class _Arranger:
    """Each `place_` method is given a strip of no height, and returns how far down it has come."""

    def __init__(self, lettering: Lettering, collapsed: Collection[str], *, compact: bool) -> None:
        self.layout = CardLayout()
        self._lettering = lettering
        self._collapsed = collapsed
        self._compact = compact
        self._margin = COMPACT_MARGIN if compact else FULL_MARGIN

    def place_card(self, block: Block, parent: Block | None, strip: QRectF) -> float:
        card = self._own_parts(block, parent, strip)
        position = len(self.layout.cards)
        self.layout.cards.append(card)
        if not card.open:
            return card.rect.bottom()

        inside = QRectF(strip.left() + INDENT, card.own.bottom(), strip.width() - 2 * INDENT, 0)
        if block.takes_many:
            bottom = self._place_members(block, inside)
        else:
            bottom = self._place_slot(block, inside, final=False)
        rect = QRectF(card.rect)
        rect.setBottom(bottom + self._margin + 1)
        self.layout.cards[position] = replace(card, rect=rect)
        return rect.bottom()

    def _own_parts(self, block: Block, parent: Block | None, strip: QRectF) -> Card:
        """The card as it is without its slots."""
        lettering = self._lettering
        is_voter = parent is not None and parent.kind == "voting" and is_one_of_many(block, parent)
        # A bag's or a boost's member has no fits of its own to show. A stack's final model has.
        is_scored = parent is None or parent.takes_many
        is_too_narrow = is_voter and strip.width() < NARROWEST_COMPACT_VOTER
        has_summary = block.takes_many or any(param.summary for param in block.spec.params)
        needs_two_lines = is_voter or (is_scored and has_summary)
        has_one_line = not needs_two_lines or (self._compact and not is_too_narrow)

        top = strip.top() + self._margin
        line = QRectF(strip.left() + PAD, top, strip.width() - PAD - 1, lettering.line_height)
        fold_spot = _take_left(line, FOLD_WIDTH) if block.spec.members else None
        icon = _take_left(line, ICON_SIZE)
        _take_left(line, PAD)
        menu_spot = _take_right(line, MENU_WIDTH)
        score = _take_right(line, lettering.score_width + PAD if is_scored else 0)
        slider = None
        if is_voter and has_one_line:
            slider = Slider(track=_take_right(line, COMPACT_TRACK + PAD), number=None)
            slider.track.adjust(0, 0, -PAD, 0)
            _take_right(line, PAD)

        title_lines = lettering.title_lines(block, line.width(), compact=self._compact)
        title = QRectF(line.left(), top, line.width(), len(title_lines) * line.height())
        if has_one_line:
            used = lettering.width_of_title(block, title_lines, compact=self._compact)
            summary = line.adjusted(used + PAD + 2, 0, -2, 0)
        else:
            summary = QRectF(strip.left() + PAD + 1, title.bottom() + GAP, 0, line.height())
            summary.setRight(menu_spot.left())
            if is_voter:
                number = _take_right(summary, WEIGHT_WIDTH)
                slider = Slider(track=_take_right(summary, FULL_TRACK), number=number)
                _take_right(summary, 2 * PAD)

        own = QRectF(strip)
        own.setBottom(max(title.bottom(), summary.bottom()) + self._margin)
        return Card(
            block=block,
            parent=parent,
            rect=own,
            open=block.spec.members is not None and block.uid not in self._collapsed,
            own=own,
            fold_spot=fold_spot,
            icon=icon,
            title=title,
            title_lines=title_lines,
            score=score,
            menu_spot=menu_spot,
            summary=summary,
            slider=slider,
        )

    def _place_members(self, ensemble: Block, strip: QRectF) -> float:
        """Then the drop area, and then any final model's slot."""
        for member in ensemble.members:
            strip.moveTop(self.place_card(member, ensemble, strip) + GAP)
        rect = self._empty_slot(strip)
        if not ensemble.members:
            rect.setHeight(2 * rect.height())
        drop_area = Socket(
            place=Place(ensemble.uid), owner=ensemble, rect=rect, caption="", text=DROP_TEXT
        )
        self.layout.sockets.append(drop_area)
        if not ensemble.spec.final:
            return rect.bottom()
        strip.moveTop(rect.bottom() + GAP)
        return self._place_slot(ensemble, strip, final=True)

    def _place_slot(self, owner: Block, strip: QRectF, *, final: bool) -> float:
        slot = owner.spec.final if final else owner.spec.members
        held = owner.final if final else next(iter(owner.members), None)
        assert slot is not None
        socket = Socket(
            place=Place(owner.uid, final=final),
            owner=owner,
            rect=self._empty_slot(strip),
            caption=slot.title,
            text="" if held else slot.when_empty,
        )
        self.layout.sockets.append(socket)
        if held:
            # Only its caption tells a final model from the members above it.
            caption_height = self._lettering.line_height + 1 if final else 0
            socket.rect.setBottom(self.place_card(held, owner, strip.translated(0, caption_height)))
        return socket.rect.bottom()

    def _empty_slot(self, strip: QRectF) -> QRectF:
        height = self._lettering.line_height + 2 * self._margin
        return QRectF(strip.left(), strip.top(), strip.width(), height)


def arrange(
    root: Block | None,
    width: float,
    lettering: Lettering,
    *,
    collapsed: Collection[str] = (),
    compact: bool = False,
) -> CardLayout:
    if root is None:
        return CardLayout()
    width = max(width, NARROWEST_CARD + 2 * INDENT * (root.depth() - 1))
    arranger = _Arranger(lettering, collapsed, compact=compact)
    height = arranger.place_card(root, None, QRectF(0, 0, width, 0))
    arranger.layout.size = QRectF(0, 0, width, height)
    return arranger.layout
