"""Which columns matter: how much worse the score gets when one is shuffled."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.engine.core.scope import current
from workbench.engine.trees.walk import answer_compiled
from workbench.evaluation.metric_spec import Metric, is_undefined
from workbench.evaluation.metrics import METRICS, score
from workbench.model.insight.explain.held_out import HeldOutSample, held_out_samples
from workbench.model.training.run import Run
from workbench.runtime.answer import Answer, Array
from workbench.runtime.pipeline import feature_spans

MOST_ROWS = 2_500
MOST_CELLS = 150_000
COLUMNS_PER_CALL = 16  # several, since a large model is slow to bring into cache
FALLBACK_METRIC = "rmse"  # which any predictions have


class Importance(NamedTuple):
    name: str
    loss: float  # the mean over folds
    spread: float


@dataclass(frozen=True)
class ColumnRanking:
    metric: Metric
    columns: list[Importance]  # the most important first
    weight: str | None = None  # the column by which the scores are weighted

    @property
    def scores_title(self) -> str:
        title = self.metric.title
        return f"{title}, weighted by '{self.weight}'," if self.weight else title


class _UndefinedError(Exception):
    """A model's predictions, intact or shuffled, are out of the metric's range."""


def _donors(sample: HeldOutSample, draws: np.random.Generator) -> Array:
    """For each row, the one whose value it is given. A heavy row gives as often as its copies."""
    count = len(sample.y)
    if sample.weights is None:
        return draws.permutation(count)
    weight_so_far = sample.weights.cumsum()
    evenly_spaced = (np.arange(count) + draws.random()) / count * weight_so_far[-1]
    return draws.permutation(np.searchsorted(weight_so_far[:-1], evenly_spaced))


def _answers_when_shuffled(
    sample: HeldOutSample, spans: Mapping[str, slice], draws: np.random.Generator
) -> Iterator[Answer]:
    """One for each column."""
    X = sample.X
    count = len(X)
    for start in range(0, len(spans), COLUMNS_PER_CALL):
        current().stop.check()
        batch = list(spans)[start : start + COLUMNS_PER_CALL]
        copies = np.tile(X, (len(batch), 1, 1))
        for copy, name in zip(copies, batch, strict=True):
            donors = _donors(sample, draws)
            copy[:, spans[name]] = X[donors, spans[name]]
            if name in sample.paired_values:
                sample.refill_pairs(copy, name, sample.paired_values[name][donors])
        answer = answer_compiled(sample.model, copies.reshape(-1, X.shape[1]))
        for position in range(len(batch)):
            yield answer.take(slice(position * count, (position + 1) * count))


def _importance(name: str, losses: list[float]) -> Importance:
    """A fold may be too small to have a score."""
    known = [loss for loss in losses if np.isfinite(loss)] or [0.0]
    return Importance(name, loss=float(np.mean(known)), spread=float(np.std(known)))


def _score(answer: Answer, sample: HeldOutSample, metric: str, positive: int) -> float:
    value = score(answer, sample.y, positive, sample.weights, names=[metric])[metric]
    if is_undefined(value):
        raise _UndefinedError
    return value


def importances(run: Run, metric: str) -> list[Importance]:
    """By original column, so that a date's parts are shuffled together. The largest first."""
    positive = run.problem.positive
    spans = feature_spans(run.problem.inputs)
    sign = 1 if METRICS[metric].higher_is_better else -1
    draws = np.random.default_rng(0)
    losses: dict[str, list[float]] = {name: [] for name in spans}
    for sample in held_out_samples(run, min(MOST_ROWS, MOST_CELLS // len(spans))):
        intact = _score(answer_compiled(sample.model, sample.X), sample, metric, positive)
        answers = _answers_when_shuffled(sample, spans, draws)
        for name, answer in zip(spans, answers, strict=True):
            shuffled = _score(answer, sample, metric, positive)
            losses[name].append(sign * (intact - shuffled))
    columns = [_importance(name, by_fold) for name, by_fold in losses.items()]
    return sorted(columns, key=lambda column: -column.loss)


def column_ranking(run: Run, metric: str) -> ColumnRanking:
    try:
        columns = importances(run, metric)
    except _UndefinedError:
        metric = FALLBACK_METRIC
        columns = importances(run, metric)
    return ColumnRanking(metric=METRICS[metric], columns=columns, weight=run.problem.setup.weight)
