"""How far two blocks' scores differ, and how sure that is."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.engine.core.folds import time_blocks
from workbench.evaluation.dataset import Dataset
from workbench.evaluation.metrics import METRICS, score
from workbench.evaluation.results import Result, by_folds, result_of, scored_rows
from workbench.runtime.answer import ABSTAIN, Answer, Array

FEWEST_FOLDS = 3  # the spread of two differences says next to nothing
RESAMPLES = 200
RESAMPLED_ROWS = 2_000  # a larger hold-out is resampled in part, and the result scaled
FEWEST_RESAMPLED_UNITS = 30
TIME_BLOCKS = 12


class Difference(NamedTuple):
    mean: float
    low: float  # the 95% interval; NaN if it cannot be told
    high: float
    share_of_rows: float = 1.0  # below 1 where only the rows that both answered were compared


def compare(
    first: Result, second: Result, metric: str, data: Dataset, folds: Sequence[int], positive: int
) -> Difference:
    """`first` less `second`, on the same rows."""
    share_of_rows = 1.0
    if METRICS[metric].skips_unanswered:
        unanswered = (first.answer.predictions == ABSTAIN) | (second.answer.predictions == ABSTAIN)
        if unanswered.any():
            share_of_rows = float(1 - unanswered.mean())
            first = _silenced(first, unanswered, data, folds, positive)
            second = _silenced(second, unanswered, data, folds, positive)

    mean = first.scores[metric] - second.scores[metric]
    differences = first.by_fold[metric] - second.by_fold[metric]
    differences = differences[np.isfinite(differences)]
    if len(differences) >= FEWEST_FOLDS:
        variance = differences.var(ddof=1) / len(differences)
        freedom = len(differences) - 1
    else:
        rows = scored_rows(data, folds)
        variance, freedom = _resampled_variance(
            first.answer, second.answer, metric, data, rows, positive
        )
    if len(differences) > 1:
        variance *= _overlap_factor(data, folds, len(differences))

    margin = _t_quantile(freedom) * float(np.sqrt(variance))
    widest = METRICS[metric].widest_difference
    low, high = np.clip([mean - margin, mean + margin], -widest, widest).tolist()
    return Difference(mean=mean, low=low, high=high, share_of_rows=share_of_rows)


def _silenced(
    result: Result, rows: Array, data: Dataset, folds: Sequence[int], positive: int
) -> Result:
    answer = result.answer._replace(labels=np.where(rows, ABSTAIN, result.answer.predictions))
    return result_of(by_folds(answer, data, folds), data, folds, positive)


def _t_quantile(freedom: int) -> float:
    from scipy.special import stdtrit  # slow to import, so it stays out of the window's start-up

    return float(stdtrit(freedom, 0.975))


def _overlap_factor(data: Dataset, folds: Sequence[int], count: int) -> float:
    """Folds share training rows, so they vary less than new data would (Nadeau and Bengio, 2003)."""
    ratios = [len(data.rows_of(fold)) / len(data.training_rows(data.outer(fold))) for fold in folds]
    return 1 + count * float(np.mean(ratios))


def _independent_units(data: Dataset, rows: Array) -> Array:
    """A number from 0 for each row. Rows of one group, or close in time, tend to err together."""
    if data.groups is not None:
        return np.unique(data.groups[rows], return_inverse=True)[1]
    if data.times is not None:
        return time_blocks(data.times[rows], TIME_BLOCKS)
    return np.arange(len(rows))


def _resampled_variance(
    first: Answer, second: Answer, metric: str, data: Dataset, rows: Array, positive: int
) -> tuple[float, int]:
    """The variance of the difference when whole units are drawn anew, and its degrees of freedom."""
    units = _independent_units(data, rows)
    sizes = np.bincount(units)
    if len(sizes) < 2:
        return np.nan, 1
    by_unit = np.argsort(units, kind="stable")
    starts = sizes.cumsum() - sizes
    wanted = max(FEWEST_RESAMPLED_UNITS, int(RESAMPLED_ROWS / sizes.mean()))
    count = min(len(sizes), wanted)

    y = data.y[rows]
    draws = np.random.default_rng(0)
    resampled = []
    for drawn in draws.integers(len(sizes), size=(RESAMPLES, count)):
        chosen = by_unit[_ranges(starts[drawn], sizes[drawn])]
        ahead = score(first.take(chosen), y[chosen], positive)[metric]
        behind = score(second.take(chosen), y[chosen], positive)[metric]
        resampled.append(ahead - behind)

    defined = np.array(resampled)[np.isfinite(resampled)]  # a draw may lack the positive class
    if len(defined) < RESAMPLES / 2:
        return np.nan, 1
    return float(defined.var()) * count / (len(sizes) - 1), len(sizes) - 1


def _ranges(starts: Array, lengths: Array) -> Array:
    """The ranges that begin at `starts`, end to end."""
    before = lengths.cumsum() - lengths
    return np.arange(lengths.sum()) + np.repeat(starts - before, lengths)
