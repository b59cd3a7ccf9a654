"""What is learned of each type of column, and its stored record."""

import json

import numpy as np
import pandas as pd

from tests.making import problem_of
from workbench.runtime.encoders.category import CategoryEncoder
from workbench.runtime.encoders.encoder import CellRules
from workbench.runtime.encoders.registry import inputs_from_records, inputs_to_records
from workbench.runtime.pipeline import Pipeline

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


def test_a_stored_models_rarest_categories_still_share_a_code():
    codes = tuple(f"code {number:03}" for number in range(300))
    encoder = CategoryEncoder(name="code", levels=codes)
    X, _ = Pipeline((encoder,)).transform(pd.DataFrame({"code": codes}), CellRules())
    assert X[:, 0].tolist() == [*range(254), *[254] * 46]
    assert len(encoder.features[0].levels) == 255
