"""What else is known about the target: its scale, row weights, and which way it moves."""

from __future__ import annotations

from enum import StrEnum
from functools import partial

from PySide6.QtWidgets import QFormLayout, QWidget

from workbench.controller.session import Session
from workbench.data.table import Column
from workbench.model.problem.directions import can_have_direction
from workbench.model.problem.setup import Setup
from workbench.model.problem.tasks import NUMBERS
from workbench.ui.dialogs.messages import Dialog
from workbench.ui.views.tables.field_view import FieldView
from workbench.ui.views.tables.fields import Field, text_field
from workbench.ui.widgets import Choice, button, column, label, row

WEIGHT_HELP = "A row of weight 2 counts as two rows, in training and in the scores."
DIRECTION_HELP = (
    "Promise that {prediction} only rises, or only falls, as a column grows. "
    "A model that cannot keep the promise says so before training."
)
NO_DIRECTIONS = "This needs a number or a date as input, and a target of numbers or two classes."
LEAST_DIRECTIONS_HEIGHT = 100  # the list gives way when the row for an exposure appears
DIRECTION_WIDTH = 125
HELP_LINES = 2


class TargetScale(StrEnum):
    """What the blocks learn."""

    PLAIN = "plain"
    LOG = "log"
    RATE = "rate"

    @classmethod
    def of(cls, setup: Setup) -> TargetScale:
        if setup.exposure:
            return cls.RATE
        return cls.LOG if setup.log_target else cls.PLAIN


SCALE_TITLES = {
    TargetScale.PLAIN: "As it is",
    TargetScale.LOG: "On a log scale",
    TargetScale.RATE: "As a rate per exposure",
}
SCALE_HELP = {
    TargetScale.PLAIN: "Right for classes, and for most numbers.",
    TargetScale.LOG: (
        "For prices and other amounts with a long tail. "
        "Predictions and scores stay in the target's own units."
    ),
    TargetScale.RATE: (
        "For counts or amounts that grow with time or size, such as claims per year insured. "
        "A prediction is the rate × the row's exposure."
    ),
}


class TargetOptions(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        setup = session.document.setup
        super().__init__(parent, f"More about “{setup.target}”")
        self.session = session
        self._directions = dict.fromkeys(setup.rising, "rising")
        self._directions |= dict.fromkeys(setup.falling, "falling")
        self._columns = self._other_columns()
        names = [(column.name, column.name) for column in self._columns if column.type == "number"]

        self.scale = Choice("Learn it", lambda _: self._refresh())
        self.scale.offer(self._scales().items(), TargetScale.of(setup))
        self.exposure = Choice("Exposure", lambda _: self._refresh(), characters=18)
        self.exposure.offer([(None, "Choose a column"), *names], setup.exposure)
        self.scale_help = label("", "muted", wrap=True)
        self.scale_help.setMinimumHeight(HELP_LINES * self.fontMetrics().lineSpacing())
        self.weight = Choice("Row weights", lambda _: self._refresh(), characters=18)
        self.weight.offer([(None, "None: every row counts once"), *names], setup.weight)
        self.direction_help = label("", "muted", wrap=True)
        self.directions = FieldView("Rising and falling columns", stretch=0)
        self.directions.setMinimumHeight(LEAST_DIRECTIONS_HEIGHT)
        self.go = button("Use this", self.accept, "primary")
        self.go.setDefault(True)
        self.accepted.connect(self._apply)

        self._form = QFormLayout()
        self._form.addRow(self.scale.accessibleName(), self.scale)
        self._form.addRow(self.exposure.accessibleName(), self.exposure)
        self._form.addRow(self.scale_help)
        self._form.addRow(self.weight.accessibleName(), self.weight)
        self._form.addRow(label(WEIGHT_HELP, "muted", wrap=True))
        self._refresh()
        layout = column(
            self._form,
            label("Rising and falling columns", "heading"),
            self.direction_help,
            (self.directions, 1),
            row(None, button("Cancel", self.reject), self.go),
            spacing=8,
        )
        self.present(layout, width=520, height=470)

    def _other_columns(self) -> list[Column]:
        table = self.session.prepared_table
        target = self.session.document.setup.target
        columns = table.columns if table else ()
        return [column for column in columns if column.name != target]

    def _scales(self) -> dict[TargetScale, str]:
        """Counts of 0, 1 and 2 are taken for classes until they have an exposure."""
        table = self.session.prepared_table
        target = table.by_name.get(self.session.document.setup.target) if table else None
        if target is not None and target.is_coded:
            return {TargetScale.PLAIN: SCALE_TITLES[TargetScale.PLAIN]}
        return SCALE_TITLES

    @property
    def _chosen_exposure(self) -> str | None:
        return self.exposure.value if self.scale.value is TargetScale.RATE else None

    def _steerable_names(self) -> list[str]:
        """The inputs that have an order, and any other that has a direction to be taken back."""
        setup = self.session.document.setup
        problem = self.session.problem
        has_many_classes = problem is not None and problem.data.n_classes > 2
        names = []
        if self.scale.value is not TargetScale.PLAIN or not has_many_classes:
            inputs = [column for column in self._columns if setup.is_input(column)]
            names = [column.name for column in inputs if can_have_direction(column)]
        no_inputs = (self.weight.value, self._chosen_exposure)
        offered = dict.fromkeys([*names, *setup.rising, *setup.falling])
        return [name for name in offered if name not in no_inputs]

    def _prediction_in_words(self) -> str:
        problem = self.session.problem
        if (
            problem is None
            or not problem.data.n_classes
            or self.scale.value is not TargetScale.PLAIN
        ):
            return "the prediction"
        return f"the chance of “{problem.class_names[problem.positive]}”"

    def _refresh(self) -> None:
        scale = self.scale.value
        self._form.setRowVisible(self.exposure, scale is TargetScale.RATE)
        self.scale_help.setText(SCALE_HELP[scale])
        self.go.setEnabled(scale is not TargetScale.RATE or self.exposure.value is not None)
        names = self._steerable_names()
        promise = DIRECTION_HELP.format(prediction=self._prediction_in_words())
        self.direction_help.setText(promise if names else NO_DIRECTIONS)
        self.directions.setEnabled(bool(names))
        fields = [
            text_field("As this grows", names),
            self._direction_field("It only rises", "rising", names),
            self._direction_field("It only falls", "falling", names),
        ]
        self.directions.show_items(fields, len(names))

    def _direction_field(self, title: str, direction: str, names: list[str]) -> Field:
        return Field(
            title,
            lambda _: "",
            checked=lambda item: self._directions.get(names[item]) == direction,
            edit=partial(self._set_direction, direction, names),
            width=DIRECTION_WIDTH,
        )

    def _set_direction(self, direction: str, names: list[str], item: int, is_ticked: bool) -> None:
        self._directions[names[item]] = direction if is_ticked else ""
        self._refresh()

    def _named(self, direction: str) -> tuple[str, ...]:
        names = self._steerable_names()
        return tuple(name for name in names if self._directions.get(name) == direction)

    def _apply(self) -> None:
        scale = self.scale.value
        task = self.session.document.setup.task
        if scale is not TargetScale.PLAIN and self.session.task != NUMBERS:
            task = NUMBERS
        self.session.edit_setup(
            "Change how the target is learned",
            task=task,
            log_target=scale is TargetScale.LOG,
            exposure=self._chosen_exposure,
            weight=self.weight.value,
            rising=self._named("rising"),
            falling=self._named("falling"),
        )
