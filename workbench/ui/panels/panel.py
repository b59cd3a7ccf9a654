"""What all panels share: drawing only while visible, background work, and what to say if empty."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import Qt, QTimer, Signal, SignalInstance
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QLayout, QStackedWidget, QWidget

from workbench.controller.jobs import Job, JobSlot
from workbench.controller.result_source import ResultSource
from workbench.controller.trainer import Trainer
from workbench.model.training.run import Run
from workbench.runtime.answer import Array
from workbench.runtime.errors import UserError
from workbench.ui.views.host import Background
from workbench.ui.widgets import boxed, button, column, label, row
from workbench.ui.widgets.files import ask_save_path

MESSAGE_PAGE = 0
CONTENT_PAGE = 1

Result = TypeVar("Result")


class Watch:
    """Remembers what something was last drawn from, so that it is redrawn only on a change."""

    def __init__(self) -> None:
        self._state: tuple[object, ...] | None = None

    def changed(self, *state: object) -> bool:
        """Whether `state` differs from when this was last asked."""
        before = self._state
        self._state = state
        return before != state

    def reset(self) -> None:
        self._state = None


class PanelWork:
    """A panel's `Background`. A failure, in the work or in drawing it, replaces the panel."""

    def __init__(self, panel: Panel, slot: JobSlot) -> None:
        self._panel = panel
        self._slot = slot

    def start(self, work: Callable[[], Result], done: Callable[[Result], object]) -> None:
        self._slot.start(self._job(work, done))

    def follow(self, work: Callable[[], Result], done: Callable[[Result], object]) -> None:
        self._slot.follow(self._job(work, done))

    def cancel(self) -> None:
        self._slot.cancel()

    def _job(self, work: Callable[[], Result], done: Callable[[Result], object]) -> Job[Result]:
        failed = partial(self._panel.show_failure, self._panel.trainer.run)

        def show(result: Result) -> None:
            try:
                done(result)
            except Exception as error:
                failed(error)

        return Job(work=work, done=show, failed=failed)


class Panel(QStackedWidget):
    """A subclass builds its widgets, passes them to `fill`, and overrides `draw`.

    It is also the host of its plots and tables: see `ui.views.host`.
    """

    restart_requested = Signal()
    import_options_requested = Signal()
    scoring_requested = Signal()
    rescoring_requested = Signal()
    step_requested = Signal(object)  # a StepRequest, for which an editor opens
    view_requested = Signal(str)  # by its name

    def __init__(self, trainer: Trainer) -> None:
        super().__init__()
        self.trainer = trainer
        self.session = trainer.session
        self.failure: Exception | None = None
        self._failed_run: Run | None = None
        self._jobs = self.session.jobs.group()
        self._is_dirty = True
        self._redraw_timer = QTimer(self, singleShot=True)
        self._redraw_timer.timeout.connect(self.refresh)

        self.message = label("", "muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.message.setMargin(30)
        self.retry = button("Try again", self.restart_requested.emit)
        self.retry.hide()
        self.addWidget(boxed(column(None, self.message, row(None, self.retry, None), None)))
        self.origin = label("", "verdict", wrap=True)
        self.origin.setProperty("tone", "warning")
        self._control_row = row(spacing=6)
        self.head_controls = boxed(self._control_row)  # its page puts this beside the view buttons
        self.head_controls.setParent(self)
        self.head_controls.hide()
        self._has_drawn = False

    def add_controls(self, *widgets: QWidget) -> None:
        """At the right of the view buttons. They show once there has been something to draw."""
        for widget in widgets:
            self._control_row.addWidget(widget)

    def fill(self, layout: QLayout, *signals: SignalInstance) -> None:
        """Set the content, and the signals after which it must be drawn again."""
        layout.setContentsMargins(10, 6, 10, 8)
        self.addWidget(boxed(column(self.origin, (layout, 1), spacing=0)))
        self.origin.hide()
        for signal in signals:
            signal.connect(self.invalidate)

    def draw(self) -> str | None:
        """Show the current state, or return what to say instead."""
        raise NotImplementedError

    def source(self) -> ResultSource:
        """What the results on show are of."""
        return ResultSource.of(self.session, self.trainer.run)

    def untrained(self, what: str) -> str:
        """What to say while there is no run in which to see `what`."""
        if self.trainer.live:
            return f"When training ends, this shows {what}."
        return self.trainer.failure or f"Press Train to see {what}."

    def background(self) -> Background:
        """A new lane for one kind of work, which ends when the panel is retired."""
        return PanelWork(self, self.job_slot())

    def job_slot(self) -> JobSlot:
        """The same, for work that reports its progress."""
        return self._jobs.slot()

    def selected_rows(self) -> Array:
        return self.source().selected_rows()

    def select_rows(self, rows: Array) -> None:
        self.source().select_rows(rows)

    def on_rows_selected(self, slot: Callable[[], object]) -> None:
        self.session.rows_selected.connect(slot)

    def ask_save_path(self, title: str, name: str, kinds: str) -> Path | None:
        return ask_save_path(self, title, name, kinds)

    def write_file(self, path: Path, write: Callable[[], object]) -> None:
        self.session.outputs.write(path, write)

    def invalidate(self, *_: object) -> None:
        """Draw again soon, or else when next shown. Many calls make one drawing."""
        self._is_dirty = True
        if self.isVisible():
            self._redraw_timer.start()

    def showEvent(self, _event: QShowEvent) -> None:
        self.head_controls.setVisible(self._has_drawn)
        if self._is_dirty:
            self._redraw_timer.start()

    def hideEvent(self, _event: QHideEvent) -> None:
        self.head_controls.hide()

    def refresh(self) -> None:
        self._is_dirty = False
        if self.failure is not None:
            if self.trainer.run is not self._failed_run:
                self.restart_requested.emit()
            return
        try:
            message = self.draw()
        except Exception as error:
            self.show_failure(self.trainer.run, error)
            return
        foreign_name = self.source().foreign_name
        self.origin.setText(f"These results are of {foreign_name}, not of what is chosen above.")
        self.origin.setVisible(bool(foreign_name))
        self.message.setText(message or "")
        self.setCurrentIndex(MESSAGE_PAGE if message else CONTENT_PAGE)
        if not message:
            self._has_drawn = True
            self.head_controls.setVisible(self.isVisible())

    def show_failure(self, run: Run | None, error: Exception) -> None:
        """What is drawn may be stale or half made, so none of it stays on show."""
        if self.failure is not None:
            return
        self.failure = error
        self._failed_run = run
        reason = str(error) or type(error).__name__
        self.message.setText(f"This panel could not be worked out. {reason}")
        self.retry.show()
        self.setCurrentIndex(MESSAGE_PAGE)
        self.invalidate()  # there may be a newer run already
        if not isinstance(error, UserError):
            self.session.failed.emit(error)

    def retire(self) -> None:
        self.hide()
        self._redraw_timer.stop()
        self._jobs.cancel()
        self.head_controls.deleteLater()
        self.deleteLater()
