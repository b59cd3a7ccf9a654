"""The form for dropping repeated rows."""

from __future__ import annotations

from functools import partial

from workbench.data.new_steps import repeats_step
from workbench.model.insight.data.steps.draft import StepMaker
from workbench.model.insight.data.steps.value_counts import uncounted
from workbench.ui.dialogs.steps.form import Form, FormContext
from workbench.ui.views.steps.tick_list import TickList
from workbench.ui.widgets import boxed, column, label, row
from workbench.ui.widgets.switch import Switch

EVERY = "every"
SOME = "some"
HOW = "A row is left out if it is the same as an earlier one in"
ADVICE = "The first of each kind stays. An id or a row number makes every row differ."


class RepeatsForm(Form):
    def __init__(self, context: FormContext, *, columns: tuple[str, ...] = ()) -> None:
        super().__init__(context)
        self.way = Switch({EVERY: "every column", SOME: "the columns that I tick"}, self._show_way)
        self.ticks = TickList("Column", context.background)
        self.ticks.offer(partial(uncounted, [*context.table.by_name, *columns]), columns)
        self.ticks.changed.connect(self.changed)
        self._spring = boxed(column(None))
        layout = column(
            label(HOW, wrap=True),
            row(self.way, None),
            label(ADVICE, "muted", wrap=True),
            (self.ticks, 1),
            (self._spring, 1),
        )
        self.setLayout(layout)
        self.way.choose(SOME if columns else EVERY)

    def still_needed(self) -> str:
        return "Tick some columns." if self.way.value == SOME and not self.ticks.ticked else ""

    def step_maker(self) -> StepMaker:
        return partial(repeats_step, self.ticks.ticked if self.way.value == SOME else ())

    def _show_way(self) -> None:
        self.ticks.setVisible(self.way.value == SOME)
        self._spring.setVisible(self.way.value == EVERY)
        self.changed.emit()
