"""Telling a fit that has blown up from one that is merely poor."""

from __future__ import annotations

import numpy as np

from workbench.runtime.answer import Answer, Array

PROBED_ROWS = 200
FURTHEST = 1_000  # times the target's range


class DivergedError(ValueError):
    def __str__(self) -> str:
        return "the fit diverged, which a lower learning rate usually prevents"


def probed_rows(count: int) -> Array:
    return np.arange(0, count, 1 + count // PROBED_ROWS)


def largest_step(y: Array) -> float:
    """No sound model of these numbers moves an answer further than this."""
    return FURTHEST * float(np.ptp(y) or np.abs(y).max() or 1.0)


def require_within(values: Array, limit: float = np.inf) -> None:
    if not (np.abs(values) < limit).all():  # NaN fails too
        raise DivergedError


def require_converged(on_training_rows: Answer, y: Array) -> None:
    """Held-out rows cannot tell: a sound straight line may be far off on a wild one."""
    if on_training_rows.labels is None:
        require_within(on_training_rows.predictions - y.mean(), largest_step(y))
    else:
        require_within(on_training_rows.values)
