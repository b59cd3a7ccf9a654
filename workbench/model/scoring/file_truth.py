"""A new file's own target, row by row, and the scores against it."""

from __future__ import annotations

from dataclasses import dataclass, replace

from workbench.evaluation.metrics import Scores, quantile_of, score, scored_metrics
from workbench.runtime.answer import Answer, Array
from workbench.runtime.state import ModelState


@dataclass(frozen=True, eq=False, kw_only=True)
class FileTruth:
    """Each array has an entry for every row of the file."""

    y: Array  # class positions or numbers; NO_LEVEL or NaN where a row has none
    is_counted: Array  # in the scores
    weights: Array | None = None  # None if the scores are unweighted

    def take(self, rows: Array) -> FileTruth:
        weights = None if self.weights is None else self.weights[rows]
        return replace(self, y=self.y[rows], is_counted=self.is_counted[rows], weights=weights)


def scores_against(truth: FileTruth, answer: Answer, state: ModelState) -> Scores:
    counted = truth.take(truth.is_counted)
    quantile = quantile_of(state.metadata.get("metric"))
    return score(
        answer.take(truth.is_counted),
        counted.y,
        state.target.positive,
        counted.weights,
        names=scored_metrics(len(state.target.classes), counted.y, quantile),
    )
