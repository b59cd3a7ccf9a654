"""A block's held-out answers and scores."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.evaluation.dataset import Dataset
from workbench.evaluation.metrics import METRICS, score
from workbench.runtime.answer import Answer, Array, join_answers


@dataclass(frozen=True, eq=False)
class Result:
    answer: Answer  # fold after fold, as `scored_rows` lists them
    by_fold: dict[str, Array]
    scores: dict[str, float]  # the mean over folds
    seconds: float = 0.0  # to fit once

    def spread(self, metric: str) -> float:
        values = self.by_fold[metric][np.isfinite(self.by_fold[metric])]
        return float(values.std(ddof=1)) if len(values) > 1 else np.nan

    def merit(self, metric: str) -> float:
        """Larger is better, whatever the metric. Skipping the hard rows earns nothing."""
        value = self.scores[metric] if METRICS[metric].higher_is_better else -self.scores[metric]
        if METRICS[metric].skips_unanswered:
            value *= self.scores["coverage"]
        return float(value) if np.isfinite(value) else -np.inf


def scored_rows(data: Dataset, folds: Sequence[int]) -> Array:
    return np.concatenate([data.rows_of(fold) for fold in folds])


def result_of(
    answers: Sequence[Answer],
    data: Dataset,
    folds: Sequence[int],
    positive: int,
    seconds: float = 0,
) -> Result:
    each = [
        score(answer, data.y[data.rows_of(fold)], positive)
        for answer, fold in zip(answers, folds, strict=True)
    ]
    by_fold, joined = (
        {name: np.array([scores[name] for scores in each]) for name in each[0]},
        join_answers(answers),
    )
    means = {
        name: float(np.nanmean(values))
        for name, values in by_fold.items()
        if np.isfinite(values).any()
    }
    if len(means) < len(by_fold):  # folds too small to be scored one by one
        means = score(joined, data.y[scored_rows(data, folds)], positive) | means
    return Result(joined, by_fold, means, seconds)


def by_folds(answer: Answer, data: Dataset, folds: Sequence[int]) -> list[Answer]:
    ends = np.cumsum([len(data.rows_of(fold)) for fold in folds])
    return [
        answer.take(slice(start, end)) for start, end in zip([0, *ends[:-1]], ends, strict=True)
    ]
