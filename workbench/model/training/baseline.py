"""The score to beat: that of always giving the same answer."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from workbench.engine.core.sample import Sample
from workbench.evaluation.dataset import Dataset
from workbench.evaluation.fits import Cache
from workbench.evaluation.results import Result, result_of
from workbench.model.problem.problem import Problem
from workbench.runtime.answer import Answer, Array
from workbench.runtime.nodes.constant import answer_constant


def baseline_result(
    problem: Problem, folds: Sequence[int], cache: Cache, quantile: float | None = None
) -> Result:
    """With `quantile`, that is the answer, since the mean would be too easy to beat."""
    data = problem.data
    key = f"{data.key}:baseline:{tuple(folds)}:{problem.positive}:{quantile}"
    result = cache.get(key)
    if result is None:
        answers = [_constant_answer(data, fold, quantile) for fold in folds]
        result = result_of(answers, data, folds, problem.positive, quantile=quantile)
        cache.put(key, result)
    return result


def _best_constant(sample: Sample, quantile: float | None) -> Array:
    if quantile is None:
        return sample.prior()
    order = np.argsort(sample.y)
    weight_so_far = sample.full_weights[order].cumsum()
    position = np.searchsorted(weight_so_far, quantile * weight_so_far[-1])
    return sample.y[order[[position]]]


def _constant_answer(data: Dataset, fold: int, quantile: float | None) -> Answer:
    training_rows = data.training_rows(data.outer(fold))
    if data.exposure is not None:
        flat_rate = _best_constant(data.sample(training_rows, with_inputs=False), quantile)
        return Answer(flat_rate * data.exposure[data.rows_of(fold), None])
    prior = _best_constant(data.in_target_units.sample(training_rows, with_inputs=False), quantile)
    answer = answer_constant(prior, bool(data.n_classes), len(data.rows_of(fold)))
    if answer.labels is None:
        return answer
    # Among near-equal classes, each fold would have a commonest class of its own.
    return answer._replace(labels=np.full_like(answer.labels, data.commonest_class))
