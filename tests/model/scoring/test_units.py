"""A model remembers each column's unit, and never takes another for it."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.making import LINEAR, TREE, table_of, train
from tests.model.scoring.states import taking_rows_as_new
from workbench.data.reading.tables import read_table
from workbench.data.table import ReadOptions
from workbench.model.export.export import model_state, pickle_bytes
from workbench.model.problem.setup import Setup
from workbench.model.project.document import Document
from workbench.model.project.project import Project, open_project, save_project
from workbench.model.scoring.scoring import score_file

POWER = np.arange(50, 110)
CARS = pd.DataFrame(
    {"power": [f"{power} bhp" for power in POWER], "y": [f"{2 * power} km/h" for power in POWER]}
)


@pytest.fixture(scope="module")
def run():
    return train(CARS, LINEAR, folds=1)


def test_an_export_reads_its_own_unit_and_plain_numbers(run):
    model = pickle.loads(pickle_bytes(run))
    predicted = model.predict(pd.DataFrame({"power": ["60 bhp", "60BHP", "60", 60]}))
    assert predicted.tolist() == [model.predict(pd.DataFrame({"power": [60.0]}))[0]] * 4
    assert predicted[0] == pytest.approx(120, abs=1)


def test_an_export_takes_another_unit_for_a_gap(run):
    model = pickle.loads(pickle_bytes(run))
    with pytest.warns(UserWarning, match="gaps") as caught:
        other, blank = model.predict(pd.DataFrame({"power": ["60 kW", None]}))
    assert other == blank
    assert "learned in bhp, but here it also has kW (1 cell)" in str(caught[0].message)


def test_scores_leave_out_a_target_in_another_unit(run, tmp_path):
    new = pd.concat([CARS[:10], pd.DataFrame({"power": ["80 bhp"], "y": ["99 mph"]})])
    new.to_csv(tmp_path / "new.csv", index=False)
    scored = score_file(taking_rows_as_new(model_state(run)), tmp_path / "new.csv")
    assert scored.scores["mae"] < 1
    assert scored.notices == [
        "'y' is predicted in km/h, so the scores leave out mph (1 cell).",
        "The predictions are in km/h.",
    ]


def test_classes_keep_their_unit_as_the_file_spells_it():
    terms = CARS.assign(y=np.where(POWER < 80, "1 year", "2 years"))
    run = train(terms, TREE, folds=1, positive="1 year")
    model = pickle.loads(pickle_bytes(run))
    assert model.classes_.tolist() == ["1 year", "2 years"]
    assert model.predict(terms).tolist() == terms.y.tolist()


def test_a_project_keeps_units(tmp_path):
    table = table_of(CARS)
    save_project(Project(Document(table, Setup(target="y"))), tmp_path / "p.ewb")
    loaded = open_project(tmp_path / "p.ewb").document.table
    assert loaded.column("power").unit == "bhp"
    assert loaded.column("y").spellings == table.column("y").spellings
    assert loaded.options_for_reload() == ReadOptions()


def test_an_older_project_reads_its_file_again_as_it_did(tmp_path):
    CARS.assign(colour=["red", "blue"] * 30).to_csv(tmp_path / "cars.csv", index=False)
    as_released = {"power": "text", "y": "text"}
    table = read_table(tmp_path / "cars.csv", ReadOptions(types=as_released))
    older = replace(table, options=ReadOptions(), reading=replace(table.reading, finds_units=False))
    again = read_table(tmp_path / "cars.csv", older.options_for_reload())
    assert [column.digest for column in again.columns] == [each.digest for each in table.columns]
    assert again.options_for_reload().types == as_released
