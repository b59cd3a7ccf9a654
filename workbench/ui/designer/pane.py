"""The designer as a whole: its canvas, its menus, and the line that says how the design stands."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QTimer
from PySide6.QtWidgets import QFrame, QInputDialog, QMenu, QPushButton, QVBoxLayout

from workbench.controller.jobs import Job
from workbench.controller.trainer import Trainer
from workbench.model.design.check import TRIAL_ROWS
from workbench.model.design.design import Place
from workbench.model.design.design_json import templates
from workbench.model.design.findings import Level
from workbench.model.problem.problem import Problem
from workbench.model.training.run import Run
from workbench.model.training.verdict import judge
from workbench.model.training.verdict_wording import verdict_in_words
from workbench.runtime.errors import counted
from workbench.ui.designer.block_menu import BlockMenu
from workbench.ui.designer.commands import Commands
from workbench.ui.designer.palette import Picker
from workbench.ui.designer.standing import DesignStanding, Tone, design_standing
from workbench.ui.designer.view import DesignView
from workbench.ui.widgets import ElidedLabel, boxed, button, column, label, row, tip

REFUSAL_MS = 8_000
OFFERED_TEMPLATES = 3


def _verdict_on(run: Run, metric: str) -> str:
    return verdict_in_words(judge(run, metric))


class Designer(QFrame):
    """`budget` gives the seconds that a search may take."""

    def __init__(self, trainer: Trainer, budget: Callable[[], float]) -> None:
        super().__init__()
        self.setObjectName("card")
        self.trainer = trainer
        self.session = trainer.session
        self._budget = budget

        self._refusal = ""  # of the latest edit; for a while, it takes the verdict's place
        self._refusal_timer = QTimer(self, singleShot=True, interval=REFUSAL_MS)
        self._refusal_timer.timeout.connect(self._clear_refusal)
        self._sentence = ""  # the verdict on the latest run
        self._judged_problem: Problem | None = None
        self._judging = self.session.jobs.slot()

        self.commands = Commands(self.session, self)
        self.view = DesignView(trainer, self.commands)
        self.template_menu = self._make_template_menu()
        self.cost = ElidedLabel("", "muted")
        self.build = button(
            "Build it for me", self.auto_build, "link", "Tries many models and combines the best"
        )
        self.verdict = label("", "verdict", wrap=True)
        self.sample = button("", self._toggle_sample)
        self.setLayout(self._arrange())

        self.offers = self._make_offers()
        self.invitation = self._make_invitation()
        self.view.viewport().setLayout(column(self.invitation))
        self.block_menu = BlockMenu(self, self.commands, canvas=self.view)
        self._connect_parts()
        self.refresh()

    def _make_template_menu(self) -> QMenu:
        menu = QMenu("&Templates", self, toolTipsVisible=True)
        for name, template in templates().items():
            action = menu.addAction(template.title, partial(self.commands.use_template, name))
            action.setToolTip(tip(template.help))
        return menu

    def _arrange(self) -> QVBoxLayout:
        choose_template = button("Templates ▾", lambda: None, "link")
        choose_template.setMenu(self.template_menu)
        title = label("Design", "heading")
        head = row(title, None, self.build, choose_template, spacing=4)
        foot = row((self.verdict, 1), self.sample)
        return column(head, (self.view, 1), self.cost, foot, spacing=2, margin=8)

    def _make_offers(self) -> dict[str, QPushButton]:
        offers = {}
        for name, template in list(templates().items())[:OFFERED_TEMPLATES]:
            use = partial(self.commands.use_template, name)
            offers[name] = button(template.title, use, hint=template.help)
        return offers

    def _make_invitation(self) -> QFrame:
        """What an empty canvas shows."""
        centred = column(
            None,
            row(None, label("Drag a model here from the left", "heading"), None),
            row(None, label("or start from a template", "muted"), None),
            row(None, column(*self.offers.values()), None),
            None,
        )
        return boxed(centred)

    def _connect_parts(self) -> None:
        self.view.menu_requested.connect(self.block_menu.popup)
        self.view.picker_requested.connect(self.pick)
        self.view.rename_requested.connect(self.rename)
        self.block_menu.add_requested.connect(self.pick)
        self.block_menu.inner_model_requested.connect(self._pick_inner)
        self.block_menu.rename_requested.connect(self.rename)
        self.block_menu.tuning_requested.connect(self._tune)

        self.view.refusal_changed.connect(self._show_refusal)
        self.commands.refused.connect(self._show_refusal)
        self.session.edited.connect(self._clear_refusal)

        self.trainer.run_changed.connect(self._judge)
        self.session.problem_changed.connect(self.refresh)
        self.session.block_selected.connect(self.refresh)
        self.trainer.assessed.connect(self.refresh)
        self.trainer.began.connect(self.refresh)
        self.trainer.ended.connect(self.refresh)

    def auto_build(self) -> None:
        self.trainer.auto_build(self._budget())

    def _tune(self) -> None:
        if block := self.session.block:
            self.trainer.tune(block.uid, self._budget())

    def pick(self, place: Place | None = None, typed: str = "") -> None:
        """Ask which block to add. Without a place, it goes where it naturally would."""
        self.view.setFocus()
        picker = Picker(self.session, self, typed)
        picker.chosen.connect(lambda kind: self.commands.add(kind, place))
        picker.pop_up(self.view.mapToGlobal(QPoint(self.view.width() // 2, 10)))

    def _pick_inner(self) -> None:
        block = self.session.block
        if block and block.spec.members:
            self.pick(Place(block.uid, final=block.spec.final is not None))

    def rename(self) -> None:
        if block := self.session.block:
            title = block.title(self.session.task)
            name, accepted = QInputDialog.getText(self, "Rename", "Name of this block", text=title)
            if accepted:
                self.commands.rename(name)

    def _toggle_sample(self) -> None:
        if self.session.document.setup.sample_rows:
            self.session.edit_setup("Use all rows", sample_rows=None)
        else:
            self.session.edit_setup("Use a sample", sample_rows=TRIAL_ROWS)

    def _show_refusal(self, reason: str) -> None:
        self._refusal = reason
        if reason:
            self._refusal_timer.start()
        else:
            self._refusal_timer.stop()
        self.refresh()

    def _clear_refusal(self) -> None:
        self._show_refusal("")

    def _judge(self) -> None:
        run = self.trainer.run
        if run is not None and self.trainer.matches:
            # On the same problem the last sentence stands, so that a slider does not flicker.
            if run.problem is not self._judged_problem:
                self._sentence = ""
                self._judged_problem = run.problem
            work = partial(_verdict_on, run, self.trainer.metric)
            self._judging.start(Job(work=work, done=self._judged, failed=self._judging_failed))
        self.refresh()

    def _judged(self, sentence: str) -> None:
        self._sentence = sentence
        self.refresh()

    def _judging_failed(self, error: Exception) -> None:
        self._judged("The scores could not be compared.")
        self.session.failed.emit(error)

    def refresh(self) -> None:
        is_idle = self.trainer.live is None
        fits = self.trainer.fits_needed
        self.cost.setText(f"Train will cost {counted(fits, 'fit')}" if fits and is_idle else "")
        self.build.setEnabled(self.session.document.table is not None and is_idle)
        self.invitation.setVisible(self.session.design.root is None)
        self._refresh_verdict()
        self._refresh_sample_button()
        self.block_menu.refresh()

    def _refresh_verdict(self) -> None:
        if self._refusal:
            standing = DesignStanding(self._refusal, Tone.ERROR)
        else:
            standing = design_standing(self.trainer, self._sentence)
        self.verdict.setText(standing.text)
        if self.verdict.property("tone") != standing.tone:
            self.verdict.setProperty("tone", standing.tone.value)
            self.verdict.style().polish(self.verdict)  # Qt does not restyle it by itself

    def _refresh_sample_button(self) -> None:
        is_sampled = bool(self.session.document.setup.sample_rows)
        is_costly = any(finding.level == Level.COSTLY for finding in self.session.findings)
        self.sample.setText("Use all rows" if is_sampled else f"Try on {TRIAL_ROWS:,} rows")
        self.sample.setVisible(is_sampled or is_costly)
