import numpy as np
import pytest

from tests.making import coin_flips, mixed_frame, problem_of
from workbench.evaluation.results import scored_rows
from workbench.evaluation.selection import (
    FIRST_MODELS,
    cross_picked,
    merits_by_part,
    select_weights,
)
from workbench.runtime.answer import Answer


def test_a_model_that_was_lucky_on_one_fold_is_not_picked_for_that_fold():
    data = problem_of(mixed_frame(classes=0)).data
    folds = data.scored_folds
    rows = scored_rows(data, folds)
    steady_errors = np.full(len(rows), 10.0)
    lucky_errors = np.where(data.fold[rows] == folds[0], 0.0, 11.0)
    answers = [Answer((data.y[rows] + errors)[:, None]) for errors in (steady_errors, lucky_errors)]
    merits = [merits_by_part(answer, "mae", data, folds, 0) for answer in answers]
    picked = cross_picked(answers, merits, data, folds, 0)
    assert picked.by_fold["mae"] == pytest.approx([10, 11, 11, 11, 11])


def _weights_of_noisy_answers(rows, spreads):
    """All share one error, and each has noise of its own."""
    data = problem_of(mixed_frame(rows=rows, classes=0)).data
    random = np.random.default_rng(0)
    shared = data.y + random.normal(0, 0.2 * data.y.std(), rows)
    noises = [random.normal(0, spread * data.y.std(), rows) for spread in spreads]
    answers = [Answer((shared + noise)[:, None]) for noise in noises]
    return select_weights(answers, data, np.arange(rows))


def test_a_small_lead_takes_less_of_the_weight_on_few_rows_than_on_many():
    spreads = [0.03, 0.06, 0.06, 0.06]
    on_few = _weights_of_noisy_answers(300, spreads)
    on_many = _weights_of_noisy_answers(30_000, spreads)
    assert on_few[0] < 0.4 < on_many[0]


def test_a_far_worse_model_gets_next_to_no_weight_even_on_few_rows():
    weights = _weights_of_noisy_answers(300, [0.03, 0.03, 1.0])
    assert weights[2] < 0.05


def test_where_the_best_mix_may_be_luck_the_first_models_get_equal_weights():
    data = problem_of(coin_flips(rows=400)).data
    chances = np.random.default_rng(0).uniform(0.4, 0.6, size=(20, 400))
    answers = [Answer(np.column_stack([1 - chance, chance])) for chance in chances]
    weights = select_weights(answers, data, np.arange(400))
    assert weights[:FIRST_MODELS] == pytest.approx(1 / FIRST_MODELS)
    assert not weights[FIRST_MODELS:].any()
