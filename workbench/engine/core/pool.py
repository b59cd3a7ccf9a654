"""The one compute pool.

A caller works through its own items and is joined by helpers only while cores are idle. Nobody ever waits for work
that has not started, so nested calls cannot deadlock.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import copy_context
from queue import SimpleQueue
from typing import Any, TypeVar

from workbench.engine.core.scope import current

Item = TypeVar("Item")
Result = TypeVar("Result")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
THREAD_NAME = "workbench-pool"


class _Pool:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.idle_cores = CORES - 1  # the first caller brings its own
        self.resting: list[SimpleQueue[Any]] = []

    def claim(self, wanted: int) -> int:
        with self.lock:
            granted = max(0, min(wanted, self.idle_cores))
            self.idle_cores -= granted
        return granted

    def release(self, cores: int) -> None:
        with self.lock:
            self.idle_cores += cores

    def start(self, work: Callable[..., None], *args: Any) -> threading.Lock:
        """Run `work` at once on a claimed core. The lock that comes back is held until it ends."""
        running = threading.Lock()
        running.acquire()
        with self.lock:
            inbox = self.resting.pop() if self.resting else None
        if inbox is None:
            inbox = SimpleQueue()
            # A daemon, because a foreign C fit cannot be interrupted and must not hold up the exit.
            threading.Thread(
                target=self._serve, args=(inbox,), name=THREAD_NAME, daemon=True
            ).start()
        inbox.put((copy_context(), work, args, running))
        return running

    def _serve(self, inbox: SimpleQueue[Any]) -> None:
        while True:
            context, work, args, running = inbox.get()
            try:
                context.run(work, *args)
            finally:
                del context, work, args  # or the last fit's data would outlive it
                with self.lock:
                    self.idle_cores += 1
                    self.resting.append(inbox)
                running.release()


_pool = _Pool()
if hasattr(os, "register_at_fork"):  # a forked child inherits the resting list but not its threads
    os.register_at_fork(after_in_child=lambda: _Pool.__init__(_pool))


def threads() -> int:
    return min(CORES, current().threads or CORES)


def map_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`[work(item) for item in items]`, on every idle core."""
    waiting = list(enumerate(items))[::-1]
    results: list[Any] = [None] * len(waiting)
    failures: list[BaseException] = []
    helpers: list[threading.Lock] = []
    stop, most = current().stop, threads() - 1

    # `drain` must not name itself: that cycle would hold each fit's rows until the next garbage collection.
    def drain(helper_work: Callable[..., None] | None = None) -> None:
        while not failures:
            try:
                at, item = waiting.pop()
            except IndexError:
                return
            try:
                stop.check()
                if helper_work:
                    wanted = min(len(waiting), most - sum(helper.locked() for helper in helpers))
                    helpers.extend(_pool.start(helper_work) for _ in range(_pool.claim(wanted)))
                results[at] = work(item)
            except BaseException as failure:
                failures.append(failure)

    drain(drain)
    if helpers:
        _pool.release(1)  # while this thread waits, its core can serve the helpers' own nested work
        try:
            for helper in helpers:
                helper.acquire()
        finally:
            _pool.release(-1)
    if failures:
        raise failures[0]
    return results


def together(work: Callable[[int, int], None], most: int) -> None:
    """Run `work(rank, size)` on a team of up to `most` threads that are all sure to be running at once."""
    size = 1 + _pool.claim(min(most, threads()) - 1)
    helpers = [_pool.start(work, rank, size) for rank in range(1, size)]
    work(0, size)
    for helper in helpers:
        helper.acquire()


@contextmanager
def borrowed_cores() -> Iterator[int]:
    """How many threads a library with its own pool may use just now."""
    extra = _pool.claim(threads() - 1)
    try:
        yield 1 + extra
    finally:
        _pool.release(extra)


def slices(count: int, smallest: int, per_thread: int = 2) -> list[slice]:
    """Cut a range into a few parts a thread, or fewer where parts would be too small to pay."""
    parts = max(1, min(per_thread * threads(), count // max(1, smallest)))
    return [slice(count * part // parts, count * (part + 1) // parts) for part in range(parts)]
