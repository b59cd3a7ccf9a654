"""The form for giving several categories one name."""

from __future__ import annotations

from functools import partial

from workbench.data.new_steps import merge_step
from workbench.model.insight.data.steps.draft import StepMaker
from workbench.runtime.steps import MergeCategories
from workbench.ui.dialogs.steps.form import Form, FormContext, labelled
from workbench.ui.views.steps.tick_list import TickList
from workbench.ui.widgets import column

USUAL_NAME = "Other"


class MergeForm(Form):
    def __init__(
        self, context: FormContext, *, name: str | None = None, step: MergeCategories | None = None
    ) -> None:
        super().__init__(context)
        categories = context.names_where(lambda each: each.type == "category")
        others = context.names_where(lambda each: each.type in ("text", "number"))
        self.column = self.column_choice(
            [*categories, *others], self._column_chosen, step.column if step else name
        )
        self._was_lost = self.column.value not in context.table.by_name
        self.ticks = TickList("Value", context.background)
        self.ticks.changed.connect(self.changed)
        self.into = self.text_box("The name of the merged category", step.into if step else "")
        self.into.setPlaceholderText(USUAL_NAME)
        is_apart = step is not None and step.name != step.column
        self.name = self.text_box("Name of the new column", step.name if step and is_apart else "")
        self.name.setPlaceholderText("None: change the column itself")
        layout = column(
            labelled({"In the column": self.column}),
            (self.ticks, 1),
            labelled({"Merge them into": self.into, "New column": self.name}),
        )
        self.setLayout(layout)
        self.setFocusProxy(self.column)
        self._offer_values(step.values if step else ())

    def still_needed(self) -> str:
        return "" if self.ticks.ticked else "Tick the values to merge."

    def step_maker(self) -> StepMaker:
        return partial(
            merge_step,
            self.column.value,
            self.ticks.ticked,
            self.into.text().strip() or USUAL_NAME,
            name=self.name.text().strip() or None,
        )

    def _column_chosen(self, name: str) -> None:
        """A step whose column has gone keeps its ticks for the one that is chosen."""
        self._offer_values(self.ticks.ticked if self._was_lost else ())
        self._was_lost = name not in self.context.table.by_name
        self.changed.emit()

    def _offer_values(self, ticked: tuple[str, ...]) -> None:
        self.ticks.offer(self.context.counter(self.column.value, ticked), ticked)
