"""What is learned of each type of column, and its stored record."""

import json

import numpy as np
import pandas as pd

from tests.making import problem_of
from workbench.runtime.encoders.encoder import CellRules
from workbench.runtime.encoders.registry import inputs_from_records, inputs_to_records

FRAME = pd.DataFrame(
    {
        "size": [1.5, np.nan, 4.0, 2.0],
        "share": ["10%", "20%", "40%", "20%"],
        "colour": ["red", "blue", "red", ""],
        "day": ["2024-01-01", "2024-01-02", "2024-02-05", "2024-02-06"],
        "y": ["no", "yes", "no", "yes"],
    }
)


def test_the_records_hold_what_was_learned():
    inputs = problem_of(FRAME, folds=2).inputs
    size, share, colour, day = inputs_to_records(inputs)
    assert size == {
        "type": "number",
        "name": "size",
        "low": 1.5,
        "high": 4.0,
        "had_gaps": True,
        "decimal": ".",
    }
    assert share["percent"] == {"least": 10.0, "usual": 20.0}
    assert colour == {
        "type": "category",
        "name": "colour",
        "levels": ["red", "blue"],
        "counts": [2, 1],
        "blanks": 1,
    }
    assert day["parts"] == ["elapsed", "month", "weekday"]


def test_encoders_come_back_from_json():
    inputs = problem_of(FRAME, folds=2).inputs
    stored = json.dumps(inputs_to_records(inputs))
    assert inputs_from_records(json.loads(stored)) == inputs


def test_each_feature_remembers_its_column():
    features = problem_of(FRAME, folds=2).data.features
    assert [feature.column for feature in features] == [
        "size",
        "share",
        "colour",
        "day",
        "day",
        "day",
    ]


def test_the_rarest_of_many_categories_share_a_code_in_training_and_in_scoring():
    codes = [f"code {number:03}" for number in range(300)]
    frame = pd.DataFrame({"code": codes * 3, "y": np.arange(900) % 2})
    problem = problem_of(frame)
    X, _ = problem.pipeline.transform(frame, CellRules())
    assert X[:300, 0].tolist() == [*range(254), *[254] * 46]
    assert (problem.data.X == X).all()
    assert len(problem.data.features[0].levels) == 255
