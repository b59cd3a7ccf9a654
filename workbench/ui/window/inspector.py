"""The selected block's settings, built from the catalogue."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QFormLayout, QFrame, QWidget

from workbench.controller.session import Session
from workbench.model.design.blocks.spec import Param
from workbench.model.design.design import Block
from workbench.runtime.rules import RULES
from workbench.ui.widgets import (
    Choice,
    ElidedLabel,
    NumberBox,
    boxed,
    button,
    column,
    label,
    replace_content,
    row,
    scrolling,
    tick_box,
    tip,
)


class Inspector(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("card")
        self.session, self.advanced = session, False
        self.shape: object = None
        self.editors: dict[str, QWidget] = {}
        self.updaters: list[Callable[[Block], None]] = []
        self.title, self.area = ElidedLabel("", "heading"), scrolling()
        self.reset = button(
            "Reset", self._reset, "link", "Put this block's settings back to their defaults"
        )
        self.help = label("", "help", wrap=True)
        self.help.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.help.setMinimumHeight(3 * self.fontMetrics().lineSpacing() + 8)
        self.setLayout(
            column(row((self.title, 1), self.reset), (self.area, 1), self.help, margin=10)
        )
        self.setMinimumWidth(265)
        for signal in (session.edited, session.block_selected, session.problem_changed):
            signal.connect(self.refresh)
        self.refresh()

    def _reset(self) -> None:
        if block := self.session.block:
            self.session.edit_block(
                "Reset settings", block.uid, lambda block: replace(block, params={})
            )

    def _toggle_advanced(self) -> None:
        self.advanced = not self.advanced
        self.refresh()
        self.editors["advanced"].setFocus()

    def refresh(self) -> None:
        session, block = self.session, self.session.block
        titles = session.design.titles(session.task)
        self.title.setText(titles[block.uid] if block else "Settings")
        self.reset.setEnabled(bool(block and block.params))
        classes = session.problem.class_names if session.problem else []
        weights = (
            [(m.uid, titles[m.uid], len(m.weight)) for m in block.members]
            if block and block.params.get("weights") == "manual"
            else None
        )
        shape = block and (
            block.uid,
            session.task,
            list(block.settings(session.task)),
            self.advanced,
            classes,
            weights,
        )
        if shape != self.shape or self.area.widget() is None:
            focused = next(
                (name for name, editor in self.editors.items() if editor.hasFocus()), None
            )
            self.shape = shape
            self._build(block, classes)
            if focused in self.editors:
                self.editors[focused].setFocus()
        for update in self.updaters if block else ():
            update(block)  # type: ignore[arg-type]

    def _build(self, block: Block | None, classes: list[str]) -> None:
        form = QFormLayout(
            verticalSpacing=5, fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow
        )
        form.setContentsMargins(0, 0, 2, 0)
        self.editors, self.updaters = {}, []
        self.help.setText(
            block.spec.help if block else "Select a block in the design to change its settings."
        )
        params = (
            [block.spec.param(name) for name in block.settings(self.session.task)] if block else []
        )
        for param in sorted(params, key=lambda param: param.advanced):
            if param.advanced and "advanced" not in self.editors:
                self.editors["advanced"] = button(
                    "▾ Advanced" if self.advanced else "▸ Advanced", self._toggle_advanced, "link"
                )
                form.addRow(row(self.editors["advanced"], None))
            if block and (self.advanced or not param.advanced):
                editor = self.editors[param.name] = self._editor(block.uid, param, classes)
                editor.setToolTip(tip(param.help))
                editor.setProperty("help", f"{param.title}: {param.help}")
                editor.installEventFilter(self)
                form.addRow(label(param.title), editor)
        if block and block.params.get("weights") == "manual":
            self._add_weights(form, block, classes)
        replace_content(self.area, boxed(form))

    def _editor(self, uid: str, param: Param, classes: list[str]) -> QWidget:
        session = self.session

        def change(value: Any) -> None:
            gesture = (uid, param.name) if param.kind in ("int", "float") else None
            session.edit_block(
                f"Change {param.title.lower()}",
                uid,
                lambda b: b.with_params(**{param.name: value}),
                gesture,
            )
            if param.name == "rule":
                self.help.setText(f"{RULES[value].title}: {RULES[value].help}")

        def value_in(block: Block) -> Any:
            return block.settings(session.task)[param.name]

        if param.kind in ("int", "float"):
            box = NumberBox(
                param.title, param.low, param.high, change, param.kind == "int", param.none
            )
            self.updaters.append(lambda block: box.show_value(value_in(block)))
            return box
        if param.kind == "bool":
            check = tick_box("", clicked=change)
            check.setAccessibleName(param.title)
            self.updaters.append(lambda block: check.setChecked(value_in(block)))
            return check
        choice = Choice(param.title, change, characters=6)
        offered: list[Any] = [None, *classes] if param.kind == "label" else list(param.choices)
        if param.name == "rule" and session.problem:
            offered = [name for name in offered if RULES[name].suits(len(classes))]

        def update(block: Block) -> None:
            value = value_in(block)
            values = (
                offered
                if any(value == each and type(value) is type(each) for each in offered)
                else [*offered, value]
            )
            choice.offer(((each, block.show_setting(param.name, each)) for each in values), value)

        self.updaters.append(update)
        return choice

    def _add_weights(self, form: QFormLayout, vote: Block, classes: list[str]) -> None:
        by_class = any(len(member.weight) > 1 for member in vote.members)

        def reshape(wanted: bool) -> None:
            def each(member: Block) -> Block:
                return replace(
                    member,
                    weight=(sum(member.weight) / len(member.weight),)
                    * (len(classes) if wanted else 1),
                )

            self.session.edit_block(
                "Change weights",
                vote.uid,
                lambda block: replace(block, members=tuple(map(each, block.members))),
            )

        if classes:
            self.editors["by_class"] = tick_box("A weight for each class", by_class, reshape)
            form.addRow(self.editors["by_class"])
        titles = self.session.design.titles(self.session.task)
        for position, member in enumerate(vote.members):
            title = titles[member.uid]
            if by_class:
                form.addRow(ElidedLabel(title, "heading"))
            for at, name in enumerate(classes[: len(member.weight)] if by_class else [title]):
                form.addRow(
                    ElidedLabel(name),
                    self._weight_box(vote.uid, position, at, f"Weight of {title}, {name}"),
                )

    def _weight_box(self, uid: str, position: int, at: int, name: str) -> NumberBox:
        def change(value: float) -> None:
            def reweigh(vote: Block) -> Block:
                member = vote.members[position]
                weight = (*member.weight[:at], value, *member.weight[at + 1 :])
                return vote.with_weights({member.uid: weight})

            self.session.edit_block("Change weight", uid, reweigh, (uid, position, at))

        box = NumberBox(name, 0, 1_000_000, change)
        self.updaters.append(lambda vote: box.show_value(vote.members[position].weight[at]))
        return box

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn:
            self.help.setText(watched.property("help"))
        return False
