"""How a column acts: the mean prediction when every row is given the same value in it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.engine.trees.walk import answer_compiled
from workbench.model.insight.explain.held_out import held_out_samples
from workbench.model.insight.target import Target, target_of
from workbench.model.training.run import Run
from workbench.runtime.answer import Array
from workbench.runtime.pipeline import feature_spans

POINTS = 20
ROWS_FOR_POINTS = 20_000
ROWS_FOR_MEANS = 400


@dataclass(frozen=True, eq=False, kw_only=True)
class Dependence:
    column: str
    outcome: str  # what `means` are of: the positive class's probability, or the number
    is_chance: bool
    values: Array
    labels: Sequence[str] | None  # for a category
    is_date: bool
    means: Array


def _outcome_title(target: Target) -> str:
    if target.has_classes:
        return f"Chance of {target.positive_name}"
    return f"Predicted {target.name}"


def partial_dependence(run: Run, column: str) -> Dependence:
    problem = run.problem
    position = problem.input_names.index(column)
    span = feature_spans(problem.inputs)[column]
    encoder = problem.inputs[position]
    sampled_rows = problem.rows[:: 1 + len(problem.rows) // ROWS_FOR_POINTS]
    values, labels = encoder.sweep(problem.input_values(encoder, sampled_rows), POINTS)
    means_by_fold = []
    for sample in held_out_samples(run, ROWS_FOR_MEANS):
        fold_encoder = sample.inputs[position]
        copies = np.tile(sample.X, (len(values), 1, 1))
        copies[:, :, span] = np.column_stack(fold_encoder.encode(values))[:, None, :]
        if column in sample.paired_values:
            for copy, value in zip(copies, values, strict=True):
                sample.refill_pairs(copy, column, np.full(len(copy), value))
        answer = answer_compiled(sample.model, copies.reshape(-1, sample.X.shape[1]))
        outcomes = answer.values[:, problem.positive].reshape(len(values), -1)
        means_by_fold.append(np.average(outcomes, axis=1, weights=sample.weights))
    return Dependence(
        column=column,
        outcome=_outcome_title(target_of(run)),
        is_chance=target_of(run).has_classes,
        values=values,
        labels=labels,
        is_date=problem.prepared_table.column(column).type == "date",
        means=np.mean(means_by_fold, axis=0),
    )
