import numpy as np
import pytest

from tests.making import LINEAR, TREE, block, mixed_frame, train
from workbench.evaluation.fits import Cache
from workbench.model.insight.inside import members
from workbench.model.insight.inside.members import member_table


def test_dropping_one_of_two_leaves_the_other(four_classes):
    run = four_classes
    first, second = (run.results[member.uid] for member in run.members)
    line = member_table(run, "accuracy", Cache()).lines[0]
    expected = second.scores["accuracy"] - run.result.scores["accuracy"]
    assert line.change_if_dropped == pytest.approx(expected)
    assert line.dissent == pytest.approx((first.answer.labels != second.answer.labels).mean())


def test_dropping_a_searched_member_is_scored_on_rows_that_did_not_choose_the_weights():
    record = block("voting", LINEAR, block("knn"), weights=[1, 0.3]) | {"searched": True}
    run = train(mixed_frame(300, classes=0), record, folds=3)
    linear, neighbours = (run.results[member.uid].answer.predictions for member in run.members)
    shares = np.linspace(0, 1, 1001)[:, None]
    squared_errors = (shares * linear + (1 - shares) * neighbours - run.y) ** 2
    rmse_by_fold = []
    for fold in range(3):
        is_own = run.problem.data.fold[run.rows] == fold
        best_elsewhere = squared_errors[:, ~is_own].mean(axis=1).argmin()
        rmse_by_fold.append(np.sqrt(squared_errors[best_elsewhere, is_own].mean()))

    alone = run.results[run.members[0].uid].scores["rmse"]
    change = member_table(run, "rmse", Cache()).lines[1].change_if_dropped
    assert change == pytest.approx(alone - np.mean(rmse_by_fold), abs=1e-3)
    assert change != pytest.approx(alone - run.result.scores["rmse"], abs=1e-3)


@pytest.mark.parametrize(("seconds_allowed", "is_estimate"), [(np.inf, False), (-np.inf, True)])
def test_a_slow_final_model_is_replaced_by_the_default(monkeypatch, seconds_allowed, is_estimate):
    monkeypatch.setattr(members, "QUICK_SECONDS", seconds_allowed)
    frame = mixed_frame(classes=0)
    learners = [LINEAR, block("knn"), TREE]
    run = train(frame, block("stacking", *learners, final=TREE), folds=3)
    table = member_table(run, "rmse", Cache())

    final = None if is_estimate else TREE
    whole = train(frame, block("stacking", *learners, final=final), folds=3)
    without = train(frame, block("stacking", *learners[:2], final=final), folds=3)
    expected = without.result.scores["rmse"] - whole.result.scores["rmse"]
    assert table.is_estimate == is_estimate
    assert table.show_change(0.5).startswith("≈") == is_estimate
    assert table.lines[2].change_if_dropped == pytest.approx(expected)
