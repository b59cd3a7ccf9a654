"""A new file is scored as the training file would be, however it was saved."""

import numpy as np
import pytest

from tests.making import LINEAR, TREE, block, mixed_frame, train
from tests.model.scoring.states import taking_rows_as_new
from workbench.model.export.export import model_state
from workbench.model.scoring.scoring import score_file
from workbench.runtime.columns import MissingColumnsError

FRAME = mixed_frame(150)


@pytest.fixture(scope="module")
def state():
    return model_state(train(FRAME, block("voting", LINEAR, TREE)))


@pytest.fixture
def saved(tmp_path):
    def save(frame, **dialect):
        path = tmp_path / "new.csv"
        frame.to_csv(path, index=False, **dialect)
        return path

    return save


@pytest.fixture
def clean(state, saved):
    return score_file(taking_rows_as_new(state), saved(FRAME))


def probabilities(scored):
    return scored.columns[scored.names.index("probability_yes")].tolist()


def has_notice(notices, *parts):
    return any(all(part in notice for part in parts) for notice in notices)


def test_a_file_with_the_target_gets_scores(clean):
    assert clean.scores["auc"] > 0.9


def test_order_case_spacing_dialect_and_extras_change_nothing(state, saved, clean):
    frame = FRAME.assign(extra="007", colour=FRAME["colour"].str.upper())
    frame = frame[["extra", "day", "colour", "b", "a"]]
    frame = frame.rename(columns=lambda name: f" {name.title()} ")
    messy = score_file(state, saved(frame, sep=";", decimal=",", encoding="utf-16"))
    assert probabilities(messy) == probabilities(clean)
    assert messy.names[:5] == ["Extra", "Day", "Colour", "B", "A"]
    assert messy.names[5:] == ["prediction", "probability_no", "probability_yes"]
    assert set(messy.columns[0]) == {"007"}
    assert messy.scores is None


def test_one_row_is_read_by_what_training_learned(state, saved, clean):
    scored = score_file(state, saved(FRAME[:1], sep=";", decimal=","))
    assert probabilities(scored) == pytest.approx(probabilities(clean)[:1])


def test_spreadsheet_serial_numbers_are_dates_in_a_date_column(state, saved, clean):
    since_epoch = FRAME["day"].astype("datetime64[s]") - np.datetime64("1899-12-30")
    scored = score_file(state, saved(FRAME.assign(day=since_epoch.dt.days)))
    assert probabilities(scored) == probabilities(clean)


def test_a_missing_input_is_named_and_can_be_matched(state, saved, clean):
    path = saved(FRAME.rename(columns={"colour": "colour_name"}))
    with pytest.raises(MissingColumnsError, match=r"'colour'.*new\.csv.*'colour_name'"):
        score_file(state, path)
    matched = score_file(state, path, matches={"colour": "colour_name"})
    assert probabilities(matched) == probabilities(clean)


def test_surprises_are_scored_and_counted(state, saved):
    frame = FRAME.astype({"a": object})
    frame.loc[:2, "colour"] = "mauve"
    frame.loc[3, "a"] = None
    frame.loc[4, "a"] = 1e300
    frame.loc[5, "a"] = "lots"
    scored = score_file(state, saved(frame))
    assert has_notice(scored.notices, "'colour'", "3 rows", "'mauve'")
    assert has_notice(scored.notices, "'a'", " 2 ", "row 4, 6")
    assert has_notice(scored.notices, "'a'", "1 value", "1e+300")
    assert has_notice(scored.notices, "'a'", "1 cell", "'lots'")
    assert scored.rows == 150
    assert np.isfinite(probabilities(scored)).all()


def test_blank_targets_are_left_out_of_training_and_still_scored(saved):
    frame = FRAME.assign(y=FRAME["y"].mask(FRAME.index < 7))
    run = train(frame, TREE)
    assert len(run.problem.rows) == 143
    assert has_notice(run.all_notices, "7 rows", "'y'")
    scored = score_file(model_state(run), saved(frame))
    assert scored.rows == 150
    assert all(scored.columns[scored.names.index("prediction")])


def test_a_column_named_like_an_added_one_is_kept(state, saved):
    scored = score_file(state, saved(FRAME.assign(prediction="old")))
    assert set(scored.columns[scored.names.index("prediction_input")]) == {"old"}
