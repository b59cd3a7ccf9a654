import numpy as np
import pytest

from tests.making import LINEAR, block, mixed_frame, train
from workbench.engine.trees.layout import trees_between
from workbench.evaluation.curves import CurveColumn
from workbench.model.insight.inside.plane import PlaneChoice, plane_of
from workbench.model.insight.inside.playing import step as step_module
from workbench.model.insight.inside.playing.bags import NOT_RECORDED, BagPlay, Drawn
from workbench.model.insight.inside.playing.error_curve import error_curve, out_of_bag_in_words
from workbench.model.insight.inside.subject import subject_of

MAP = PlaneChoice("a", "colour")
FOREST = block("random_forest", n_estimators=5)


def played(run, choice=MAP, uid=None):
    subject = subject_of(run, uid)
    return BagPlay(subject, plane_of(run.problem, choice), run.draws[subject.block.uid])


@pytest.fixture(scope="module")
def forest():
    return train(mixed_frame(), FOREST, folds=2, hide_test=True, excluded=(0, 5))


@pytest.mark.parametrize(
    ("design", "classes"),
    [
        (FOREST, 0),
        (FOREST, 3),
        (block("bagging", LINEAR, n_estimators=3, max_features=0.5, rule="majority"), 2),
        (block("bagging", block("bagging", n_estimators=3), n_estimators=2, max_features=0.7), 2),
    ],
)
def test_the_last_step_is_the_model(design, classes):
    run = train(mixed_frame(classes=classes), design, folds=2)
    for uid in run.draws:
        play = played(run, uid=uid)
        expected = subject_of(run, uid).answer(play.plane.X)
        np.testing.assert_allclose(play.step(play.last).so_far.values, expected.values, atol=1e-9)


def test_the_kinds_of_row_share_out_the_training_rows(forest):
    play = played(forest)
    problem = forest.problem
    counts = forest.draws[forest.root.uid].counts(2, len(problem.rows))
    is_training = problem.data.fold >= 0
    expected = {
        Drawn.ONCE: counts == 1,
        Drawn.REPEATEDLY: counts > 1,
        Drawn.NEVER: (counts == 0) & is_training,
    }
    step = play.step(3)
    for drawn, is_of_kind in expected.items():
        np.testing.assert_array_equal(play.table_rows(3, drawn), problem.rows[is_of_kind])
        assert f" {is_of_kind.sum()} " in step.words
    out_of_bag = step.rows.rows[step.rows.group == 2]
    np.testing.assert_array_equal(out_of_bag, play.table_rows(3, Drawn.NEVER))
    assert f"Row {out_of_bag[0] + 1} is out of bag" in play.step(3, out_of_bag[0]).words
    assert play.step(3, selected=5).words == step.words  # it is excluded


def test_the_out_of_bag_curve_is_of_these_very_bags(forest):
    play = played(forest)
    data = forest.problem.data
    subject = subject_of(forest)
    votes = np.zeros((len(data.y), 2))
    curve = error_curve(subject, forest.curves[forest.root.uid])
    for number in range(1, 6):
        left_out = np.isin(forest.problem.rows, play.table_rows(number, Drawn.NEVER))
        tree = trees_between(subject.node, number - 1, number)
        votes[left_out] += subject.answer_by(tree, data.X[left_out]).values
        missed = (votes.argmax(axis=1) != data.y)[votes.any(axis=1)]
        assert curve.out_of_bag.values[number - 1] == pytest.approx(missed.mean())
    assert f"{missed.mean():.1%}" in out_of_bag_in_words(subject, curve)
    folds = [forest.curves[forest.root.uid][split][:, CurveColumn.HELD_OUT] for split in "01"]
    np.testing.assert_allclose(curve.held_out.values, np.mean(folds, axis=0))


def test_a_large_table_is_sampled_for_dots_but_counted_whole(forest, monkeypatch):
    whole = played(forest).step(1)
    monkeypatch.setattr(step_module, "MOST_DOTS", 50)
    sampled = played(forest).step(1)
    assert len(sampled.rows.rows) == 50
    assert sampled.words == whole.words


def test_without_a_record_no_rows_are_made_up(forest):
    step = BagPlay(subject_of(forest), plane_of(forest.problem, MAP), draws=None).step(1)
    assert step.words == NOT_RECORDED
    assert set(step.dot_areas) == {1}


def test_extra_trees_leave_no_row_out():
    run = train(mixed_frame(), block("extra_trees", n_estimators=2), folds=2)
    assert len(played(run).table_rows(1, Drawn.ONCE)) == 200
    assert error_curve(subject_of(run), run.curves[run.root.uid]).out_of_bag is None


def test_columns_are_those_that_the_member_was_given():
    frame = mixed_frame().drop(columns="day")
    run = train(frame, block("bagging", n_estimators=4, max_features=2), folds=2)
    play = played(run)
    for number, member in enumerate(run.model.members, start=1):
        columns = play.columns(number)
        assert columns.names == ["a", "b", "colour"]
        assert np.flatnonzero(np.array(columns.drawn) == "yes").tolist() == list(member.columns)
        np.testing.assert_array_equal(
            columns.splits[member.columns], np.bincount(member.member.column, minlength=2)
        )


def test_the_curve_at_the_dots_follows_the_columns_that_are_held():
    frame = mixed_frame(classes=0)
    frame = frame.assign(twin=frame["a"], y=3 * frame["a"])
    run = train(frame, block("bagging", LINEAR, n_estimators=2), folds=2)
    play = played(run, PlaneChoice("a", None))
    step = play.step(2)
    places = play.plane.across.middles
    is_drawn = np.isfinite(step.so_far_at_dots)
    np.testing.assert_allclose(step.so_far_at_dots[is_drawn], 3 * places[is_drawn], atol=0.1)
    # With its twin held still, the column has only half of the slope.
    slope = np.polyfit(places, play.plane.along(step.so_far.predictions), 1)[0]
    assert slope == pytest.approx(1.5, abs=0.1)
