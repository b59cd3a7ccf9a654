"""Views of a run that has row weights, an exposure or a log target."""

import numpy as np
import pytest

from tests.making import ADABOOST, LINEAR, TREE, block, mixed_frame, problem_of, train
from workbench.evaluation.fits import Cache
from workbench.model.insight.explain.account import account_for
from workbench.model.insight.explain.importance import importances
from workbench.model.insight.inside.plane import PlaneChoice, plane_of
from workbench.model.insight.inside.recombination import recombined_result
from workbench.model.insight.inside.training_chart import chart_of_run
from workbench.model.insight.placing import target_groups
from workbench.model.insight.weights.boosting import boostings_of
from workbench.model.project.document import Document
from workbench.model.project.project import Project, open_project, save_project
from workbench.model.search.auto_build import auto_build

SETUPS = {"y per years": {"exposure": "years"}, "ln(y)": {"log_target": True}}


def amounts():
    return mixed_frame(classes=0).assign(years=np.arange(200) % 4 + 1)


@pytest.fixture(scope="module", params=SETUPS)
def run(request):
    frame = amounts().assign(y=lambda frame: frame.y * frame.years)
    return train(frame, block("voting", LINEAR, TREE), **SETUPS[request.param])


def test_a_row_is_explained_by_its_held_out_answer(run):
    account = account_for(run, int(run.rows[0]), edits={})
    assert account.predictions[0] == pytest.approx(run.result.answer.predictions[0])
    assert min(account.predictions[1:]) < account.predictions[0] < max(account.predictions[1:])


def test_importance_is_in_the_targets_units(run):
    losses = {column.name: column.loss for column in importances(run, "rmse")}
    assert losses["a"] > 5


def test_errors_by_fold_name_the_scale_that_was_learned(run):
    chart = chart_of_run(run, None)
    assert chart.error_title.removeprefix("RMSE of ") in SETUPS
    assert max(chart.by_fold[0].errors) < run.problem.data.fit_y.std()


def test_a_reopened_project_recombines_without_a_fit(run, tmp_path):
    problem = run.problem
    document = Document(table=problem.table, setup=problem.setup, design=run.design)
    save_project(Project(document, run=run), tmp_path / "saved.ewb")
    reopened = open_project(tmp_path / "saved.ewb").run
    first, second = reopened.members
    alone = recombined_result(reopened, reopened.design.remove(second.uid), Cache())
    assert alone.answer.values == pytest.approx(run.results[first.uid].answer.values)
    assert np.array_equal(reopened.result.learned.values, run.result.learned.values)


def test_a_search_scores_in_the_targets_units(run):
    built = auto_build(run.problem, budget=0.01, cache=Cache())
    assert built.result.answer.predictions.sum() == pytest.approx(built.y.sum(), rel=0.03)


def test_adaboost_starts_from_the_weights_and_tells_them_from_its_own():
    frame = amounts()
    (boosting,) = boostings_of(train(frame, ADABOOST, weight="years", folds=1)).values()
    start = boosting.frame(0)
    assert start.weight == pytest.approx(frame.years / 2.5)
    assert start.boosted == pytest.approx(1)
    assert start.words.endswith("in proportion to 'years'")
    assert [part.name for part in boosting.breakdown.groups(0).parts] == ["All rows"]


def test_a_rare_event_in_a_short_exposure_does_not_set_the_scale_of_a_map():
    frame = amounts().assign(y=(np.arange(200) % 20 == 0).astype(int))
    frame["years"] = [0.001, *np.ones(199)]
    problem = problem_of(frame, exposure="years")
    assert plane_of(problem, PlaneChoice("a", None)).up.high == pytest.approx(0.53, abs=0.01)
    assert target_groups(problem.data, np.array([0.01, 0.06, 0.5])).tolist() == [0, 4, 7]
