"""The line at the foot of the window."""

from __future__ import annotations

import sys

from PySide6.QtWidgets import QProgressBar, QStatusBar

from workbench.controller.trainer import Trainer
from workbench.ui.widgets import ElidedLabel, label

BAR_STEPS = 1000
if getattr(sys, "frozen", False):  # the stand-alone app only loads its kernels
    COMPILING = "Preparing the engine."
else:
    COMPILING = "Preparing the engine. The first time, this takes about a minute."
WAITING = "Preparing the columns. Training starts next."


class StatusBar(QStatusBar):
    """The latest announcement on the left; how the training or the results stand on the right."""

    def __init__(self, trainer: Trainer) -> None:
        super().__init__(sizeGripEnabled=False)
        self.trainer = trainer
        self.session = trainer.session

        self.text = ElidedLabel("", "muted")
        self.state = label("", "muted")
        self.bar = QProgressBar(maximum=BAR_STEPS, textVisible=False)
        self.bar.setFixedWidth(180)
        self.bar.setAccessibleName("Progress")
        self.setContentsMargins(8, 0, 8, 0)
        self.addWidget(self.text, stretch=1)
        self.addPermanentWidget(self.state)
        self.addPermanentWidget(self.bar)

        self.session.announced.connect(self.text.setText)
        self.session.failed.connect(self.text.clear)
        self.session.jobs.changed.connect(self.refresh)
        trainer.began.connect(self.text.clear)
        trainer.waiting_changed.connect(self.refresh)
        trainer.progressed.connect(self.refresh)
        trainer.run_changed.connect(self.refresh)
        trainer.assessed.connect(self.refresh)
        self.refresh()

    def show_progress(self, share: float) -> None:
        self.bar.setValue(int(BAR_STEPS * share))

    def refresh(self) -> None:
        live = self.trainer.live
        if live:
            self.show_progress(live.overall())
        self.state.setText(self._state_in_words())
        self.bar.setVisible(live is not None or self.session.reading.running)

    def _state_in_words(self) -> str:
        trainer = self.trainer
        is_compiling = self.session.compiling_engine.running
        if trainer.live:
            if is_compiling:
                return COMPILING
            foreign = self.session.document.foreign_source(trainer.live.problem)
            status = trainer.live.status()
            return f"{status} · {foreign}" if foreign else status
        if trainer.is_waiting:
            return WAITING
        if trainer.run is None:
            return COMPILING if is_compiling else ""
        if trainer.foreign_source:
            return f"Results are of {trainer.foreign_source}"
        return "Results are out of date" if trainer.stale else "Results match the design"
