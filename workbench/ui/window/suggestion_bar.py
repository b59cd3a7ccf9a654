"""A line under the verdict, only while the target or the run calls for another way to learn."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QFrame

from workbench.controller.jobs import Job
from workbench.controller.trainer import Trainer
from workbench.model.training.suggestions import Suggestion, suggest, suggestion_for
from workbench.ui.widgets import button, label, row


class SuggestionBar(QFrame):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__()
        self.setObjectName("plain")
        self.trainer = trainer
        self.session = trainer.session
        self.suggestion: Suggestion | None = None
        self._declined_for: set[str] = set()  # targets
        self._suggesting = self.session.jobs.slot()

        self.sentence = label("", "muted", wrap=True)
        self.follow = button("Follow the suggestion", self._follow, style="link")
        self.decline = button("No thanks", self._decline, style="link")
        layout = row((self.sentence, 1), self.follow, self.decline)
        layout.setContentsMargins(10, 0, 0, 0)
        self.setLayout(layout)
        self.hide()

        self.session.problem_changed.connect(self._renew)
        trainer.run_changed.connect(self._renew)

    def _renew(self) -> None:
        problem = self.session.problem
        run = self.trainer.run
        if problem is None or problem.setup.target in self._declined_for:
            self._suggesting.cancel()
            self._show(None)
        elif run is not None and self.trainer.matches:
            self._suggesting.start(Job(work=partial(suggestion_for, run), done=self._show))
        else:
            work = partial(suggest, problem, self.session.design)
            self._suggesting.start(Job(work=work, done=self._show))

    def _show(self, suggestion: Suggestion | None) -> None:
        self.suggestion = suggestion
        self.setVisible(suggestion is not None)
        if suggestion is not None:
            self.sentence.setText(suggestion.text)
            self.follow.setText(suggestion.action)
            self.follow.setVisible(bool(suggestion.action))

    def _follow(self) -> None:
        if self.suggestion is None:
            return
        document = self.session.document
        changed = replace(
            document,
            setup=self.suggestion.changed_setup(document.setup),
            design=self.suggestion.changed_design(document.design),
        )
        self.session.edit(self.suggestion.action, changed)

    def _decline(self) -> None:
        self._declined_for.add(self.session.document.setup.target)
        self._renew()
