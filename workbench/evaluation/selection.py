"""Greedy selection among models' held-out answers, and a score for it that allows for the choice."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from workbench.engine.combining.combiners.vote_weights import greedy_mean
from workbench.engine.core.folds import deal_folds
from workbench.evaluation.dataset import Dataset
from workbench.evaluation.results import Result, by_folds, result_of, scored_rows
from workbench.runtime.answer import Answer, Array, apply_link

MOST_MEMBERS = 6


def select_weights(answers: Sequence[Answer], data: Dataset, rows: Array) -> Array:
    return greedy_mean(answers, data.sample(rows, with_inputs=False), MOST_MEMBERS)


def _parts(data: Dataset, folds: Sequence[int], rows: Array) -> Array:
    """Each held-out row's fold, or its half of a single hold-out."""
    if len(folds) > 1:
        return data.fold[rows]
    groups = None if data.groups is None else data.groups[rows]
    return deal_folds(np.zeros(len(rows)), groups, folds=2, seed=0)


def cross_selected(
    answers: Sequence[Answer], data: Dataset, folds: Sequence[int], positive: int
) -> Result:
    """Each part of the held-out rows is answered with weights that were chosen on the other parts."""
    rows = scored_rows(data, folds)
    parts = _parts(data, folds, rows)
    values = np.zeros(answers[0].values.shape)
    for part in np.unique(parts):
        own = parts == part
        if own.all():
            weights = np.eye(len(answers))[0]
        else:
            weights = select_weights([answer.take(~own) for answer in answers], data, rows[~own])
        for at in np.flatnonzero(weights).tolist():
            values[own] += weights[at] * answers[at].values[own]
    answer = apply_link("probability" if data.n_classes else "number", values)
    return result_of(by_folds(answer, data, folds), data, folds, positive)
