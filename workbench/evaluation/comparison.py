"""How sure a block's score is, and the difference between two blocks' scores."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from workbench.engine.core.folds import time_blocks
from workbench.evaluation.dataset import Dataset
from workbench.evaluation.metric_spec import is_undefined
from workbench.evaluation.metrics import METRICS
from workbench.evaluation.results import Result, by_folds, result_of, scored_rows, tally_of
from workbench.runtime.answer import ABSTAIN, Answer, Array

UPPER_QUANTILE = 0.975  # of a 95% interval
FEWEST_FOLDS = 3  # the spread of two differences says next to nothing
FEWEST_ROWS = 10  # for an interval within a segment
RESAMPLES = 200
RESAMPLED_ROWS = 2_000  # a larger hold-out is resampled in part, and the result scaled
FEWEST_RESAMPLED_UNITS = 30
TIME_BLOCKS = 12
JACKKNIFE_PARTS = 30


class Difference(NamedTuple):
    mean: float
    low: float  # the 95% interval; NaN if it cannot be told
    high: float
    share_of_rows: float = 1.0  # below 1 where only the rows that both answered were compared


class Interval(NamedTuple):
    mean: float
    low: float  # at 95%; NaN if it cannot be told
    high: float


class _Uncertainty(NamedTuple):
    variance: float  # of the mean
    degrees_of_freedom: float


UNKNOWN = _Uncertainty(variance=np.nan, degrees_of_freedom=1)


def compare(
    first: Result,
    second: Result,
    metric: str,
    *,
    data: Dataset,
    folds: Sequence[int],
    positive: int,
) -> Difference:
    """`first` less `second`, on the same rows."""
    if is_undefined(first.scores[metric]) or is_undefined(second.scores[metric]):
        return Difference(mean=np.nan, low=np.nan, high=np.nan)

    share_of_rows = 1.0
    if METRICS[metric].skips_unanswered:
        unanswered = (first.answer.predictions == ABSTAIN) | (second.answer.predictions == ABSTAIN)
        if unanswered.any():
            share_of_rows = float(1 - unanswered.mean())
            first = _silenced(first, unanswered, data, folds, positive)
            second = _silenced(second, unanswered, data, folds, positive)

    rows = scored_rows(data, folds)

    def difference_on(chosen: Array) -> float:
        compute = METRICS[metric].compute
        of_first = compute(tally_of(first.answer.take(chosen), data, rows[chosen], positive))
        of_second = compute(tally_of(second.answer.take(chosen), data, rows[chosen], positive))
        return of_first - of_second

    by_fold = first.by_fold[metric] - second.by_fold[metric]
    margin = _margin(by_fold, difference_on, data=data, folds=folds)
    mean = first.scores[metric] - second.scores[metric]
    widest = METRICS[metric].widest_difference
    low, high = np.clip([mean - margin, mean + margin], -widest, widest).tolist()
    return Difference(mean=mean, low=low, high=high, share_of_rows=share_of_rows)


def score_interval(
    result: Result, metric: str, *, data: Dataset, folds: Sequence[int], positive: int
) -> Interval:
    """Of one score by itself. Two of these may overlap though `compare` tells the blocks apart."""
    rows = scored_rows(data, folds)

    def score_on(chosen: Array) -> float:
        tally = tally_of(result.answer.take(chosen), data, rows[chosen], positive)
        return METRICS[metric].compute(tally)

    mean = result.scores[metric]
    if is_undefined(mean):
        return Interval(mean=mean, low=np.nan, high=np.nan)
    margin = _margin(result.by_fold[metric], score_on, data=data, folds=folds)
    low, high = np.clip([mean - margin, mean + margin], *METRICS[metric].bounds).tolist()
    return Interval(mean=mean, low=low, high=high)


def interval_within(
    answer: Answer, metric: str, *, data: Dataset, rows: Array, positive: int
) -> Interval:
    """Of the score on some dataset rows, pooled over folds. `answer` is for those rows."""
    spec = METRICS[metric]

    def score_on(chosen: Array) -> float:
        return spec.compute(tally_of(answer.take(chosen), data, rows[chosen], positive))

    mean = float(score_on(np.arange(len(rows))))
    if len(rows) < FEWEST_ROWS or not np.isfinite(mean):
        return Interval(mean=mean, low=np.nan, high=np.nan)
    variance, degrees_of_freedom = _from_rows(score_on, data, rows)
    quantile = _t_quantile(degrees_of_freedom)
    if spec.bounds == (0, 1) and variance > 0:
        return _wilson(mean, trials=mean * (1 - mean) / variance, quantile=quantile)
    if metric == "accuracy" and variance == 0:  # every answer is right, or every one is wrong
        return _wilson(mean, trials=degrees_of_freedom + 1, quantile=quantile)
    margin = quantile * np.sqrt(variance) if variance > 0 else np.nan
    low, high = np.clip([mean - margin, mean + margin], *spec.bounds).tolist()
    return Interval(mean=mean, low=low, high=high)


def _wilson(share: float, *, trials: float, quantile: float) -> Interval:
    """Near 0 or 1, a share is less sure on its inner side."""
    pull = quantile**2 / max(trials, 1)
    centre = (share + pull / 2) / (1 + pull)
    margin = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    low, high = np.clip([centre - margin, centre + margin], 0, 1).tolist()
    return Interval(mean=share, low=low, high=high)


def _margin(
    by_fold: Array, figure_on: Callable[[Array], float], *, data: Dataset, folds: Sequence[int]
) -> float:
    """Half the width of a figure's 95% interval. `figure_on` takes positions of held-out rows."""
    by_fold = by_fold[np.isfinite(by_fold)]
    if len(by_fold) >= FEWEST_FOLDS:
        variance, degrees_of_freedom = _from_folds(by_fold)
    else:
        variance, degrees_of_freedom = _from_rows(figure_on, data, scored_rows(data, folds))
    if len(by_fold) > 1:
        variance *= _overlap_factor(data, folds, n_scored=len(by_fold))
    return _t_quantile(degrees_of_freedom) * float(np.sqrt(variance))


def _silenced(
    result: Result, unanswered: Array, data: Dataset, folds: Sequence[int], positive: int
) -> Result:
    """The result as it would be had it left these rows unanswered too."""
    labels = np.where(unanswered, ABSTAIN, result.answer.predictions)
    answer = result.answer._replace(labels=labels)
    return result_of(by_folds(answer, data, folds), data, folds, positive)


def _t_quantile(degrees_of_freedom: float) -> float:
    from scipy.special import stdtrit  # slow to import, so it stays out of the window's start-up

    return float(stdtrit(degrees_of_freedom, UPPER_QUANTILE))


def _overlap_factor(data: Dataset, folds: Sequence[int], n_scored: int) -> float:
    """Folds share training rows, so they vary less than new data would (Nadeau, Bengio 2003)."""
    ratios = [len(data.rows_of(fold)) / len(data.training_rows(data.outer(fold))) for fold in folds]
    return 1 + n_scored * float(np.mean(ratios))


def _from_folds(figures: Array) -> _Uncertainty:
    n_folds = len(figures)
    return _Uncertainty(variance=figures.var(ddof=1) / n_folds, degrees_of_freedom=n_folds - 1)


def _from_rows(figure_on: Callable[[Array], float], data: Dataset, rows: Array) -> _Uncertainty:
    units = independent_units(data, rows)
    if data.weights is None:
        return _by_resampling(figure_on, units)
    return _by_jackknife(figure_on, units, data.weights[rows])


def independent_units(data: Dataset, rows: Array, *, periods: int = TIME_BLOCKS) -> Array:
    """A number from 0 for each row. Rows of one group, or close in time, tend to err together."""
    if data.groups is not None:
        _, group_of_row = np.unique(data.groups[rows], return_inverse=True)
        return group_of_row
    if data.times is not None:
        return time_blocks(data.times[rows], periods)
    return np.arange(len(rows))


def _by_resampling(figure_on: Callable[[Array], float], unit_of_row: Array) -> _Uncertainty:
    """The bootstrap, drawing whole units."""
    sizes = np.bincount(unit_of_row)
    n_units = len(sizes)
    if n_units < 2:
        return UNKNOWN
    rows_by_unit = np.argsort(unit_of_row, kind="stable")
    starts = sizes.cumsum() - sizes
    affordable = max(FEWEST_RESAMPLED_UNITS, int(RESAMPLED_ROWS / sizes.mean()))
    n_drawn = min(n_units, affordable)

    figures = []
    for units in np.random.default_rng(0).integers(n_units, size=(RESAMPLES, n_drawn)):
        chosen = rows_by_unit[_ranges(starts[units], sizes[units])]
        figures.append(figure_on(chosen))

    defined = np.array(figures)[np.isfinite(figures)]  # a draw may lack the positive class
    if len(defined) < RESAMPLES / 2:
        return UNKNOWN
    variance = float(defined.var()) * n_drawn / (n_units - 1)
    return _Uncertainty(variance=variance, degrees_of_freedom=n_units - 1)


def _by_jackknife(
    figure_on: Callable[[Array], float], unit_of_row: Array, weights: Array
) -> _Uncertainty:
    """Leaves out one part of the units at a time.

    Where a few rows carry the weight, the bootstrap is too sure, and a partial one misses them.
    """
    unit_weights = np.bincount(unit_of_row, weights / weights.max())
    n_parts = min(len(unit_weights), JACKKNIFE_PARTS)
    if n_parts < 2:
        return UNKNOWN
    part_of_unit = np.random.default_rng(0).permutation(len(unit_weights)) % n_parts
    part_of_row = part_of_unit[unit_of_row]
    figures = np.array([figure_on(np.flatnonzero(part_of_row != part)) for part in range(n_parts)])
    if not np.isfinite(figures).all():  # one part holds all of a class
        return UNKNOWN
    variance = float(figures.var()) * (n_parts - 1)
    # Satterthwaite's: the variance is known only as well as the heaviest units can tell it.
    degrees_of_freedom = (unit_weights**2).sum() ** 2 / (unit_weights**4).sum()
    return _Uncertainty(variance, degrees_of_freedom=min(n_parts - 1, degrees_of_freedom))


def _ranges(starts: Array, lengths: Array) -> Array:
    """The ranges that begin at `starts`, end to end."""
    before = lengths.cumsum() - lengths
    return np.arange(lengths.sum()) + np.repeat(starts - before, lengths)
