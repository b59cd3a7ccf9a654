"""Which columns matter: how much worse the score gets when one is shuffled."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.engine.core.scope import current
from workbench.engine.trees.walk import answer_compiled
from workbench.evaluation.metrics import METRICS, Metric, score
from workbench.model.insight.explain.held_out import HeldOutSample, held_out_samples
from workbench.model.training.run import Run
from workbench.runtime.answer import Answer
from workbench.runtime.pipeline import feature_spans

MOST_ROWS = 2_500
MOST_CELLS = 150_000
COLUMNS_PER_CALL = 16  # several, since a large model is slow to bring into cache


class Importance(NamedTuple):
    name: str
    loss: float  # the mean over folds
    spread: float


@dataclass(frozen=True)
class ColumnRanking:
    metric: Metric
    columns: list[Importance]  # the most important first


def _answers_when_shuffled(
    sample: HeldOutSample, spans: Sequence[slice], draws: np.random.Generator
) -> Iterator[Answer]:
    """One for each span of features."""
    X = sample.X
    count = len(X)
    for start in range(0, len(spans), COLUMNS_PER_CALL):
        current().stop.check()
        batch = spans[start : start + COLUMNS_PER_CALL]
        copies = np.tile(X, (len(batch), 1, 1))
        for copy, span in zip(copies, batch, strict=True):
            copy[:, span] = X[draws.permutation(count), span]
        answer = answer_compiled(sample.model, copies.reshape(-1, X.shape[1]))
        for position in range(len(batch)):
            yield answer.take(slice(position * count, (position + 1) * count))


def _importance(name: str, losses: list[float]) -> Importance:
    """A fold may be too small to have a score."""
    known = [loss for loss in losses if np.isfinite(loss)] or [0.0]
    return Importance(name, loss=float(np.mean(known)), spread=float(np.std(known)))


def importances(run: Run, metric: str) -> list[Importance]:
    """By original column, so that a date's parts are shuffled together. The largest first."""
    positive = run.problem.positive
    spans = feature_spans(run.problem.inputs)
    sign = 1 if METRICS[metric].higher_is_better else -1
    draws = np.random.default_rng(0)
    losses: dict[str, list[float]] = {name: [] for name in spans}
    for sample in held_out_samples(run, min(MOST_ROWS, MOST_CELLS // len(spans))):
        intact = score(answer_compiled(sample.model, sample.X), sample.y, positive)[metric]
        answers = _answers_when_shuffled(sample, list(spans.values()), draws)
        for name, answer in zip(spans, answers, strict=True):
            shuffled = score(answer, sample.y, positive)[metric]
            losses[name].append(sign * (intact - shuffled))
    columns = [_importance(name, by_fold) for name, by_fold in losses.items()]
    return sorted(columns, key=lambda column: -column.loss)


def column_ranking(run: Run, metric: str) -> ColumnRanking:
    return ColumnRanking(metric=METRICS[metric], columns=importances(run, metric))
