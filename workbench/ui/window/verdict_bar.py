"""The line above the tabs: the verdict on the latest run, or whatever is more pressing."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame

from workbench.controller.jobs import Job
from workbench.controller.trainer import Trainer
from workbench.model.design.check import TRIAL_ROWS
from workbench.model.design.findings import Level
from workbench.model.problem.problem import Problem
from workbench.ui.widgets import button, label, row
from workbench.ui.window.headline import COMPARING, Headline, Tone, most_pressing, verdict_on

REFUSAL_MS = 8_000
LEAST_LINES = 2  # so that the plots below stand still while a slider changes the sentence
MARKS = {Tone.PLAIN: "", Tone.GOOD: "✓", Tone.WARNING: "!", Tone.ERROR: "✕"}  # not colour alone


class VerdictBar(QFrame):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__()
        self.setObjectName("verdict_bar")
        self.trainer = trainer
        self.session = trainer.session

        self._refusal = ""  # of the latest edit; for a while, it takes the verdict's place
        self._refusal_timer = QTimer(self, singleShot=True, interval=REFUSAL_MS)
        self._refusal_timer.timeout.connect(self._clear_refusal)
        self._verdict = COMPARING
        self._judged_problem: Problem | None = None
        self._judging = self.session.jobs.slot()

        self.mark = label("", "heading")
        self.sentence = label("", wrap=True)
        self.sample = button("", self._toggle_sample)
        layout = row(self.mark, (self.sentence, 1), self.sample)
        layout.setContentsMargins(10, 2, 6, 2)
        layout.addStrut(LEAST_LINES * self.fontMetrics().lineSpacing() + 2)
        self.setLayout(layout)

        self.session.edited.connect(self._clear_refusal)
        self.session.problem_changed.connect(self.refresh)
        trainer.run_changed.connect(self._judge)
        trainer.assessed.connect(self.refresh)
        trainer.began.connect(self.refresh)
        trainer.ended.connect(self.refresh)
        self.refresh()

    def show_refusal(self, reason: str) -> None:
        self._refusal = reason
        if reason:
            self._refusal_timer.start()
        else:
            self._refusal_timer.stop()
        self.refresh()

    def _clear_refusal(self) -> None:
        self.show_refusal("")

    def _toggle_sample(self) -> None:
        if self.session.document.setup.sample_rows:
            self.session.edit_setup("Use all rows", sample_rows=None)
        else:
            self.session.edit_setup("Use a sample", sample_rows=TRIAL_ROWS)

    def _judge(self) -> None:
        run = self.trainer.run
        if run is not None and self.trainer.matches:
            # On the same problem the last sentence stands, so that a slider does not flicker.
            if run.problem is not self._judged_problem:
                self._verdict = COMPARING
                self._judged_problem = run.problem
            work = partial(verdict_on, run, self.trainer.metric)
            self._judging.start(Job(work=work, done=self._judged, failed=self._judging_failed))
        self.refresh()

    def _judged(self, verdict: Headline) -> None:
        self._verdict = verdict
        self.refresh()

    def _judging_failed(self, error: Exception) -> None:
        self._judged(Headline("The scores could not be compared.", Tone.WARNING))
        self.session.failed.emit(error)

    def refresh(self) -> None:
        if self._refusal:
            headline = Headline(self._refusal, Tone.ERROR)
        else:
            headline = most_pressing(self.trainer, self._verdict)
        self.sentence.setText(headline.text)
        self.mark.setText(MARKS[headline.tone])
        self.mark.setVisible(headline.tone != Tone.PLAIN)
        if self.property("tone") != headline.tone:
            self.setProperty("tone", headline.tone.value)
            self.style().polish(self)  # Qt does not restyle it by itself
            self.update()
        self._refresh_sample_button()

    def _refresh_sample_button(self) -> None:
        is_sampled = bool(self.session.document.setup.sample_rows)
        is_costly = any(finding.level == Level.COSTLY for finding in self.session.findings)
        self.sample.setText("Use all rows" if is_sampled else f"Try on {TRIAL_ROWS:,} rows")
        self.sample.setVisible(is_sampled or is_costly)
