import numpy as np
import pandas as pd
import pytest

from tests.making import ADABOOST, FOREST, LINEAR, TREE, VOTE, block, mixed_frame, problem_of, train
from workbench.engine.learners.linear import LinearClassifier
from workbench.evaluation import plan
from workbench.evaluation.fits import Cache
from workbench.model.design.design_json import design_from_record
from workbench.model.training.training import Training
from workbench.runtime.errors import UserError

SPLITS = 6  # five folds, and all rows
INNER_SPLITS = 10  # each pair of five folds

RECOMBINED = {
    "rule": block("voting", LINEAR, ADABOOST, FOREST, rule="borda"),
    "order and weights": block("voting", FOREST, LINEAR, ADABOOST, weights=[3, 1, 0.5]),
    "fewer members": block("voting", LINEAR, FOREST, rule="majority", weights="training_accuracy"),
    "nesting": block("voting", LINEAR, block("voting", ADABOOST, FOREST, rule="or")),
    "K": block("voting", LINEAR, ADABOOST, FOREST, rule="k_of_n", k=1),
    "switched off": block("voting", LINEAR, ADABOOST | {"enabled": False}, FOREST),
    "threshold": VOTE | {"decision": {"threshold": 0.3}},
}


@pytest.fixture
def fitted(monkeypatch):
    """The estimators that were really fitted, whatever a plan says that it did."""
    estimators = []
    fit_once = plan.fit_once

    def fit_and_note(estimator, *args, **kwargs):
        estimators.append(estimator)
        return fit_once(estimator, *args, **kwargs)

    monkeypatch.setattr(plan, "fit_once", fit_and_note)
    return estimators


def training_of(record, cache):
    return Training(problem_of(mixed_frame()), design_from_record(record), cache)


@pytest.mark.parametrize("change", RECOMBINED)
def test_recombining_fits_no_member_and_equals_a_fresh_training(change, fitted):
    cache = Cache()
    train(mixed_frame(), VOTE, cache)
    assert len(fitted) == 3 * SPLITS

    recombined = train(mixed_frame(), RECOMBINED[change], cache)
    assert len(fitted) == 3 * SPLITS
    assert recombined.fits_made == 0
    assert recombined.result.scores == train(mixed_frame(), RECOMBINED[change]).result.scores


@pytest.mark.parametrize(
    "record",
    [
        block("experts", LINEAR, TREE, alpha=50),
        block("voting", LINEAR, TREE, weights="greedy"),
        block("voting", LINEAR, TREE) | {"decision": {"tuned": True}},
    ],
)
def test_once_the_inner_folds_are_there_a_gate_weights_or_a_threshold_cost_no_fit(record):
    cache = Cache()
    train(mixed_frame(), block("experts", LINEAR, TREE), cache)
    training = training_of(record, cache)
    assert training.fits_needed() == 0
    assert training.run().fits_made == 0


def test_only_the_member_that_changed_is_refitted(fitted):
    cache = Cache()
    train(mixed_frame(), VOTE, cache)
    fitted.clear()
    train(mixed_frame(), block("voting", LINEAR, ADABOOST, TREE), cache)
    assert len(fitted) == SPLITS


def test_stacking_costs_ten_fits_a_member_and_those_of_the_final_model(fitted):
    cache = Cache()
    train(mixed_frame(), block("voting", LINEAR, TREE), cache)
    fitted.clear()
    training = training_of(block("stacking", LINEAR, TREE), cache)
    assert training.fits_needed() == 2 * INNER_SPLITS + SPLITS
    assert training.run().fits_made == 2 * INNER_SPLITS + SPLITS
    assert len(fitted) == 2 * INNER_SPLITS


def test_the_cache_keeps_to_its_budget_and_training_survives_it():
    cache = Cache(budget=20_000)
    run = train(mixed_frame(), block("stacking", LINEAR, FOREST), cache)
    assert 0 < cache.size <= 20_000
    assert run.result.scores["auc"] > 0.8


def test_a_member_that_fails_is_named(monkeypatch):
    monkeypatch.setattr(LinearClassifier, "_fit_prepared", lambda *_: 1 / 0)
    with pytest.raises(UserError, match=r"^Logistic regression .*division by zero"):
        train(mixed_frame(), VOTE)


@pytest.mark.parametrize(
    "record",
    [
        VOTE,
        block("stacking", block("svm"), block("gradient_boosting", n_estimators=5)),
        block("experts", LINEAR, TREE),
    ],
)
def test_a_class_of_one_row_is_named_and_does_not_stop_training(record):
    labels = ["a"] * 20 + ["b"] * 19 + ["lone"]
    frame = pd.DataFrame({"x": np.random.default_rng(0).normal(size=40), "y": labels})
    assert "'lone' (1 row)" in " ".join(problem_of(frame).notices)
    probabilities = train(frame, record).result.answer.values
    assert probabilities.sum(axis=1) == pytest.approx(np.ones(40))
