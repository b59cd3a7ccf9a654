"""Ranges hold their share of new rows, whatever the errors are like."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.making import LINEAR, TREE, block, mixed_frame, train
from tests.model.project.released import folder_of, project_path
from workbench.engine.trees.walk import answer_compiled
from workbench.model.export.export import model_state, read_export
from workbench.model.export.runtime_source import runtime_source
from workbench.model.insight.use.coverage import coverage_of, ranges_in_words
from workbench.model.intervals.ranges import held_out_intervals, interval_of, learned_intervals
from workbench.model.project.project import open_project
from workbench.runtime.answer import Answer
from workbench.runtime.errors import UserError
from workbench.runtime.predictor import Predictor

BOOSTING = block("gradient_boosting", n_estimators=40, learning_rate=0.2, max_depth=3)


def state_of(run):
    return replace(model_state(run), intervals=learned_intervals(run))


def predictor_of(run):
    return Predictor(state_of(run).to_record(), runtime_source())


def prices(rows, seed=0):
    """Errors lean upwards, grow with the price, and are far larger for rare makes."""
    draws = np.random.default_rng(seed)
    size = draws.normal(size=rows).clip(-2.5, 2.5)
    is_rare = draws.random(rows) < 0.3
    noise = draws.normal(size=rows) * np.where(is_rare, 0.5, 0.1)
    return pd.DataFrame(
        {
            "size": size.round(3),
            "make": np.where(is_rare, "rare", "usual"),
            "day": draws.integers(0, 500, rows),
            "y": (1000 * np.exp(0.6 * size + noise)).round(),
        }
    )


def claims(rows, rate, seed=0):
    draws = np.random.default_rng(seed)
    years = draws.uniform(0.1, 2, rows).round(2)
    risk = draws.uniform(0.5, 1.5, rows).round(2)
    return pd.DataFrame({"risk": risk, "years": years, "y": draws.poisson(rate * risk * years)})


def is_within(y, bounds):
    return np.asarray((bounds[:, 0] <= y) & (y <= bounds[:, 1]))


@pytest.mark.parametrize(
    ("record", "setup"),
    [
        (BOOSTING, {}),
        (LINEAR, {}),
        (LINEAR, {"log_target": True}),
        (LINEAR, {"time": "day"}),
        (LINEAR, {"group": "day"}),
        (block("gradient_boosting", n_estimators=40, loss="quantile", quantile=0.97), {}),
    ],
)
def test_new_rows_are_covered_overall_and_in_each_fifth(record, setup):
    model = predictor_of(train(prices(4000), record, **setup))
    new = prices(10_000, seed=1)
    predictions = model.predict(new)
    bounds = model.predict_interval(new)
    within = is_within(new.y, bounds)
    assert 0.885 < within.mean() < 0.93  # it errs wide: held-out errors are of lesser fits
    assert min(within[rows].mean() for rows in np.array_split(predictions.argsort(), 5)) > 0.85
    assert is_within(predictions, bounds).all()
    assert (bounds[predictions >= 0] >= 0).all()


def test_ranges_follow_the_errors_and_nest_by_level():
    model = predictor_of(train(prices(4000), BOOSTING))
    new = prices(10_000, seed=1)
    by_level = {level: model.predict_interval(new, level) for level in (0.123, 0.5, 0.9, 0.99)}
    for level, bounds in by_level.items():
        assert is_within(new.y, bounds).mean() == pytest.approx(level, abs=0.025)
    lower, upper = np.transpose(list(by_level.values()))
    assert (np.diff(lower) <= 0).all()
    assert (np.diff(upper) >= 0).all()
    widths = np.ptp(by_level[0.9], axis=1)
    assert widths[new.make == "rare"].mean() > 3 * widths[new.make == "usual"].mean()
    assert np.mean(by_level[0.99].mean(axis=1) > model.predict(new)) > 0.8


@pytest.mark.parametrize("rate", [0.02, 1])
def test_counts_that_are_often_0_have_ranges_from_0(rate):
    model = predictor_of(train(claims(4000, rate), LINEAR, exposure="years", task="regression"))
    new = claims(5000, rate, seed=1)
    bounds = model.predict_interval(new)
    assert is_within(new.y, bounds).mean() > 0.88
    assert np.mean(bounds[:, 0] == 0) > 0.9
    assert bounds[:, 1].mean() < 3 * rate
    with pytest.warns(UserWarning, match="blank"):
        odd = model.predict_interval(new[:2].assign(years=[0, np.nan]))
    np.testing.assert_array_equal(odd, [[0, 0], [np.nan, np.nan]])


def test_the_share_is_of_the_weight():
    def weighted(frame):
        return frame.assign(w=np.where(frame.make == "rare", 10, 1)).drop(columns="make")

    new = weighted(prices(10_000, seed=1))
    bounds = predictor_of(train(weighted(prices(4000)), LINEAR, weight="w")).predict_interval(new)
    within = is_within(new.y, bounds)
    assert np.average(within, weights=new.w) == pytest.approx(0.9, abs=0.025)
    assert within.mean() > 0.93


def test_small_tables_cover_on_average_and_smaller_ones_say_so():
    new = prices(1000, seed=99)
    shares = []
    for seed in range(25):
        model = predictor_of(train(prices(30, seed), LINEAR, log_target=True))
        shares.append(is_within(new.y, model.predict_interval(new)).mean())
    assert np.mean(shares) == pytest.approx(0.9, abs=0.04)
    with pytest.raises(UserError, match=r"too few held-out rows for a 99% range.*93% or less"):
        model.predict_interval(new, 0.99)
    assert ranges_in_words(train(prices(15), LINEAR, task="regression")) == ""


def test_a_rows_own_error_hardly_moves_its_held_out_range():
    run = train(prices(600), LINEAR)
    y = run.problem.data.y.copy()
    y[run.rows[7]] *= 3
    changed = replace(run, problem=replace(run.problem, data=replace(run.problem.data, y=y)))
    bounds = held_out_intervals(run, 0.9)
    assert is_within(run.y, bounds).mean() == pytest.approx(0.9, abs=0.03)
    assert held_out_intervals(changed, 0.9)[7] == pytest.approx(bounds[7], rel=0.05)
    np.testing.assert_array_equal(held_out_intervals(replace(run), 0.9), bounds)


@pytest.mark.parametrize("folds", [1, 5])
def test_the_export_gives_the_ranges_that_the_product_does(folds):
    frame = mixed_frame(rows=400, classes=0)
    run = train(frame, TREE, folds=folds)
    X = run.problem.data.X
    expected = interval_of(state_of(run), X, answer_compiled(run.model, X), 0.8)
    exported = pickle.loads(pickle.dumps(predictor_of(run)))
    np.testing.assert_allclose(exported.predict_interval(frame, level=0.8), expected)
    assert exported.predict_interval(frame[:0]).shape == (0, 2)


def test_a_bad_level_is_named():
    frame = mixed_frame(classes=0)
    model = predictor_of(train(frame, TREE))
    for level in (0, 1, 90, -0.5, np.nan, "0.9", None, True):
        with pytest.raises(UserError, match="above 0 and below 1"):
            model.predict_interval(frame, level)


def test_classes_have_no_ranges():
    run = train(mixed_frame(), TREE)
    with pytest.raises(UserError, match="predicts classes"):
        predictor_of(run).predict_interval(mixed_frame())
    assert ranges_in_words(run) == ""


def test_a_released_project_has_ranges_and_a_released_export_says_why_not():
    run = open_project(project_path("numbers")).run
    assert coverage_of(run, 0.8).whole.covered == pytest.approx(0.8, abs=0.07)
    state = read_export(folder_of("numbers") / "export.pkl")
    with pytest.raises(UserError, match="export it again"):
        interval_of(state, np.zeros((1, state.pipeline.width)), Answer(np.zeros((1, 1))), 0.9)


def test_the_words_say_when_coverage_is_not_the_level():
    words = ranges_in_words(train(prices(1000), LINEAR, log_target=True))
    assert words.startswith("9 in 10 true values of 'y' should lie within their range.")
    assert "% of the prediction" in words
    assert "falls short" not in words
    assert "falls short" in ranges_in_words(train(mixed_frame(400, 0), LINEAR, group="colour"))
    mostly_0 = train(claims(1000, 0.02), LINEAR, task="regression")
    assert ranges_in_words(mostly_0).startswith("At least 9 in 10")


def test_the_column_that_widens_errors_is_found_in_a_wide_table():
    noise = pd.DataFrame(np.random.default_rng(0).integers(9, size=(1500, 100))).add_prefix("x")
    frame = noise.join(prices(1500))
    run = train(frame, LINEAR, log_target=True, folds=3)
    widths = np.ptp(held_out_intervals(run, 0.9), axis=1)
    is_rare = frame.make.to_numpy()[run.rows] == "rare"
    assert widths[is_rare].mean() > 2 * widths[~is_rare].mean()
