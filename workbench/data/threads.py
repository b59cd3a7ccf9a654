"""Working through a table's pieces on every core, with only a few of them in memory."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

MOST_THREADS = 8

Piece = TypeVar("Piece")
Result = TypeVar("Result")


def map_ahead(work: Callable[[Piece], Result], pieces: Iterable[Piece]) -> Iterator[Result]:
    """In order. `pieces` is advanced by the caller's thread."""
    n_threads = min(MOST_THREADS, os.cpu_count() or 1)
    begun: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(n_threads) as threads:
        for piece in pieces:
            begun.append(threads.submit(work, piece))
            if len(begun) > n_threads:
                yield begun.popleft().result()
        while begun:
            yield begun.popleft().result()
