"""Slow results that are worked out once, however many threads ask, and kept within a budget."""

from __future__ import annotations

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable
from typing import Generic, TypeVar

import numpy as np

Value = TypeVar("Value")

STOP_POLL_SECONDS = 0.05


def digest_of(*parts: object) -> str:
    """Of arrays by their bytes, and of anything else by its repr."""
    digest = hashlib.sha1(usedforsecurity=False)
    for part in parts:
        if isinstance(part, np.ndarray):
            digest.update(repr((part.dtype.str, part.shape)).encode())
            digest.update(np.ascontiguousarray(part).data)
        else:
            digest.update(repr(part).encode())
    return digest.hexdigest()


class Memo(Generic[Value]):
    """The least recently used go first. The latest stays, however large it is."""

    def __init__(self, *, budget: int, size_of: Callable[[Value], int]) -> None:
        self._budget = budget
        self._size_of = size_of
        self._lock = threading.Lock()
        self._values: OrderedDict[str, Value] = OrderedDict()
        self._sizes: dict[str, int] = {}
        self._under_way: dict[str, threading.Event] = {}

    def get(self, key: str, work: Callable[[], Value], check_stop: Callable[[], None]) -> Value:
        """If the thread that began the work fails or is stopped, one that waited takes over."""
        while True:
            with self._lock:
                if key in self._values:
                    self._values.move_to_end(key)
                    return self._values[key]
                ended = self._under_way.get(key)
                if ended is None:
                    self._under_way[key] = threading.Event()
                    break
            while not ended.wait(STOP_POLL_SECONDS):
                check_stop()
        try:
            check_stop()
            value = work()
            self._keep(key, value)
            return value
        finally:
            with self._lock:
                self._under_way.pop(key).set()

    def _keep(self, key: str, value: Value) -> None:
        size = self._size_of(value)
        with self._lock:
            self._values[key] = value
            self._sizes[key] = size
            while len(self._values) > 1 and sum(self._sizes.values()) > self._budget:
                oldest, _ = self._values.popitem(last=False)
                del self._sizes[oldest]
