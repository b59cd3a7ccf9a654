import numpy as np
import pytest

from tests.making import ADABOOST, FOREST, LINEAR, TREE, block, mixed_frame, train
from workbench.evaluation.comparison import compare
from workbench.evaluation.dataset import Dataset, assign_folds
from workbench.evaluation.results import result_of
from workbench.model.training.verdict import judge
from workbench.model.training.verdict_wording import verdict_in_words
from workbench.runtime.answer import ABSTAIN, Answer


def made_difference(errors, folds, groups=None, times=None):
    """Between a model with these absolute errors and one that is always off by 10."""
    rows = len(errors)
    fold = assign_folds(
        np.zeros(rows), groups=groups, times=times, folds=max(folds, 2), hide_test=False, seed=0
    )
    scored = tuple(range(fold.max() + 1))[-folds:]
    data = Dataset(np.zeros((rows, 1)), np.zeros(rows), 0, (), fold, scored, groups, times)
    results = [
        result_of([Answer(said[data.rows_of(at), None]) for at in scored], data, scored, 0)
        for said in (errors, np.full(rows, 10.0))
    ]
    return compare(*results, "mae", data=data, folds=scored, positive=0)


def test_a_hold_outs_interval_is_the_textbook_one_for_independent_rows():
    errors = np.random.default_rng(0).normal(10, 1, 20_000)
    found = made_difference(errors, folds=1)
    assert found.high - found.mean == pytest.approx(1.96 / np.sqrt(10_000), rel=0.15)


def test_copies_within_a_group_do_not_narrow_a_hold_outs_interval():
    errors = np.repeat(np.random.default_rng(0).normal(10, 1, 200), 25)
    found = made_difference(errors, folds=1, groups=np.repeat(np.arange(200), 25))
    assert found.high - found.mean == pytest.approx(1.98 / np.sqrt(100), rel=0.2)


def test_spells_in_time_do_not_narrow_a_hold_outs_interval():
    errors = np.repeat(np.random.default_rng(0).normal(10, 1, 72), 50)
    found = made_difference(errors, folds=1, times=np.arange(3_600.0))
    assert found.high - found.mean == pytest.approx(2.2 / np.sqrt(24), rel=0.3)


def test_one_held_out_group_gives_no_interval():
    found = made_difference(np.arange(40.0), folds=1, groups=np.arange(40) // 20)
    assert np.isnan([found.low, found.high]).all()


def test_two_folds_take_their_spread_from_the_rows_and_allow_for_the_overlap():
    found = made_difference(np.random.default_rng(0).normal(10, 1, 900), folds=2)
    assert found.high - found.mean == pytest.approx(1.96 * np.sqrt(3 / 900), rel=0.15)


@pytest.mark.parametrize("folds", [2, 3])
def test_an_interval_of_accuracy_stays_possible(folds):
    for seed in range(5):
        run = train(mixed_frame(12, seed=seed), TREE, folds=folds)
        found = compare(
            run.result, run.baseline, "accuracy", data=run.problem.data, folds=run.folds, positive=1
        )
        assert -1 <= found.low <= found.mean <= found.high <= 1


def test_a_unanimous_vote_is_compared_on_the_rows_that_it_answers():
    run = train(mixed_frame(400), block("voting", LINEAR, ADABOOST, FOREST, rule="unanimous"))
    member = run.results[run.members[0].uid]
    assert run.result.scores["accuracy"] > member.scores["accuracy"] + 0.02
    assert run.result.merit("accuracy") < member.merit("accuracy")

    found = compare(
        run.result, member, "accuracy", data=run.problem.data, folds=run.folds, positive=1
    )
    answered = np.mean(run.result.answer.labels != ABSTAIN)
    assert found == pytest.approx((0, 0, 0, answered))
    assert f"{answered:.0%}" in verdict_in_words(judge(run, "accuracy"))
