"""The bar that reads left to right as the job does: data, target, check, train, export."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QMenu, QPushButton, QToolBar

from workbench.controller.trainer import Trainer
from workbench.data.preparation import standing_notices
from workbench.model.problem.column_choices import with_target
from workbench.model.problem.setup import Setup
from workbench.model.problem.tasks import CLASSES, NUMBERS
from workbench.runtime.errors import counted
from workbench.ui.dialogs.settings import CheckBy, HoldOut
from workbench.ui.dialogs.target_options import TargetOptions, TargetScale
from workbench.ui.widgets import Choice, ElidedLabel, boxed, button, label, row

# What "Check by" offers: numbers of folds, which apply at once, and ways into the dialog.
QUICK_CHECKS = {5: "5 folds", 10: "10 folds", 1: "One hold-out"}
DIALOG_CHECKS = {
    HoldOut.GROUP: "By group…",
    HoldOut.TIME: "In time order…",
    "more": "Final test and more…",
}
CUSTOM_CHECK = "custom"  # what the dialog has set, where that is no quick check
TARGET_OPTIONS = "options"  # among the tasks, the way into the dialog
NUMBER_TITLES = {
    TargetScale.PLAIN: "a number",
    TargetScale.LOG: "on log scale",
    TargetScale.RATE: "as a rate",
}
FACT_SEPARATOR = " · "
OUTPUTS = ("score", "export", "report")  # a narrow window has these in one menu
ROOM_FOR_NAME = 130  # of the table, which comes before their buttons


class Facts(ElidedLabel):
    """Drops whole facts from its end, since half a word tells nothing."""

    def shortened(self) -> str:
        shown = super().shortened()
        if shown == self.text():
            return shown
        return shown.rpartition(FACT_SEPARATOR)[0]


def _button_for(action: QAction, text: str, style: str = "") -> QPushButton:
    keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    control = button(text, action.trigger, style, hint=f"{action.toolTip()} ({keys})")
    control.setAccessibleName(action.toolTip())
    # A click leaves the focus where the user was working.
    control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    control.setEnabled(action.isEnabled())
    action.enabledChanged.connect(control.setEnabled)
    return control


def _custom_check_title(setup: Setup) -> str:
    if setup.group:
        return f"groups: {setup.group}"
    if setup.time:
        return f"time: {setup.time}"
    return "" if setup.folds in QUICK_CHECKS else f"{setup.folds} folds"


class Toolbar(QToolBar):
    def __init__(self, trainer: Trainer, actions: dict[str, QAction]) -> None:
        super().__init__("Toolbar", movable=False)
        self.setObjectName("toolbar")
        self.toggleViewAction().setVisible(False)
        self.session = trainer.session

        self.name = ElidedLabel("", "heading")
        self.name.setMaximumWidth(190)
        self.facts = Facts("", "muted")
        self.target = Choice("The column to predict", self._retarget, characters=12)
        self.task = Choice(
            "Whether the target is a class or an amount", self._change_task, characters=9
        )
        self.check = Choice("How scores are checked", self._change_check, characters=10)
        self.buttons = {
            "open": _button_for(actions["open"], "Open data…"),
            "train": _button_for(actions["train"], "▶  Train", "primary"),
            "stop": _button_for(actions["stop"], "■  Stop"),
            "score": _button_for(actions["score"], "Score a file…"),
            "export": _button_for(actions["export"], "Export…"),
            "report": _button_for(actions["report"], "Report…"),
        }
        self.outputs = self._outputs_button(actions)
        self._check_label = label("Check by", "muted")
        open_button, *later_buttons = self.buttons.values()
        layout = row(
            open_button,
            self.name,
            (self.facts, 1),
            label("Predict", "muted"),
            self.target,
            self.task,
            self._check_label,
            self.check,
            *later_buttons,
            self.outputs,
            spacing=6,
        )
        content = boxed(layout)
        self.addWidget(content)
        self._set_narrow(False)
        self._full_width = layout.minimumSize().width() + ROOM_FOR_NAME
        self._set_narrow(True)
        content.setMinimumWidth(layout.minimumSize().width())

        self.session.edited.connect(self.refresh)
        self.session.prepared.connect(self.refresh)
        self.session.problem_changed.connect(self.refresh)
        self.refresh()

    def _outputs_button(self, actions: dict[str, QAction]) -> QPushButton:
        menu = QMenu(self)
        menu.addActions([actions[name] for name in OUTPUTS])
        control = button("Export ▾", lambda: None, hint="Score a file, export or report")
        control.setMenu(menu)
        control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        control.setEnabled(actions["export"].isEnabled())
        actions["export"].enabledChanged.connect(control.setEnabled)
        return control

    def _set_narrow(self, is_narrow: bool) -> None:
        self.outputs.setVisible(is_narrow)
        self._check_label.setHidden(is_narrow)
        for name in OUTPUTS:
            self.buttons[name].setHidden(is_narrow)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._set_narrow(self.width() < self._full_width)

    def _retarget(self, name: str) -> None:
        document = self.session.document
        if name != document.setup.target:
            setup = with_target(document.setup, name)
            self.session.edit("Change the target", replace(document, setup=setup))

    def _change_task(self, task: str) -> None:
        if task == TARGET_OPTIONS:
            TargetOptions(self.window(), self.session)
        elif task == CLASSES:
            self.session.edit_setup("Change the task", task=task, exposure=None, log_target=False)
        else:
            self.session.edit_setup("Change the task", task=task)
        self.refresh()

    def _change_check(self, check: int | str) -> None:
        if check in QUICK_CHECKS:
            self.session.edit_setup(
                "Change how scores are checked", folds=check, group=None, time=None
            )
        elif check in DIALOG_CHECKS:
            hold_out = check if isinstance(check, HoldOut) else None
            CheckBy(self.window(), self.session, hold_out)
        self.refresh()

    def refresh(self) -> None:
        table = self.session.prepared_table
        setup = self.session.document.setup
        for control in (self.target, self.task, self.check):
            control.setEnabled(table is not None)
        self.name.setText(table.name if table else "")
        self.facts.setText(FACT_SEPARATOR.join(self._facts()))
        # The target is listed even while its step is broken, or another would seem to be chosen.
        names = dict.fromkeys([*table.by_name, setup.target]) if table else {}
        self.target.offer([(name, name) for name in names], setup.target)
        self._offer_tasks(setup)
        self._offer_checks(setup)

    def _offer_tasks(self, setup: Setup) -> None:
        problem = self.session.problem
        classes = "classes"
        if problem and problem.data.n_classes:
            classes = f"{problem.data.n_classes} classes"
        tasks = [
            (CLASSES, classes),
            (NUMBERS, NUMBER_TITLES[TargetScale.of(setup)]),
            (TARGET_OPTIONS, "Log scale, exposure, weights, rising…"),
        ]
        self.task.offer(tasks, setup.task or self.session.task)

    def _offer_checks(self, setup: Setup) -> None:
        checks: list[tuple[int | str, str]] = [*QUICK_CHECKS.items(), *DIALOG_CHECKS.items()]
        if title := _custom_check_title(setup):
            checks.insert(0, (CUSTOM_CHECK, title))
        self.check.offer(checks, CUSTOM_CHECK, setup.folds)

    def _facts(self) -> list[str]:
        preparation = self.session.preparation
        if preparation is None:
            return []
        table = preparation.table
        setup = self.session.document.setup
        input_count = sum(setup.is_input(column) for column in table.columns)
        rows = counted(table.rows, "row")
        if preparation.rows_left_out:
            rows = f"{table.rows - preparation.rows_left_out:,} of {rows}"
        facts = [rows, counted(input_count, "input")]
        notice_count = len(standing_notices(table, setup.steps))
        if self.session.problem:
            notice_count += len(self.session.problem.notices)
        if notice_count:
            facts.append(counted(notice_count, "notice"))
        return facts
