"""28% means the same in a CSV file, a workbook and a frame, as an input and as the target."""

import pickle

import pandas as pd
import pytest

from tests.making import LINEAR, train
from tests.model.scoring.states import taking_rows_as_new
from tests.workbooks import Shown, write_book
from workbench.data.reading.tables import read_table
from workbench.model.export.export import model_state, pickle_bytes
from workbench.model.scoring.scoring import score_file

RATES = [0.5, *range(2, 61, 2)]
MARGINS = [rate / 2 + 10.25 for rate in RATES]


def frame_of(write):
    return pd.DataFrame({"rate": map(write, RATES), "y": map(write, MARGINS)})


FORMS = {
    "typed": frame_of(lambda percent: f"{percent}%"),
    "fractions": frame_of(lambda percent: percent / 100),
    "points": frame_of(float),
}


@pytest.fixture(scope="module")
def runs():
    return {form: train(frame, LINEAR, folds=2) for form, frame in FORMS.items()}


def file_of(form, folder):
    if form == "workbook":
        rows = [[Shown(value, "0%") for value in row] for row in FORMS["fractions"].to_numpy()]
        return write_book(folder / "new.xlsx", [["rate", "y"], *rows])
    path = folder / "new.csv"
    FORMS[form].to_csv(path, index=False)
    return path


@pytest.mark.parametrize(
    ("trained_on", "given", "is_rescaled"),
    [
        ("typed", "typed", False),
        ("typed", "workbook", False),
        ("typed", "points", False),
        ("typed", "fractions", True),
        ("points", "workbook", False),
        ("fractions", "workbook", True),
        ("fractions", "typed", True),
    ],
)
def test_a_file_is_scored_on_the_scale_of_training(runs, trained_on, given, is_rescaled, tmp_path):
    state = model_state(runs[trained_on])
    expected = score_file(state, file_of(trained_on, tmp_path))
    scored = score_file(taking_rows_as_new(state), file_of(given, tmp_path))
    assert scored.columns[-1].tolist() == expected.columns[-1].tolist()
    assert scored.scores["r2"] > 0.99
    has_notice = any("'rate'" in notice and "0.28" in notice for notice in scored.notices)
    assert has_notice == is_rescaled


def test_an_export_tells_the_fractions_of_read_excel(runs, tmp_path):
    model = pickle.loads(pickle_bytes(runs["typed"]))
    expected = model.predict(model.read_csv(file_of("typed", tmp_path)))
    frame = pd.read_excel(file_of("workbook", tmp_path), engine="openpyxl")
    with pytest.warns(UserWarning, match="'rate'"):
        assert model.predict(frame).tolist() == expected.tolist()
    with pytest.warns(UserWarning, match="'rate'"):
        predicted = model.predict(pd.DataFrame({"rate": [0.28]}))
    assert predicted == pytest.approx(expected[RATES.index(28)])


def test_small_percentages_from_read_csv_are_not_taken_for_fractions(runs, tmp_path):
    model = pickle.loads(pickle_bytes(runs["typed"]))
    typed = ["0.1%", "0.2%", "0.3%", "0.4%", "0.5%"]
    path = tmp_path / "small.csv"
    path.write_text("\n".join(["rate", *typed]))
    expected = model.predict(pd.DataFrame({"rate": typed}))
    assert model.predict(model.read_csv(path)).tolist() == expected.tolist()
    assert expected.max() < 12


def test_typed_and_formatted_percents_share_a_column_and_a_bare_number_is_named(tmp_path):
    rows = [["rate"], ["10%"], [Shown(0.59, "0%")], [Shown(0.4, "0%")], [0.3]]
    table = read_table(write_book(tmp_path / "mixed.xlsx", rows))
    assert table.columns[0].values.tolist() == [10, 59, 40, 0.3]
    assert any("row 4" in notice for notice in table.notices)


def test_a_scored_workbook_holds_its_percents_as_numbers(runs, tmp_path):
    scored = score_file(model_state(runs["typed"]), file_of("workbook", tmp_path))
    out = tmp_path / "scored.xlsx"
    scored.write(out)
    stored = pd.read_excel(out, engine="openpyxl")["rate"]
    assert stored.tolist() == FORMS["fractions"]["rate"].tolist()
    assert read_table(out).column("rate").values.tolist() == RATES
