"""A block's held-out answers and scores. Scores that a file lacks come from the answers."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from workbench.evaluation.metric_listing import shown_metrics
from workbench.evaluation.metrics import Scores, is_metric, scored_metrics
from workbench.evaluation.results import Result, by_folds, result_of
from workbench.model.problem.problem import Problem
from workbench.model.project.schema.answers import AnswerPool
from workbench.model.project.schema.checks import check_held_out_answer
from workbench.model.project.schema.fields import Fields, Record
from workbench.runtime.answer import Answer, Array

T = TypeVar("T")


def result_record(result: Result, *, answers: AnswerPool, fold_sizes: Sequence[int]) -> Record:
    learned = result.learned
    return {
        "held_out": answers.position_of_folds(result.answer, fold_sizes),
        "as_learned": None if learned is None else answers.position_of_folds(learned, fold_sizes),
        "scores": result.scores,
        "scores_by_fold": result.by_fold,
        "seconds": result.seconds,
    }


def read_result(
    fields: Fields, problem: Problem, folds: Sequence[int], answers: Sequence[Answer]
) -> Result:
    stored = Result(
        answer=fields.pick("held_out", answers),
        scores=_of_known_metrics(fields.mapping("scores", float)),
        by_fold=_of_known_metrics(fields.mapping("scores_by_fold", Array)),
        seconds=fields.get("seconds", float, default=0.0),
        learned=fields.optional_pick("as_learned", answers),
    )
    data = problem.data
    check_held_out_answer(stored.answer, data, folds)
    check_held_out_answer(stored.as_learned, data, folds)
    needed = scored_metrics(data.n_classes, data.y)
    if all(name in stored.scores and name in stored.by_fold for name in needed):
        return stored
    computed = result_of(by_folds(stored.answer, data, folds), data, folds, problem.positive)
    return replace(
        stored,
        scores=computed.scores | stored.scores,
        by_fold=computed.by_fold | stored.by_fold,
    )


def read_bare_scores(fields: Fields) -> Scores:
    """Of a run that gave up its answers, for which a newer metric stays blank."""
    scores = _of_known_metrics(fields.mapping("scores", float))
    blanks = {name: math.nan for name in shown_metrics(scores) if name not in scores}
    return scores | blanks


def _of_known_metrics(by_metric: dict[str, T]) -> dict[str, T]:
    return {name: value for name, value in by_metric.items() if is_metric(name)}
