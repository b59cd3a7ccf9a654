import numpy as np
import pytest

from tests.making import LINEAR, TREE, block, mixed_frame, train
from workbench.model.export.export import model_state
from workbench.model.scoring.scoring import score_file
from workbench.runtime.columns import MissingColumnsError

FRAME = mixed_frame(150)


@pytest.fixture(scope="module")
def state():
    return model_state(train(FRAME, block("voting", LINEAR, TREE)))


def scored(state, frame, folder, matches=None, **saving):
    frame.to_csv(path := folder / "new.csv", index=False, **saving)
    return score_file(state, path, matches=matches)


def test_order_case_spacing_dialect_and_extras_change_nothing(state, tmp_path):
    clean = scored(state, FRAME, tmp_path)
    other = (
        FRAME.assign(extra="007", colour=FRAME.colour.str.upper()).iloc[:, ::-1].drop(columns="y")
    )
    messy = scored(
        state,
        other.rename(columns=lambda name: f" {name.title()} "),
        tmp_path,
        sep=";",
        decimal=",",
        encoding="utf-16",
    )
    assert np.array_equal(messy.columns[-1], clean.columns[-1])
    assert messy.names == [
        "Extra",
        "Day",
        "Colour",
        "B",
        "A",
        "prediction",
        "probability_no",
        "probability_yes",
    ]
    assert set(messy.columns[0]) == {"007"} and messy.scores is None and clean.scores["auc"] > 0.9


def test_one_row_is_read_by_what_training_learned(state, tmp_path):
    whole = scored(state, FRAME, tmp_path).columns[-1]
    assert scored(state, FRAME[:1], tmp_path, sep=";", decimal=",").columns[-1] == pytest.approx(
        whole[:1]
    )


def test_spreadsheet_serial_numbers_are_dates_in_a_date_column(state, tmp_path):
    serials = FRAME.assign(
        day=(FRAME.day.astype("datetime64[s]") - np.datetime64("1899-12-30")).dt.days
    )
    assert np.array_equal(
        scored(state, serials, tmp_path).columns[-1], scored(state, FRAME, tmp_path).columns[-1]
    )


def test_a_missing_input_is_named_and_can_be_matched(state, tmp_path):
    renamed = FRAME.rename(columns={"colour": "colour_name"})
    with pytest.raises(
        MissingColumnsError, match=r"'colour' is missing from new\.csv\. It has 'colour_name'"
    ):
        scored(state, renamed, tmp_path)
    assert np.array_equal(
        scored(state, renamed, tmp_path, {"colour": "colour_name"}).columns[-1],
        scored(state, FRAME, tmp_path).columns[-1],
    )


def test_surprises_are_scored_and_counted(state, tmp_path):
    frame = FRAME.astype({"a": object})
    frame.loc[:2, "colour"], frame.loc[3, "a"], frame.loc[4, "a"], frame.loc[5, "a"] = (
        "mauve",
        None,
        1e300,
        "lots",
    )
    result = scored(state, frame, tmp_path)
    for notice in (
        "3 rows with a category not seen in training ('mauve')",
        "has 2 here (row 4, 6)",
        "1 value far outside",
        "('lots')",
    ):
        assert notice in " ".join(result.notices)
    assert result.rows == 150 and np.isfinite(result.columns[-1]).all()


def test_blank_targets_are_left_out_of_training_and_still_scored(tmp_path):
    frame = FRAME.assign(y=FRAME.y.mask(FRAME.index < 7), prediction="old")
    run = train(frame, TREE)
    assert len(run.problem.rows) == 143 and "7 rows have a blank 'y'" in " ".join(run.all_notices)
    result = scored(model_state(run), frame, tmp_path)
    assert result.rows == 150 and all(result.columns[-3]) and "prediction_input" in result.names
