"""Greedy selection among models' held-out answers, and a score that allows for the choice.

Models are mixed on the scale that they learned: `answers` are each one's `Result.as_learned`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from workbench.engine.combining.combiners.vote_weights import greedy_mean
from workbench.engine.core.folds import deal_folds
from workbench.evaluation.dataset import Dataset
from workbench.evaluation.metrics import METRICS
from workbench.evaluation.results import Result, by_folds, result_of, scored_rows
from workbench.evaluation.tally import Tally
from workbench.evaluation.target_units import cross_converted
from workbench.runtime.answer import Answer, Array, apply_link

MOST_MEMBERS = 6


def select_weights(answers: Sequence[Answer], data: Dataset, rows: Array) -> Array:
    """`rows` are those of the dataset that the answers are for."""
    return greedy_mean(answers, data.sample(rows, with_inputs=False), MOST_MEMBERS)


def loss_metric(data: Dataset) -> str:
    """The metric that falls with the squared error, which `select_weights` makes least."""
    return "brier" if data.n_classes else "rmse"


def weighted(
    answers: Sequence[Answer], weights: Array, data: Dataset, folds: Sequence[int], positive: int
) -> Result:
    """The same weights answer every held-out row."""
    return _by_parts(answers, lambda *_: weights, data, folds, positive)


def cross_selected(
    answers: Sequence[Answer], data: Dataset, folds: Sequence[int], positive: int
) -> Result:
    """Each part of the held-out rows is answered with weights chosen on the other parts."""
    rows = scored_rows(data, folds)

    def weights_for(_part: int, is_own: Array) -> Array:
        if is_own.all():  # no other rows to choose on, so the first model answers
            return np.eye(len(answers))[0]
        return select_weights([answer.take(~is_own) for answer in answers], data, rows[~is_own])

    return _by_parts(answers, weights_for, data, folds, positive)


def merits_by_part(
    answer: Answer, metric: str, data: Dataset, folds: Sequence[int], positive: int
) -> Array:
    """For `cross_picked`, of a `Result.answer`. Larger is better; a part without a score has 0."""
    rows = scored_rows(data, folds)
    scores = [
        METRICS[metric].compute(Tally(answer.take(is_own), data.y[rows[is_own]], positive))
        for is_own in _part_masks(data, folds)
    ]
    merits = np.nan_to_num(scores)
    return merits if METRICS[metric].higher_is_better else -merits


def cross_picked(
    answers: Sequence[Answer],
    merits: Sequence[Array],
    data: Dataset,
    folds: Sequence[int],
    positive: int,
) -> Result:
    """Each part is answered by the one model that did best on the other parts."""

    def weights_for(part: int, _is_own: Array) -> Array:
        on_other_parts = np.delete(merits, part, axis=1).sum(axis=1)
        return np.eye(len(answers))[on_other_parts.argmax()]

    return _by_parts(answers, weights_for, data, folds, positive)


def _by_parts(
    answers: Sequence[Answer],
    weights_for: Callable[[int, Array], Array],
    data: Dataset,
    folds: Sequence[int],
    positive: int,
) -> Result:
    """`weights_for` gets a part's position, and the mask of its rows."""
    values = np.zeros(answers[0].values.shape)
    for part, is_own in enumerate(_part_masks(data, folds)):
        for weight, answer in zip(weights_for(part, is_own), answers, strict=True):
            if weight:
                values[is_own] += weight * answer.values[is_own]
    mixed = apply_link("probability" if data.n_classes else "number", values)
    return quick_result(mixed, data, folds, positive)


def quick_result(
    learned: Answer,
    data: Dataset,
    folds: Sequence[int],
    positive: int,
    *,
    is_quantile: bool = False,
) -> Result:
    """A log target's correction comes from the other parts, and so costs no inner fits."""
    if not data.is_transformed:
        return result_of(by_folds(learned, data, folds), data, folds, positive)
    rows = scored_rows(data, folds)
    answer = cross_converted(learned, data, rows, _part_masks(data, folds), is_quantile=is_quantile)
    result = result_of(by_folds(answer, data, folds), data, folds, positive)
    return replace(result, learned=learned)


def _part_masks(data: Dataset, folds: Sequence[int]) -> list[Array]:
    part_of_row = _parts(data, folds, scored_rows(data, folds))
    return [part_of_row == part for part in np.unique(part_of_row)]


def _parts(data: Dataset, folds: Sequence[int], rows: Array) -> Array:
    """Each held-out row's fold, or its half of a single hold-out."""
    if len(folds) > 1:
        return data.fold[rows]
    groups = None if data.groups is None else data.groups[rows]
    return deal_folds(np.zeros(len(rows)), groups, folds=2, seed=0)
