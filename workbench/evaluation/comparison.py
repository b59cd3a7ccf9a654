"""How far two blocks' scores differ, and how sure that is."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.evaluation.dataset import Dataset
from workbench.evaluation.metrics import score
from workbench.evaluation.results import Result, scored_rows

BOOTSTRAPS, BOOTSTRAP_ROWS = 100, 2_000


class Difference(NamedTuple):
    mean: float
    low: float  # the 95% interval; NaN if it cannot be told
    high: float


def compare(
    first: Result, second: Result, metric: str, data: Dataset, folds: Sequence[int], positive: int
) -> Difference:
    """`first` less `second`, paired by fold."""
    from scipy.special import stdtrit

    mean = first.scores[metric] - second.scores[metric]
    differences = first.by_fold[metric] - second.by_fold[metric]
    differences = differences[np.isfinite(differences)]
    if len(differences) > 1:
        # Folds share training rows, so they vary less than new data would (Nadeau and Bengio, 2003).
        overlap = np.mean([len(data.rows_of(f)) / len(data.training_rows(data.outer(f))) for f in folds])
        error = np.sqrt(differences.var(ddof=1) * (1 / len(differences) + overlap))
        margin = float(stdtrit(len(differences) - 1, 0.975) * error)
    else:  # one hold-out: resample its rows
        y, draws = data.y[scored_rows(data, folds)], np.random.default_rng(0)
        size = min(len(y), BOOTSTRAP_ROWS)
        resampled = [
            score(first.answer.take(rows), y[rows], positive)[metric]
            - score(second.answer.take(rows), y[rows], positive)[metric]
            for rows in draws.integers(len(y), size=(BOOTSTRAPS, size))
        ]
        margin = float(1.96 * np.std(resampled) * np.sqrt(size / len(y)))
    return Difference(mean, mean - margin, mean + margin)
