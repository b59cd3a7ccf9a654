"""An encoder that reads the target never lets a row see its own."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.features.examples import add_target_means
from tests.making import LINEAR, TREE, block, mixed_frame, problem_of, train
from workbench.engine.trees.walk import answer_compiled
from workbench.evaluation.dataset import ALL_ROWS, HIDDEN
from workbench.evaluation.fits import Cache
from workbench.model.design.design_json import design_from_record
from workbench.model.insight.explain.account import account_for
from workbench.model.insight.explain.dependence import partial_dependence
from workbench.model.insight.explain.importance import importances
from workbench.model.training.training import Training
from workbench.runtime.encoders.encoder import CellRules

STACK = block("stacking", LINEAR, TREE, passthrough=True)


@pytest.fixture(autouse=True)
def with_target_means(monkeypatch):
    return add_target_means(monkeypatch)


def shops(rows=600):
    """The target is the shop's number, give or take one."""
    draws = np.random.default_rng(0)
    shop = draws.integers(0, 60, rows)
    return pd.DataFrame(
        {
            "noise": draws.normal(size=rows).round(3),
            "shop": [f"shop {number}" for number in shop],
            "y": (shop + draws.normal(size=rows)).round(3),
        }
    )


def with_changed_targets(problem, rows):
    y = problem.data.y.copy()
    y[rows] += 1_000
    return replace(problem, data=replace(problem.data, y=y).refitted(ALL_ROWS))


def test_a_table_without_such_a_column_shares_one_dataset_among_its_splits():
    data = problem_of(mixed_frame()).data
    assert data.for_split(data.outer(0)) is data


@pytest.mark.parametrize("design", [TREE, STACK])
def test_random_ids_score_at_chance(design):
    draws = np.random.default_rng(0)
    ids = [f"id {number}" for number in draws.integers(0, 64, 1_000)]
    frame = pd.DataFrame({"id": ids, "y": draws.integers(0, 2, 1_000)})
    run = train(frame, design, roles={"id": "input"})
    assert run.problem.inputs[0].kind == "target_mean"
    assert run.result.scores["auc"] == pytest.approx(0.5, abs=0.06)


@pytest.mark.parametrize("design", [LINEAR, STACK])
def test_a_folds_own_labels_cannot_change_its_answers(design):
    problem = problem_of(shops())
    rows = problem.data.rows_of(0)
    changed = with_changed_targets(problem, rows)
    before = Training(problem, design_from_record(design), Cache()).run()
    after = Training(changed, design_from_record(design), Cache()).run()
    is_same = before.result.answer.predictions == after.result.answer.predictions
    assert before.result.scores["r2"] > 0.9
    assert is_same[: len(rows)].all()
    assert not is_same[len(rows) :].any()


def test_a_training_rows_features_do_not_know_its_own_target():
    problem = problem_of(shops())
    changed = with_changed_targets(problem, rows=[7])
    assert (changed.data.X[7] == problem.data.X[7]).all()
    assert (changed.data.X != problem.data.X).any()


def test_nor_those_of_its_group():
    frame = shops().assign(visit=np.arange(600) // 4)
    problem = problem_of(frame, group="visit")
    changed = with_changed_targets(problem, rows=[0])
    assert (changed.data.X[:4] == problem.data.X[:4]).all()


def test_the_final_test_set_teaches_no_encoder():
    problem = problem_of(shops(), hide_test=True)
    changed = with_changed_targets(problem, problem.data.rows_of(HIDDEN))
    assert (changed.data.X == problem.data.X).all()


def test_each_model_goes_with_the_copy_that_its_split_fitted():
    frame = shops()
    run = train(frame, LINEAR, hide_test=True)
    problem = run.problem

    def answers(model, split, rows):
        X, _ = problem.pipeline_for(split).transform(frame.iloc[rows], CellRules())
        return answer_compiled(model, X).predictions

    rows = problem.data.rows_of(0)
    held_out = run.result.answer.predictions[: len(rows)]
    assert answers(run.fold_models[0], problem.data.outer(0), rows) == pytest.approx(held_out)
    assert account_for(run, rows[0], {}).predictions == pytest.approx(held_out[:1])
    hidden = problem.data.rows_of(HIDDEN)
    assert answers(run.model, ALL_ROWS, hidden) == pytest.approx(run.test_answer.predictions)


def test_explanations_speak_of_the_original_column():
    run = train(shops(), LINEAR)
    assert importances(run, "rmse")[0].name == "shop"
    dependence = partial_dependence(run, "shop")
    numbers = [int(label.removeprefix("shop ")) for label in dependence.labels]
    assert dependence.means == pytest.approx(numbers, abs=4)


def test_an_edit_that_leaves_the_column_and_target_alone_refits_nothing(
    with_target_means, monkeypatch
):
    before = problem_of(shops())
    monkeypatch.setattr(with_target_means, "fit", None)
    after = problem_of(shops(), roles={"noise": "ignored"})
    assert (after.data.X[:, 0] == before.data.X[:, 1]).all()
