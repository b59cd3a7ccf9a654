"""One fit of one block on one split, and the cache that spares repeating it."""

from __future__ import annotations

import dataclasses
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from workbench.engine.bagging.draws import BagDraws
from workbench.engine.boosting.history import History
from workbench.engine.core.divergence import probed_rows, require_converged, require_within
from workbench.engine.core.early_stopping import KeptRounds
from workbench.engine.core.scope import Round, current, scoped
from workbench.evaluation.curves import CurveColumn, curve_of
from workbench.evaluation.dataset import ALL_ROWS, Dataset, Split
from workbench.runtime.answer import Answer, Array
from workbench.runtime.nodes import Node

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator

CACHE_BYTES = 2**30
ARRAY_OVERHEAD_BYTES = 200
HELD_OUT_CURVE_ROWS = 3_000
MOST_NOTICES = 3  # of one block in one fit
MemberPath = tuple[int, ...]  # member positions, from a fitted block down to one inside it


@dataclass(frozen=True, eq=False)
class Trace:
    """What one block, at `path` within a fit, reported."""

    path: tuple[int, ...]
    rounds: Array  # a line per round, with the columns of CurveColumn
    notices: tuple[str, ...] = ()
    history: History | None = None
    kept_rounds: int | None = None  # if it was allowed to stop early
    draws: BagDraws | None = None

    @property
    def last_round(self) -> int:
        """A curve may skip rounds."""
        return int(self.rounds[-1, CurveColumn.NUMBER]) if len(self.rounds) else 0


@dataclass(frozen=True, eq=False)
class Fit:
    answer: Answer | None  # on the split's answered rows
    model: Node | None  # kept only where it may be wanted again
    seconds: float
    traces: tuple[Trace, ...] = ()
    cut_short: bool = False  # by "Stop and keep", so no later run may reuse it
    model_left_out: bool = False  # of a project, for its size

    @property
    def was_made_with_model(self) -> bool:
        return self.model is not None or self.model_left_out

    @cached_property
    def nbytes(self) -> int:
        return bytes_in(self)

    @property
    def outermost_traces(self) -> list[Trace]:
        """Of the blocks that count rounds, those inside no other: itself, or a stack's final."""
        with_rounds = [trace for trace in self.traces if len(trace.rounds)]
        depth = min((len(trace.path) for trace in with_rounds), default=0)
        return [trace for trace in with_rounds if len(trace.path) == depth]

    @property
    def rounds(self) -> int:
        return max((trace.last_round for trace in self.outermost_traces), default=0)


@dataclass
class Recorder:
    """Keeps what a fit reports, and passes it on."""

    forward: Callable[[MemberPath, object], None]
    events: dict[MemberPath, list[object]] = field(default_factory=dict)

    def __call__(self, path: MemberPath, event: object) -> None:
        self.events.setdefault(path, []).append(event)
        self.forward(path, event)

    def traces(self) -> tuple[Trace, ...]:
        return tuple(_trace_of(path, events) for path, events in self.events.items())

    def may_be_cut_short(self, *, watched: bool) -> bool:
        """Ask as the fit ends. Only a watched fit that reported nothing surely has no rounds."""
        return current().stop.keeping and (bool(self.events) or not watched)


def _trace_of(path: MemberPath, events: Sequence[object]) -> Trace:
    notices = dict.fromkeys(event for event in events if isinstance(event, str))
    histories = [event for event in events if isinstance(event, History)]
    kept_rounds = [event.rounds for event in events if isinstance(event, KeptRounds)]
    draws = [event for event in events if isinstance(event, BagDraws)]
    return Trace(
        path=path,
        rounds=curve_of(event for event in events if isinstance(event, Round)),
        notices=tuple(notices)[:MOST_NOTICES],
        history=histories[-1] if histories else None,
        kept_rounds=kept_rounds[0] if kept_rounds else None,
        draws=draws[-1] if draws else None,
    )


@contextmanager
def fitting(
    data: Dataset, rows: Array, split: Split, recorder: Recorder, watched: bool
) -> Iterator[None]:
    """The scope of a fit on these rows of the dataset."""
    with scoped(
        listener=recorder,
        watched=watched,
        keeps_history=split == ALL_ROWS,
        path=(),
        rows=rows,
        user_weights=data.fit_weights,
        groups=None if data.groups is None else data.groups[rows],
        times=None if data.times is None else data.times[rows],
        features=data.features,
    ):
        yield


def curve_rows(n_held_out: int) -> slice:
    """Which of a fit's held-out rows its curve follows."""
    return slice(None, None, 1 + n_held_out // HELD_OUT_CURVE_ROWS)


def fit_once(
    estimator: BaseEstimator,
    data: Dataset,
    split: Split,
    *,
    keep_model: bool,
    watched: bool,
    recorder: Recorder,
) -> Fit:
    # Imported here, so that scikit-learn stays out of start-up.
    from workbench.engine.core.members import answer_of, fit_member, to_node

    data = data.for_split(split)
    started = time.perf_counter()
    rows = data.training_rows(split)
    answered = data.answered_rows(split)
    sample = data.sample(rows)
    held_out = None
    held_out_weights = None
    if split != ALL_ROWS:  # the final test set stays hidden
        shown = answered[curve_rows(len(answered))]
        held_out = (data.X[shown], data.fit_y[shown])
        held_out_weights = data.sample(shown, with_inputs=False).weights

    with (
        fitting(data, rows, split, recorder, watched),
        scoped(held_out=held_out, held_out_weights=held_out_weights),
    ):
        model = fit_member(estimator, sample)
        cut_short = recorder.may_be_cut_short(watched=watched)

    probe = sample.X[probed_rows(len(sample))]
    require_converged(answer_of(model, probe, sample.classes), sample.y)
    answer = None
    if len(answered):
        answer = answer_of(model, data.X[answered], sample.classes)
        require_within(answer.values)
    return Fit(
        answer=answer,
        model=to_node(model, sample.classes) if keep_model else None,
        seconds=time.perf_counter() - started,
        traces=recorder.traces(),
        cut_short=cut_short,
    )


def arrays_in(value: object) -> Iterator[Array]:
    if isinstance(value, np.ndarray):
        yield value
    elif isinstance(value, dict | list | tuple):
        items = value.values() if isinstance(value, dict) else value
        for item in items:
            if not isinstance(item, str | int | float):
                yield from arrays_in(item)
    elif dataclasses.is_dataclass(value):
        for entry in dataclasses.fields(value):
            yield from arrays_in(getattr(value, entry.name))


def bytes_in(value: object) -> int:
    """An array that is shared counts once."""
    sizes = {id(array): array.nbytes + ARRAY_OVERHEAD_BYTES for array in arrays_in(value)}
    return sum(sizes.values())


class _Entry(NamedTuple):
    value: object
    size: int


class Cache:
    """Fits and results, least recently used first out, within a byte budget. Safe in threads."""

    def __init__(self, budget: int = CACHE_BYTES) -> None:
        self.budget = budget
        self.size = 0
        self._entries: OrderedDict[str, _Entry] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: str) -> Any:
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            return self._entries[key].value

    def put(self, key: str, value: object) -> None:
        size = value.nbytes if isinstance(value, Fit) else bytes_in(value)
        with self._lock:
            if key in self._entries:
                self.size -= self._entries.pop(key).size
            self._entries[key] = _Entry(value, size)
            self.size += size
            while self.size > self.budget:
                _, oldest = self._entries.popitem(last=False)
                self.size -= oldest.size
