"""The line at the foot of the window."""

from __future__ import annotations

from PySide6.QtWidgets import QProgressBar, QStatusBar

from workbench.controller.trainer import Trainer
from workbench.ui.widgets import ElidedLabel, label


class StatusBar(QStatusBar):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__(sizeGripEnabled=False)
        self.trainer = trainer
        self.session = trainer.session
        self.text, self.state, self.bar = (
            ElidedLabel("", "muted"),
            label("", "muted"),
            QProgressBar(maximum=1000, textVisible=False),
        )
        self.bar.setFixedWidth(180)
        self.bar.setAccessibleName("Progress")
        self.setContentsMargins(8, 0, 8, 0)
        self.addWidget(self.text, 1)
        self.addPermanentWidget(self.state)
        self.addPermanentWidget(self.bar)
        trainer.session.announced.connect(self.text.setText)
        trainer.session.failed.connect(self.text.clear)
        trainer.began.connect(self.text.clear)
        for signal in (
            trainer.progressed,
            trainer.run_changed,
            trainer.assessed,
            self.session.jobs.changed,
        ):
            signal.connect(self.refresh)
        self.refresh()

    def show_progress(self, share: float) -> None:
        self.bar.setValue(int(1000 * share))

    def _run_in_words(self) -> str:
        if self.trainer.run is None:
            return ""
        if self.trainer.foreign_source:
            return f"Results are of {self.trainer.foreign_source}"
        return "Results are out of date" if self.trainer.stale else "Results match the design"

    def refresh(self) -> None:
        live = self.trainer.live
        state = self._run_in_words()
        if live:
            foreign = self.trainer.session.document.foreign_source(live.problem)
            state = f"{live.status()} · {foreign}" if foreign else live.status()
            self.show_progress(live.overall())
        if self.session.compiling_engine.running and (live or not state):
            state = "Preparing the engine. The first time, this takes about a minute."
        self.state.setText(state)
        self.bar.setVisible(bool(live) or self.session.reading.running)
