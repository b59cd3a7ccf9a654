"""Work on threads of its own, whose results come back on the GUI thread."""

from __future__ import annotations

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.engine.core.scope import Cancelled, Stop, scoped
from workbench.evaluation.events import Listener

THREAD_NAME = "workbench-job"
POLL_MS = 4  # only while something runs; short, because scrubbing waits on it
EVENT, DONE, FAILED, CANCELLED = range(4)
Handler = Callable[[Any], object]


@dataclass(eq=False)
class Job:
    kind: str
    work: Callable[[Listener], Any]
    done: Handler
    event: Handler | None = None
    failed: Handler | None = None
    stop: Stop = field(default_factory=Stop)


def _serve(
    kind: str,
    work: Callable[[Listener], Any],
    stop: Stop,
    outbox: deque[tuple[str, Stop, int, Any]],
) -> None:
    try:
        with scoped(stop=stop):
            outbox.append(
                (kind, stop, DONE, work(lambda event: outbox.append((kind, stop, EVENT, event))))
            )
    except Cancelled:
        outbox.append((kind, stop, CANCELLED, None))
    except Exception as error:
        outbox.append((kind, stop, FAILED, error))
    except BaseException as fatal:  # such as a panic in a Rust library
        failure = RuntimeError(f"{type(fatal).__name__}: {fatal}")
        failure.__cause__ = fatal
        outbox.append((kind, stop, FAILED, failure))


class Jobs(QObject):
    """At most one job of each kind counts. A cancelled one may run on in foreign code, but is never heard again."""

    changed = Signal()
    failed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._current: dict[str, Job] = {}
        self._queued: dict[str, Job] = {}
        # Held until its thread has ended, so that a widget in a closure is never freed off the GUI thread.
        self._threads: dict[threading.Thread, Job] = {}
        self._outbox: deque[tuple[str, Stop, int, Any]] = deque()
        self._timer = QTimer(self, interval=POLL_MS)
        self._timer.timeout.connect(self._drain)

    def start(self, job: Job) -> None:
        """Replace any job of the same kind."""
        self.cancel(job.kind)
        self._current[job.kind] = job
        thread = threading.Thread(
            target=_serve,
            args=(job.kind, job.work, job.stop, self._outbox),
            name=THREAD_NAME,
            daemon=True,
        )
        self._threads[thread] = job
        thread.start()
        self._timer.start()
        self.changed.emit()

    def follow(self, job: Job) -> None:
        """Let a running job of the same kind finish first, so that a moving slider keeps getting answers."""
        if job.kind in self._current:
            self._queued[job.kind] = job
        else:
            self.start(job)

    def running(self, kind: str) -> bool:
        return kind in self._current

    def running_any(self, prefix: str = "") -> bool:
        return any(kind.startswith(prefix) for kind in self._current)

    def keep(self, kind: str) -> None:
        if kind in self._current:
            self._current[kind].stop.keep()

    def cancel(self, kind: str) -> None:
        self._queued.pop(kind, None)
        if job := self._current.pop(kind, None):
            job.stop.cancel()
            self.changed.emit()

    def cancel_all(self, prefix: str = "") -> None:
        for kind in [kind for kind in self._current if kind.startswith(prefix)]:
            self.cancel(kind)

    def shut_down(self, seconds: float) -> bool:
        """Cancel everything and wait. False if a thread is still stuck in foreign code."""
        self.cancel_all()
        deadline = time.monotonic() + seconds
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))
        self._timer.stop()
        return not any(thread.is_alive() for thread in self._threads)

    def _drain(self) -> None:
        for _ in range(len(self._outbox)):
            if not self._outbox:  # a handler's dialog has drained it meanwhile
                break
            kind, stop, what, payload = self._outbox.popleft()
            job = self._current.get(kind)
            if job is None or job.stop is not stop:
                continue
            if what == EVENT:
                if job.event:
                    job.event(payload)
                continue
            del self._current[kind]
            if kind in self._queued:
                self.start(self._queued.pop(kind))
            if what == DONE:
                job.done(payload)
            elif what == FAILED:
                (job.failed or self.failed.emit)(payload)
            self.changed.emit()
        self._threads = {thread: job for thread, job in self._threads.items() if thread.is_alive()}
        if not self._threads and not self._outbox:
            self._timer.stop()
