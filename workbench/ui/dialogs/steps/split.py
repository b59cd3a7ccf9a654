"""The form for taking one part of a column's texts."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QLayout, QWidget

from workbench.data.new_steps import split_step
from workbench.model.insight.data.steps.draft import StepMaker
from workbench.runtime.steps import SPLIT_PARTS, SplitColumn
from workbench.ui.dialogs.steps.form import Form, FormContext, NameBox, labelled
from workbench.ui.widgets import Choice, column, row
from workbench.ui.widgets.number_box import NumberBox

SEPARATORS = {" ": "spaces", ",": "a comma", ";": "a semicolon", "-": "a hyphen", "/": "a slash"}
LAST_PART = 999


class SplitForm(Form):
    def __init__(
        self, context: FormContext, *, name: str | None = None, step: SplitColumn | None = None
    ) -> None:
        super().__init__(context)
        self.column = self.column_choice(
            context.names_where(lambda each: each.is_coded),
            lambda _: self.changed.emit(),
            step.column if step else name,
        )
        self.separator = Choice("What stands between the parts", self._separator_chosen)
        self.separator.offer([*SEPARATORS.items(), (None, "something else…")], " ")
        self.other = self.text_box("What else stands between the parts")
        self.part = Choice("The part to take", lambda _: self.changed.emit())
        self.part.offer((SPLIT_PARTS | {"nth": "part number"}).items())
        self.position = NumberBox(
            "Number of the part", 1, LAST_PART, lambda _: self.changed.emit(), whole=True
        )
        self.position.setKeyboardTracking(True)
        self.position.show_value(2)
        self.name = NameBox(self)
        parts: dict[str, QWidget | QLayout] = {
            "Split": self.column,
            "At": row((self.separator, 1), (self.other, 1)),
            "Take": row((self.part, 1), (self.position, 1)),
            "New column": self.name,
        }
        self.setLayout(column(labelled(parts), None))
        self.setFocusProxy(self.column)
        if step is not None:
            self._show_step(step)
        self.changed.connect(self._follow_choices)
        self._follow_choices()

    def still_needed(self) -> str:
        if self.column.value is None:
            return "This table has no column of text to split."
        return "" if self._separator() else "Type what stands between the parts."

    def step_maker(self) -> StepMaker:
        return partial(
            split_step,
            self.name.name,
            self.column.value,
            self._separator(),
            self.part.value,
            position=int(self.position.value()) if self.part.value == "nth" else 1,
        )

    def _separator(self) -> str:
        return self.separator.value or self.other.text()

    def _show_step(self, step: SplitColumn) -> None:
        self.separator.offer(self.separator.options, step.separator, None)
        self.other.setText("" if step.separator in SEPARATORS else step.separator)
        self.part.offer(self.part.options, step.part)
        if step.part == "nth":
            self.position.show_value(step.position)
        self.name.setText(step.name)

    def _separator_chosen(self, separator: str | None) -> None:
        self.changed.emit()
        if separator is None:
            self.other.setFocus()

    def _follow_choices(self) -> None:
        is_nth = self.part.value == "nth"
        self.other.setVisible(self.separator.value is None)
        self.position.setVisible(is_nth)
        part = f"part {self.position.value():.0f}" if is_nth else self.part.value
        self.name.suggest(f"{self.column.value or 'text'} {part}")
