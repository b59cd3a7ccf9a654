from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mean_absolute_error, roc_auc_score

from tests.making import LINEAR, block, mixed_frame, train
from workbench.evaluation.comparison import compare
from workbench.model.design.design import Decision
from workbench.model.export.export import model_state
from workbench.model.insight.runs.changes import changes_between
from workbench.model.insight.runs.comparison import usual_pair
from workbench.model.insight.runs.on_file import ComparedModel, try_on_file
from workbench.model.insight.runs.two_runs import OTHER_FOLDS, compare_runs
from workbench.model.project.document import RunRecord
from workbench.model.scoring.scoring import score_file
from workbench.model.training.verdict import Standing
from workbench.runtime.columns import MissingColumnsError
from workbench.runtime.errors import UserError

FRAME = mixed_frame(400)
BLIND = {"a": "ignored"}


def records(*runs):
    return [RunRecord.of_run(run, number) for number, run in enumerate(runs, start=1)]


def by_row(run):
    return dict(zip(run.problem.rows[run.rows], run.result.answer.predictions, strict=True))


def on_file(old, new, frame, folder, matches=None):
    path = folder / "new.csv"
    frame.to_csv(path, index=False)
    old = ComparedModel(name="Old", state=model_state(old))
    return try_on_file(old, ComparedModel(name="New", state=model_state(new)), path, matches)


@pytest.fixture(scope="module")
def good():
    return train(FRAME, LINEAR)


@pytest.fixture(scope="module")
def blind():
    return train(FRAME, LINEAR, roles=BLIND)


def test_on_the_same_folds_it_is_the_verdicts_comparison(blind, good):
    outcome = compare_runs(*records(blind, good), "auc")
    problem = good.problem
    assert outcome.difference == compare(
        good.result, blind.result, "auc", data=problem.data, folds=good.folds, positive=1
    )
    assert outcome.new_score == good.result.scores["auc"]
    assert outcome.verdict.startswith("Run 2 is better than Run 1")
    assert outcome.notes == []
    assert compare_runs(*records(good, blind), "log_loss").standing is Standing.WORSE


def test_other_folds_and_rows_are_paired_row_by_row(blind):
    new = train(FRAME, LINEAR, seed=3, folds=4, excluded=tuple(range(50)))
    outcome = compare_runs(*records(blind, new), "accuracy")
    before = by_row(blind)
    after = by_row(new)
    changed = outcome.changed
    assert changed.rows.tolist() == [row for row in range(50, 400) if before[row] != after[row]]
    said = np.array(new.problem.class_names)[changed.new]
    assert (changed.is_better == (said == FRAME.y[changed.rows])).all()
    assert "350 rows" in outcome.notes[0]
    assert outcome.notes[1].startswith(OTHER_FOLDS)


@pytest.mark.parametrize("setup", [{"seed": 1}, {"folds": 1, "seed": 1}, {"hide_test": True}])
def test_another_check_of_one_design_is_no_improvement(good, setup):
    other = train(FRAME, LINEAR, **setup)
    for pair in (records(good, other), records(other, good)):
        outcome = compare_runs(*pair, "auc")
        assert outcome.difference.low < 0 < outcome.difference.high


def test_a_class_that_one_run_lacks_is_left_out():
    frame = mixed_frame(300, classes=3)
    dropped = tuple(np.flatnonzero(frame.y == "mid <b>").tolist())
    runs = records(train(frame, LINEAR), train(frame, LINEAR, excluded=dropped))
    outcome = compare_runs(*runs, "recall")
    assert outcome.metric.title == "Accuracy"
    assert outcome.standing is Standing.BETTER
    assert "mid <b>" in {outcome.changed.show(answer) for answer in outcome.changed.old}
    assert "mid <b>" not in {outcome.changed.show(answer) for answer in outcome.changed.actual}


def test_numbers_list_the_largest_moves():
    frame = mixed_frame(600, classes=0)
    old = train(frame, LINEAR, roles=BLIND)
    new = train(frame, LINEAR, log_target=True)
    changed = compare_runs(*records(old, new), "mae").changed
    moves = np.abs(new.result.answer.predictions - old.result.answer.predictions)
    assert np.abs(changed.moves).tolist() == sorted(moves, reverse=True)[:500]


def test_what_cannot_be_paired_says_why(good):
    old, new = records(good, good)
    other_rows, number, in_time = records(
        train(mixed_frame(400, seed=1), LINEAR),
        train(mixed_frame(classes=0), LINEAR),
        train(FRAME, LINEAR, time="day"),
    )
    reasons = {
        "test both on a new file": other_rows,
        "different things": number,
        "checked in different ways": in_time,
        "Restore it": old.without_models(),
    }
    for reason, record in reasons.items():
        outcome = compare_runs(record, new, "auc")
        assert outcome.standing is None
        assert reason in outcome.verdict
        assert f"AUC {new.scores['auc']:.3f}" in outcome.verdict


def test_changes_are_told_in_words():
    old, new = records(
        train(FRAME, block("voting", LINEAR, block("tree", max_depth=2))),
        train(
            FRAME, block("voting", block("tree", max_depth=4), block("knn")), roles=BLIND, folds=3
        ),
    )
    new = replace(new, design=replace(new.design, decision=Decision(threshold=0.3)))
    changes = changes_between(old, new)
    assert changes == [
        "Checked by: 5 folds → 3 folds.",
        "Inputs removed: 'a'.",
        "Blocks added: Nearest neighbours.",
        "Blocks removed: Logistic regression.",
        "Decision tree › Depth: 2 → 4.",
        "Decision: the design's own rule → threshold 0.3.",
    ]
    assert changes_between(old.without_models(), new) == changes
    assert changes_between(old, old) == []


def test_the_usual_pair_is_the_run_on_show_and_the_one_before(blind, good):
    assert usual_pair(records(blind, good, blind), good) == (0, 1)
    assert usual_pair(records(blind, good), blind) == (1, 0)
    assert usual_pair(records(good), None) == (None, 0)


def test_a_file_is_scored_as_scikit_learn_would(blind, good, tmp_path):
    frame = mixed_frame(300, seed=5)
    frame.loc[:9, "y"] = None
    outcome = on_file(blind, good, frame, tmp_path).outcome("auc")
    for run, score in ((blind, outcome.old_score), (good, outcome.new_score)):
        chances = score_file(model_state(run), tmp_path / "new.csv").answer.values[10:, 1]
        assert score == pytest.approx(roc_auc_score(frame.y[10:] == "yes", chances))
    assert outcome.standing is Standing.BETTER
    assert "290 of the 300 rows" in outcome.notes[0]
    listed = outcome.changed.table.column("a").values
    assert listed.tolist() == frame.a.tolist()


def test_numbers_are_tested_on_a_file(tmp_path):
    frame = mixed_frame(classes=0)
    new = train(frame, LINEAR)
    fresh = mixed_frame(classes=0, seed=5)
    outcome = on_file(train(frame, LINEAR, roles=BLIND), new, fresh, tmp_path).outcome("mae")
    predictions = score_file(model_state(new), tmp_path / "new.csv").answer.predictions
    assert outcome.new_score == pytest.approx(mean_absolute_error(fresh.y, predictions))
    assert outcome.difference.high < 0


def test_classes_are_matched_whatever_their_order_and_names(good, tmp_path):
    state = model_state(train(FRAME.assign(y=FRAME.y.map({"yes": "gone", "no": "kept"})), LINEAR))
    state = replace(state, target=replace(state.target, name="status"))
    assert state.target.class_names == ("gone", "kept")
    frame = mixed_frame(seed=5)
    path = tmp_path / "new.csv"
    frame.assign(status=frame.y.map({"yes": "gone", "no": "kept"})).to_csv(path, index=False)
    old = ComparedModel(name="Old", state=state)
    outcome = try_on_file(old, ComparedModel(name="New", state=model_state(good)), path).outcome(
        "auc"
    )
    assert outcome.old_score == pytest.approx(outcome.new_score, abs=0.01)
    frame.assign(status=["gone", "kept"] * 100).to_csv(path, index=False)
    with pytest.raises(UserError, match="not the same thing"):
        try_on_file(old, ComparedModel(name="New", state=model_state(good)), path)


def test_a_file_must_have_the_target_and_the_columns(blind, good, tmp_path):
    frame = mixed_frame(seed=5)
    with pytest.raises(UserError, match="no values of 'y'"):
        on_file(blind, good, frame.drop(columns="y"), tmp_path)
    renamed = frame.rename(columns={"a": "alpha"})
    with pytest.raises(MissingColumnsError, match=r"^New: .*'a'"):
        on_file(blind, good, renamed, tmp_path)
    matched = on_file(blind, good, renamed, tmp_path, matches={"a": "alpha"})
    assert matched.outcome("auc").standing is Standing.BETTER


def test_rows_that_either_model_was_trained_on_are_left_out(good, tmp_path):
    later = mixed_frame(100, seed=1)
    new = train(later, LINEAR)
    fresh = mixed_frame(150, seed=2)
    outcome = on_file(good, new, pd.concat([FRAME, later, fresh]), tmp_path).outcome("auc")
    assert "150 of the 650 rows" in outcome.notes[0]
    assert outcome.changed.rows.min() >= 500
    assert outcome.difference == on_file(good, new, fresh, tmp_path).outcome("auc").difference
    with pytest.raises(UserError, match="None of the 100 rows"):
        on_file(good, new, later, tmp_path)


def test_an_older_export_is_said_not_to_know_its_rows(good, tmp_path):
    path = tmp_path / "new.csv"
    mixed_frame(seed=5).to_csv(path, index=False)
    state = model_state(good)
    old = ComparedModel(name="Old", state=replace(state, training_summary={}))
    _, warning = try_on_file(old, ComparedModel(name="New", state=state), path).notes
    assert warning.startswith("Old cannot tell its training rows")
