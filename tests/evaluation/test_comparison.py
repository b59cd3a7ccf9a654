import numpy as np
import pytest
from scipy import stats

from tests.making import ADABOOST, FOREST, LINEAR, TREE, VOTE, block, mixed_frame, train
from workbench.evaluation.assigning_folds import assign_folds
from workbench.evaluation.comparison import Difference, compare
from workbench.evaluation.dataset import Dataset
from workbench.evaluation.results import result_of
from workbench.runtime.answer import ABSTAIN, Answer

USUAL_ERROR = 10.0


def noisy_errors(count):
    return np.random.default_rng(0).normal(USUAL_ERROR, 1, count)


def difference_of(errors, *, folds, groups=None, times=None, weights=None):
    """Between a model with these absolute errors and one that always has the usual error."""
    n_rows = len(errors)
    y = np.zeros(n_rows)
    fold = assign_folds(y, groups=groups, times=times, folds=max(folds, 2), hide_test=False, seed=0)
    scored = tuple(range(fold.max() + 1))[-folds:]
    data = Dataset(
        X=np.zeros((n_rows, 1)),
        y=y,
        n_classes=0,
        features=(),
        fold=fold,
        scored_folds=scored,
        groups=groups,
        times=times,
        weights=weights,
    )

    def result_with(predictions):
        answers = [Answer(predictions[data.rows_of(fold), None]) for fold in scored]
        return result_of(answers, data, scored, positive=0)

    steady = result_with(np.full(n_rows, USUAL_ERROR))
    return compare(result_with(errors), steady, "mae", data=data, folds=scored, positive=0)


def against(run, rival, metric):
    return compare(run.result, rival, metric, data=run.problem.data, folds=run.folds, positive=1)


def margin(difference):
    return difference.high - difference.mean


def test_the_interval_allows_for_overlapping_folds():
    run = train(mixed_frame(), VOTE)
    member = run.results[run.members[0].uid]
    by_fold = run.result.by_fold["auc"] - member.by_fold["auc"]
    expected = stats.t.ppf(0.975, df=4) * by_fold.std(ddof=1) * np.sqrt(1 / 5 + 1 / 4)
    assert margin(against(run, member, "auc")) == pytest.approx(expected)


def test_a_hold_outs_interval_is_the_textbook_one_for_independent_rows():
    difference = difference_of(noisy_errors(20_000), folds=1)
    assert margin(difference) == pytest.approx(1.96 / np.sqrt(10_000), rel=0.15)


def test_copies_within_a_group_do_not_narrow_a_hold_outs_interval():
    groups = np.repeat(np.arange(200), 25)
    difference = difference_of(noisy_errors(200)[groups], folds=1, groups=groups)
    assert margin(difference) == pytest.approx(1.98 / np.sqrt(100), rel=0.2)


def test_spells_in_time_do_not_narrow_a_hold_outs_interval():
    errors = np.repeat(noisy_errors(72), 50)
    difference = difference_of(errors, folds=1, times=np.arange(3_600.0))
    assert margin(difference) == pytest.approx(2.2 / np.sqrt(24), rel=0.3)


def test_one_held_out_group_gives_no_interval():
    difference = difference_of(np.arange(40.0), folds=1, groups=np.arange(40) // 20)
    assert np.isnan(difference.low)
    assert np.isnan(difference.high)


def test_two_folds_take_their_spread_from_the_rows_and_allow_for_the_overlap():
    difference = difference_of(noisy_errors(900), folds=2)
    assert margin(difference) == pytest.approx(1.96 * np.sqrt(3 / 900), rel=0.15)


@pytest.mark.parametrize("folds", [2, 3])
def test_an_interval_of_accuracy_stays_possible(folds):
    for seed in range(5):
        run = train(mixed_frame(12, seed=seed), TREE, folds=folds)
        difference = against(run, run.baseline, "accuracy")
        assert -1 <= difference.low <= difference.mean <= difference.high <= 1


def test_a_unanimous_vote_is_compared_on_the_rows_that_it_answers():
    run = train(mixed_frame(400), block("voting", LINEAR, ADABOOST, FOREST, rule="unanimous"))
    member = run.results[run.members[0].uid]
    assert run.result.scores["accuracy"] > member.scores["accuracy"] + 0.02
    assert run.result.merit("accuracy") < member.merit("accuracy")

    share_answered = np.mean(run.result.answer.labels != ABSTAIN)
    expected = Difference(mean=0, low=0, high=0, share_of_rows=share_answered)
    assert against(run, member, "accuracy") == pytest.approx(expected)


def test_a_weighted_hold_outs_interval_is_the_textbook_one():
    weights = np.tile([1.0, 9.0], 10_000)
    difference = difference_of(noisy_errors(20_000), folds=1, weights=weights)
    effective_rows = 10_000 * weights.mean() ** 2 / (weights**2).mean()
    assert margin(difference) == pytest.approx(1.96 / np.sqrt(effective_rows), rel=0.25)


@pytest.mark.parametrize("folds", [1, 5])
def test_a_few_heavy_rows_widen_the_interval(folds):
    weights = np.where(np.arange(10_000) < 20, 10_000.0, 1)
    ratios = [
        margin(difference_of(errors, folds=folds, weights=weights))
        / margin(difference_of(errors, folds=folds))
        for errors in noisy_errors((5, 10_000))
    ]
    assert np.median(ratios) > 10


@pytest.mark.parametrize("folds", [1, 5])
def test_skewed_weights_raise_few_false_alarms(folds):
    random = np.random.default_rng(0)
    alarms = 0
    for _ in range(150):
        errors = USUAL_ERROR + random.choice([-1, 1], 200)
        found = difference_of(errors, folds=folds, weights=random.lognormal(0, 2, 200))
        alarms += found.low > 0 or found.high < 0
    assert alarms / 150 < 0.08
