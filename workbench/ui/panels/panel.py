"""What all panels share: drawing only while visible, computing in the background, and saying what to do when empty."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal, SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout, QStackedWidget

from workbench.controller.jobs import Job, JobSlot
from workbench.controller.trainer import Trainer
from workbench.data.table import Table
from workbench.model.problem.problem import Problem
from workbench.model.training.run import Run
from workbench.runtime.answer import Array
from workbench.runtime.errors import UserError
from workbench.ui.widgets import boxed, button, column, label, row


class Panel(QStackedWidget):
    restart_requested = Signal()

    def __init__(self, trainer: Trainer) -> None:
        super().__init__()
        self.trainer, self.session = trainer, trainer.session
        self.message = label("", "muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.message.setMargin(30)
        self.retry = button("Try again", self.restart_requested.emit)
        self.retry.hide()
        self.addWidget(boxed(column(None, self.message, row(None, self.retry, None), None)))
        self.failure: Exception | None = None
        self._failed_run: Run | None = None
        self.origin = label("", "verdict", wrap=True)
        self.origin.setProperty("tone", "warning")
        self.jobs = self.session.jobs.group()
        self.slots: dict[str, JobSlot] = defaultdict(self.jobs.slot)
        self._dirty = True
        self._soon = QTimer(self, singleShot=True)
        self._soon.timeout.connect(self.refresh)
        self._seen: dict[str, object] = {}

    def fill(self, layout: QLayout, *signals: SignalInstance) -> None:
        layout.setContentsMargins(10, 6, 10, 8)
        self.addWidget(boxed(column(self.origin, (layout, 1), spacing=0)))
        self.origin.hide()
        for signal in signals:
            signal.connect(self.invalidate)

    def draw(self) -> str | None:
        """Show the current state, or return what to say instead."""
        raise NotImplementedError

    def source(self) -> Problem | None:
        """The problem whose results are on show, if any are."""
        return self.trainer.run.problem if self.trainer.run else None

    def _table(self) -> Table | None:
        source = self.source()
        return source.table if source else self.session.document.table

    def selected_rows(self) -> Array:
        return self.session.rows_in(self._table())

    def select_rows(self, rows: Array) -> None:
        self.session.select_rows(rows, self._table())

    def untrained(self, what: str) -> str:
        if self.trainer.live:
            return f"When training ends, this shows {what}."
        return self.trainer.failure or f"Press Train to see {what}."

    def invalidate(self, *_: object) -> None:
        self._dirty = True
        if self.isVisible():
            self._soon.start()

    def showEvent(self, _event: QShowEvent) -> None:
        if self._dirty:
            self._soon.start()

    def refresh(self) -> None:
        self._dirty = False
        if self.failure is not None:
            if self.trainer.run is not self._failed_run:
                self.restart_requested.emit()
            return
        try:
            message = self.draw()
        except Exception as error:
            self._fail(self.trainer.run, error)
            return
        foreign = self.session.document.foreign_source(self.source())
        self.origin.setText(f"These results are of {foreign}, not of what is chosen above.")
        self.origin.setVisible(bool(foreign))
        self.message.setText(message or "")
        self.setCurrentIndex(0 if message else 1)

    def _fail(self, run: Run | None, error: Exception) -> None:
        """What is drawn may be stale or half made, so none of it stays on show."""
        if self.failure is not None:
            return
        self.failure = error
        self._failed_run = run
        self.message.setText(
            f"This panel could not be worked out. {str(error) or type(error).__name__}"
        )
        self.retry.show()
        self.setCurrentIndex(0)
        self.invalidate()  # there may be a newer run already
        if not isinstance(error, UserError):
            self.session.failed.emit(error)

    def changed(self, name: str, *state: object) -> bool:
        """Whether `state` differs from when this was last asked."""
        before, self._seen[name] = self._seen.get(name), state
        return before != state

    def compute(
        self,
        name: str,
        work: Callable[[], Any],
        done: Callable[[Any], object],
        patient: bool = False,
    ) -> None:
        """With `patient`, a running job of this name finishes first instead of being cancelled."""
        failed = partial(self._fail, self.trainer.run)

        def show(result: Any) -> None:
            try:
                done(result)
            except Exception as error:
                failed(error)

        job = Job(work=work, done=show, failed=failed)
        if patient:
            self.slots[name].follow(job)
        else:
            self.slots[name].start(job)

    def forget(self, *names: str) -> None:
        for name in names:
            self.slots[name].cancel()
            self._seen.pop(name, None)

    def retire(self) -> None:
        self._soon.stop()
        self.jobs.cancel()
        self.deleteLater()
