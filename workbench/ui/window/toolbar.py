"""The bar that reads left to right as the job does: data, target, check, train, hand on."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QPushButton, QToolBar

from workbench.controller.trainer import Trainer
from workbench.model.problem.tasks import CLASSES, NUMBERS
from workbench.runtime.errors import counted
from workbench.ui.dialogs.settings import CheckBy
from workbench.ui.widgets import Choice, ElidedLabel, boxed, button, label, row

QUICK_CHECKS = {5: "5 folds", 10: "10 folds", 1: "One hold-out"}
OTHER_CHECKS = {"group": "By group…", "time": "In time order…", "more": "Final test and more…"}


class Facts(ElidedLabel):
    """Drops whole facts from its end, since half a word tells nothing."""

    def shortened(self) -> str:
        shown = super().shortened()
        return shown if shown == self.text() else shown.rsplit(" · ", 1)[0]


class Toolbar(QToolBar):
    def __init__(self, trainer: Trainer, actions: dict[str, QAction]) -> None:
        super().__init__("Toolbar", movable=False)
        self.setObjectName("toolbar")
        self.toggleViewAction().setVisible(False)
        self.session = session = trainer.session
        self.name, self.facts = ElidedLabel("", "heading"), Facts("", "muted")
        self.name.setMaximumWidth(190)
        self.target = Choice("The column to predict", self._retarget, characters=15)
        self.task = Choice(
            "Whether the target is a class or an amount",
            lambda task: session.edit_setup("Change the task", task=task),
            characters=9,
        )
        self.check = Choice("How scores are checked", self._recheck, characters=10)
        texts = {
            "open": "Open data…",
            "train": "▶  Train",
            "stop": "■  Stop",
            "score": "Score a file…",
            "export": "Export…",
            "report": "Report…",
        }
        self.buttons = {
            name: self._mirror(text, actions[name], "primary" * (name == "train"))
            for name, text in texts.items()
        }
        opening, *others = self.buttons.values()
        asked = (
            label("Predict", "muted"),
            self.target,
            self.task,
            label("Check by", "muted"),
            self.check,
        )
        self.addWidget(boxed(row(opening, self.name, (self.facts, 1), *asked, *others, spacing=6)))
        session.edited.connect(self.refresh)
        session.problem_changed.connect(self.refresh)
        self.refresh()

    def _mirror(self, text: str, action: QAction, style: str) -> QPushButton:
        made = button(
            text,
            action.trigger,
            style,
            f"{action.toolTip()} ({action.shortcut().toString(action.shortcut().SequenceFormat.NativeText)})",
        )
        made.setAccessibleName(action.toolTip())
        made.setFocusPolicy(
            Qt.FocusPolicy.TabFocus
        )  # a click leaves the focus where the user was working
        made.setEnabled(action.isEnabled())
        action.enabledChanged.connect(made.setEnabled)
        return made

    def _retarget(self, name: str) -> None:
        if name != self.session.document.setup.target:
            self.session.edit_setup(
                "Change the target", target=name, task=None, positive=None, corrections=()
            )

    def _recheck(self, way: int | str) -> None:
        if way in QUICK_CHECKS:
            self.session.edit_setup(
                "Change how scores are checked", folds=way, group=None, time=None
            )
        elif way in OTHER_CHECKS:
            CheckBy(self.window(), self.session, None if way == "more" else str(way))
        self.refresh()

    def refresh(self) -> None:
        table, setup, problem = (
            self.session.document.table,
            self.session.document.setup,
            self.session.problem,
        )
        for control in (self.target, self.task, self.check):
            control.setEnabled(table is not None)
        self.name.setText(table.name if table else "")
        self.facts.setText("")
        self.target.offer(((name, name) for name in (table.by_name if table else ())), setup.target)
        classes = (
            f"{problem.data.n_classes} classes" if problem and problem.data.n_classes else "classes"
        )
        self.task.offer(
            [(CLASSES, classes), (NUMBERS, "a number")], setup.task or self.session.task
        )
        own = (
            f"{'groups' if setup.group else 'time'}: {setup.group or setup.time}"
            if setup.group or setup.time
            else ""
            if setup.folds in QUICK_CHECKS
            else f"{setup.folds} folds"
        )
        self.check.offer(
            [*[("own", own)] * bool(own), *QUICK_CHECKS.items(), *OTHER_CHECKS.items()],
            "own",
            setup.folds,
        )
        if table:
            notices = len(table.notices) + len(problem.notices if problem else ())
            facts = (
                counted(table.rows, "row"),
                counted(sum(map(setup.is_input, table.columns)), "input"),
                counted(notices, "notice"),
            )
            self.facts.setText(" · ".join(facts[: 2 + bool(notices)]))
