"""The one compute pool.

A caller works through its own items, and is joined by helpers only while cores are idle. Nobody
ever waits for work that has not started, so nested calls cannot deadlock.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import Context, copy_context
from functools import partial
from queue import SimpleQueue
from typing import Any, Generic, NamedTuple, TypeVar

from workbench.engine.core.scope import current

Item = TypeVar("Item")
Result = TypeVar("Result")

THREAD_NAME = "workbench-pool"


def _count_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


CORES = _count_cores()


class _Task(NamedTuple):
    work: Callable[[], None]
    context: Context
    running: threading.Lock  # held until the work ends


class _Pool:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._lock = threading.Lock()
        self._idle_cores = CORES - 1  # the first caller brings its own
        self._resting: list[SimpleQueue[_Task]] = []  # the inboxes of threads without work

    def claim(self, cores: int) -> int:
        """Take up to that many idle cores, and return how many were taken."""
        with self._lock:
            granted = max(0, min(cores, self._idle_cores))
            self._idle_cores -= granted
        return granted

    def release(self, cores: int) -> None:
        with self._lock:
            self._idle_cores += cores

    @contextmanager
    def lending_own_core(self) -> Iterator[None]:
        """Afterwards the core is taken back even if it is in use, which leaves a debt."""
        self.release(1)
        try:
            yield
        finally:
            self.release(-1)

    def hire(self, most: int) -> list[SimpleQueue[_Task]]:
        """The inboxes of up to that many threads, each with a core. All must be given work."""
        n_cores = self.claim(most)
        inboxes = []
        with suppress(RuntimeError):  # the system allows no more threads, and fewer will do
            for _ in range(n_cores):
                inboxes.append(self._idle_thread())
        self.release(n_cores - len(inboxes))
        return inboxes

    def _idle_thread(self) -> SimpleQueue[_Task]:
        with self._lock:
            inbox = self._resting.pop() if self._resting else None
        if inbox is None:
            inbox = SimpleQueue()
            # A daemon, because a foreign C fit cannot be interrupted and must not hold up the exit.
            thread = threading.Thread(
                target=self._serve, args=(inbox,), name=THREAD_NAME, daemon=True
            )
            thread.start()
        return inbox

    def _serve(self, inbox: SimpleQueue[_Task]) -> None:
        while True:
            work, context, running = inbox.get()
            try:
                context.run(work)
            finally:
                del work, context  # or the last fit's data would outlive it
                with self._lock:
                    self._idle_cores += 1
                    self._resting.append(inbox)
                running.release()


def _start(work: Callable[[], None], inbox: SimpleQueue[_Task]) -> threading.Lock:
    """Run `work` at once on a hired thread. The lock that comes back is held until it ends."""
    running = threading.Lock()
    running.acquire()
    inbox.put(_Task(work=work, context=copy_context(), running=running))
    return running


_pool = _Pool()
if hasattr(os, "register_at_fork"):  # a forked child inherits the inboxes, but not their threads
    os.register_at_fork(after_in_child=_pool.reset)


def threads() -> int:
    """How many threads the current work may use."""
    return min(CORES, current().threads or CORES)


class _Batch(Generic[Item, Result]):
    """The items of one `map_parallel`.

    Nothing here may refer back to the batch: the cycle would hold each fit's rows until the next
    garbage collection.
    """

    def __init__(self, work: Callable[[Item], Result], items: Iterable[Item]) -> None:
        self._work = work
        self._waiting = list(enumerate(items))[::-1]
        self._stop = current().stop
        self._most_helpers = threads() - 1
        self.results: list[Any] = [None] * len(self._waiting)
        self.failures: list[BaseException] = []
        self.helpers: list[threading.Lock] = []

    def drain(self, *, recruits: bool = False) -> None:
        """Work until no item is waiting, or one has failed."""
        while not self.failures:
            try:
                position, item = self._waiting.pop()
            except IndexError:
                return
            try:
                self._stop.check()
                if recruits:
                    self._recruit()
                self.results[position] = self._work(item)
            except BaseException as failure:
                self.failures.append(failure)

    def _recruit(self) -> None:
        n_busy = sum(helper.locked() for helper in self.helpers)
        n_useful = min(len(self._waiting), self._most_helpers - n_busy)
        for inbox in _pool.hire(n_useful):
            self.helpers.append(_start(self.drain, inbox))


def _wait_for(helpers: Iterable[threading.Lock]) -> None:
    for running in helpers:
        running.acquire()


def map_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`[work(item) for item in items]`, on every idle core."""
    batch = _Batch(work, items)
    batch.drain(recruits=True)
    if batch.helpers:
        with _pool.lending_own_core():  # to the helpers' own nested work
            _wait_for(batch.helpers)
    if batch.failures:
        raise batch.failures[0]
    return batch.results


class Team:
    """The caller as rank 0, and helpers that run `work(rank, size)`, all sure to be running."""

    def __init__(self, work: Callable[[int, int], None], most: int) -> None:
        inboxes = _pool.hire(min(most, threads()) - 1)
        self.size = 1 + len(inboxes)
        self._helpers = [
            _start(partial(work, rank, self.size), inbox)
            for rank, inbox in enumerate(inboxes, start=1)
        ]

    def wait(self) -> None:
        _wait_for(self._helpers)


@contextmanager
def borrowed_cores() -> Iterator[int]:
    """How many threads a library with its own pool may use just now."""
    extra = _pool.claim(threads() - 1)
    try:
        yield 1 + extra
    finally:
        _pool.release(extra)


def slices(count: int, smallest: int, *, per_thread: int = 2) -> list[slice]:
    """Cut a range into a few parts a thread, or fewer where parts would be too small to pay."""
    most_parts = count // max(1, smallest)
    n_parts = max(1, min(per_thread * threads(), most_parts))
    return [slice(count * i // n_parts, count * (i + 1) // n_parts) for i in range(n_parts)]
