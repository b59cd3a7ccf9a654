"""Columns with more categories than a code each would tell apart."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.making import LINEAR, block, problem_of, train
from workbench.engine.core.scope import Cancelled, Stop, scoped
from workbench.engine.trees.walk import answer_compiled
from workbench.evaluation.dataset import ALL_ROWS, HIDDEN
from workbench.evaluation.suspects import find_suspects
from workbench.model.insight.conditions import Condition, ConditionWording
from workbench.model.insight.explain.account import account_for
from workbench.model.insight.explain.dependence import partial_dependence
from workbench.model.insight.explain.importance import importances
from workbench.model.insight.inside.plane import PlaneChoice, plane_of
from workbench.model.project.project import Project, open_project, save_project
from workbench.runtime.encoders.encoder import CellRules

BOOSTING = block("gradient_boosting", n_estimators=40, learning_rate=0.2, max_depth=3)


def shops(rows=1_500, levels=200, x_effect=1.0):
    """y is the shop's effect plus x's, give or take 0.3."""
    draws = np.random.default_rng(0)
    shop = draws.integers(0, levels, rows)
    x = draws.normal(size=rows).round(2)
    y = draws.normal(size=levels)[shop] + x_effect * x + draws.normal(0, 0.3, rows)
    return pd.DataFrame({"x": x, "shop": [f"S{number}" for number in shop], "y": y.round(3)})


def with_ids(frame, repeats):
    ids = np.random.default_rng(1).permutation(len(frame)) // repeats
    return frame.assign(id=[f"K{number}" for number in ids])


def requests(rows=2_000):
    """Each manager is asked for four resources, and grants half. Only the pair tells."""
    draws = np.random.default_rng(0)
    manager = draws.integers(0, 70, rows)
    step = draws.integers(0, 4, rows)
    return pd.DataFrame(
        {
            "manager": [f"M{number}" for number in manager],
            "resource": [f"R{number}" for number in (manager + step) % 70],
            "y": np.where(step % 2, "yes", "no"),
        }
    )


def encoded(problem, **cells):
    return problem.pipeline.transform(pd.DataFrame(cells), CellRules())


def with_targets(problem, y):
    return replace(problem.data, y=y).refitted(ALL_ROWS)


@pytest.fixture(scope="module")
def paired_run():
    return train(requests(), LINEAR, hide_test=True)


@pytest.mark.parametrize(("rows", "levels"), [(2_000, 200), (18_000, 3_000)])
def test_a_linear_model_tells_every_category_apart_even_beside_a_stronger_column(rows, levels):
    run = train(shops(rows, levels, x_effect=5), LINEAR, folds=1)
    assert run.result.scores["rmse"] < 0.45  # without the shop it is 1.04


@pytest.mark.parametrize("n_classes", [2, 5])
def test_each_of_several_classes_is_learned(n_classes):
    frame = shops(levels=150)
    frame["y"] = [f"class {int(shop[1:]) % n_classes}" for shop in frame.shop]
    assert train(frame, BOOSTING, folds=1).result.scores["accuracy"] > 0.97


def test_trees_still_find_how_common_categories_interact_with_a_number():
    frame = shops(rows=4_000, levels=80)
    frame["y"] = np.sign(frame.x) * np.where(frame.shop.str[1:].astype(int) % 2, 1, -1)
    assert train(frame, BOOSTING, folds=1).result.scores["auc"] > 0.97


@pytest.mark.parametrize("repeats", [1, 2, 5])
def test_random_ids_score_at_chance(repeats):
    y = np.random.default_rng(0).integers(0, 2, 1_500)
    run = train(with_ids(pd.DataFrame({"y": y}), repeats), BOOSTING, roles={"id": "input"})
    assert run.result.scores["auc"] == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize("repeats", [1, 3])
def test_random_ids_do_not_hurt_the_other_columns(repeats):
    frame = with_ids(shops().drop(columns="shop"), repeats)
    without = train(frame, BOOSTING, roles={"id": "ignored"}).result.scores["rmse"]
    assert train(frame, BOOSTING, roles={"id": "input"}).result.scores["rmse"] < 1.02 * without


def test_ids_do_not_tell_a_part_by_its_mean_even_where_parts_differ():
    frame = with_ids(pd.DataFrame({"day": np.arange(500), "y": np.arange(500) / 7}), repeats=1)
    problem = problem_of(frame, time="day", roles={"id": "input", "day": "ignored"})
    assert not np.ptp(problem.data.X, axis=0).any()


def test_a_category_is_trusted_as_far_as_categories_prove_to_differ():
    frame = shops(x_effect=0)
    noisy = frame.assign(y=frame.y + np.random.default_rng(1).normal(0, 3, len(frame)))

    def trust(table):
        X, _ = encoded(problem_of(table), x=0, shop=table.shop)
        return X[:, 1].std() / table.groupby("shop").y.transform("mean").std()

    assert trust(frame) > 0.95
    assert 0.3 < trust(noisy) < 0.6  # 7.5 rows a shop against a noise of 9 make 0.45


def test_a_heavy_row_counts_for_more():
    frame = shops(x_effect=0).assign(weight=1.0)
    extra = pd.DataFrame({"x": 0, "shop": "new", "y": [0.0, 2.0], "weight": [1.0, 9.0]})
    problem = problem_of(pd.concat([frame, extra]), weight="weight")
    X, _ = encoded(problem, x=[0], shop=["new"])
    assert X[0, 1] == pytest.approx(1.8, abs=0.05)


@pytest.mark.parametrize("checks", [{}, {"group": "visit"}, {"time": "visit"}])
def test_no_held_out_or_hidden_target_reaches_a_splits_features(checks):
    problem = problem_of(shops().assign(visit=np.arange(1_500) // 3), hide_test=True, **checks)
    data = problem.data
    for split in (ALL_ROWS, data.outer(2), data.inner(data.outer(3))[0][0]):
        y = np.full(len(data.y), 99.0)
        y[data.training_rows(split)] = data.y[data.training_rows(split)]
        assert (with_targets(problem, y).for_split(split).X == data.for_split(split).X).all()


def test_a_category_that_lies_within_one_group_teaches_nothing():
    problem = problem_of(shops().assign(chain=lambda frame: frame.shop), group="chain")
    assert not np.ptp(problem.data.X[:, 1:], axis=0).any()


def test_spellings_gaps_and_new_values_are_read_as_for_any_category():
    frame = shops()
    frame["shop"] = frame.shop.replace({"S1": "007", "S2": ""})
    frame.loc[frame.shop == "", "y"] += 20
    problem = problem_of(frame)
    X, notices = encoded(problem, x=0, shop=["007", "7.0", "S3", " s3", "", "S999"])
    assert (X[0] == X[1]).all()
    assert (X[2] == X[3]).all()
    assert X[4, 1] > 15
    assert X[5, 1] == pytest.approx(frame.y.mean())
    assert notices == [
        "'shop' has 1 row with a category not seen in training ('S999'); scored as an average one."
    ]


def test_conditions_say_what_the_feature_is():
    wording = ConditionWording(problem_of(requests()))
    phrase = wording.phrase(Condition(feature=1, above=0.75))
    assert phrase.text.startswith("manager with resource (share of “yes”) is over 0.")


def test_a_pair_tells_what_neither_column_does(paired_run):
    assert paired_run.result.scores["auc"] > 0.97


def test_a_column_that_another_implies_makes_no_pair():
    frame = shops(levels=400).assign(town=lambda frame: frame.shop.str[1:].astype(int) // 4)
    frame["town"] = "T" + frame.town.astype(str)
    assert not any(encoder.partners for encoder in problem_of(frame).inputs)


def test_pairs_are_scored_as_they_were_checked(paired_run):
    problem = paired_run.problem
    hidden = problem.data.rows_of(HIDDEN)
    X, _ = problem.pipeline.transform(requests().iloc[hidden], CellRules())
    assert np.array_equal(X, problem.data.X[hidden], equal_nan=True)
    assert np.array_equal(X, problem.as_new_rows(hidden), equal_nan=True)
    row = problem.data.rows_of(0)[0]
    chance = paired_run.result.answer.values[0, 1]
    assert account_for(paired_run, row, {}).chances[0] == pytest.approx(chance)


def test_both_columns_of_a_pair_matter(paired_run):
    assert all(column.loss > 0.2 for column in importances(paired_run, "auc"))
    assert np.ptp(partial_dependence(paired_run, "resource").means) > 0


def test_a_map_answers_as_scoring_does(paired_run):
    problem = paired_run.problem
    plane = plane_of(problem, PlaneChoice("manager", "resource"))
    managers = np.array(problem.inputs[0].levels)[plane.across.values]
    resources = np.array(problem.inputs[1].levels)[plane.up.values]
    cells = pd.MultiIndex.from_product([managers, resources], names=["manager", "resource"])
    X, _ = problem.pipeline.transform(cells.to_frame(), CellRules())
    assert np.array_equal(X, plane.X, equal_nan=True)


def test_a_reopened_project_and_a_clusters_copy_encode_alike(paired_run, tmp_path):
    save_project(Project.of_run(paired_run), tmp_path / "p.ewb")
    reopened = open_project(tmp_path / "p.ewb").run
    data = paired_run.problem.data
    assert reopened.problem.data.key == data.key
    X, _ = reopened.problem.pipeline.transform(requests(), CellRules())
    expected = answer_compiled(paired_run.model, paired_run.problem.as_new_rows(np.arange(2_000)))
    assert (answer_compiled(reopened.model, X).values == expected.values).all()
    sent = pickle.loads(pickle.dumps(data))
    assert (sent.for_split(data.outer(0)).X == data.for_split(data.outer(0)).X).all()


def test_stop_is_heard_while_encoding():
    data = problem_of(shops(rows=701)).data
    stop = Stop()
    stop.cancel()
    with scoped(stop=stop), pytest.raises(Cancelled):
        data.for_split(data.outer(0))


def test_a_wrong_label_cannot_sway_its_own_judges():
    problem = problem_of(shops(rows=400, levels=80))
    rows = np.arange(400)
    y = problem.data.y.copy()
    y[7] += 50
    opinions = [
        find_suspects(data, rows, np.ones(400)).likelier[7]
        for data in (problem.data, with_targets(problem, y))
    ]
    assert opinions[1] == pytest.approx(opinions[0], abs=0.2)
