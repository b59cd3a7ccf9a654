"""A run's ranges, by normalised conformal prediction on its held-out errors.

The held-out rows are divided into parts, and each part's errors are scaled by a spread that the
others taught. A new row's spread is the mean of those spreads.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.engine.core.folds import deal_folds, time_blocks
from workbench.engine.core.pool import map_parallel
from workbench.engine.core.scope import current, deaf_to_keep, scoped
from workbench.engine.trees.walk import sum_trees
from workbench.model.intervals.reach import learn_reach
from workbench.model.intervals.spread import HeldOutErrors, learn_line, with_trees
from workbench.model.training.run import Run
from workbench.runtime.answer import Array
from workbench.runtime.intervals import ErrorSpread, Intervals, Reach

PARTS = 4
MOST_ROWS = 20_000  # to learn from
FEWEST_ROWS = 2_000  # however wide the table
CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True, eq=False, kw_only=True)
class CrossFit:
    """It holds nothing of the run, so that it can be kept for just as long as that is."""

    parts: Array  # of each held-out row
    spreads: list[ErrorSpread]  # for each part, learned without it
    # Of the rows that were learned from:
    sampled_parts: Array
    predictions: Array
    scores: Array
    weights: Array
    y: Array

    has_no_negatives: bool
    has_exposure: bool

    def reach(self, rows: Array) -> Reach:
        return learn_reach(
            predictions=self.predictions[rows],
            scores=self.scores[rows],
            weights=self.weights[rows],
            y=self.y[rows],
            has_no_negatives=self.has_no_negatives,
        )

    @cached_property
    def intervals(self) -> Intervals:
        factors = tuple(factor for spread in self.spreads for factor in spread.factors)
        return Intervals(
            spread=replace(self.spreads[0], factors=factors),
            reach=self.reach(np.arange(len(self.scores))),
            has_exposure=self.has_exposure,
        )


def _errors_of(run: Run, positions: Array) -> HeldOutErrors:
    """`positions` are among the held-out rows."""
    data = run.problem.data
    rows = run.rows[positions]
    predictions = run.result.answer.predictions[positions]
    return HeldOutErrors(
        X=data.with_exposure(data.X[rows], rows),
        categorical=data.categorical,
        predictions=predictions,
        errors=data.y[rows] - predictions,
        weights=np.ones(len(rows)) if data.weights is None else data.weights[rows],
    )


def _rows_at_once(run: Run) -> int:
    return max(FEWEST_ROWS, CELLS_AT_ONCE // run.problem.data.X.shape[1])


def _sample(run: Run) -> Array:
    n_rows = len(run.rows)
    n_wanted = min(n_rows, MOST_ROWS, _rows_at_once(run))
    return np.sort(np.random.default_rng(0).choice(n_rows, n_wanted, replace=False))


def _parts(run: Run, sample: Array) -> Array:
    """Rows of one group or period stay together, unless that would leave only one part."""
    data = run.problem.data
    no_strata = np.zeros(len(run.rows))
    if data.times is not None:
        parts = time_blocks(data.times[run.rows], PARTS)
    else:
        groups = None if data.groups is None else data.groups[run.rows]
        parts = deal_folds(no_strata, groups, PARTS, seed=0)
    return parts if np.ptp(parts[sample]) else deal_folds(no_strata, None, PARTS, seed=0)


def cross_fit(run: Run) -> CrossFit:
    data = run.problem.data
    sample = _sample(run)
    parts = _parts(run, sample)
    sampled_parts = parts[sample]
    held_out = _errors_of(run, sample)
    line = learn_line(held_out)  # two numbers, which all parts share

    def learn_without(part: int) -> ErrorSpread:
        return with_trees(line, held_out.take(sampled_parts != part))

    with scoped(stop=deaf_to_keep(current().stop)):  # or "Stop and keep" would shorten the trees
        spreads = map_parallel(learn_without, range(parts.max() + 1))
    scores = np.empty(len(sample))
    for part, spread in enumerate(spreads):
        own = held_out.take(sampled_parts == part)
        scores[sampled_parts == part] = own.errors / own.spreads(spread)
    return CrossFit(
        parts=parts,
        spreads=spreads,
        sampled_parts=sampled_parts,
        predictions=held_out.predictions,
        scores=scores,
        weights=held_out.weights,
        y=run.y[sample],
        has_no_negatives=bool(data.y.min() >= 0),
        has_exposure=data.exposure is not None,
    )


def held_out_bounds(run: Run, fit: CrossFit, level: float) -> Array:
    bounds = np.empty((len(run.rows), 2))
    step = _rows_at_once(run)
    for part, spread in enumerate(fit.spreads):
        intervals = Intervals(spread=spread, reach=fit.reach(fit.sampled_parts != part))
        positions = np.flatnonzero(fit.parts == part)
        for start in range(0, len(positions), step):
            some = positions[start : start + step]
            own = _errors_of(run, some)
            bounds[some] = intervals.bounds(own.X, own.predictions, level, sum_trees)
    return bounds
