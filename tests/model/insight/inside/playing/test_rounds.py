from dataclasses import replace
from statistics import median_high

import numpy as np
import pytest

from tests.making import LINEAR, block, coin_flips, mixed_frame, train
from workbench.model.insight.inside.plane import PlaneChoice, plane_of
from workbench.model.insight.inside.playing.error_curve import Errors, error_curve
from workbench.model.insight.inside.playing.rounds import RoundPlay
from workbench.model.insight.inside.playing.stopping import stopping_in_words
from workbench.model.insight.inside.subject import subject_of
from workbench.model.problem.tasks import NUMBERS

PLAIN = {"early_stopping": False, "subsample": 1.0, "l2_regularization": 0.0}


def boosting(rounds=6, **params):
    return block("gradient_boosting", n_estimators=rounds, **PLAIN | params)


def played(run, up="b", uid=None):
    return RoundPlay(subject_of(run, uid), plane_of(run.problem, PlaneChoice("a", up)))


@pytest.fixture(scope="module")
def one_column():
    return train(mixed_frame(classes=0)[["a", "y"]], boosting(max_depth=1), folds=2)


def test_a_tree_is_the_mean_of_the_residuals_that_it_is_drawn_over(one_column):
    play = played(one_column, up=None)
    step = play.step(4)
    is_left = one_column.problem.data.X[:, 0] <= one_column.model.threshold[3]
    residuals = step.rows.up.values
    assert step.alone.predictions[0] == pytest.approx(residuals[is_left].mean(), abs=1e-4)
    assert step.alone.predictions[-1] == pytest.approx(residuals[~is_left].mean(), abs=1e-4)


def test_residuals_give_the_engines_own_training_curve(one_column):
    play = played(one_column, up=None)
    curve = error_curve(subject_of(one_column), one_column.curves[one_column.root.uid])
    sizes = [np.sqrt(np.mean(play.residuals(number) ** 2)) for number in range(1, 7)]
    np.testing.assert_allclose(sizes, curve.training.values)


def test_the_words_give_the_curves_figure_for_many_rows_with_an_exposure():
    frame = mixed_frame(4500, classes=0)[["a", "y"]]
    frame = frame.assign(years=0.1 + frame.index % 7, y=frame.y.abs().round())
    run = train(frame, boosting(), folds=2, task=NUMBERS, exposure="years")
    curve = error_curve(subject_of(run), run.curves[run.root.uid])
    words = played(run, up=None).step(6).words
    assert words.endswith(f" {curve.show(curve.training.values[-1])}.")


def test_the_start_has_no_tree_and_answers_the_mean(one_column):
    step = played(one_column, up=None).step(0, selected=3)
    y = one_column.problem.data.y
    assert step.alone is None
    np.testing.assert_allclose(step.so_far.predictions, y.mean())
    assert f"{abs(y[3] - y.mean()):.4g}" in step.words


@pytest.mark.parametrize("classes", [0, 2, 4])
def test_a_round_is_shaded_by_what_it_raises(classes):
    play = played(train(mixed_frame(classes=classes), boosting(), folds=2))
    before = play.step(2).so_far
    step = play.step(3)
    if classes:
        expected = (step.so_far.scores - before.scores).argmax(axis=1)
    else:
        expected = step.so_far.predictions > before.predictions
    np.testing.assert_array_equal(step.alone.labels, expected)


@pytest.mark.parametrize(
    "design",
    [
        block("bagging", boosting(), n_estimators=2, max_features=0.6, max_samples=5),
        block("stacking", LINEAR, block("tree"), final=boosting()),
    ],
)
def test_the_last_round_is_the_model_at_any_depth(design):
    run = train(mixed_frame(classes=4), design, folds=2)
    uid = next(part.uid for part in run.root.walk() if part.kind == "gradient_boosting")
    play = played(run, uid=uid)
    expected = subject_of(run, uid).answer(play.plane.X)
    np.testing.assert_allclose(play.step(play.last).so_far.values, expected.values, atol=1e-9)


def ending(run, **changes):
    subject = subject_of(run)
    curve = replace(error_curve(subject, run.curves[run.root.uid]), **changes)
    kept = run.kept_rounds.get(run.root.uid, ())
    return stopping_in_words(subject, curve, kept=kept, is_complete=run.complete)


def test_early_stopping_is_told_by_the_folds_rounds():
    design = boosting(200, early_stopping=True, n_iter_no_change=4, learning_rate=0.3)
    run = train(mixed_frame(), design, folds=3)
    kept = run.kept_rounds[run.root.uid]
    assert played(run).last == median_high(kept)
    assert f"round {median_high(kept)} of the 200" in ending(run)
    assert f"{min(kept)} to {max(kept)}" in ending(run)
    assert "Train again" in ending(replace(run, kept_rounds={}))
    assert "Stop and keep" in ending(replace(run, kept_rounds={}, complete=False))


def test_a_small_table_cannot_stop_early():
    assert "too few" in ending(train(coin_flips(60), boosting(early_stopping="auto"), folds=2))


def test_only_a_clear_rise_of_held_out_error_is_called_noise(one_column):
    steps = np.arange(1, 4)
    assert "round 2 (8)" in ending(one_column, held_out=Errors(steps, np.array([9, 8, 10.0])))
    assert "noise" not in ending(one_column, held_out=Errors(steps, np.array([9, 8, 8.1])))


def test_the_curve_at_the_dots_is_their_own_mean_answer():
    run = train(mixed_frame(classes=0), boosting(), folds=2)
    plane = plane_of(run.problem, PlaneChoice("colour", None))
    curve = RoundPlay(subject_of(run), plane).step(6).so_far_at_dots
    answers = subject_of(run).answer(run.problem.data.X).predictions
    lanes = plane.across.axis.values.round()
    for lane in np.unique(lanes):
        cell = np.abs(plane.across.middles - lane).argmin()
        assert curve[cell] == pytest.approx(answers[lanes == lane].mean())


def test_a_round_that_changes_no_digit_gives_its_figure_once():
    run = train(mixed_frame(), boosting(learning_rate=0.001), folds=2)
    play = played(run)
    chance = f"{1 - play.residuals(2).mean():.1%}"
    assert play.step(2).words.count(chance) == 1


def test_more_rounds_are_advised_only_while_held_out_error_falls():
    run = train(mixed_frame(classes=0), boosting(3, early_stopping=True), folds=2)
    steps = np.arange(1, 4)
    assert "More rounds" in ending(run, held_out=Errors(steps, np.array([9, 8, 7.0])))
    assert "More rounds" not in ending(run, held_out=Errors(steps, np.array([9, 8, 8.0])))
