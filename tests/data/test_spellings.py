"""Cells that mean the same, however they are spelt, in training and in scoring."""

import datetime as dt
import pickle

import numpy as np
import pandas as pd
import pytest

from tests.making import TREE, problem_of, train
from workbench.data.reading import read_text
from workbench.model.export import model_state, pickle_bytes
from workbench.model.scoring import score_file
from workbench.runtime.columns import encode_frame, level_positions
from workbench.runtime.dates import date_text, read_date


def table_with(**columns):
    frame = pd.DataFrame(columns)
    return read_text("t", frame.assign(n=frame.index % 3).to_csv(index=False))


def encoded(trained, new):
    """The first feature of the `new` cells for a model of the `trained` ones, and the notices."""
    problem = problem_of(pd.DataFrame({"x": trained, "y": np.arange(len(trained)) % 2}), folds=2)
    X, notices = encode_frame(pd.DataFrame({"x": new}), problem.inputs, {"gap_words": []})
    return X[:, 0], " ".join(notices)


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("12 Mär 2024", "2024-03-12"),
        ("12. Mrz 24", "2024-03-12"),
        ("Donnerstag, 3. Oktober 2024", "2024-10-03"),
        ("14-Dez-2023 08:30", "2023-12-14 08:30:00"),
        ("1er août 2024", "2024-08-01"),
        ("5 juil. 2024", "2024-07-05"),
        ("5 de enero de 2024", "2024-01-05"),
        ("5 giu 2024", "2024-06-05"),
        ("5 mei 2024", "2024-05-05"),
        ("5 października 2024 r.", "2024-10-05"),
        ("5 мая 2024", "2024-05-05"),
    ],
)
def test_months_in_other_languages(text, date):
    assert date_text(read_date(text, day_first=True)) == date


def test_a_start_that_two_months_share_is_no_month():
    assert np.isnan(read_date("5 jui 2024", day_first=True))
