"""Exposure and the log target, from the problem to the export."""

import pickle

import numpy as np
import pandas as pd
import pytest

from tests.making import FOREST, LINEAR, TREE, block, problem_of, table_of, train
from workbench.data.new_steps import formula_step
from workbench.model.export.export import export_model, model_state, pickle_bytes, read_export
from workbench.model.scoring.scoring import score_file
from workbench.runtime.errors import UserError

BOOSTING = block("gradient_boosting", n_estimators=30, learning_rate=0.2)


def claims(rows=600, seed=0):
    """The rate is 2 for the young and 0.5 for the others. The young stay insured for longer."""
    draws = np.random.default_rng(seed)
    is_young = draws.random(rows) < 0.5
    years = (draws.uniform(0.1, 2, rows) * np.where(is_young, 2, 1)).round(2)
    y = draws.poisson(np.where(is_young, 2, 0.5) * years)
    return pd.DataFrame({"age": np.where(is_young, 20, 50), "years": years, "y": y})


def prices(rows, seed=0):
    """The dearer a row, the noisier its logarithm, which defeats Duan's smearing."""
    draws = np.random.default_rng(seed)
    x = draws.random(rows).round(3)
    y = np.exp(5 + 2 * x + draws.normal(size=rows) * (0.1 + 0.6 * x)).round(2)
    return pd.DataFrame({"x": x, "noise": draws.random(rows).round(3), "y": y})


def exported(run):
    return pickle.loads(pickle_bytes(run))


@pytest.fixture(scope="module")
def claims_run():
    return train(claims(), block("voting", TREE, LINEAR), exposure="years", hide_test=True)


@pytest.mark.parametrize("design", [TREE, BOOSTING, block("stacking", TREE, LINEAR)])
def test_a_prediction_is_the_rate_times_the_exposure(design):
    frame = claims()
    model = exported(train(frame, design, exposure="years", folds=1))
    totals = frame.groupby("age").sum()
    rows = pd.DataFrame({"age": [20, 50], "years": 1.5})
    assert model.predict(rows) == pytest.approx(1.5 * totals.y / totals.years, rel=0.1)
    assert np.array_equal(model.predict(rows.assign(years=3)), 2 * model.predict(rows))


def test_held_out_answers_and_the_baseline_are_counts(claims_run):
    data = claims_run.problem.data
    exposure = data.exposure[claims_run.rows]
    for result in claims_run.results.values():
        assert result.answer.predictions == pytest.approx(result.learned.predictions * exposure)
    first_fold = data.rows_of(0)
    others = data.training_rows(data.outer(0))
    flat_rate = data.y[others].sum() / data.exposure[others].sum()
    baseline = claims_run.baseline.answer.predictions[: len(first_fold)]
    assert baseline == pytest.approx(flat_rate * data.exposure[first_fold])
    assert claims_run.test_scores()["r2"] > 0.5


def test_an_unusable_exposure_is_never_a_silent_number(claims_run):
    model = exported(claims_run)
    rows = pd.DataFrame({"age": 20, "years": [0, np.nan, -1, 1]})
    with pytest.warns(UserWarning, match="exposure 'years' is (blank|negative) in 1 row"):
        predictions = model.predict(rows)
    assert predictions[0] == 0
    assert np.isnan(predictions).tolist() == [False, True, True, False]
    with pytest.raises(ValueError, match="Column 'years' is missing"):
        model.predict(rows[["age"]])


def test_a_scored_file_leaves_rows_without_exposure_out_of_its_scores(claims_run, tmp_path):
    (tmp_path / "new.csv").write_text("age,years,y\n20,0,3\n20,,1\n20,1,2\n50,1,0\n")
    scored = score_file(model_state(claims_run), tmp_path / "new.csv")
    predictions = scored.columns[-1]
    assert scored.scores["mae"] == pytest.approx(np.abs(predictions[2:] - [2, 0]).mean())
    scored.write(tmp_path / "out.csv")
    assert pd.read_csv(tmp_path / "out.csv").prediction.isna().tolist() == [0, 1, 0, 0]


def test_an_export_makes_its_exposure_by_the_steps(tmp_path):
    frame = claims()
    frame = frame.assign(months=frame.years * 12).drop(columns="years")
    steps = (formula_step("years", "[months] / 12", table_of(frame)),)
    run = train(frame, TREE, exposure="years", steps=steps, roles={"months": "ignored"}, folds=1)
    export_model(run, tmp_path / "model.pkl")
    assert read_export(tmp_path / "model.pkl").metadata["exposure"] == "years"
    rows = pd.DataFrame({"age": 20, "months": [12, 6]})
    assert exported(run).predict(rows) == pytest.approx([2, 1], rel=0.1)


def test_an_exposure_makes_counts_of_0_and_1_a_number():
    frame = claims().assign(y=lambda frame: frame.y.clip(0, 1))
    assert problem_of(frame, exposure="years").task == "regression"


@pytest.mark.parametrize(
    ("y", "setup", "message"),
    [
        ([-1, 2, 3], {"exposure": "years"}, "'y' is negative in 200 rows"),
        ([-1, 2, 3], {"log_target": True}, "'y' is negative in 200 rows"),
        (["a", "b"], {"exposure": "years"}, "'y' is predicted as classes"),
        ([0, 1], {"log_target": True}, "'y' is predicted as classes"),
        ([1, 2, 3], {"exposure": "years", "task": "classification"}, "predicted as classes"),
        ([1, 2, 3], {"exposure": "years", "log_target": True}, "cannot be combined"),
    ],
)
def test_a_target_that_is_no_amount_is_refused(y, setup, message):
    with pytest.raises(UserError, match=message):
        problem_of(claims().assign(y=np.resize(y, 600)), **setup)


def test_a_loss_with_its_own_log_scale_is_refused_under_a_log_target():
    with pytest.raises(UserError, match="already works on a log scale"):
        train(prices(100), block("gradient_boosting", loss="gamma"), log_target=True)


@pytest.mark.parametrize("design", [FOREST, BOOSTING, LINEAR, block("voting", FOREST, LINEAR)])
def test_the_total_of_a_log_target_is_unbiased_on_new_rows(design):
    run = train(prices(6_000), design, log_target=True, folds=3)
    new = prices(30_000, seed=1)
    assert exported(run).predict(new).sum() == pytest.approx(new.y.sum(), rel=0.02)
    for result in run.results.values():
        assert result.answer.predictions.sum() == pytest.approx(run.y.sum(), rel=0.02)


def test_no_held_out_target_reaches_its_own_prediction():
    frame = prices(200)
    before = train(frame, FOREST, log_target=True)
    frame.loc[before.rows[0], "y"] *= 1_000
    after = train(frame, FOREST, log_target=True)
    own_fold = slice(len(before.problem.data.rows_of(0)))
    unchanged = before.result.answer.predictions == after.result.answer.predictions
    assert unchanged[own_fold].all()
    assert not unchanged.all()


def test_a_quantile_takes_no_correction():
    design = block("gradient_boosting", loss="quantile", quantile=0.9, max_depth=2)
    run = train(prices(2_000), design, log_target=True, folds=1)
    assert (run.model.factor, run.fits_made) == (1, 2)
    assert np.mean(run.y <= run.result.answer.predictions) == pytest.approx(0.9, abs=0.04)


def test_a_far_row_is_capped():
    frame = prices(200)
    run = train(frame, LINEAR, log_target=True)
    with pytest.warns(UserWarning, match="far outside"):
        (prediction,) = exported(run).predict(pd.DataFrame({"x": [1e6], "noise": 0}))
    assert prediction == pytest.approx(2 * frame.y.max() * run.model.factor)


def test_zeros_are_treated_alike_in_any_unit():
    frame = prices(300).assign(y=lambda frame: frame.y.where(frame.noise > 0.3, 0))
    euros = train(frame, LINEAR, log_target=True)
    cents = train(frame.assign(y=frame.y * 100), LINEAR, log_target=True)
    assert cents.result.answer.values == pytest.approx(100 * euros.result.answer.values)
    assert euros.problem.learned_name == "ln(y + 200)"
    assert any("200 (a small 'y') is added first" in notice for notice in euros.all_notices)


def test_a_group_without_events_keeps_a_rate_above_zero():
    frame = claims().assign(y=lambda frame: frame.y.where(frame.age == 20, 0))
    run = train(frame, TREE, exposure="years", folds=1)
    assert exported(run).predict(pd.DataFrame({"age": [50], "years": 1})) == [0.001]
    assert np.isfinite(run.result.scores["poisson_deviance"])
