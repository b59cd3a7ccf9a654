"""The edits that gestures, menus and keys all lead to."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

from workbench.controller.session import Session
from workbench.model.design.check import new_fault, refusal
from workbench.model.design.design import Block, Design, Place, new_block
from workbench.model.design.design_json import block_record, design_from_text, named_design
from workbench.runtime.errors import UserError


class Commands(QObject):
    """Most act on the selected block, and do nothing if there is none."""

    refused = Signal(str)  # why an edit was not made
    folded = Signal()  # a card was collapsed or expanded

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.session = session
        self.collapsed: set[str] = set()

    def _apply(self, text: str, design: Design, *, select: str | None = None) -> None:
        if fault := new_fault(self.session.design, design, self.session.problem):
            self.refused.emit(fault)
            return
        self.session.edit_design(text, design)
        if select:
            self.session.select_block(select)
            self.uncover_selected()  # it may have been selected already

    def refusal(self, block: Block, place: Place) -> str:
        return refusal(self.session.design, block, place, self.session.problem)

    def put(self, block: Block, place: Place) -> None:
        """Add a new block, or move one that is in the design."""
        design = self.session.design
        title = block.title(self.session.task)
        if reason := self.refusal(block, place):
            self.refused.emit(reason)
        elif design.find(block.uid):
            self._apply(
                f"Move {block.numbered_title(self.session.task)}",
                design.move(block.uid, place),
                select=block.uid,
            )
        else:
            self._apply(f"Add {title}", design.add(block, place), select=block.uid)

    def natural_place(self) -> Place:
        """Where a block goes when no slot was pointed at.

        That is into the selected ensemble, or else beside the selected block, or else beside the
        nearest block around it that can have neighbours.
        """
        design = self.session.design
        block = self.session.block
        if block and block.takes_many:
            return Place(block.uid)
        while block:
            if place := design.place_after(block.uid):
                return place
            block = design.parent(block.uid)
        return Place()

    def add(self, kind: str, place: Place | None = None) -> None:
        self.put(new_block(kind), place or self.natural_place())

    def use_template(self, name: str) -> None:
        self._apply("Use a template", named_design(name).calibrated_like(self.session.design))

    def clear_threshold(self) -> None:
        design = self.session.design
        decision = replace(design.decision, threshold=None, tuned=False)
        self.session.edit_design("Clear the threshold", replace(design, decision=decision))

    def switch_calibration(self) -> None:
        self.session.calibrate(not self.session.design.decision.calibrated)

    def _edit(self, text: str, change: Callable[[Block], Block | None]) -> None:
        if block := self.session.block:
            self.session.edit_block(
                f"{text} {block.numbered_title(self.session.task)}", block.uid, change
            )

    def remove(self) -> None:
        parent = self.session.design.parent(self.session.selected or "")
        self._edit("Remove", lambda _: None)
        self.session.select_block(parent.uid if parent else None)

    def rename(self, name: str) -> None:
        self._edit("Rename", lambda block: block.renamed(name.strip()))

    def switch(self) -> None:
        if self.session.block is not self.session.design.root:
            self._edit("Switch", lambda block: replace(block, enabled=not block.enabled))

    def duplicate(self) -> None:
        block = self.session.block
        if block is None:
            return
        design = self.session.design
        copy = block.renewed()
        if place := design.place_after(block.uid):
            self.put(copy, place)
        else:  # a slot for one, or the top: the pair needs a vote around it
            vote = new_block("voting")
            paired = design.wrap(block.uid, vote).add(copy, Place(vote.uid))
            self._apply("Duplicate", paired, select=copy.uid)

    def wrap(self, kind: str) -> None:
        if block := self.session.block:
            wrapper = new_block(kind)
            wrapped = self.session.design.wrap(block.uid, wrapper)
            self._apply(f"Wrap in {wrapper.spec.name}", wrapped, select=wrapper.uid)

    def change_to(self, kind: str) -> None:
        block = self.session.block
        if block and block.takes_many:
            params = {} if kind == block.kind else new_block(kind).params
            ensemble = block.changed_to(kind).with_params(**params)
            changed = self.session.design.change(block.uid, lambda _: ensemble)
            self._apply("Change the ensemble", changed)

    def move_up(self) -> None:
        self._move(offset=-2)  # past the block itself, and past its neighbour

    def move_down(self) -> None:
        self._move(offset=1)

    def _move(self, offset: int) -> None:
        """`offset` counts from the place just after the selected block."""
        block = self.session.block
        if block is None:
            return
        after = self.session.design.place_after(block.uid)
        if after and after.position is not None:
            self.put(block, Place(after.parent, max(0, after.position + offset)))

    def collapse(self) -> None:
        """Or expand, if it is collapsed."""
        block = self.session.block
        if block and block.spec.members:
            self.collapsed ^= {block.uid}
            self.folded.emit()

    def uncover_selected(self) -> None:
        """Expand the cards that hide the selected block."""
        design = self.session.design
        hiding = set()
        block = self.session.block
        while block and (block := design.parent(block.uid)):
            if block.uid in self.collapsed:
                hiding.add(block.uid)
        if hiding:
            self.collapsed -= hiding
            self.folded.emit()

    def copy(self) -> None:
        if block := self.session.block:
            text = json.dumps(block_record(block), indent=2, ensure_ascii=False)
            QGuiApplication.clipboard().setText(text)

    def cut(self) -> None:
        self.copy()
        self.remove()

    def paste(self, text: str) -> None:
        try:
            block = design_from_text(text, "The clipboard").root
        except UserError as error:
            self.refused.emit(str(error))
        else:
            assert block is not None
            self.put(block, self.natural_place())
