"""Cells that mean the same, however they are spelt, in training and in scoring."""

import datetime as dt
import pickle

import numpy as np
import pandas as pd
import pytest

from tests.making import TREE, problem_of, train
from tests.model.scoring.states import taking_rows_as_new
from workbench.data.reading.tables import read_text
from workbench.model.export.export import model_state, pickle_bytes
from workbench.model.scoring.scoring import score_file
from workbench.runtime.encoders.encoder import CellRules
from workbench.runtime.reading.dates import date_text
from workbench.runtime.reading.levels import level_positions


def table_with(**columns):
    frame = pd.DataFrame(columns)
    return read_text("t", frame.assign(n=frame.index % 3).to_csv(index=False))


def encoded(trained, new):
    """The first feature of the `new` cells for a model of the `trained` ones, and the notices."""
    problem = problem_of(pd.DataFrame({"x": trained, "y": np.arange(len(trained)) % 2}), folds=2)
    X, notices = problem.pipeline.transform(pd.DataFrame({"x": new}), CellRules())
    return X[:, 0], " ".join(notices)


DAYS = [dt.date(2023, 1, 1) + dt.timedelta(17 * step) for step in range(40)]
FIRSTS = [dt.date(year, month, 1) for year in (2023, 2024) for month in range(1, 13)]


def spelt(dates, form):
    return [date.strftime(form) for date in dates]


def test_one_odd_date_does_not_turn_the_others_in_scoring():
    days, notices = encoded(spelt(DAYS, "%d/%m/%Y"), [*spelt(FIRSTS, "%d/%m/%Y"), "01/13/2024"])
    assert list(map(date_text, days[:-1])) == spelt(FIRSTS, "%Y-%m-%d")
    assert np.isnan(days[-1])
    assert "01/13/2024" in notices


def test_a_file_in_the_other_order_is_followed_with_a_notice():
    days, notices = encoded(spelt(DAYS, "%d/%m/%Y"), spelt(DAYS, "%m/%d/%Y"))
    assert list(map(date_text, days)) == spelt(DAYS, "%Y-%m-%d")
    assert "month first" in notices


@pytest.mark.parametrize(
    ("form", "odd"),
    [("%d/%m/%Y", "01/13/2024"), ("%m/%d/%Y", "13/01/2024"), ("%d.%m.%Y", "01.13.2024")],
)
def test_one_odd_date_does_not_turn_the_others_in_training(form, odd):
    table = table_with(d=[*spelt(FIRSTS, form), odd])
    assert table.columns[0].texts().tolist() == [*spelt(FIRSTS, "%Y-%m-%d"), ""]
    assert odd in " ".join(table.notices)


@pytest.mark.parametrize("form", ["%d/%m/%Y", "%m/%d/%Y"])
def test_the_thirteenth_day_in_a_row_is_not_odd(form):
    dates = [dt.date(2024, 3, day) for day in range(1, 14)]
    texts = table_with(d=spelt(dates, form)).columns[0].texts()
    assert texts.tolist() == spelt(dates, "%Y-%m-%d")


def test_one_odd_date_does_not_turn_another_column():
    cells = spelt(FIRSTS, "%d.%m.%Y")
    table = table_with(a=cells, b=[*cells[1:], "01.13.2024"])
    assert table.columns[0].texts().tolist() == spelt(FIRSTS, "%Y-%m-%d")


@pytest.mark.parametrize("typed", [2, 20, 38])
def test_serial_numbers_among_dates_are_dates(typed):
    serials = [str((date - dt.date(1899, 12, 30)).days) for date in DAYS]
    table = table_with(d=[*serials[typed:], *spelt(DAYS[:typed], "%Y-%m-%d")])
    assert sorted(table.columns[0].texts()) == spelt(DAYS, "%Y-%m-%d")
    assert "spreadsheet" in table.notices[0]


def test_a_stray_date_does_not_turn_amounts_into_dates():
    column = table_with(pay=[*range(20_000, 70_000, 1_250), "2024-03-05"]).columns[0]
    assert (column.type, column.missing) == ("number", 1)


def test_an_apostrophe_that_guards_a_sign_is_dropped():
    column = table_with(balance=["'-788.90", "12.5", "'+3", "'-1,200.5"]).columns[0]
    assert column.values.tolist() == [-788.9, 12.5, 3, -1200.5]
    assert level_positions(["plain", "-ve"], ["'-ve", "'plain"]) == [1, -1]


FLAGS = [("0", "1"), ("FALSE", "TRUE"), ("0.0", "1.0"), ("FALSCH", "WAHR")]


def flag_frame(words):
    no, yes = words
    cells = [yes, no, no] * 10
    return pd.DataFrame({"member": cells, "y": cells})


@pytest.mark.parametrize("trained", FLAGS[:2])
def test_flags_give_the_same_answers_on_every_route(trained, tmp_path):
    run = train(flag_frame(trained), TREE, folds=2)
    model = pickle.loads(pickle_bytes(run))
    expected = model.predict_proba(flag_frame(trained))[:, 1]
    assert expected.round().tolist() == [1, 0, 0] * 10
    for words in FLAGS:
        flag_frame(words).to_csv(path := tmp_path / "new.csv", index=False)
        scored = score_file(taking_rows_as_new(model_state(run)), path)
        assert scored.columns[-1] == pytest.approx(expected)
        assert (scored.scores["accuracy"], scored.notices) == (1, [])
        assert model.predict_proba(model.read_csv(path))[:, 1] == pytest.approx(expected)
        assert model.predict_proba(pd.read_csv(path))[:, 1] == pytest.approx(expected)


def test_flags_of_both_kinds_in_one_column_are_one():
    assert table_with(x=["1", "TRUE", "0", "false"]).columns[0].values.tolist() == [1, 1, 0, 0]


@pytest.mark.parametrize("cells", [["TRUE"], [True]])
def test_true_is_no_amount(cells):
    values, notices = encoded([0, 1, 2, 3] * 3, cells)
    assert np.isnan(values[0])
    assert "true" in notices.lower()
    assert level_positions(["0", "1", "2"], ["TRUE"]) == [-1]
