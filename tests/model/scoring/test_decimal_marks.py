"""A number such as 1.240, which fits the training rows with either decimal mark."""

import pickle

import numpy as np
import pandas as pd
import pytest

from tests.making import LINEAR
from workbench.data.reading.tables import read_text
from workbench.evaluation.fits import Cache
from workbench.model.design.design_json import design_from_record
from workbench.model.export.export import model_state, pickle_bytes
from workbench.model.problem.building import build_problem
from workbench.model.problem.setup import Setup
from workbench.model.scoring.scoring import score_file
from workbench.model.training.training import Training


@pytest.fixture(scope="module")
def run():
    visits = np.linspace(0, 5_000, 41)
    frame = pd.DataFrame({"visits": visits, "price": np.arange(41) % 7 + 0.5, "y": visits})
    table = read_text("old.csv", frame.to_csv(index=False, sep=";"))
    problem = build_problem(table, Setup(target="y", folds=1))
    return Training(problem, design_from_record(LINEAR), Cache()).run()


@pytest.mark.filterwarnings("ignore:In 'visits'")
@pytest.mark.parametrize(("price", "visits"), [("3,5", 1_240), ("3.5", 1.24)])
def test_another_column_settles_it_on_every_route(run, tmp_path, price, visits):
    path = tmp_path / "new.csv"
    path.write_text("visits;price\n" + f"1.240;{price}\n986;{price}\n" * 10)
    model = pickle.loads(pickle_bytes(run))
    expected = model.predict(pd.DataFrame({"visits": [visits, 986] * 10, "price": 3.5}))

    assert score_file(model_state(run), path).answer.predictions == pytest.approx(expected)
    assert model.predict(model.read_csv(path)) == pytest.approx(expected)
    assert model.predict(pd.read_csv(path, sep=";", dtype=str)) == pytest.approx(expected)
