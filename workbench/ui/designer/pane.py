"""The designer as a whole: its canvas, its menus, and the line that says how the design stands."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QFrame, QInputDialog, QMenu, QPushButton

from workbench.controller.jobs import Job
from workbench.controller.trainer import Trainer
from workbench.model.design.blocks import CATALOGUE
from workbench.model.design.check import COSTLY, TRIAL_ROWS
from workbench.model.design.design import Place
from workbench.model.design.design_json import templates
from workbench.model.problem.problem import Problem
from workbench.model.project.samples import SAMPLES
from workbench.model.training.verdict import judge
from workbench.model.training.verdict_wording import verdict_in_words
from workbench.runtime.errors import counted
from workbench.ui import theme
from workbench.ui.designer.commands import Commands
from workbench.ui.designer.palette import Palette
from workbench.ui.designer.view import DesignView
from workbench.ui.widgets import ElidedLabel, boxed, button, column, label, menu_text, row, tip

REFUSAL_MS = 8_000
OFFERED_TEMPLATES = 3
Key = QKeySequence.StandardKey


class Designer(QFrame):
    def __init__(self, trainer: Trainer, budget: Callable[[], float]) -> None:
        super().__init__()
        self.setObjectName("card")
        self.trainer, self.session, self.budget = trainer, trainer.session, budget
        self.commands = Commands(self.session, self)
        self.view = DesignView(trainer, self.commands)
        self.verdict, self.cost = label("", "verdict", wrap=True), ElidedLabel("", "muted")
        self.sample = button("", self._toggle_sample)
        self.refusal, self.sentence = "", ""
        self._judged: Problem | None = None
        self._judging = self.session.jobs.slot()
        self._forget_refusal = QTimer(self, singleShot=True, interval=REFUSAL_MS)
        self._forget_refusal.timeout.connect(lambda: self._refuse(""))
        self.template_menu = QMenu("&Templates", self, toolTipsVisible=True)
        for name, template in templates().items():
            self.template_menu.addAction(
                template.title, partial(self.commands.use_template, name)
            ).setToolTip(tip(template.help))
        choose = button("Templates ▾", lambda: None, "link")
        choose.setMenu(self.template_menu)
        self.build = button(
            "Build it for me", self.auto_build, "link", "Tries many models and combines the best"
        )
        fit = button("Fit", self.view.zoom_to_fit, "link", "Zoom so that the whole design shows")
        head = row(label("Design", "heading"), (self.cost, 1), self.build, choose, fit, spacing=10)
        self.setLayout(
            column(head, (self.view, 1), row((self.verdict, 1), self.sample), spacing=2, margin=8)
        )
        self._add_invitation()
        self._add_actions()
        self.view.menu_requested.connect(self.block_menu.popup)
        self.view.picker_requested.connect(self.pick)
        self.view.rename_requested.connect(self.rename)
        self.view.hinted.connect(self._refuse)
        self.commands.refused.connect(self._refuse)
        self.session.edited.connect(lambda: self._refuse(""))
        trainer.run_changed.connect(self._judge)
        for signal in (
            self.session.problem_changed,
            self.session.block_selected,
            trainer.assessed,
            trainer.began,
            trainer.ended,
        ):
            signal.connect(self.refresh)
        self.refresh()

    def _add_invitation(self) -> None:
        self.offers: dict[str, QPushButton] = {
            name: button(
                template.title, partial(self.commands.use_template, name), hint=template.help
            )
            for name, template in list(templates().items())[:OFFERED_TEMPLATES]
        }
        heading, offers = label("Drag a model here from the left", "heading"), self.offers.values()
        parts = (
            row(None, heading, None),
            row(None, label("or start from a template", "muted"), None),
            row(None, *offers, None),
        )
        self.invitation = boxed(column(None, *parts, None))
        self.view.viewport().setLayout(column(self.invitation))

    def _add_actions(self) -> None:
        commands, menu = self.commands, QMenu("&Design", self)

        def add(
            text: str, act: Callable[[], object], keys: Key | str = "", local: bool = True
        ) -> QAction:
            action = menu.addAction(text, act)
            action.setShortcut(QKeySequence(keys))
            if local:  # elsewhere these keys belong to text fields and tables
                action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
                self.view.addAction(action)
            return action

        add("&Add a model…", lambda: self.pick(None, ""), "Ctrl+K", local=False)
        self.into_slot = add("Choose its &inner model…", self._pick_inner, "Shift+Return")
        menu.addSeparator()
        self.on_block = [
            add("Re&name…", self.rename, "F2"),
            add("D&uplicate", commands.duplicate, "Ctrl+D", local=False),
            add("Cu&t", commands.cut, Key.Cut),
            add("&Copy", commands.copy, Key.Copy),
            add("&Remove", commands.remove, Key.Delete),
        ]
        self.on_block[-1].setShortcuts([QKeySequence(Key.Delete), QKeySequence("Backspace")])
        self.on_member = [
            add("Switch &off or on", commands.switch, "Space"),
            add("Move &left", partial(commands.shift, -1), "Ctrl+Left"),
            add("Move ri&ght", partial(commands.shift, 1), "Ctrl+Right"),
        ]
        wrap = menu.addMenu("&Wrap in")
        for spec in CATALOGUE.values():
            if spec.members:
                wrap.addAction(
                    theme.block_icon(spec), menu_text(spec.name), partial(commands.wrap, spec.id)
                )
        self.change_to = menu.addMenu("C&hange to")
        for spec in CATALOGUE.values():
            if spec.members and spec.members.many:
                self.change_to.addAction(
                    theme.block_icon(spec), spec.name, partial(commands.change_to, spec.id)
                )
        self.fold = add("Collapse or e&xpand", commands.collapse, "Ctrl+Return")
        self.on_block += [
            wrap.menuAction(),
            add("Tune this &block", self._tune, "Ctrl+U", local=False),
        ]
        self.block_menu = menu

    def auto_build(self) -> None:
        self.trainer.auto_build(self.budget())

    def _tune(self) -> None:
        self.trainer.tune(self.session.selected or "", self.budget())

    def _pick_inner(self) -> None:
        if (block := self.session.block) and block.spec.members:
            self.pick(Place(block.uid, final=block.spec.final is not None), "")

    def pick(self, place: Place | None, typed: str) -> None:
        """Type-to-add: the palette as a pop-up."""
        picker = Palette(self.session)
        picker.setParent(self, Qt.WindowType.Popup)
        picker.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        picker.chosen.connect(picker.close)
        picker.chosen.connect(lambda kind: self.commands.add(kind, place))
        self.view.setFocus()
        picker.list.itemClicked.connect(picker.list.itemDoubleClicked)
        picker.list.setDragEnabled(False)
        picker.help.setText("Type to search, then press Enter.")
        picker.search.setText(typed)
        picker.setGeometry(
            *self.view.mapToGlobal(QPoint(self.view.width() // 2 - 125, 10)).toTuple(), 250, 440
        )
        picker.show()
        picker.search.setFocus()

    def rename(self) -> None:
        if block := self.session.block:
            name, accepted = QInputDialog.getText(
                self, "Rename", "Name of this block", text=block.title(self.session.task)
            )
            if accepted:
                self.commands.rename(name)

    def _toggle_sample(self) -> None:
        sampled = self.session.document.setup.sample_rows
        self.session.edit_setup(
            "Use all rows" if sampled else "Use a sample",
            sample_rows=None if sampled else TRIAL_ROWS,
        )

    def _refuse(self, reason: str) -> None:
        self.refusal = reason
        self._forget_refusal.start() if reason else self._forget_refusal.stop()
        self.refresh()

    def _judge(self) -> None:
        run, metric = self.trainer.run, self.trainer.metric

        def judged(sentence: str) -> None:
            self.sentence = sentence
            self.refresh()

        def failed(error: Exception) -> None:
            judged("The scores could not be compared.")
            self.session.failed.emit(error)

        if run is not None and self.trainer.matches:
            if (
                run.problem is not self._judged
            ):  # else the last sentence stands, so that a slider does not flicker
                self.sentence = ""
                self._judged = run.problem
            self._judging.start(
                Job(work=lambda: verdict_in_words(judge(run, metric)), done=judged, failed=failed)
            )
        self.refresh()

    def _standing(self) -> tuple[str, str]:
        session, trainer = self.session, self.trainer
        gravest = sorted(session.findings, key=lambda f: (not f.stops_training, f.level != COSTLY))[
            :1
        ]
        if self.refusal or session.obstacle:
            return self.refusal or session.obstacle, "error"
        if trainer.live:
            return (
                "Searching. 'Stop and keep' takes the best so far."
                if trainer.live.budget
                else "Training. You can go on editing meanwhile.",
                "",
            )
        leak = session.problem.leak if session.problem else ""
        if trainer.matches:
            return f"{self.sentence or 'Comparing…'} {leak}".strip(), "warning" if leak else ""
        if trainer.failure:
            return trainer.failure, "error"
        if gravest and session.design.root:
            return gravest[0].text, "error" if gravest[0].stops_training else "warning"
        if leak:
            return leak, "warning"
        if trainer.foreign_source:
            return (
                f"The scores on show are of {trainer.foreign_source}. Press Train for new ones.",
                "warning",
            )
        if trainer.run:
            if not trainer.stale:
                return self.sentence, ""
            return (
                "The results below are out of date: the design or the data has changed. Press Train.",
                "warning",
            )
        table = session.document.table
        if ideas := [
            sample.idea
            for sample in SAMPLES.values()
            if table and not table.path and sample.title == table.name
        ]:
            return ideas[0], ""
        if table is None:
            return "Open a table or a sample, then design an ensemble for it.", ""
        return (
            "Press Train to score this design on held-out rows."
            if session.design.root
            else "Choose what to predict above, then design the ensemble.",
            "",
        )

    def refresh(self) -> None:
        session, block, needed = self.session, self.session.block, self.trainer.fits_needed
        text, tone = self._standing()
        self.verdict.setText(text)
        if self.verdict.property("tone") != tone:
            self.verdict.setProperty("tone", tone)
            self.verdict.style().polish(self.verdict)
        self.cost.setText(
            f"Train will cost {counted(needed, 'fit')}" if needed and not self.trainer.live else ""
        )
        sampled = session.document.setup.sample_rows
        self.sample.setText("Use all rows" if sampled else f"Try on {TRIAL_ROWS:,} rows")
        self.sample.setVisible(
            bool(sampled) or any(finding.level == COSTLY for finding in session.findings)
        )
        self.build.setEnabled(session.document.table is not None and not self.trainer.live)
        self.invitation.setVisible(session.design.root is None)
        for action in self.on_block:
            action.setEnabled(block is not None)
        for action in self.on_member:
            action.setEnabled(block is not None and block is not session.design.root)
        self.change_to.menuAction().setEnabled(bool(block and block.takes_many))
        for action in (self.fold, self.into_slot):
            action.setEnabled(bool(block and block.spec.members))
