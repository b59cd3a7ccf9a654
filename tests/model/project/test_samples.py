"""Each sample shows its idea."""

from dataclasses import replace

import numpy as np

from workbench.evaluation.fits import Cache
from workbench.model.insight.inside.rules import results_by_rule
from workbench.model.insight.weights.labels import PROBABLY_WRONG, suspects_for
from workbench.model.problem.building import build_problem
from workbench.model.project.samples import SAMPLES
from workbench.model.training.run import root_node
from workbench.model.training.training import Training
from workbench.model.training.verdict import Standing, judge


def trained(name, **changes):
    document = SAMPLES[name].document()
    problem = build_problem(document.table, document.setup)
    design = replace(document.design, root=document.design.root.with_params(**changes))
    return Training(problem, design, Cache()).run()


def test_the_moons_have_eight_labels_that_are_probably_wrong():
    run = trained("moons")
    (history,) = run.histories.values()
    suspicion = suspects_for(run.problem, history).suspicion
    assert (suspicion > PROBABLY_WRONG).sum() == 8


def test_churn_can_be_predicted():
    assert trained("churn").result.scores["auc"] > 0.75


def test_the_median_beats_the_mean_on_the_rents():
    by_rule = results_by_rule(trained("rents"), Cache())
    assert by_rule["median"].scores["r2"] > by_rule["mean"].scores["r2"] + 0.01


def test_the_experts_learn_the_valley():
    assert trained("valley").result.scores["r2"] > 0.95


def lead_over_members(run, metric):
    best = max(run.results[member.uid].scores[metric] for member in run.members)
    return run.result.scores[metric] - best


def test_the_vote_clearly_beats_its_members_on_the_loans():
    run = trained("loans")
    assert judge(run, "auc").against_best_member.standing is Standing.BETTER
    assert lead_over_members(run, "accuracy") > 0.02  # which no member loses by being too sure


def test_each_expert_rules_one_stretch_of_the_river():
    run = trained("river")
    X = run.problem.data.X
    rulers = root_node(run.model).gate.shares(X[X[:, 0].argsort()]).argmax(axis=1)
    assert np.count_nonzero(np.diff(rulers)) == 2
    assert np.bincount(rulers, minlength=3).min() > 0.2 * len(X)
    assert run.result.scores["r2"] > 0.9
    assert lead_over_members(run, "r2") > 0.4


def test_bagging_calms_the_orchards_tree():
    run = trained("orchard")
    assert judge(run, "auc").against_best_member.standing is Standing.BETTER
    assert lead_over_members(run, "accuracy") > 0.02


def test_boosting_overfits_the_takings_after_ten_rounds():
    early = trained("takings", n_estimators=10).result.scores["rmse"]
    late = trained("takings").result.scores["rmse"]
    assert early < 150  # the noise alone is 140
    assert late > 1.15 * early
