from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.making import ADABOOST, FOREST, LINEAR, TREE, VOTE, block, mixed_frame, problem_of, train
from workbench.engine.core.scope import Round, Stop, scoped
from workbench.engine.learners.linear import LinearClassifier
from workbench.evaluation import plan
from workbench.evaluation.events import Reported
from workbench.evaluation.fits import Cache
from workbench.model.design.design_json import design_from_record
from workbench.model.training.training import Training
from workbench.runtime.errors import UserError


@pytest.fixture
def fits(monkeypatch):
    made, fit_once = [], plan.fit_once
    monkeypatch.setattr(
        plan,
        "fit_once",
        lambda estimator, *rest, **named: (
            made.append(estimator) or fit_once(estimator, *rest, **named)
        ),
    )
    return made


@pytest.mark.parametrize(
    "design",
    [
        block("voting", LINEAR, ADABOOST, FOREST, rule="borda"),
        block("voting", FOREST, LINEAR, ADABOOST, weights=[3, 1, 0.5]),
        block("voting", LINEAR, FOREST, rule="majority", weights="training_accuracy"),
        block("voting", LINEAR, block("voting", ADABOOST, FOREST, rule="or")),
        VOTE | {"decision": {"threshold": 0.3}},
    ],
)
def test_recombining_fits_no_member_and_equals_a_fresh_training(design, fits):
    train(mixed_frame(), VOTE, cache := Cache())
    assert len(fits) == 18
    recombined = train(mixed_frame(), design, cache)
    assert len(fits) == 18
    assert recombined.result.scores == train(mixed_frame(), design).result.scores


def test_only_what_changed_is_refitted_and_nesting_costs_ten_fits_a_member(fits):
    train(mixed_frame(), VOTE, cache := Cache())
    train(mixed_frame(), block("voting", LINEAR, ADABOOST, TREE), cache)
    assert len(fits) == 18 + 6
    training = Training(
        problem_of(mixed_frame()), design_from_record(block("stacking", LINEAR, TREE)), cache
    )
    assert training.fits_needed() == 20 + 6 == training.run().fits_made
    assert len(fits) == 24 + 20


def test_the_cache_keeps_to_its_budget_and_training_survives_it():
    run = train(mixed_frame(), block("stacking", LINEAR, FOREST), cache := Cache(budget=20_000))
    assert 0 < cache.size <= 20_000 and run.result.scores["auc"] > 0.8


def test_a_member_that_fails_is_named(monkeypatch):
    monkeypatch.setattr(LinearClassifier, "_fit_prepared", lambda *_: 1 / 0)
    with pytest.raises(
        UserError, match="Logistic regression could not be trained: division by zero"
    ):
        train(mixed_frame(), VOTE)


@pytest.mark.parametrize("top", ["voting", "stacking"])
def test_stop_and_keep_gives_a_usable_model_and_caches_nothing_partial(top):
    stop, cache = Stop(), Cache()

    def on_event(event):
        if (
            isinstance(event, Reported)
            and isinstance(event.event, Round)
            and event.event.number == 17
        ):
            stop.keep()

    design = design_from_record(block(top, block("adaboost", n_estimators=400), LINEAR))
    with scoped(stop=stop, threads=1):
        run = Training(problem := problem_of(mixed_frame()), design, cache, on_event).run()
    assert not run.complete and run.folds == (0,) and run.result.scores["auc"] > 0.75
    assert len(run.model.members[0].roots) == len(run.fold_models[0].members[0].roots) == 17
    assert "stopped at round 17 of 400" in " ".join(run.notices)
    again = Training(problem, replace(design), cache, known=run.fits).run()
    assert again.result.scores == Training(problem, design, Cache()).run().result.scores


@pytest.mark.parametrize(
    "design",
    [
        VOTE,
        block("stacking", block("svm"), block("gradient_boosting", n_estimators=5)),
        block("experts", LINEAR, TREE),
    ],
)
def test_a_class_of_one_row_is_named_before_training(design):
    frame = pd.DataFrame(
        {"x": np.random.default_rng(0).normal(size=40), "y": ["a"] * 20 + ["b"] * 19 + ["lone"]}
    )
    assert "'lone' (1 row)" in " ".join(problem_of(frame).notices)
    assert train(frame, design).result.answer.values.sum(axis=1) == pytest.approx(np.ones(40))
