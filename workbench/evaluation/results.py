"""A block's held-out answers and scores."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from workbench.evaluation.dataset import Dataset
from workbench.evaluation.metric_spec import is_undefined
from workbench.evaluation.metrics import METRICS, Scores, score, scored_metrics
from workbench.evaluation.tally import Tally
from workbench.runtime.answer import Answer, Array, join_answers


@dataclass(frozen=True, eq=False)
class Result:
    answer: Answer  # fold after fold, as `scored_rows` lists them
    by_fold: dict[str, Array]
    scores: dict[str, float]  # the mean over folds
    seconds: float = 0.0  # to fit once
    # As `answer`, but as the block itself gave it: a rate, a logarithm, or not yet calibrated.
    learned: Answer | None = None

    @property
    def as_learned(self) -> Answer:
        """On the scale of `Dataset.fit_y`, on which members are combined."""
        return self.answer if self.learned is None else self.learned

    def spread(self, metric: str) -> float:
        """The standard deviation over the folds that could be scored."""
        values = self.by_fold[metric]
        if is_undefined(self.scores[metric]):
            return np.nan
        values = values[np.isfinite(values)]
        return float(values.std(ddof=1)) if len(values) > 1 else np.nan

    def merit(self, metric: str) -> float:
        """Larger is better, whatever the metric. Skipping the hard rows earns nothing."""
        return merit_of(self.scores, metric)


def merit_of(scores: Scores, metric: str) -> float:
    value = scores[metric]
    if not METRICS[metric].higher_is_better:
        value = -value
    if METRICS[metric].skips_unanswered:
        value *= scores["coverage"]
    return float(value) if np.isfinite(value) else -np.inf


def weights_of(data: Dataset, rows: Array) -> Array | None:
    return None if data.weights is None else data.weights[rows]


def tally_of(answer: Answer, data: Dataset, rows: Array, positive: int) -> Tally:
    """`rows` are those of the dataset that the answer is for."""
    return Tally(answer, data.y[rows], positive, weights_of(data, rows))


def scored_rows(data: Dataset, folds: Sequence[int]) -> Array:
    return np.concatenate([data.rows_of(fold) for fold in folds])


def result_of(
    answers: Sequence[Answer],
    data: Dataset,
    folds: Sequence[int],
    positive: int,
    seconds: float = 0,
    *,
    quantile: float | None = None,
) -> Result:
    """`answers` has one for each fold. With `quantile`, its pinball loss is scored too."""
    names = scored_metrics(data.n_classes, data.y, quantile)

    def score_on(answer: Answer, rows: Array) -> Scores:
        return score(answer, data.y[rows], positive, weights_of(data, rows), names=names)

    fold_scores = [
        score_on(answer, data.rows_of(fold)) for answer, fold in zip(answers, folds, strict=True)
    ]
    by_fold = {name: np.array([scores[name] for scores in fold_scores]) for name in fold_scores[0]}
    means = {
        name: float(np.nanmean(values))
        for name, values in by_fold.items()
        if not np.isnan(values).all()
    }
    joined = join_answers(answers)
    if len(means) < len(by_fold):  # folds too small to be scored one by one
        pooled = score_on(joined, scored_rows(data, folds))
        means = pooled | means
    return Result(answer=joined, by_fold=by_fold, scores=means, seconds=seconds)


def by_folds(answer: Answer, data: Dataset, folds: Sequence[int]) -> list[Answer]:
    """A result's answer, cut back into one for each fold."""
    sizes = [len(data.rows_of(fold)) for fold in folds]
    edges = accumulate(sizes, initial=0)
    return [answer.take(slice(start, end)) for start, end in pairwise(edges)]
