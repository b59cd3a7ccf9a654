import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from tests.benchmarks.segments import sound_frame
from tests.making import LINEAR, block, coin_flips, mixed_frame, planted_frame, train
from workbench.model.insight.results.segments.by_column import (
    HARDER,
    NO_FLAW,
    ONE_CLASS,
    segment_columns,
    segment_table,
)
from workbench.model.insight.results.segments.flaws import Flaw
from workbench.model.insight.results.segments.weak_spots import (
    TOO_FEW,
    segment_warnings,
    weak_spots,
)


def by_name(table):
    return {segment.name: segment for segment in table.segments}


@pytest.mark.parametrize("classes", [2, 3, 0])
def test_a_planted_fault_is_found_first_and_named(classes):
    frame = planted_frame(classes=classes)
    worst = weak_spots(train(frame, LINEAR, excluded=(0, 1))).spots[0]
    assert worst.name == "plan is monthly and age is over 60"
    planted = np.flatnonzero((frame.plan == "monthly") & (frame.age > 60))
    assert worst.table_rows.tolist() == planted[planted > 1].tolist()
    assert "just vary more" not in worst.sentence


def test_noise_and_sound_models_seldom_raise_an_alarm():
    tables = [(coin_flips(400, seed), {}) for seed in range(4)]
    kinds = ("base rates", "prices", "groups", "weights")
    tables += [sound_frame(kind, seed) for kind in kinds for seed in range(4)]
    alarms = [segment_warnings(train(frame, LINEAR, **setup)) for frame, setup in tables]
    assert sum(map(bool, alarms)) <= len(tables) / 20


def test_dearer_rows_are_harder_but_no_fault():
    frame, setup = sound_frame("prices", seed=0)
    table = segment_table(train(frame, LINEAR, **setup), "town", "r2")
    assert table.metric.title == "RMSE"
    assert {name: each.reading for name, each in by_name(table).items()} == {
        "a": HARDER,
        "b": NO_FLAW,
        "c": NO_FLAW,
    }


def test_noisier_rows_are_told_from_a_fault():
    frame, _ = sound_frame("base rates", seed=0)
    noise = np.random.default_rng(1).normal(0, np.where(frame.town == "b", 1.5, 0.5))
    (sentence,) = segment_warnings(train(frame.assign(y=3 * frame.x0 + noise), LINEAR))
    assert sentence.startswith("Where town is b (")
    assert sentence.endswith("may just vary more.")


def test_a_column_that_is_no_input_is_searched_on_request():
    frame, _ = sound_frame("base rates", seed=0)
    frame["y"] = 3 * frame.x0 + frame.x1 + np.where(frame.town == "b", 2, 0)
    run = train(frame, LINEAR, roles={"town": "ignored", "x1": "ignored"})
    assert weak_spots(run).spots == []
    assert weak_spots(run).has_other_columns
    assert any("town" in spot.name for spot in weak_spots(run, with_others=True).spots)
    low = by_name(segment_table(run, "town", "mae"))["b"]
    assert low.reading == "Runs low"
    assert low.actual == pytest.approx(frame.y[frame.town == "b"].mean())
    assert low.predicted < low.actual - 1


def test_a_segment_that_runs_low_is_found():
    frame, _ = sound_frame("base rates", seed=0, rows=2000)
    is_planted = (frame.town == "b") & (frame.x2 > 0.5)
    frame["y"] = frame.x0 + frame.x1 + np.where(is_planted, 2, 0)
    worst = weak_spots(train(frame, LINEAR, roles={"x1": "ignored"})).spots[0]
    assert worst.flaw is Flaw.LOW
    assert is_planted[worst.table_rows].mean() > 0.8


def test_a_small_table_is_not_searched():
    assert weak_spots(train(mixed_frame(60), LINEAR)).why_none == TOO_FEW


def test_scores_are_weighted_as_scikit_learn_weighs_them():
    frame, setup = sound_frame("weights", seed=0)
    run = train(frame, LINEAR, **setup)
    held_out = frame.iloc[run.problem.rows[run.rows]]
    held_out = held_out.assign(chance=run.result.answer.values[:, run.problem.positive])
    for name, segment in by_name(segment_table(run, "town", "auc")).items():
        own = held_out[held_out.town == name]
        mean, low, high = segment.score
        assert mean == pytest.approx(roc_auc_score(own.y, own.chance, sample_weight=own.w))
        assert 0 < low < mean < high < 1
        assert segment.predicted == pytest.approx(np.average(own.chance, weights=own.w))


def test_groups_widen_an_interval():
    frame, setup = sound_frame("groups", seed=0)
    widths = []
    for chosen in (setup, {"roles": {"shop": "ignored"}}):
        score = segment_table(train(frame, LINEAR, **chosen), "town", "mae").whole.score
        widths.append(score.high - score.low)
    assert widths[0] > 2 * widths[1]


@pytest.mark.parametrize("run_name", ["two_classes", "four_classes", "number"])
def test_every_column_divides_the_held_out_rows(request, run_name):
    run = request.getfixturevalue(run_name)
    assert segment_columns(run) == ["colour", "a", "b", "day", "y"]
    for name in ("colour", "b", "day", "y"):
        table = segment_table(run, name, "mae" if run_name == "number" else "accuracy")
        rows = np.concatenate([segment.table_rows for segment in table.segments])
        assert sorted(rows) == sorted(run.problem.rows[run.rows])
        assert ("(blank)" in by_name(table)) == (name == "b")


def test_rare_levels_share_a_line_and_one_class_has_no_auc():
    frame = mixed_frame(600)
    frame["shop"] = [f"s{row % 30}" for row in range(600)]
    frame.loc[frame.index[frame.y == "yes"][:60], "shop"] = "best"
    run = train(frame, LINEAR, roles={"shop": "ignored"})
    segments = segment_table(run, "shop", "auc").segments
    assert segments[-1].name == "(20 others)"
    assert np.isnan(segments[0].score.mean)
    assert segments[0].reading in (ONE_CLASS, "Runs low")
    assert segment_table(run, "y", "auc").metric.title == "Accuracy"


def test_a_segment_without_a_mistake_still_has_an_interval():
    frame = mixed_frame()
    run = train(frame.assign(y=frame.colour == "red"), LINEAR)
    mean, low, high = segment_table(run, "colour", "accuracy").segments[0].score
    assert 0.85 < low < 0.97
    assert (mean, high) == pytest.approx((1, 1))


def test_a_quantile_is_meant_to_run_high():
    design = block("gradient_boosting", loss="quantile", quantile=0.9, n_estimators=30)
    run = train(mixed_frame(400, classes=0), design)
    table = segment_table(run, "colour", run.metric)
    assert table.whole.predicted == pytest.approx(0.1)
    assert table.whole.actual == pytest.approx(np.mean(run.y > run.result.answer.predictions))


def test_a_segment_that_is_never_called_positive_has_no_precision():
    frame, _ = sound_frame("base rates", seed=0)
    run = train(frame.assign(is_high=frame.x0 > 0), LINEAR)
    assert by_name(segment_table(run, "is_high", "auc"))["False"].score.mean > 0.5
    assert by_name(segment_table(run, "is_high", "precision"))["False"].reading == ONE_CLASS
