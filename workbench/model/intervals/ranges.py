"""Ranges for a run's held-out rows, and for new ones.

The modules that learn are imported inside the functions, which keeps numba out of start-up.
"""

from __future__ import annotations

from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from workbench.model.training.run import Run
from workbench.runtime.answer import Answer, Array
from workbench.runtime.errors import UserError
from workbench.runtime.intervals import NO_RANGES_FOR_CLASSES, Intervals
from workbench.runtime.state import ModelState

if TYPE_CHECKING:
    from workbench.model.intervals.learning import CrossFit

FEWEST_HELD_OUT_ROWS = 2

_cross_fits: WeakKeyDictionary[Run, CrossFit] = WeakKeyDictionary()


def _cross_fit_of(run: Run) -> CrossFit:
    from workbench.model.intervals.learning import cross_fit

    if run not in _cross_fits:
        _cross_fits[run] = cross_fit(run)
    return _cross_fits[run]


def learned_intervals(run: Run) -> Intervals | None:
    """For `ModelState`. None for classes."""
    return None if run.problem.data.n_classes else _cross_fit_of(run).intervals


def interval_of(state: ModelState, X: Array, answer: Answer, level: float) -> Array:
    """Rows × 2, as the export's `predict_interval` gives them. `answer` is the model's for `X`."""
    from workbench.engine.trees.walk import sum_trees

    return state.required_intervals().bounds(X, answer.predictions, level, sum_trees)


def held_out_intervals(run: Run, level: float) -> Array:
    """Rows × 2, as `run.result.answer` has them. No row's own error shaped its trees or reach."""
    from workbench.model.intervals.learning import held_out_bounds

    if run.problem.data.n_classes:
        raise UserError(NO_RANGES_FOR_CLASSES)
    if len(run.rows) < FEWEST_HELD_OUT_ROWS:
        raise UserError("One held-out row is too few for a range. Train on more rows.")
    return held_out_bounds(run, _cross_fit_of(run), level)
