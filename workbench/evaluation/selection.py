"""Greedy selection among models' held-out answers, and a score that allows for the choice."""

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
    """`rows` are those of the dataset that the answers are for."""
    return greedy_mean(answers, data.sample(rows, with_inputs=False), MOST_MEMBERS)


def cross_selected(
    answers: Sequence[Answer], data: Dataset, folds: Sequence[int], positive: int
) -> Result:
    """Each part of the held-out rows is answered with weights chosen on the other parts."""
    rows = scored_rows(data, folds)
    part_of_row = _parts(data, folds, rows)
    values = np.zeros(answers[0].values.shape)
    for part in np.unique(part_of_row):
        is_own = part_of_row == part
        if is_own.all():  # no other rows to choose on, so the first model answers
            weights = np.eye(len(answers))[0]
        else:
            other_answers = [answer.take(~is_own) for answer in answers]
            weights = select_weights(other_answers, data, rows[~is_own])
        for weight, answer in zip(weights, answers, strict=True):
            if weight:
                values[is_own] += weight * answer.values[is_own]
    mixed = apply_link("probability" if data.n_classes else "number", values)
    return result_of(by_folds(mixed, data, folds), data, folds, positive)


def _parts(data: Dataset, folds: Sequence[int], rows: Array) -> Array:
    """Each held-out row's fold, or its half of a single hold-out."""
    if len(folds) > 1:
        return data.fold[rows]
    groups = None if data.groups is None else data.groups[rows]
    return deal_folds(np.zeros(len(rows)), groups, folds=2, seed=0)
