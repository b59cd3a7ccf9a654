import json
import pickle

import numpy as np
import pytest
from scipy.stats import chi2_contingency

from tests.benchmarks.drift import flagged, scored_frame
from tests.making import LINEAR, mixed_frame, table_of, train
from workbench.cli.main import main
from workbench.data.new_steps import formula_step
from workbench.model.drift.findings import Change
from workbench.model.drift.shares import Judge, Shares
from workbench.model.drift.spread import Spread
from workbench.model.export import export
from workbench.model.export.export import model_state, pickle_bytes, read_export
from workbench.runtime.errors import UserError
from workbench.runtime.steps.value_filter import ValueFilter

WORDS = [first + second for first in "bcdfghklmnprstvw" for second in ("an", "et", "ol", "um")]


def customers(rows, seed):
    draws = np.random.default_rng(seed)
    frame = mixed_frame(rows, seed=seed)
    return frame.assign(
        income=draws.lognormal(10.8, 0.4, rows).round(),
        member=(draws.random(rows) < 0.97).astype(int),
        shop=[f"shop {code}" for code in draws.zipf(1.3, rows) % 900],
        note=[" ".join(draws.choice(WORDS, count)) for count in draws.integers(8, 20, rows)],
    )


def state_of(frame, **setup):
    return model_state(train(frame, LINEAR, folds=1, **setup))


@pytest.fixture(scope="module")
def run():
    return train(customers(1500, seed=0), LINEAR, folds=1, roles={"shop": "input"})


@pytest.fixture(scope="module")
def state(run):
    return model_state(run)


NEW = customers(400, seed=1)


def test_every_kind_of_input_is_compared(state):
    kinds = {encoder.kind for encoder in state.pipeline.inputs}
    assert kinds == {"number", "date", "category", "many_categories", "text"}
    drift = scored_frame(state, NEW).drift
    assert len(drift.columns) == len(state.pipeline.inputs)
    for column in drift.columns:
        assert sum(band.before for band in column.finding.bands) == pytest.approx(1)
        assert sum(band.after for band in column.finding.bands) == pytest.approx(1)


def test_new_rows_from_the_same_source_seldom_raise_an_alarm(state):
    sizes = [20, 60, 200, 600] * 5
    alarms = [flagged(state, customers(size, seed)) for seed, size in enumerate(sizes, start=2)]
    assert sum(map(bool, alarms)) <= 1


def test_a_scaled_column_is_flagged_alone_with_both_medians(state):
    scaled = NEW.assign(income=NEW.income * 1.6)
    scored = scored_frame(state, scaled)
    (column,) = scored.drift.drifted
    assert column.finding.says == (
        f"'income' is higher than in training: its median is {scaled.income.median():,.0f}, "
        f"against {customers(1500, seed=0).income.median():,.0f} before."
    )
    assert column.finding.says in scored.notices


@pytest.mark.parametrize(
    ("name", "cells", "words"),
    [
        ("a", NEW.a * 3, "% of rows, against"),
        ("b", NEW.b.where(NEW.index % 2 == 0), "is blank in 5"),
        ("member", np.where(NEW.index < 100, 0, 1), "is 0 in 25% of rows"),
        ("colour", NEW.colour.replace("blue", "red"), " of rows, against 2"),
        ("colour", NEW.colour.replace("blue", "teal"), "not seen in training in 2"),
        ("shop", NEW.shop.where(NEW.index > 99, "shop 7"), "is 'shop 7' in 2"),
        ("note", NEW.note.str[:20], "characters, against"),
        ("note", NEW.note.str[::-1], "uses other words"),
        ("day", "2021-02-01", "is earlier than in training: its median is 2021-02-01"),
        ("day", "2043-07-01", "is later than in training"),
    ],
)
def test_each_kind_of_change_is_flagged_alone(state, name, cells, words):
    (column,) = scored_frame(state, NEW.assign(**{name: cells})).drift.drifted
    assert column.column == name
    assert words in column.finding.says


def test_next_months_dates_are_no_alarm(state):
    scored = scored_frame(state, NEW.assign(day="2023-07-15", income=NEW.income * 2))
    first, second, *_ = scored.drift.columns
    assert scored.drift.drifted == [first]
    assert (second.column, second.finding.change) == ("day", Change.MOVED_ON)
    assert second.finding.says in scored.notices


def test_the_more_influential_column_comes_first(state):
    assert flagged(state, NEW.assign(income=NEW.income * 9, a=NEW.a + 0.6)) == ["a", "income"]


def test_a_small_change_is_no_drift_however_certain():
    frame = mixed_frame(40_000)[["a", "y"]]
    state = state_of(frame[:20_000])
    assert flagged(state, frame[20_000:].assign(a=frame.a + 0.1)) == []
    assert flagged(state, frame[20_000:].assign(a=frame.a + 0.4)) == ["a"]


def test_a_made_column_is_compared():
    frame = mixed_frame(400)
    step = formula_step("sign", 'IF([a] > 0, "up", "down")', table_of(frame))
    state = state_of(frame, steps=(step,), roles={"a": "ignored"})
    new = mixed_frame(200, seed=1)
    assert flagged(state, new) == []
    assert flagged(state, new.assign(a=new.a + 1)) == ["sign"]


def test_a_training_filter_is_named():
    step = ValueFilter(column="colour", test="is_not", values=("red",))
    scored = scored_frame(state_of(mixed_frame(400), steps=(step,)), mixed_frame(200, seed=1))
    assert [column.column for column in scored.drift.drifted] == ["colour"]
    assert step.describe() in scored.drift.verdict


def clinics(count, seed):
    draws = np.random.default_rng(seed)
    beds = draws.normal(300, 80, count).round()
    return mixed_frame(count * 40, seed=seed).assign(
        clinic=np.repeat(np.arange(count) + 100 * seed, 40), beds=np.repeat(beds, 40)
    )


def test_the_rows_of_one_group_are_not_taken_for_many():
    grouped = state_of(clinics(30, seed=0), group="clinic")
    ungrouped = state_of(clinics(30, seed=0).drop(columns="clinic"))
    files = [clinics(6, seed) for seed in range(1, 7)]
    assert not any(flagged(grouped, new) for new in files)
    assert all(flagged(ungrouped, new) == ["beds"] for new in files)
    assert flagged(grouped, files[0].assign(a=files[0].a + 1)) == ["a"]


def test_the_test_of_a_share_is_the_g_test():
    p_value = chi2_contingency([[30, 170], [19, 41]], lambda_="log-likelihood").pvalue
    shares = Shares.of_counts(30, 19, rows_before=200, rows_after=60)
    assert Judge(level=p_value * 1.01).are_real(shares).all()
    assert not Judge(level=p_value * 0.99).are_real(shares).any()


@pytest.mark.parametrize("rows", [1, 3])
def test_blank_and_tiny_files_are_compared(state, rows):
    blank = NEW[:rows].assign(b="", colour="", note="", day="", shop="")
    drift = scored_frame(state, blank).drift
    assert all(column.finding.bands for column in drift.columns)


def test_an_export_reports_drift_on_the_command_line(run, tmp_path, capsys):
    (tmp_path / "m.pkl").write_bytes(pickle_bytes(run))
    NEW.assign(income=NEW.income * 1.6).to_csv(tmp_path / "new.csv", index=False)
    files = [str(tmp_path / name) for name in ("m.pkl", "new.csv")]
    main(["predict", *files, "--out", str(tmp_path / "out.csv"), "--json"])
    record = json.loads(capsys.readouterr().out)
    (entry,) = record["drift"]
    assert entry == {"column": "income", "says": record["notices"][0]}
    assert record["seen_rows"] == 0


def test_the_summary_holds_no_cell_of_text(state):
    stored = pickle.dumps(state.training_summary)
    assert not any(word in stored for word in (b"shop ", b"green", b"ban "))


def test_a_damaged_summary_is_refused(run, tmp_path, monkeypatch):
    records = pickle.loads(pickle.dumps(export.summary_records(run)))
    records["distributions"]["inputs"][0]["profile"]["spread"]["below"].pop()
    monkeypatch.setattr(export, "summary_records", lambda _: records)
    (tmp_path / "m.pkl").write_bytes(pickle_bytes(run))
    with pytest.raises(UserError, match="damaged"):
        read_export(tmp_path / "m.pkl")


def test_a_longer_tail_is_worded_by_the_side_that_grew():
    before = np.repeat([0.0, 1, 2, 5], [600, 300, 2, 98])
    after = np.repeat([0.0, 1, 1.5, 5], [600, 100, 1, 299])
    words = Spread.of(before).difference(after, Judge(level=0.01), "{:g}".format)
    assert words == "is 5 or more in 30% of rows, against 9.8% in training"
