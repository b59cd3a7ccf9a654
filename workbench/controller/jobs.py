"""Work on threads of its own, whose results come back on the GUI thread.

Whoever has work to do keeps a `JobSlot`, and starts, follows and cancels jobs through it. Slots
that end together, such as a panel's, come from one `JobGroup`.
"""

from __future__ import annotations

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.engine.core.scope import Cancelled, Stop, scoped

THREAD_NAME = "workbench-job"
POLL_MS = 4  # only while something runs; short, because scrubbing waits on it

Result = TypeVar("Result")
EventHandler = Callable[[Any], None]
ErrorHandler = Callable[[Exception], object]


@dataclass(frozen=True, kw_only=True)
class Job(Generic[Result]):
    """`work` runs on a thread of its own; `done` or `failed` then runs on the GUI thread.

    Without `failed`, an error goes to `Jobs.failed`.
    """

    work: Callable[[], Result]
    done: Callable[[Result], object]
    failed: ErrorHandler | None = None

    def run(self, _report: EventHandler) -> Result:
        return self.work()


@dataclass(frozen=True, kw_only=True)
class ReportingJob(Generic[Result]):
    """A job whose `work` is handed a function. What it passes to that reaches `on_event`."""

    work: Callable[[EventHandler], Result]
    on_event: EventHandler
    done: Callable[[Result], object]
    failed: ErrorHandler | None = None

    def run(self, report: EventHandler) -> Result:
        return self.work(report)


AnyJob = Job[Any] | ReportingJob[Any]


class Outcome(Enum):
    DONE = auto()
    FAILED = auto()
    CANCELLED = auto()


@dataclass(frozen=True, eq=False)
class _Attempt:
    """One running of a job."""

    job: AnyJob
    slot: JobSlot
    stop: Stop = field(default_factory=Stop)


@dataclass(frozen=True)
class _Message:
    """From a job's thread to the GUI thread."""

    attempt: _Attempt
    outcome: Outcome | None  # None while the job goes on
    content: Any = None  # the event, the result or the error


def _serve(attempt: _Attempt, outbox: deque[_Message]) -> None:
    def report(event: object) -> None:
        outbox.append(_Message(attempt, outcome=None, content=event))

    try:
        with scoped(stop=attempt.stop):
            result = attempt.job.run(report)
        outbox.append(_Message(attempt, Outcome.DONE, result))
    except Cancelled:
        outbox.append(_Message(attempt, Outcome.CANCELLED))
    except Exception as error:
        outbox.append(_Message(attempt, Outcome.FAILED, error))
    except BaseException as fatal:  # such as a panic in a Rust library
        failure = RuntimeError(f"{type(fatal).__name__}: {fatal}")
        failure.__cause__ = fatal
        outbox.append(_Message(attempt, Outcome.FAILED, failure))


class JobSlot:
    """Runs one job at a time.

    A cancelled job may run on in foreign code, but none of its handlers is called again.
    """

    def __init__(self, jobs: Jobs, group: JobGroup | None) -> None:
        self._jobs = jobs
        self.group = group

    @property
    def running(self) -> bool:
        return self in self._jobs._current

    def start(self, job: AnyJob) -> None:
        """Replace the running job, if there is one."""
        self.cancel()
        self._jobs._launch(_Attempt(job, self))

    def follow(self, job: AnyJob) -> None:
        """Let the running job finish first, so that a moving slider keeps getting answers.

        Of the jobs that wait meanwhile, only the last one runs.
        """
        if self.running:
            self._jobs._waiting[self] = job
        else:
            self.start(job)

    def keep(self) -> None:
        """Ask the running job to end early, with what it has so far."""
        if attempt := self._jobs._current.get(self):
            attempt.stop.keep()

    def cancel(self) -> None:
        self._jobs._waiting.pop(self, None)
        if attempt := self._jobs._current.pop(self, None):
            attempt.stop.cancel()
            self._jobs.changed.emit()


class JobGroup:
    """Slots that can be watched and cancelled as one."""

    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs

    def slot(self) -> JobSlot:
        return JobSlot(self._jobs, group=self)

    @property
    def running(self) -> bool:
        return bool(self._busy_slots())

    def cancel(self) -> None:
        for slot in self._busy_slots():
            slot.cancel()

    def _busy_slots(self) -> list[JobSlot]:
        return [slot for slot in self._jobs._current if slot.group is self]


class Jobs(QObject):
    """Hands out slots and groups, owns their threads, and delivers what those send."""

    changed = Signal()  # a job has started or ended
    failed = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._current: dict[JobSlot, _Attempt] = {}
        self._waiting: dict[JobSlot, AnyJob] = {}
        # A job is held until its thread has ended, so that a widget in one of its closures is
        # never freed off the GUI thread.
        self._threads: dict[threading.Thread, _Attempt] = {}
        self._outbox: deque[_Message] = deque()
        self._timer = QTimer(self, interval=POLL_MS)
        self._timer.timeout.connect(self._drain)

    def slot(self) -> JobSlot:
        return JobSlot(self, group=None)

    def group(self) -> JobGroup:
        return JobGroup(self)

    @property
    def running(self) -> bool:
        return bool(self._current)

    def cancel_all(self) -> None:
        for slot in list(self._current):
            slot.cancel()

    def shut_down(self, seconds: float) -> bool:
        """Cancel everything and wait. False if a thread is still stuck in foreign code."""
        self.cancel_all()
        deadline = time.monotonic() + seconds
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))
        self._timer.stop()
        return not any(thread.is_alive() for thread in self._threads)

    def _launch(self, attempt: _Attempt) -> None:
        thread = threading.Thread(
            target=_serve, args=(attempt, self._outbox), name=THREAD_NAME, daemon=True
        )
        self._current[attempt.slot] = attempt
        self._threads[thread] = attempt
        thread.start()
        self._timer.start()
        self.changed.emit()

    def _drain(self) -> None:
        # Only what has arrived so far: a talkative job must not hold up the window.
        for _ in range(len(self._outbox)):
            if not self._outbox:  # a handler's dialog has drained it meanwhile
                break
            self._deliver(self._outbox.popleft())
        self._threads = {
            thread: attempt for thread, attempt in self._threads.items() if thread.is_alive()
        }
        if not self._threads and not self._outbox:
            self._timer.stop()

    def _deliver(self, message: _Message) -> None:
        job = message.attempt.job
        slot = message.attempt.slot
        if self._current.get(slot) is not message.attempt:  # it was cancelled
            return
        if message.outcome is None:
            assert isinstance(job, ReportingJob)
            job.on_event(message.content)
            return

        del self._current[slot]
        if slot in self._waiting:
            slot.start(self._waiting.pop(slot))
        if message.outcome is Outcome.DONE:
            job.done(message.content)
        elif message.outcome is Outcome.FAILED:
            on_failure = job.failed or self.failed.emit
            on_failure(message.content)
        self.changed.emit()
