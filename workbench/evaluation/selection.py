"""Greedy selection among models' held-out answers, and a score that allows for the choice.

Models are mixed on the scale that they learned: `answers` are each one's `Result.as_learned`.
`mixed_for` is the metric that the mix is chosen for, if that is not the squared error.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from workbench.engine.combining.combiners.protocol import Evidence
from workbench.engine.combining.combiners.vote_weights import as_shares, greedy_mean, squared_loss
from workbench.engine.combining.combiners.weights_for_loss import (
    VoteLoss,
    greedy_weights,
    in_range,
    thinned,
)
from workbench.engine.core.folds import deal_folds
from workbench.engine.core.sample import Sample
from workbench.evaluation.dataset import Dataset
from workbench.evaluation.metric_loss import MetricLoss
from workbench.evaluation.metrics import METRICS, quantile_of
from workbench.evaluation.results import Result, by_folds, result_of, scored_rows, tally_of
from workbench.evaluation.target_units import cross_converted
from workbench.runtime.answer import Answer, Array, apply_link

MOST_MEMBERS = 12
# With few rows, the best-looking model is mostly the luckiest. At this many, a model must lead by
# about as much as the best ones disagree to take all the weight.
SPREADING_ROWS = 3_000
# A mix that gains less than both of these on a constant gives way to the first models, all alike.
CLEAR_GAIN = 0.1
LUCKY_ERRORS = 2.0  # standard errors
FIRST_MODELS = 8
# Any other metric is worked out anew for every mix that is tried, so it gets fewer of them.
BEST_ALONE = 3
METRIC_MEMBERS = 6
METRIC_STEPS = 10


def selection_loss(data: Dataset, metric: str | None, *, positive: int) -> VoteLoss:
    """Of an answer on the scale that blocks learn. Without a metric, the squared error."""
    if metric is None:
        return lambda answer, sample: squared_loss(answer.values, sample)
    return MetricLoss(
        metric=metric,
        positive=positive,
        log_shift=data.log_shift,
        is_quantile=quantile_of(metric) is not None,
    )


def select_weights(
    answers: Sequence[Answer],
    data: Dataset,
    rows: Array,
    *,
    positive: int = 0,
    mixed_for: str | None = None,
) -> Array:
    """`rows` are those of the dataset that the answers are for."""
    sample = data.sample(rows, with_inputs=False)
    by_squared_error = greedy_mean(answers, sample, MOST_MEMBERS, SPREADING_ROWS / len(rows))
    suits_squared_error = mixed_for is None or data.n_classes
    if suits_squared_error and _may_be_luck(_mean_of(answers, by_squared_error, data), sample):
        return as_shares((np.arange(len(answers)) < FIRST_MODELS).astype(float))
    if mixed_for is None:
        return by_squared_error
    loss = selection_loss(data, mixed_for, positive=positive)
    losses = np.array([loss(answer, sample) for answer in answers])
    few = thinned(Evidence(sample, answers))
    by_metric = greedy_weights(
        lambda weights: _mean_of(few.answers, weights / weights.sum(), data),
        few.sample,
        loss,
        candidates=_shortlist(losses, by_squared_error),
        n_members=len(answers),
        steps=METRIC_STEPS,
    )
    if not data.n_classes:
        return by_metric
    # Scores of ranks and labels are noisy, and the mean of the two held out better than either.
    weights = by_metric + by_squared_error
    weights[np.argsort(-weights, kind="stable")[MOST_MEMBERS:]] = 0
    return weights / weights.sum()


def _may_be_luck(mixed: Answer, sample: Sample) -> bool:
    """Whether the best mix is about as good as a constant, so that choosing only fits the noise.

    That would flatter even a score from other rows, since their models were trained on these.
    """
    targets = sample.targets()
    of_constant = ((sample.prior() - targets) ** 2).sum(axis=1) * sample.full_weights
    gains = of_constant - ((mixed.values - targets) ** 2).sum(axis=1) * sample.full_weights
    is_small = gains.sum() < CLEAR_GAIN * of_constant.sum()
    return bool(is_small and gains.sum() < LUCKY_ERRORS * gains.std() * np.sqrt(len(gains)))


def _shortlist(losses: Array, by_squared_error: Array) -> list[int]:
    """The best alone, then those that mix well by squared error."""
    best_alone = np.argsort(losses, kind="stable")[:BEST_ALONE]
    heaviest = np.argsort(-by_squared_error, kind="stable")[: np.count_nonzero(by_squared_error)]
    is_allowed = in_range(losses)
    positions = dict.fromkeys([*best_alone.tolist(), *heaviest.tolist()])
    return [position for position in positions if is_allowed[position]][:METRIC_MEMBERS]


def _mean_of(answers: Sequence[Answer], shares: Array, data: Dataset) -> Answer:
    parts = [share * answer.values for share, answer in zip(shares, answers, strict=True) if share]
    return apply_link("probability" if data.n_classes else "number", np.sum(parts, axis=0))


def loss_metric(data: Dataset, mixed_for: str | None = None) -> str:
    """The metric that `select_weights` makes best."""
    return mixed_for or ("brier" if data.n_classes else "rmse")


def weighted(
    answers: Sequence[Answer],
    weights: Array,
    data: Dataset,
    folds: Sequence[int],
    positive: int,
    *,
    mixed_for: str | None = None,
) -> Result:
    """The same weights answer every held-out row."""
    return _by_parts(answers, lambda *_: weights, data, folds, positive, mixed_for=mixed_for)


def cross_selected(
    answers: Sequence[Answer],
    data: Dataset,
    folds: Sequence[int],
    positive: int,
    *,
    mixed_for: str | None = None,
) -> Result:
    """Each part of the held-out rows is answered with weights chosen on the other parts."""
    rows = scored_rows(data, folds)

    def weights_for(_part: int, is_own: Array) -> Array:
        if is_own.all():  # no other rows to choose on, so the first model answers
            return np.eye(len(answers))[0]
        others = [answer.take(~is_own) for answer in answers]
        return select_weights(others, data, rows[~is_own], positive=positive, mixed_for=mixed_for)

    return _by_parts(answers, weights_for, data, folds, positive, mixed_for=mixed_for)


def merits_by_part(
    answer: Answer, metric: str, data: Dataset, folds: Sequence[int], positive: int
) -> Array:
    """For `cross_picked`, of a `Result.answer`. Larger is better; a part without a score has 0."""
    rows = scored_rows(data, folds)
    scores = [
        METRICS[metric].compute(tally_of(answer.take(is_own), data, rows[is_own], positive))
        for is_own in _part_masks(data, folds)
    ]
    merits = np.where(np.isnan(scores), 0, scores)
    return merits if METRICS[metric].higher_is_better else -merits


def cross_picked(
    answers: Sequence[Answer],
    merits: Sequence[Array],
    data: Dataset,
    folds: Sequence[int],
    positive: int,
    *,
    mixed_for: str | None = None,
) -> Result:
    """Each part is answered by the one model that did best on the other parts."""

    def weights_for(part: int, _is_own: Array) -> Array:
        on_other_parts = np.delete(merits, part, axis=1).sum(axis=1)
        return np.eye(len(answers))[on_other_parts.argmax()]

    return _by_parts(answers, weights_for, data, folds, positive, mixed_for=mixed_for)


def _by_parts(
    answers: Sequence[Answer],
    weights_for: Callable[[int, Array], Array],
    data: Dataset,
    folds: Sequence[int],
    positive: int,
    *,
    mixed_for: str | None = None,
) -> Result:
    """`weights_for` gets a part's position, and the mask of its rows."""
    values = np.zeros(answers[0].values.shape)
    for part, is_own in enumerate(_part_masks(data, folds)):
        for weight, answer in zip(weights_for(part, is_own), answers, strict=True):
            if weight:
                values[is_own] += weight * answer.values[is_own]
    mixed = apply_link("probability" if data.n_classes else "number", values)
    quantile = quantile_of(mixed_for)
    return quick_result(
        mixed, data, folds, positive, is_quantile=quantile is not None, quantile=quantile
    )


def quick_result(
    learned: Answer,
    data: Dataset,
    folds: Sequence[int],
    positive: int,
    *,
    is_quantile: bool = False,
    quantile: float | None = None,
) -> Result:
    """A log target's correction comes from the other parts, and so costs no inner fits."""
    if not data.is_transformed:
        return result_of(by_folds(learned, data, folds), data, folds, positive, quantile=quantile)
    rows = scored_rows(data, folds)
    answer = cross_converted(learned, data, rows, _part_masks(data, folds), is_quantile=is_quantile)
    result = result_of(by_folds(answer, data, folds), data, folds, positive, quantile=quantile)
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
