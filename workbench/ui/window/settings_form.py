"""A control for each setting of the selected block, built from the catalogue."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QFrame, QWidget

from workbench.controller.session import Session
from workbench.model.design.blocks.spec import Param
from workbench.model.design.design import Block
from workbench.runtime.rules import RULES
from workbench.ui.widgets import Choice, ElidedLabel, button, row, tick_box, tip
from workbench.ui.widgets.choice import same_value
from workbench.ui.widgets.number_box import NumberBox

ADVANCED = "advanced"  # the name of the link that shows the advanced settings
NUMBER_KINDS = ("int", "float")
WIDEST_CAPTION = 180
LARGEST_WEIGHT = 1_000_000


def _class_names(session: Session) -> list[str]:
    return session.problem.class_names if session.problem else []


def _has_manual_weights(block: Block) -> bool:
    return block.params.get("weights") == "manual"


def form_shape(session: Session, *, show_advanced: bool) -> object:
    """All that decides which controls a form has. While it is equal, only their values change."""
    block = session.block
    if block is None:
        return None
    weight_rows = None
    if _has_manual_weights(block):
        titles = session.design.titles(session.task)
        weight_rows = [
            (member.uid, titles[member.uid], len(member.weight)) for member in block.members
        ]
    return {
        "block": block.uid,
        "task": session.task,
        "settings": list(block.settings(session.task)),
        "advanced": show_advanced,
        "classes": _class_names(session),
        "weights": weight_rows,
    }


def _caption_for(editor: QWidget, text: str) -> ElidedLabel:
    caption = ElidedLabel(text)
    caption.setMaximumWidth(WIDEST_CAPTION)
    caption.setMinimumHeight(editor.sizeHint().height())  # level with its text
    return caption


def _with_even_weights(vote: Block, count: int) -> Block:
    """Each member gets `count` weights, all at the mean of those that it had."""
    members = []
    for member in vote.members:
        mean = sum(member.weight) / len(member.weight)
        members.append(replace(member, weight=(mean,) * count))
    return replace(vote, members=tuple(members))


class SettingsForm(QFrame):
    """Empty if no block is selected. Its controls are blank until `show_values`."""

    help_changed = Signal(str)
    advanced_toggled = Signal()

    def __init__(self, session: Session, *, show_advanced: bool) -> None:
        super().__init__()
        self.setObjectName("plain")
        self.session = session
        self.editors: dict[str, QWidget] = {}
        self._classes = _class_names(session)
        self._updaters: list[Callable[[Block], None]] = []
        self._rows = QFormLayout(verticalSpacing=4)
        self._rows.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        self._rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._rows.setContentsMargins(0, 0, 2, 0)

        if block := session.block:
            self._add_settings(block, show_advanced=show_advanced)
            if _has_manual_weights(block):
                self._add_weights(block)
        self.setLayout(self._rows)

    def show_values(self, block: Block) -> None:
        for update in self._updaters:
            update(block)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn:
            self.help_changed.emit(watched.property("help"))
        return False

    def _add_settings(self, block: Block, *, show_advanced: bool) -> None:
        params = [block.spec.param(name) for name in block.settings(self.session.task)]
        for param in params:
            if not param.advanced:
                self._add_setting(block.uid, param)

        advanced = [param for param in params if param.advanced]
        if advanced:
            text = "▾ Advanced" if show_advanced else "▸ Advanced"
            self.editors[ADVANCED] = button(text, self.advanced_toggled.emit, "link")
            self._rows.addRow(row(self.editors[ADVANCED], None))
        if show_advanced:
            for param in advanced:
                self._add_setting(block.uid, param)

    def _add_setting(self, uid: str, param: Param) -> None:
        change = partial(self._change_setting, uid, param)
        editor: QWidget
        if param.kind in NUMBER_KINDS:
            editor = self._number_box(param, change)
        elif param.kind == "bool":
            editor = self._tick_box(param, change)
        else:
            editor = self._choice(param, change)
        editor.setToolTip(tip(param.help))
        editor.setProperty("help", f"{param.title}: {param.help}")
        editor.installEventFilter(self)
        self.editors[param.name] = editor
        self._rows.addRow(_caption_for(editor, param.title), editor)

    def _change_setting(self, uid: str, param: Param, value: Any) -> None:
        def change(block: Block) -> Block:
            return block.with_params(**{param.name: value})

        # The steps of one number box are undone together.
        gesture = (uid, param.name) if param.kind in NUMBER_KINDS else None
        self.session.edit_block(f"Change {param.title.lower()}", uid, change, gesture)
        if param.name == "rule":
            self.help_changed.emit(f"{RULES[value].title}: {RULES[value].help}")

    def _value(self, block: Block, param: Param) -> Any:
        return block.settings(self.session.task)[param.name]

    def _number_box(self, param: Param, change: Callable[[Any], None]) -> NumberBox:
        box = NumberBox(
            param.title, param.low, param.high, change, whole=param.kind == "int", none=param.none
        )
        self._updaters.append(lambda block: box.show_value(self._value(block, param)))
        return box

    def _tick_box(self, param: Param, change: Callable[[Any], None]) -> QCheckBox:
        box = tick_box("", clicked=change)
        box.setAccessibleName(param.title)
        self._updaters.append(lambda block: box.setChecked(self._value(block, param)))
        return box

    def _choice(self, param: Param, change: Callable[[Any], None]) -> Choice:
        # As wide as its longest option, unless that is made of the user's classes or columns.
        is_users_text = param.kind == "label" or param.only_if_set
        choice = Choice(param.title, change, characters=12 if is_users_text else 0)
        usual_values = self._usual_values(param)

        def update(block: Block) -> None:
            current = self._value(block, param)
            values = list(usual_values)
            if not any(same_value(value, current) for value in values):
                values.append(current)  # a design file may hold a value that is not on offer
            options = [(value, block.show_setting(param.name, value)) for value in values]
            choice.offer(options, current)
            choice.setMinimumWidth(choice.sizeHint().width())  # or else take a line of its own

        self._updaters.append(update)
        return choice

    def _usual_values(self, param: Param) -> list[Any]:
        if param.kind == "label":
            return [None, *self._classes]
        if param.name == "rule" and self.session.problem:
            return [name for name in param.choices if RULES[name].suits(len(self._classes))]
        return list(param.choices)

    def _add_weights(self, vote: Block) -> None:
        by_class = any(len(member.weight) > 1 for member in vote.members)
        if self._classes:
            switch = partial(self._switch_weights_by_class, vote.uid)
            self.editors["by_class"] = tick_box("A weight for each class", by_class, switch)
            self._rows.addRow(self.editors["by_class"])

        titles = self.session.design.titles(self.session.task)
        for position, member in enumerate(vote.members):
            title = titles[member.uid]
            captions = [title]
            if by_class:
                self._rows.addRow(ElidedLabel(title, "heading"))
                captions = self._classes[: len(member.weight)]
            for class_index, caption in enumerate(captions):
                name = f"Weight of {title}, {caption}"
                box = self._weight_box(name, vote.uid, position=position, class_index=class_index)
                self._rows.addRow(_caption_for(box, caption), box)

    def _switch_weights_by_class(self, vote_uid: str, by_class: bool) -> None:
        count = len(self._classes) if by_class else 1
        self.session.edit_block(
            "Change weights", vote_uid, lambda vote: _with_even_weights(vote, count)
        )

    def _weight_box(
        self, name: str, vote_uid: str, *, position: int, class_index: int
    ) -> NumberBox:
        def reweigh(vote: Block, value: float) -> Block:
            member = vote.members[position]
            weight = (*member.weight[:class_index], value, *member.weight[class_index + 1 :])
            return vote.with_weights({member.uid: weight})

        def change(value: float) -> None:
            gesture = (vote_uid, position, class_index)
            self.session.edit_block(
                "Change weight", vote_uid, lambda vote: reweigh(vote, value), gesture
            )

        def update(vote: Block) -> None:
            box.show_value(vote.members[position].weight[class_index])

        box = NumberBox(name, 0, LARGEST_WEIGHT, change)
        self._updaters.append(update)
        return box
