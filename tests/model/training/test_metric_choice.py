import numpy as np
import pytest
from sklearn import metrics as theirs

from tests.making import LINEAR, TREE, block, frame_of, mixed_frame, problem_of, train
from workbench.evaluation.fits import Cache
from workbench.model.design.design_json import design_from_record
from workbench.model.insight.explain.importance import column_ranking
from workbench.model.insight.inside.rules import rule_table
from workbench.model.insight.results.scores import score_table
from workbench.model.report.report import report_html
from workbench.model.training.metric_choice import check_metric, trains_alike
from workbench.model.training.verdict import Standing, judge
from workbench.model.training.verdict_wording import verdict_in_words
from workbench.runtime.errors import UserError


def counts_frame(rows=60):
    frame = mixed_frame(rows, classes=0)
    return frame.assign(y=((frame.y - 100) // 8).clip(lower=0))


@pytest.mark.parametrize(
    ("typed", "key"),
    [("MAE", "mae"), ("poisson-deviance", "poisson_deviance"), ("pinball_90.0", "pinball_90")],
)
def test_a_metric_that_fits_is_accepted_as_people_type_it(typed, key):
    assert check_metric(typed, problem_of(counts_frame(), task="regression")) == key


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("gamma_deviance", "undefined for 'y', which has values of zero or less"),
        ("mape", "undefined for 'y', which has values of zero or less"),
        ("auc", "AUC does not suit 'y', which is a number"),
        ("speed", "'speed' is not a metric"),
        ("pinball", "needs the quantile"),
        ("pinball_100", "needs the quantile"),
    ],
)
def test_any_other_is_refused_with_the_reason_and_those_that_fit(typed, reason):
    with pytest.raises(UserError, match=reason) as refusal:
        check_metric(typed, problem_of(counts_frame(), task="regression"))
    assert str(refusal.value).endswith("r2, rmse, mae, wape, poisson_deviance, tweedie_deviance.")


def booster(**params):
    return block("gradient_boosting", n_estimators=30, max_depth=2, early_stopping=False, **params)


def skewed_frame(rows=300):
    """Its mean lies far above its median."""
    draws = np.random.default_rng(0)
    X = draws.normal(size=(rows, 2)).round(2)
    return frame_of(X, np.exp(X[:, 0] + draws.normal(0, 1.2, rows)).round(3) + 0.01)


@pytest.mark.parametrize(("scale", "metric"), [(1, "poisson_deviance"), (1.5, "tweedie_deviance")])
def test_an_exposure_leads_with_a_deviance(scale, metric):
    frame = counts_frame().assign(years=np.tile([0.5, 2], 30))
    problem = problem_of(frame.assign(y=frame.y * scale), exposure="years")
    assert problem.leading_metric(None) == metric
    assert problem.leading_metric("gamma_deviance") == metric
    assert problem.leading_metric("mae") == "mae"


def test_a_model_without_a_deviance_never_wins_and_the_reason_is_given():
    run = train(
        skewed_frame(), block("voting", LINEAR, TREE, weights="greedy"), metric="gamma_deviance"
    )
    linear, tree = run.members
    assert run.results[linear.uid].answer.predictions.min() < 0
    assert run.vote_weights == {linear.uid: 0, tree.uid: 1}
    assert judge(run, run.metric).against_best_member.rival == run.titles[tree.uid]
    table = score_table(run, run.metric)
    assert "gamma_deviance" not in table.lines[1].best_at
    assert f"undefined for {run.titles[linear.uid]}: some predictions are zero" in table.notices[0]


def test_a_design_without_a_deviance_loses_the_verdict_and_is_explained_by_rmse():
    run = train(skewed_frame(), LINEAR, metric="poisson_deviance")
    verdict = judge(run, run.metric)
    assert verdict.against_baseline.standing is Standing.WORSE
    assert verdict_in_words(verdict).startswith("Poisson deviance is undefined for this design")
    assert column_ranking(run, run.metric).metric.title == "RMSE"
    assert "<td>undefined</td>" in report_html(run, run.metric)


def test_a_quantile_design_is_judged_by_its_pinball_loss_against_the_constant_quantile():
    run = train(skewed_frame(), booster(loss="quantile", quantile=0.8), folds=1)
    data = run.problem.data
    training_y = data.y[data.training_rows(data.outer(run.folds[0]))]
    assert run.metric == check_metric("pinball", run.problem, run.design) == "pinball_80"
    assert run.result.scores["pinball_80"] == pytest.approx(
        theirs.mean_pinball_loss(run.y, run.result.answer.predictions, alpha=0.8)
    )
    assert run.baseline.answer.predictions[0] == np.quantile(training_y, 0.8, method="inverted_cdf")
    assert "always answering the 80% quantile" in verdict_in_words(judge(run, run.metric))
    assert verdict_in_words(judge(run, "rmse")).endswith("pinball loss is the fair judge.")


def test_a_quantile_stacks_members_can_be_tried_under_every_rule():
    cache = Cache()
    stack = block("stacking", LINEAR, TREE, final=booster(loss="quantile"))
    run = train(skewed_frame(100), stack, cache, folds=1)
    lines = rule_table(run, run.metric, cache).lines
    assert [line.rule for line in lines] == ["", "mean", "median"]
    assert all(line.scores["pinball_90"] > 0 for line in lines)


@pytest.mark.parametrize("weights", ["greedy", "held_out"])
def test_a_votes_weights_follow_the_metric_and_are_not_cached_for_another(weights):
    cache = Cache()
    vote = block("voting", booster(), booster(loss="quantile", quantile=0.3), weights=weights)

    def low_members_weight(metric):
        run = train(skewed_frame(), vote, cache, metric=metric, folds=3)
        return run.vote_weights[run.members[1].uid], run.fits_made

    by_default, _ = low_members_weight(None)
    for_percentages, fits_made = low_members_weight("mape")
    assert for_percentages > by_default + 0.2
    assert fits_made == 0
    assert low_members_weight("rmse") == (by_default, 0)


def test_a_vote_inside_a_bag_follows_the_metric_too():
    vote = block("voting", LINEAR, TREE, weights="greedy")
    run = train(
        skewed_frame(), block("bagging", vote, n_estimators=2), metric="gamma_deviance", folds=1
    )
    assert [list(copy.weights.ravel()) for copy in run.model.walk() if copy.kind == "vote"][-1] == [
        0,
        1,
    ]


def test_under_a_log_target_the_weights_follow_the_metric_in_the_targets_units():
    vote = block("voting", LINEAR, block("tree"), weights="greedy")
    run = train(skewed_frame(), vote, metric="mape", log_target=True, folds=3)
    member_errors = [run.results[member.uid].scores["mape"] for member in run.members]
    assert run.result.scores["mape"] < 1.05 * min(member_errors)


def rare_class_frame(rows=600):
    draws = np.random.default_rng(0)
    X = draws.normal(size=(rows, 2)).round(2)
    return frame_of(X, (X[:, 0] + draws.normal(0, 1.5, rows) > 2.2).astype(int))


LEARNED_THRESHOLD = LINEAR | {"decision": {"tuned": True}}


@pytest.mark.parametrize("metric", ["f1", "balanced_accuracy"])
def test_a_learned_threshold_follows_the_metric_while_the_costs_are_equal(metric):
    cache = Cache()
    plain = train(rare_class_frame(), LEARNED_THRESHOLD, cache)
    run = train(rare_class_frame(), LEARNED_THRESHOLD, cache, metric=metric)
    assert run.threshold < plain.threshold
    assert run.result.scores[metric] > plain.result.scores[metric] + 0.1


@pytest.mark.parametrize(
    ("record", "metric", "is_alike"),
    [
        (block("voting", LINEAR, TREE), "f1", True),
        (block("voting", LINEAR, TREE, weights="training_accuracy"), "f1", True),
        (block("voting", LINEAR, TREE, weights="greedy"), "brier", True),
        (block("voting", LINEAR, TREE, weights="greedy"), "f1", False),
        (block("bagging", block("voting", LINEAR, TREE, weights="held_out")), "auc", False),
        (LEARNED_THRESHOLD, "auc", True),
        (LEARNED_THRESHOLD, "f1", False),
    ],
)
def test_the_metric_matters_only_to_a_design_that_learns_by_it(record, metric, is_alike):
    problem = problem_of(mixed_frame(60))
    assert (
        trains_alike(design_from_record(record), problem, problem.with_metric(metric)) == is_alike
    )
