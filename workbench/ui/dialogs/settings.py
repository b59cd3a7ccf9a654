"""Preferences, and the choice of how scores are checked."""

from __future__ import annotations

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from workbench.controller.session import Session
from workbench.model.problem.problem import MOST_FOLDS
from workbench.ui.dialogs.messages import Dialog
from workbench.ui.widgets import Choice, NumberBox, button, column, label, row, tick_box

THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}
DEFAULT_BUDGET = 30
WAYS = {
    "random": ("Random rows", "Each fold gets an even share of every class."),
    "group": (
        "Groups",
        "Rows with the same value stay together. Use it when one customer, patient or site has several rows.",
    ),
    "time": (
        "Time order",
        "Every model learns from earlier rows and is scored on later ones, as it will be in use.",
    ),
}


def budget(settings: QSettings) -> float:
    return float(settings.value("budget", DEFAULT_BUDGET, float))  # type: ignore[arg-type]


class Preferences(Dialog):
    def __init__(self, parent: QWidget, settings: QSettings) -> None:
        super().__init__(parent, "Preferences")
        self.theme = Choice("Theme", lambda name: settings.setValue("theme", name))
        self.theme.offer(THEMES.items(), settings.value("theme", "system"))
        self.budget = NumberBox(
            "Seconds for a search",
            2,
            86_400,
            lambda seconds: settings.setValue("budget", seconds),
            whole=True,
        )
        self.budget.show_value(budget(settings))
        self.scheduler = QLineEdit(
            str(settings.value("scheduler", "")), placeholderText="None: train on this computer"
        )
        self.scheduler.setAccessibleName("Dask scheduler")
        self.scheduler.textChanged.connect(
            lambda text: settings.setValue("scheduler", text.strip())
        )
        form = QFormLayout()
        for control in (self.theme, self.budget, self.scheduler):
            form.addRow(control.accessibleName(), control)
        note = label(
            "A scheduler's address looks like tcp://127.0.0.1:8786. Your data is sent to it.",
            "muted",
            wrap=True,
        )
        self.present(
            column(form, note, row(None, button("Close", self.accept, "primary")), spacing=10), 440
        )


class CheckBy(Dialog):
    def __init__(self, parent: QWidget, session: Session, way: str | None = None) -> None:
        super().__init__(parent, "How scores are checked")
        self.session, setup = session, session.document.setup
        self.way, self.column = (
            Choice("Hold out by", self._offer_columns),
            Choice("Column", lambda _: None, characters=18),
        )
        self.way.offer(
            ((name, title) for name, (title, _) in WAYS.items()),
            way or ("group" if setup.group else "time" if setup.time else "random"),
        )
        self.folds = NumberBox(
            "Folds (1 is a single hold-out)", 1, MOST_FOLDS, lambda _: None, whole=True
        )
        self.seed = NumberBox("Seed of the random draws", 0, 10**7, lambda _: None, whole=True)
        self.folds.show_value(setup.folds)
        self.seed.show_value(setup.seed)
        self.hide_test, self.help = (
            tick_box("Set a fifth of the rows aside as a final test", setup.hide_test),
            label("", "muted", wrap=True),
        )
        self.go = button("Use this", self.accept, "primary")
        self.go.setDefault(True)
        form = QFormLayout()
        for control in (self.way, self.column, self.folds, self.seed):
            form.addRow(control.accessibleName(), control)
        why = label(
            "Trying many designs also overfits. The final test stays hidden in Results until you ask for it.",
            "muted",
            wrap=True,
        )
        self.accepted.connect(self._apply)
        self._offer_columns()
        self.present(
            column(
                form,
                self.help,
                self.hide_test,
                why,
                row(None, button("Cancel", self.reject), self.go),
                spacing=10,
            ),
            470,
        )

    def _offer_columns(self, *_: object) -> None:
        table, setup, way = self.session.document.table, self.session.document.setup, self.way.value
        columns = [
            c
            for c in (table.columns if table and way != "random" else ())
            if c.name != setup.target and not (way == "time" and c.is_coded)
        ]
        dates = [each.name for each in columns if each.type == "date" and way == "time"]
        self.column.offer(
            ((each.name, each.name) for each in columns), setup.group or setup.time, *dates
        )
        self.column.setEnabled(bool(columns))
        self.go.setEnabled(way == "random" or bool(columns))
        self.help.setText(WAYS[way][1])

    def _apply(self) -> None:
        by = {
            way: self.column.value if self.way.value == way else None for way in ("group", "time")
        }
        numbers = {"folds": int(self.folds.value()), "seed": int(self.seed.value())}
        self.session.edit_setup(
            "Change how scores are checked", hide_test=self.hide_test.isChecked(), **numbers, **by
        )
