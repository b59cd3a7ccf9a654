"""What the forms of all steps share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QFrame, QLayout, QLineEdit, QWidget

from workbench.data.preparation import PreparedTable
from workbench.data.table import Column, Table
from workbench.model.insight.data.steps.draft import StepMaker, free_name
from workbench.model.insight.data.steps.value_counts import ValueCounts, value_counts
from workbench.model.problem.setup import Setup
from workbench.ui.views.host import Background
from workbench.ui.widgets import Choice


@dataclass(frozen=True, kw_only=True)
class FormContext:
    """What a form knows of the place of its step."""

    before: PreparedTable
    setup: Setup
    taken_names: set[str]  # of all columns but the step's own
    background: Callable[[], Background]  # gives a new lane

    @property
    def table(self) -> Table:
        return self.before.table

    def names_where(self, suits: Callable[[Column], bool]) -> list[str]:
        """Inputs come first and the target last, so that no form starts on an id or on that."""

        def rank(column: Column) -> tuple[bool, bool]:
            return column.name == self.setup.target, not self.setup.is_input(column)

        return [column.name for column in sorted(filter(suits, self.table.columns), key=rank)]

    def counter(self, name: str, also: Iterable[str] = ()) -> Callable[[], ValueCounts]:
        return partial(value_counts, self.before, name, tuple(also))


class Form(QFrame):
    changed = Signal()
    submitted = Signal()

    def __init__(self, context: FormContext) -> None:
        super().__init__()
        self.context = context
        self.setObjectName("plain")

    def still_needed(self) -> str:
        """What to fill in next. Empty once there is a step to try."""
        return ""

    def typed_formula(self) -> str:
        """What the user would have to type again."""
        return ""

    def step_maker(self) -> StepMaker:
        """It runs in the background, and so holds what was typed, never a widget."""
        raise NotImplementedError

    def shows_at_place(self, fault: str, place: tuple[int, int] | None) -> bool:
        """A form with a formula marks a fault there, and words it beneath. True if it did."""
        return False

    def text_box(self, name: str, text: str = "") -> QLineEdit:
        box = QLineEdit(text)
        box.setAccessibleName(name)
        box.textChanged.connect(self.changed)
        return box

    def column_choice(
        self, names: list[str], chosen: Callable[[str], object], wanted: str | None
    ) -> Choice:
        """The `wanted` one is listed even if it has gone, so that none is put in its place."""
        choice = Choice("Column", chosen, characters=18)
        if wanted is not None and wanted not in names:
            names = [wanted, *names]
        choice.offer([(name, name) for name in names], wanted)
        return choice


class NameBox(QLineEdit):
    """For a new column's name. Left empty, it stands for the one that it suggests."""

    def __init__(self, form: Form, name: str = "") -> None:
        super().__init__(name)
        self._taken = form.context.taken_names
        self.setAccessibleName("Name of the new column")
        self.textChanged.connect(form.changed)

    @property
    def name(self) -> str:
        return self.text().strip() or self.placeholderText()

    def suggest(self, name: str) -> None:
        self.setPlaceholderText(free_name(name, self._taken))


def labelled(parts: Mapping[str, QWidget | QLayout]) -> QFormLayout:
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    for title, part in parts.items():
        layout.addRow(title, part)
    return layout
