"""Preferences, and the choice of how scores are checked."""

from __future__ import annotations

from enum import StrEnum
from typing import cast

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from workbench.controller.home import chosen_scheduler, chosen_theme
from workbench.controller.session import Session
from workbench.data.table import Column
from workbench.model.problem.folds import MOST_FOLDS
from workbench.model.problem.setup import Setup
from workbench.ui.dialogs.messages import Dialog
from workbench.ui.widgets import Choice, button, column, label, row, tick_box
from workbench.ui.widgets.number_box import NumberBox

THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}
DEFAULT_BUDGET_SECONDS = 30
SHORTEST_BUDGET_SECONDS = 2
LONGEST_BUDGET_SECONDS = 86_400
LARGEST_SEED = 10**7
SCHEDULER_NOTE = "A scheduler's address looks like tcp://127.0.0.1:8786. Your data is sent to it."
FINAL_TEST_NOTE = (
    "Trying many designs also overfits. "
    "The final test stays hidden in Results until you ask for it."
)


class HoldOut(StrEnum):
    """How the rows that score a model are chosen."""

    RANDOM = "random"
    GROUP = "group"
    TIME = "time"

    @classmethod
    def of(cls, setup: Setup) -> HoldOut:
        if setup.group:
            return cls.GROUP
        return cls.TIME if setup.time else cls.RANDOM


HOLD_OUT_TITLES = {
    HoldOut.RANDOM: "Random rows",
    HoldOut.GROUP: "Groups",
    HoldOut.TIME: "Time order",
}
HOLD_OUT_HELP = {
    HoldOut.RANDOM: "Each fold gets an even share of every class.",
    HoldOut.GROUP: (
        "Rows with the same value stay together. "
        "Use it when one customer, patient or site has several rows."
    ),
    HoldOut.TIME: (
        "Every model learns from earlier rows and is scored on later ones, as it will be in use."
    ),
}


def search_budget(settings: QSettings) -> float:
    """In seconds."""
    return cast(float, settings.value("budget", DEFAULT_BUDGET_SECONDS, float))


def _form(*controls: QWidget) -> QFormLayout:
    form = QFormLayout()
    for control in controls:
        form.addRow(control.accessibleName(), control)
    return form


class Preferences(Dialog):
    """Each change is stored at once."""

    def __init__(self, parent: QWidget, settings: QSettings) -> None:
        super().__init__(parent, "Preferences")
        self.theme = Choice("Theme", lambda name: settings.setValue("theme", name))
        self.theme.offer(THEMES.items(), chosen_theme(settings))

        self.budget = NumberBox(
            "Seconds for a search",
            low=SHORTEST_BUDGET_SECONDS,
            high=LONGEST_BUDGET_SECONDS,
            changed=lambda seconds: settings.setValue("budget", seconds),
            whole=True,
        )
        self.budget.show_value(search_budget(settings))

        self.scheduler = QLineEdit(chosen_scheduler(settings))
        self.scheduler.setPlaceholderText("None: train on this computer")
        self.scheduler.setAccessibleName("Dask scheduler")
        self.scheduler.textChanged.connect(
            lambda text: settings.setValue("scheduler", text.strip())
        )

        layout = column(
            _form(self.theme, self.budget, self.scheduler),
            label(SCHEDULER_NOTE, "muted", wrap=True),
            row(None, button("Close", self.accept, "primary")),
            spacing=10,
        )
        self.present(layout, width=440)


class CheckBy(Dialog):
    """Opens on `hold_out` if that is given, and otherwise on the way in use."""

    def __init__(self, parent: QWidget, session: Session, hold_out: HoldOut | None = None) -> None:
        super().__init__(parent, "How scores are checked")
        self.session = session
        setup = session.document.setup

        self.hold_out = Choice("Hold out by", lambda _: self._offer_columns())
        self.hold_out.offer(HOLD_OUT_TITLES.items(), hold_out or HoldOut.of(setup))
        self.column = Choice("Column", characters=18)
        self.folds = NumberBox("Folds (1 is a single hold-out)", low=1, high=MOST_FOLDS, whole=True)
        self.folds.show_value(setup.folds)
        self.seed = NumberBox("Seed of the random draws", low=0, high=LARGEST_SEED, whole=True)
        self.seed.show_value(setup.seed)
        self.help = label("", "muted", wrap=True)
        self.hide_test = tick_box("Set a fifth of the rows aside as a final test", setup.hide_test)
        self.go = button("Use this", self.accept, "primary")
        self.go.setDefault(True)
        self.accepted.connect(self._apply)
        self._offer_columns()

        layout = column(
            _form(self.hold_out, self.column, self.folds, self.seed),
            self.help,
            self.hide_test,
            label(FINAL_TEST_NOTE, "muted", wrap=True),
            row(None, button("Cancel", self.reject), self.go),
            spacing=10,
        )
        self.present(layout, width=470)

    def _usable_columns(self, hold_out: HoldOut) -> list[Column]:
        table = self.session.prepared_table
        if table is None or hold_out is HoldOut.RANDOM:
            return []
        target = self.session.document.setup.target
        others = [column for column in table.columns if column.name != target]
        if hold_out is HoldOut.TIME:
            return [column for column in others if not column.is_coded]
        return others

    def _offer_columns(self) -> None:
        setup = self.session.document.setup
        hold_out = self.hold_out.value
        columns = self._usable_columns(hold_out)
        preferred = [setup.group or setup.time]
        if hold_out is HoldOut.TIME:
            preferred += [column.name for column in columns if column.type == "date"]
        self.column.offer([(column.name, column.name) for column in columns], *preferred)
        self.column.setEnabled(bool(columns))
        self.go.setEnabled(hold_out is HoldOut.RANDOM or bool(columns))
        self.help.setText(HOLD_OUT_HELP[hold_out])

    def _apply(self) -> None:
        hold_out = self.hold_out.value
        self.session.edit_setup(
            "Change how scores are checked",
            group=self.column.value if hold_out is HoldOut.GROUP else None,
            time=self.column.value if hold_out is HoldOut.TIME else None,
            folds=int(self.folds.value()),
            seed=int(self.seed.value()),
            hide_test=self.hide_test.isChecked(),
        )
