"""Models of format 1 that were trained on a workbook's stored values, or on the same table as CSV.

The fixtures were written by that release, with its own predictions, and are never regenerated.
"""

import json
from pathlib import Path

import pytest

from tests.model.scoring.states import taking_rows_as_new
from tests.workbooks import Shown, contents, write_book
from workbench.data.reading.tables import read_table
from workbench.model.export.export import model_state, read_export
from workbench.model.project.project import open_project
from workbench.model.scoring.scoring import score_file

FIXTURES = Path(__file__).parents[2] / "fixtures" / "format-1-workbook"
EXPECTED = json.loads((FIXTURES / "expected.json").read_text())


def state_of(name):
    path = FIXTURES / name
    if path.suffix == ".ewb":
        return taking_rows_as_new(model_state(open_project(path).run))
    return read_export(path)


@pytest.mark.parametrize(
    ("model", "data"),
    [
        ("workbook.ewb", "data.xlsx"),
        ("workbook.pkl", "data.xlsx"),
        ("csv.pkl", "data.csv"),
        ("csv.pkl", "data.xlsx"),
        ("grouped.pkl", "grouped.xlsx"),
    ],
)
def test_a_stored_model_keeps_its_predictions_and_scores(model, data):
    scored = score_file(state_of(model), FIXTURES / data)
    expected = EXPECTED[Path(model).stem]
    assert scored.columns[-1] == pytest.approx(expected["predictions"])
    assert scored.scores["r2"] == pytest.approx(expected["r2"])


@pytest.mark.parametrize("model", ["workbook.pkl", "csv.pkl"])
def test_the_chosen_scale_is_said_and_the_output_repeats_cells_as_shown(model):
    scored = score_file(state_of(model), FIXTURES / "data.xlsx")
    assert any("'discount'" in notice and "0.28" in notice for notice in scored.notices)
    assert scored.columns[scored.names.index("zip")][0] == "02134"


@pytest.mark.parametrize(("model", "scale"), [("workbook.pkl", 0.01), ("csv.pkl", 1)])
@pytest.mark.parametrize("percent", [1, 28, 65])
def test_one_new_row_is_put_on_the_scale_that_was_learned(model, scale, percent, tmp_path):
    def predicted(discount, growth):
        rows = [
            ["discount", "growth", "mixed", "zip", "zip4", "lap"],
            [discount, growth, 5, 2134, 21341234, "2:00:00"],
        ]
        return score_file(state_of(model), write_book(tmp_path / "new.xlsx", rows)).columns[-1]

    shown = predicted(Shown(percent / 100, "0%"), Shown(0.4, "0%"))
    assert shown == pytest.approx(predicted(percent * scale, 40 * scale))


def test_a_stored_project_reloads_its_workbook_unchanged():
    table = open_project(FIXTURES / "workbook.ewb").document.table
    reloaded = read_table(FIXTURES / "data.xlsx", table.options_for_reload())
    for name in ("discount", "growth", "mixed", "zip", "zip4", "share"):
        assert contents(reloaded)[name] == contents(table)[name]
    assert reloaded.options_for_reload().as_stored
    assert not read_table(FIXTURES / "data.xlsx").options_for_reload().as_stored


def test_a_quoted_percent_sign_leaves_no_scale_to_choose(tmp_path):
    state = state_of("csv.pkl")
    discount = state.pipeline.readers["discount"]
    ends = [discount.low, discount.high]
    rows = [[Shown(end, '0"%"'), 40, 5, "02134", "02134-1234", "02:00:00"] for end in ends * 20]
    header = list(state.pipeline.readers)
    path = write_book(tmp_path / "new.xlsx", [header, *rows])
    assert score_file(state, path).notices == []
