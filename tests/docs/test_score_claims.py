"""The claims of docs/scores.md that no package's own tests hold."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import mean_absolute_error

from tests.evaluation.watching import Watched, at_round
from tests.features.text.reviews import reviews
from tests.making import (
    LINEAR,
    TREE,
    block,
    coded_frame,
    frame_of,
    mixed_frame,
    problem_of,
    ratio_frame,
    train,
)
from tests.model.search.counting import AMPLE_SECONDS, stopping_after
from workbench.cli.main import main
from workbench.engine.trees.walk import answer_compiled
from workbench.evaluation.comparison import Difference, compare, score_interval
from workbench.evaluation.dataset import ALL_ROWS, HIDDEN
from workbench.evaluation.fits import Cache
from workbench.evaluation.results import by_folds, result_of, scored_rows
from workbench.evaluation.selection import cross_selected, select_weights
from workbench.model.design.design_json import design_from_record
from workbench.model.insight.explain.dependence import partial_dependence
from workbench.model.insight.explain.held_out import held_out_samples
from workbench.model.insight.explain.importance import importances
from workbench.model.search.auto_build import auto_build
from workbench.model.search.search import Search
from workbench.model.training.metric_choice import mixing_metric
from workbench.model.training.training import SEARCHED, Training
from workbench.model.training.verdict import Standing, judge, standing_of
from workbench.runtime.answer import Answer

NUMBERS = mixed_frame(100, classes=0)
CLASSES = mixed_frame(100)
STUMP = block("tree", max_depth=1)
PLAIN_VOTE = block("voting", STUMP, TREE)
GREEDY_VOTE = block("voting", STUMP, TREE, weights="greedy")


def training_of(problem, record, cache=None):
    return Training(problem, design_from_record(record), cache or Cache())


def with_targets(problem, y):
    return replace(problem, data=replace(problem.data, y=y).refitted(ALL_ROWS))


def shops(rows=400):
    """Eighty of them, which is too many for an ordinary category."""
    draws = np.random.default_rng(0)
    shop = draws.permutation(rows) % 80
    frame = frame_of(draws.normal(size=(rows, 1)).round(2), shop + draws.normal(size=rows))
    return frame.assign(shop=[f"shop {number}" for number in shop])


def line_frame(rows=200):
    """y is 3 × x0, and x1 is noise."""
    X = np.random.default_rng(0).normal(size=(rows, 2)).round(3)
    return frame_of(X, (3 * X[:, 0]).round(3))


# Folds


def test_every_line_is_the_mean_over_the_same_folds():
    run = train(mixed_frame(103, classes=0), PLAIN_VOTE)
    fold = run.problem.data.fold[run.rows]
    assert len(run.lines()) == 4
    for line in run.lines():
        predictions = line.result.answer.predictions
        errors = [mean_absolute_error(run.y[fold == k], predictions[fold == k]) for k in range(5)]
        assert line.result.scores["mae"] == pytest.approx(np.mean(errors), rel=1e-9)


@pytest.mark.parametrize("hide_test", [False, True])
def test_the_final_model_learns_from_all_rows_but_the_final_test(hide_test):
    run = train(NUMBERS, block("knn", n_neighbors=1), hide_test=hide_test, folds=1)
    data = run.problem.data
    is_remembered = np.isclose(answer_compiled(run.model, data.X).predictions, data.y)
    assert np.array_equal(is_remembered, data.fold != HIDDEN)


def test_five_folds_have_even_shares_of_every_class():
    labels = np.random.default_rng(0).permutation(["a"] * 75 + ["b"] * 20 + ["c"] * 5)
    data = problem_of(CLASSES.assign(y=labels)).data
    counts = [np.bincount(data.y[data.rows_of(fold)]).tolist() for fold in data.scored_folds]
    assert counts == [[15, 4, 1]] * 5


@pytest.mark.parametrize("setup", [{}, {"time": "a"}])
def test_one_hold_out_is_a_fifth(setup):
    data = problem_of(CLASSES, folds=1, **setup).data
    (fold,) = data.scored_folds
    assert len(data.rows_of(fold)) == 20
    assert len(data.training_rows(data.outer(fold))) == 80


def test_a_group_lies_in_one_fold_and_is_no_input():
    frame = CLASSES.assign(site=[f"site {row % 10}" for row in range(100)])
    problem = problem_of(frame, group="site")
    assert "site" in problem_of(frame).input_names
    assert "site" not in problem.input_names
    assert frame.assign(fold=problem.data.fold).groupby("site").fold.nunique().max() == 1


def test_time_order_scores_each_block_but_the_first_by_all_before_it():
    data = problem_of(CLASSES.assign(week=np.arange(100)), time="week", folds=4).data
    assert len(data.scored_folds) == 4
    for start, fold in zip(range(20, 100, 20), data.scored_folds, strict=True):
        assert data.rows_of(fold).tolist() == list(range(start, start + 20))
        assert data.training_rows(data.outer(fold)).tolist() == list(range(start))


def test_the_final_test_in_time_order_is_the_latest_fifth():
    data = problem_of(CLASSES.assign(week=-np.arange(100)), time="week", hide_test=True).data
    assert data.rows_of(HIDDEN).tolist() == list(range(20))


def test_a_report_and_the_command_line_give_the_final_test(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    CLASSES.to_csv("data.csv", index=False)
    command = "train data.csv --target y --design tree --final-test --json --report report.html"
    assert main(command.split()) == 0
    auc = json.loads(capsys.readouterr().out)["test_scores"]["auc"]
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert f"On the final test set: AUC {auc:.3f}" in report


# Leaks


def test_gaps_are_filled_and_numbers_scaled_without_the_scored_fold():
    problem = problem_of(NUMBERS)
    data = problem.data
    rows = data.rows_of(0)
    X = data.X.copy()
    X[rows[:5], 0] = np.nan
    problem = replace(problem, data=replace(data, X=X.copy()))
    X[rows[10:], :2] = 1_000
    moved = replace(problem, data=replace(data, X=X))

    penalised = block("linear", alpha=20)  # so that the scale matters
    before, after = (training_of(each, penalised).score().answer for each in (problem, moved))
    assert np.array_equal(before.values[:10], after.values[:10])
    assert not np.array_equal(before.values[20:], after.values[20:])


LEARNING_FROM_LABELS = {
    "word scores": (reviews(120, classes=0), LINEAR),
    "categories' means": (shops(), LINEAR),
    "derived ratios": (ratio_frame(200), block("derived_features", LINEAR)),
    "derived groupings": (coded_frame(400, n_codes=40), block("derived_features", LINEAR)),
    "calibration": (CLASSES, TREE | {"decision": {"calibrated": True}}),
}


@pytest.mark.parametrize("name", LEARNING_FROM_LABELS)
def test_nothing_is_learned_from_the_scored_folds_labels(name):
    frame, record = LEARNING_FROM_LABELS[name]
    problem = problem_of(frame, folds=1)
    data = problem.data
    is_scored = data.fold == data.scored_folds[0]

    def answers_if_changed(is_changed):
        changed = with_targets(problem, np.where(is_changed, 1 - data.y, data.y))
        return training_of(changed, record).score().answer.values

    unchanged = answers_if_changed(False)
    assert np.array_equal(answers_if_changed(is_scored), unchanged)
    assert not np.array_equal(answers_if_changed(data.fold == 0), unchanged)


@pytest.mark.parametrize("setup", [{}, {"time": "week"}])
def test_a_target_reaches_the_features_of_the_other_four_fifths(setup):
    problem = problem_of(reviews(200, classes=0).assign(week=np.arange(200)), **setup)
    y = problem.data.y.copy()
    y[0] += 20
    is_untouched = (with_targets(problem, y).data.X == problem.data.X).all(axis=1)
    assert is_untouched[0]
    assert is_untouched.sum() == 40
    if setup:
        assert is_untouched[:40].all()


def test_a_rows_own_target_reaches_its_categorys_mean_only_through_the_whole_tables():
    frame = shops()
    problem = problem_of(frame)
    y = problem.data.y.copy()
    y[0] += 20
    moves = np.abs(with_targets(problem, y).data.X - problem.data.X)[:, 1]
    assert 0 < moves[0] < 0.1
    assert moves[frame.shop == frame.shop[0]].max() > 20 / 5


# What can flatter


def test_a_tuned_design_is_called_optimistic():
    problem = problem_of(CLASSES, folds=1)
    design = design_from_record(TREE)
    tuned = design.tuned(design.root.uid, {"max_depth": 2})
    assert SEARCHED not in Training(problem, design, Cache()).run().notices
    assert SEARCHED in Training(problem, tuned, Cache()).run().notices


def test_a_folds_mix_is_chosen_on_the_other_folds():
    data = problem_of(NUMBERS).data
    rows = scored_rows(data, data.scored_folds)
    is_first = data.fold[rows] == 0

    def errors_of(first_folds_error):
        steady = Answer((data.y[rows] + 1)[:, None])
        uneven = Answer((data.y[rows] + np.where(is_first, first_folds_error, 3))[:, None])
        return cross_selected([steady, uneven], data, data.scored_folds, 0).by_fold["mae"]

    # Its luck in the first fold earns the uneven model a say in the others, but not in that one.
    errors = errors_of(-20)
    assert errors[0] == pytest.approx(errors_of(0)[0])
    assert errors[1:] != pytest.approx(errors_of(0)[1:])


def test_auto_build_short_of_time_takes_fewer_folds(monkeypatch):
    monkeypatch.setattr(Search, "seconds_for", lambda *_: 2 * AMPLE_SECONDS)
    with stopping_after(1, trials=[]) as on_event:
        run = auto_build(problem_of(CLASSES), AMPLE_SECONDS, Cache(), on_event)
    assert len(run.folds) == 1
    assert "one hold-out in place of all folds" in " ".join(run.notices)


def test_excluded_and_corrected_rows_are_scored_as_changed():
    run = train(NUMBERS, STUMP, excluded=(3,), corrections=((5, 500.0),))
    scored = dict(zip(run.problem.rows[run.rows], run.y, strict=True))
    assert scored == NUMBERS.y.drop(3).to_dict() | {5: 500}


def test_a_member_that_had_not_begun_gets_ten_rounds():
    members = [block("adaboost", n_estimators=rounds) for rounds in (40, 41)]
    run = Watched(block("voting", *members)).run(keep_when=at_round(17))
    assert sorted(len(member.roots) for member in run.model.members) == [10, 17]


# The verdict


@pytest.mark.parametrize(
    ("low", "high", "by_auc", "by_log_loss"),
    [
        (0.01, 0.3, Standing.BETTER, Standing.WORSE),
        (-0.01, 0.3, Standing.UNCLEAR, Standing.UNCLEAR),
        (-0.3, -0.01, Standing.WORSE, Standing.BETTER),
    ],
)
def test_better_and_worse_need_an_interval_without_zero(low, high, by_auc, by_log_loss):
    difference = Difference(mean=(low + high) / 2, low=low, high=high)
    assert standing_of(difference, "auc") is by_auc
    assert standing_of(difference, "log_loss") is by_log_loss


def test_intervals_may_overlap_while_the_difference_is_clear():
    data = problem_of(NUMBERS).data
    folds = data.scored_folds
    rows = scored_rows(data, folds)
    hardness = np.where(data.fold[rows] == 0, 10, 0)
    answers = [Answer((data.y[rows] + hardness + error)[:, None]) for error in (1, 2)]
    better, worse = (result_of(by_folds(each, data, folds), data, folds, 0) for each in answers)
    on_folds = {"data": data, "folds": folds, "positive": 0}
    assert compare(better, worse, "mae", **on_folds).high < 0
    assert score_interval(better, "mae", **on_folds).high > worse.scores["mae"]


def test_a_weighted_hold_outs_interval_is_a_jackknifes():
    frame = NUMBERS.assign(w=np.random.default_rng(0).lognormal(size=100))
    run = train(frame, STUMP, weight="w", folds=1)
    misses = np.abs(run.result.answer.predictions - run.y)
    weights = run.weights
    without_each = ((misses * weights).sum() - misses * weights) / (weights.sum() - weights)
    degrees_of_freedom = (weights**2).sum() ** 2 / (weights**4).sum()
    margin = stats.t.ppf(0.975, degrees_of_freedom) * np.sqrt(19 * without_each.var())

    interval = score_interval(run.result, "mae", data=run.problem.data, folds=run.folds, positive=0)
    assert degrees_of_freedom < 19
    assert interval.high - interval.mean == pytest.approx(margin)


# The metric


@pytest.mark.parametrize(("classes", "metric"), [(2, "auc"), (3, "accuracy"), (0, "r2")])
def test_the_default_metric_leads_but_weights_follow_squared_error(classes, metric):
    problem = problem_of(mixed_frame(60, classes))
    assert problem.leading_metric(None) == metric
    assert mixing_metric(problem) is None


def test_the_metric_of_an_exposure_or_a_quantile_counts_as_chosen():
    counts = NUMBERS.assign(y=np.arange(100) % 4, years=np.tile([0.5, 2], 50))
    quantile = block("gradient_boosting", loss="quantile", quantile=0.8)
    vote = design_from_record(block("voting", quantile, quantile)).root
    assert mixing_metric(problem_of(counts, exposure="years")) == "poisson_deviance"
    assert mixing_metric(problem_of(NUMBERS), vote) == "pinball_80"


def test_the_verdict_and_importance_compare_by_the_metric():
    run = train(line_frame(1_000), LINEAR)
    # Shuffling x0 leaves errors that are normal, with a deviation of 3 × √2.
    for metric, loss in (("mae", 6 / np.sqrt(np.pi)), ("r2", 2)):
        lead = run.result.scores[metric] - run.baseline.scores[metric]
        assert judge(run, metric).against_baseline.difference.mean == lead
        assert importances(run, metric)[0].loss == pytest.approx(loss, rel=0.1)


def test_for_classes_half_of_the_mix_goes_by_squared_error():
    data = problem_of(mixed_frame(2_000)).data
    timid = np.where(data.y == 1, 0.501, 0.499)  # never wrong, but never sure
    bold = np.where(np.arange(2_000) % 20 == 0, 1 - data.y, data.y).astype(float)
    answers = [
        Answer(np.column_stack([1 - chance, chance]), labels=(chance > 0.5).astype(int))
        for chance in (timid, bold)
    ]
    rows = np.arange(2_000)
    by_squared_error = select_weights(answers, data, rows)
    mixed = select_weights(answers, data, rows, positive=1, mixed_for="accuracy")
    assert by_squared_error[1] > 0.7
    assert mixed == pytest.approx((by_squared_error + np.array([1, 0])) / 2)


@pytest.mark.parametrize(
    "record",
    [
        block("voting", STUMP, TREE, weights="training_accuracy"),
        block("stacking", STUMP, TREE),
        block("experts", STUMP, TREE),
        block("gradient_boosting", learning_rate=0.3, early_stopping=True),
        TREE | {"decision": {"tuned": True, "miss_cost": 3}},
    ],
)
def test_what_never_follows_the_metric(record):
    by_default, for_f1 = (
        training_of(problem_of(CLASSES, folds=1, metric=metric), record).score().answer
        for metric in (None, "f1")
    )
    assert np.array_equal(by_default.values, for_f1.values)
    assert np.array_equal(by_default.labels, for_f1.labels)


@pytest.mark.parametrize(
    ("record", "needs_fits"),
    [
        (GREEDY_VOTE, False),
        (TREE | {"decision": {"tuned": True}}, False),
        (block("bagging", GREEDY_VOTE, n_estimators=2), True),
        (block("adaboost", GREEDY_VOTE, n_estimators=2), True),
        (block("stacking", STUMP, TREE, final=GREEDY_VOTE), True),
    ],
)
def test_another_metric_needs_fits_only_for_a_vote_within_a_fit(record, needs_fits):
    cache = Cache()
    problem = problem_of(CLASSES, folds=1)
    training_of(problem, record, cache).run()
    assert bool(training_of(problem.with_metric("f1"), record, cache).fits_needed()) == needs_fits


# Recombining


@pytest.mark.parametrize(
    "record",
    [
        GREEDY_VOTE,
        block("voting", STUMP, TREE, weights="held_out"),
        block("experts", STUMP, TREE),
        PLAIN_VOTE | {"decision": {"tuned": True}},
    ],
)
def test_learning_from_members_costs_ten_more_fits_of_each(record):
    problem = problem_of(CLASSES)
    plain = training_of(problem, PLAIN_VOTE).fits_needed()
    assert training_of(problem, record).fits_needed() == plain + 2 * 10


@pytest.mark.parametrize("change", [{"rule": "median"}, {"weights": [1, 3]}])
def test_a_members_new_rule_or_weights_refit_a_stacks_final_model(change):
    cache = Cache()
    problem = problem_of(NUMBERS, folds=3)
    training_of(problem, block("stacking", PLAIN_VOTE, TREE), cache).run()
    changed = block("stacking", PLAIN_VOTE | {"params": change}, TREE)
    assert training_of(problem, changed, cache).fits_needed() == 3 + 1


# Explanations


def test_twin_columns_share_their_importance():
    frame = line_frame()
    alone, _ = importances(train(frame, LINEAR), "rmse")
    first, second, _ = importances(train(frame.assign(twin=2 * frame.x0), LINEAR), "rmse")
    assert [first.loss, second.loss] == pytest.approx([alone.loss / 2] * 2, rel=0.15)


def test_explanations_ask_each_folds_model_about_a_sample_of_its_own_rows():
    run = train(line_frame(), STUMP)
    data = run.problem.data
    for fold, sample in zip(run.folds, held_out_samples(run, total_rows=150), strict=True):
        assert sample.model is run.fold_models[fold]
        assert len(sample.y) == 30
        assert set(sample.y) <= set(data.y[data.rows_of(fold)])


def test_the_effect_of_a_column_is_its_partial_dependence():
    run = train(NUMBERS, TREE)
    data = run.problem.data
    effect = partial_dependence(run, "a")
    for value, mean in zip(effect.values, effect.means, strict=True):
        X = data.X.copy()
        X[:, 0] = value
        by_fold = [
            answer_compiled(model, X[data.rows_of(fold)]).predictions.mean()
            for fold, model in enumerate(run.fold_models)
        ]
        assert mean == pytest.approx(np.mean(by_fold))
