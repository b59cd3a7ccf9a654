"""One fit of one block on one split, and the cache that spares repeating it."""

from __future__ import annotations

import dataclasses
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from workbench.engine.boosting.history import History
from workbench.engine.core.divergence import probed_rows, require_converged, require_within
from workbench.engine.core.early_stopping import KeptRounds
from workbench.engine.core.scope import Round, current, scoped
from workbench.evaluation.curves import curve_of
from workbench.evaluation.dataset import ALL_ROWS, Dataset, Split
from workbench.runtime.answer import Answer, Array
from workbench.runtime.nodes import Node

CACHE_BYTES = 2**30
HELD_OUT_CURVE_ROWS = 3_000
MemberPath = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Trace:
    """What one block, at `path` within a fit, reported."""

    path: tuple[int, ...]
    rounds: Array  # a line per round: see CurveColumn
    notices: tuple[str, ...] = ()
    history: History | None = None
    kept_rounds: int | None = None  # if it was allowed to stop early


@dataclass(frozen=True, eq=False)
class Fit:
    answer: Answer | None  # on the split's answered rows
    model: Node | None  # kept only where it may be wanted again
    seconds: float
    traces: tuple[Trace, ...] = ()
    cut_short: bool = False

    @cached_property
    def nbytes(self) -> int:
        return bytes_in(self)

    @property
    def rounds(self) -> int:
        return max((len(trace.rounds) for trace in self.traces if not trace.path), default=0)


@dataclass
class Recorder:
    """Keeps what a fit reports, and passes it on."""

    forward: Callable[[MemberPath, Any], None]
    events: dict[MemberPath, list[Any]] = field(default_factory=dict)

    def __call__(self, path: MemberPath, event: Any) -> None:
        self.events.setdefault(path, []).append(event)
        self.forward(path, event)

    def traces(self) -> tuple[Trace, ...]:
        return tuple(
            Trace(
                path,
                curve_of(event for event in events if isinstance(event, Round)),
                tuple(dict.fromkeys(event for event in events if isinstance(event, str)))[:3],
                next((event for event in reversed(events) if isinstance(event, History)), None),
                next((event.rounds for event in events if isinstance(event, KeptRounds)), None),
            )
            for path, events in self.events.items()
        )


@contextmanager
def fitting(
    data: Dataset, rows: Array, split: Split, recorder: Recorder, watched: bool
) -> Iterator[None]:
    groups, times = (
        None if values is None else values[rows] for values in (data.groups, data.times)
    )
    with scoped(
        listener=recorder,
        watched=watched,
        keeps_history=split == ALL_ROWS,
        path=(),
        rows=rows,
        groups=groups,
        times=times,
        features=data.features,
    ):
        yield


def fit_once(
    estimator: Any,
    data: Dataset,
    split: Split,
    keep_model: bool,
    watched: bool,
    forward: Callable[[MemberPath, Any], None],
) -> Fit:
    from workbench.engine.core.members import (  # scikit-learn stays out of start-up
        answer_of,
        fit_member,
        to_node,
    )

    data = data.for_split(split)
    started, recorder = time.perf_counter(), Recorder(forward)
    rows, answered = data.training_rows(split), data.answered_rows(split)
    sample = data.sample(rows)
    shown = answered[:: 1 + len(answered) // HELD_OUT_CURVE_ROWS]
    held_out = (
        None if split == ALL_ROWS else (data.X[shown], data.y[shown])
    )  # the final test set stays hidden
    with fitting(data, rows, split, recorder, watched), scoped(held_out=held_out):
        model = fit_member(estimator, sample)
        cut_short = current().stop.keeping and bool(recorder.events or not watched)
    require_converged(
        answer_of(model, sample.X[probed_rows(len(sample))], sample.classes), sample.y
    )
    answer = None
    if len(answered):
        answer = answer_of(model, data.X[answered], sample.classes)
        require_within(answer.values)
    node = to_node(model, sample.classes) if keep_model else None
    return Fit(answer, node, time.perf_counter() - started, recorder.traces(), cut_short)


def arrays_in(value: Any) -> Iterator[Array]:
    if isinstance(value, np.ndarray):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            if not isinstance(item, str | int | float):
                yield from arrays_in(item)
    elif dataclasses.is_dataclass(value):
        for entry in dataclasses.fields(value):
            yield from arrays_in(getattr(value, entry.name))


def bytes_in(value: Any) -> int:
    return sum({id(array): array.nbytes + 200 for array in arrays_in(value)}.values())


class Cache:
    """Least recently used first out, within a byte budget. Safe across threads."""

    def __init__(self, budget: int = CACHE_BYTES) -> None:
        self.budget, self.size = budget, 0
        self._entries: OrderedDict[str, tuple[Any, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: str) -> Any:
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def put(self, key: str, value: Any) -> None:
        size = value.nbytes if isinstance(value, Fit) else bytes_in(value)
        with self._lock:
            self.size += size - self._entries.pop(key, (None, 0))[1]
            self._entries[key] = value, size
            while self.size > self.budget:
                self.size -= self._entries.popitem(last=False)[1][1]
