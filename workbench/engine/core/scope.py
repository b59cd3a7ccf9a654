"""A fit's surroundings: who listens, whether to stop, and where its rows came from.

They travel in a ContextVar, because a constructor parameter would break `clone`.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from workbench.runtime.answer import Array
from workbench.runtime.encoders.encoder import Feature

FINAL = -1  # the path step that leads to a stack's final model


class Cancelled(BaseException):
    """Not an Exception, or scikit-learn's searches would swallow it."""


class TrainingNotice(UserWarning):
    """Something worth knowing about a fit, such as why it stopped early."""


class Stop:
    """A request to end work, as an array so that kernels can read it too."""

    def __init__(self) -> None:
        self.flag = np.zeros(1, dtype=np.uint8)
        self.keeping = False

    def cancel(self) -> None:
        self.flag[0] = 1

    def keep(self) -> None:
        """Finish at the end of the current round, with a usable model."""
        self.keeping = True

    def check(self) -> None:
        if self.flag[0]:
            raise Cancelled


def deaf_to_keep(stop: Stop) -> Stop:
    """A Stop that is cancelled along with `stop`, but does not end rounds early."""
    finishing = Stop()
    finishing.flag = stop.flag
    return finishing


@dataclass(frozen=True)
class Round:
    """Progress of a fit. Errors are the share of rows missed, or the RMSE."""

    number: int
    total: int
    training: float = np.nan
    held_out: float = np.nan
    out_of_bag: float = np.nan
    alpha: float = np.nan
    weighted_error: float = np.nan
    residuals: tuple[float, ...] = ()  # the 5th, 25th, 50th, 75th and 95th percentiles


MemberListener = Callable[[tuple[int, ...], Any], None]


@dataclass(frozen=True)
class Scope:
    stop: Stop = field(default_factory=Stop)
    # Receives notices, and from watched fits their rounds and any history.
    listener: MemberListener | None = None
    watched: bool = False
    brief_curves: bool = False  # fewer rows and rounds, where nobody is watching a fit live
    keeps_history: bool = False
    path: tuple[int, ...] = ()  # member positions from the outermost estimator down to this one
    held_out: tuple[Array, Array] | None = None  # X and y to draw a curve on; never learned from
    held_out_weights: Array | None = None
    # The user's, for all of the outermost data. A fit's own may include class weights or boosting.
    user_weights: Array | None = None
    rows: Array | None = None  # each row's number in the outermost data
    groups: Array | None = None  # rows that inner folds must keep together
    times: Array | None = None  # if set, inner folds only ever look back
    features: tuple[Feature, ...] = ()
    threads: int | None = None
    round_limit: int | None = None


_current: ContextVar[Scope] = ContextVar("scope")


def current() -> Scope:
    return _current.get(None) or Scope()


@contextmanager
def scoped(**changes: Any) -> Iterator[None]:
    """Change fields of the scope for all that runs inside, on the pool's threads too."""
    token = _current.set(replace(current(), **changes))
    try:
        yield
    finally:
        _current.reset(token)


def report(event: object) -> None:
    """Pass on progress, if this fit is watched."""
    scope = current()
    if scope.listener and scope.watched:
        scope.listener(scope.path, event)


def notify(text: str) -> None:
    """Tell the user something: through the listener, or else as a warning."""
    scope = current()
    if scope.listener:
        scope.listener(scope.path, text)
    else:
        warnings.warn(text, TrainingNotice, stacklevel=2)


def rounds(total: int) -> Iterator[int]:
    """Count rounds from 0, ending early when asked to. The first round always runs."""
    scope = current()
    for number in range(min(total, scope.round_limit or total)):
        scope.stop.check()
        if number and scope.stop.keeping:
            return
        yield number
