"""The form for a filter: a column, a test and its values, or a formula."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QStackedWidget

from workbench.data.new_steps import filter_step, plain_filter_step, tests_for
from workbench.data.table import Column
from workbench.model.insight.data.steps.draft import StepMaker
from workbench.runtime.steps import FILTER_TESTS, FormulaFilter, ValueFilter
from workbench.runtime.steps.value_filter import DATE_TEST_WORDS
from workbench.ui.dialogs.steps.form import Form, FormContext
from workbench.ui.dialogs.steps.formula_box import FormulaBox
from workbench.ui.views.steps.tick_list import TickList
from workbench.ui.widgets import Choice, boxed, column, label, row
from workbench.ui.widgets.switch import Switch

PLAIN = "plain"
FORMULA = "formula"
WAYS = {PLAIN: "Test one column", FORMULA: "Formula"}
SET_WORDS = {"is": "is one of", "is_not": "is none of"}


def _words_for(test: str, tested: Column) -> str:
    words = SET_WORDS | DATE_TEST_WORDS if tested.type == "date" else SET_WORDS
    return words.get(test, FILTER_TESTS[test].words)


class FilterForm(Form):
    def __init__(
        self, context: FormContext, *, name: str | None = None, step: ValueFilter | None = None
    ) -> None:
        super().__init__(context)
        self.way = Switch(WAYS, self._show_way)
        self.column = self.column_choice(
            context.names_where(lambda _: True),
            lambda _: self._follow_column(self.ticks.ticked if self._was_lost else ()),
            step.column if step else name,
        )
        self.test = Choice("Test", lambda _: self._show_values())
        self.value = self.text_box("Value")
        self.second_value = self.text_box("Second value")
        self._and = label("and")
        self.ticks = TickList("Value", context.background)
        self.ticks.changed.connect(self.changed)
        self.formula = FormulaBox(self, example='AND([age] >= 18, [country] <> "test")')
        self._was_lost = False
        self._spring = boxed(column(None))
        plain = column(
            row((self.column, 1), self.test),
            row(self.value, self._and, self.second_value),
            (self.ticks, 1),
            (self._spring, 1),
        )
        self.pages = QStackedWidget()
        self.pages.addWidget(boxed(plain))
        self.pages.addWidget(self.formula)
        title = label("Keep the rows where")
        self.setLayout(column(row(self.way, None), title, (self.pages, 1), spacing=8))
        self.setFocusProxy(self.column)
        if step is None:
            self._follow_column(())
        else:
            self._show_step(step)

    def show_formula(self, step: FormulaFilter) -> None:
        self.formula.edit.set_formula(step.text)
        self.way.choose(FORMULA)

    def typed_formula(self) -> str:
        return self.formula.text

    def still_needed(self) -> str:
        if self.way.value == FORMULA:
            return "" if self.formula.text.strip() else "Type a test that the rows must pass."
        if FILTER_TESTS[self.test.value].n_values is None:
            return "" if self.ticks.ticked else "Tick some values."
        return "" if all(value.strip() for value in self._values()) else "Type the value."

    def step_maker(self) -> StepMaker:
        if self.way.value == FORMULA:
            return partial(filter_step, self.formula.text)
        return partial(plain_filter_step, self.column.value, self.test.value, self._values())

    def shows_at_place(self, fault: str, place: tuple[int, int] | None) -> bool:
        return self.formula.shows_at_place(fault, place if self.way.value == FORMULA else None)

    def _values(self) -> Sequence[str]:
        count = FILTER_TESTS[self.test.value].n_values
        if count is None:
            return self.ticks.ticked
        return (self.value.text(), self.second_value.text())[:count]

    def _show_step(self, step: ValueFilter) -> None:
        is_set = FILTER_TESTS[step.test].n_values is None
        if not is_set:
            for box, value in zip((self.value, self.second_value), step.values, strict=False):
                box.setText(value)
        self._follow_column(step.values if is_set else (), test=step.test)

    def _follow_column(self, ticked: Sequence[str], *, test: str | None = None) -> None:
        """A step whose column has gone keeps its test and values for the one that is chosen."""
        tested = self.context.table.by_name.get(self.column.value)
        if tested is None:
            self.test.offer([(key, each.words) for key, each in FILTER_TESTS.items()], test)
        else:
            test = self.test.value if self._was_lost else test
            options = [(key, _words_for(key, tested)) for key in tests_for(tested)]
            self.test.offer(options, test, "is" if tested.is_coded else "at_least")
        self._was_lost = tested is None
        self.ticks.offer(self.context.counter(self.column.value, ticked), ticked)
        self._show_values()

    def _show_values(self) -> None:
        count = FILTER_TESTS[self.test.value].n_values
        self.ticks.setVisible(count is None)
        self._spring.setVisible(count is not None)
        self.value.setVisible(bool(count))
        self._and.setVisible(count == 2)
        self.second_value.setVisible(count == 2)
        self.changed.emit()

    def _show_way(self) -> None:
        self.pages.setCurrentIndex(list(WAYS).index(self.way.value))
        self.setFocusProxy(self.formula if self.way.value == FORMULA else self.column)
        self.setFocus()
        self.changed.emit()
