import pickle

import numpy as np
import pandas as pd
import pytest

from tests.making import LINEAR, TREE, train
from tests.model.scoring.states import taking_rows_as_new
from workbench.data.reading.tables import read_text
from workbench.data.table import ReadOptions
from workbench.model.export.export import model_state, pickle_bytes
from workbench.model.scoring.scoring import score_file
from workbench.runtime.encoders.encoder import CellRules

MINUTES = np.random.default_rng(0).permutation(24 * 60)[:80]
TIMES = [f"{minute // 60}:{minute % 60:02}" for minute in MINUTES]


def column_of(cells, **options):
    text = "t,n\n" + "".join(f"{cell},{row % 3}\n" for row, cell in enumerate(cells))
    return read_text("t", text, ReadOptions(**options)).columns[0]


@pytest.mark.parametrize(
    ("cells", "hours"),
    [
        (["14:30", "14:30:36", "n/a", "9:15"], [14.5, 14.51, np.nan, 9.25]),
        (["54:00", "1:03:00", "45:00"], [0.9, 1.05, 0.75]),
        (["7:30", "8", "0"], [7.5, 8, 0]),
    ],
)
def test_a_column_of_times(cells, hours):
    assert column_of(cells).values == pytest.approx(hours, nan_ok=True)


def test_a_few_repeated_times_are_categories_unless_told():
    shifts = ["06:00", "14:00", "22:00"] * 4
    assert column_of(shifts).levels == ("06:00", "14:00", "22:00")
    assert column_of(shifts, types={"t": "number"}).values[:3].tolist() == [6, 14, 22]


def test_times_as_input_give_the_same_answers_on_every_route(tmp_path):
    frame = pd.DataFrame({"start": TIMES, "y": 5 + MINUTES / 30})
    run = train(frame, LINEAR, folds=2)
    assert "hours" in run.problem.table.notices[0]
    model = pickle.loads(pickle_bytes(run))
    expected = model.predict(frame)
    assert expected == pytest.approx(frame.y, abs=1)
    stamps = pd.to_datetime(frame.start, format="%H:%M")
    path = tmp_path / "new.csv"
    frame.assign(start=stamps.dt.strftime("%I:%M:%S %p")).to_csv(path, index=False)
    assert score_file(model_state(run), path).columns[-1] == pytest.approx(expected)
    assert model.predict(model.read_csv(path)) == pytest.approx(expected)
    for cells in (stamps.dt.time, pd.to_timedelta(MINUTES, "min")):
        assert model.predict(frame.assign(start=cells)) == pytest.approx(expected)


def test_a_duration_as_target_is_predicted_and_scored_in_hours(tmp_path):
    frame = pd.DataFrame({"km": MINUTES / 6, "y": TIMES})
    frame.to_csv(path := tmp_path / "new.csv", index=False)
    scored = score_file(taking_rows_as_new(model_state(train(frame, LINEAR, folds=2))), path)
    assert scored.columns[-1] == pytest.approx(MINUTES / 60, abs=0.5)
    assert scored.scores["r2"] > 0.99


def test_a_model_that_learned_times_as_categories_keeps_them():
    frame = pd.DataFrame({"start": ["06:00:00", "1 day, 3:00:00"] * 10, "y": ["a", "b"] * 10})
    pipeline = train(frame, TREE, folds=2).problem.pipeline
    new = pd.DataFrame({"start": ["06:00:00", "6:00", "27:00:00", "7:00"]})
    X, _ = pipeline.transform(new, CellRules())
    assert X[:, 0] == pytest.approx([0, 0, 1, np.nan], nan_ok=True)
