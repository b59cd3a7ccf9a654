"""Each sample shows its idea."""

from workbench.evaluation.fits import Cache
from workbench.model.insight.inside.rules import results_by_rule
from workbench.model.insight.weights.labels import PROBABLY_WRONG, suspects_for
from workbench.model.problem.problem import build_problem
from workbench.model.project.samples import SAMPLES
from workbench.model.training.training import Training


def trained(name):
    document = SAMPLES[name].document()
    problem = build_problem(document.table, document.setup)
    return Training(problem, document.design, Cache()).run()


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
