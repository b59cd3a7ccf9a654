import numpy as np
import pandas as pd
import pytest

from tests.making import table_of
from workbench.model.problem.likely_target import suggest_target

ROWS = 60
DRAWS = np.random.default_rng(0)


def amounts():
    return DRAWS.normal(size=ROWS).round(3)


def words(*levels):
    return np.resize(levels, ROWS)


def guess(columns):
    return suggest_target(table_of(pd.DataFrame(columns)))


@pytest.mark.parametrize(
    "name", ["Churn", "is_fraud", "HeartDisease", "default payment", "target_class", "Class"]
)
def test_an_outcome_is_found_wherever_it_stands(name):
    assert guess({"a": amounts(), name: words(0, 1), "price": amounts(), "b": amounts()}) == name


@pytest.mark.parametrize("name", ["selling_price", "SalePrice", "Price (EUR)"])
def test_a_price_comes_before_a_last_column_that_says_nothing(name):
    assert guess({"a": amounts(), name: amounts(), "colour": words("r", "g", "b")}) == name


@pytest.mark.parametrize("name", ["Class name", "y_position", "air quality", "label id"])
def test_a_word_within_a_name_does_not_beat_the_last_column(name):
    assert guess({"a": amounts(), name: words(1, 2, 3), "b": amounts()}) == "b"


def test_columns_that_only_describe_a_row_are_passed_over():
    columns = {
        "a": amounts(),
        "renewed": words("yes", "no"),
        "b": amounts(),
        "Region": words("north", "south", "west"),
        "day": pd.date_range("2024-01-01", periods=ROWS),
    }
    assert guess(columns) == "renewed"


def test_a_last_column_that_is_mostly_blank_is_passed_over():
    assert guess({"a": amounts(), "b": words("u", "v"), "c": words("x", "", "", "z")}) == "b"


@pytest.mark.parametrize("classes", [("A", "B", "C"), (1, 2, 3)])
def test_classes_before_many_measurements_are_the_target(classes):
    measurements = {f"m{number}": amounts() for number in range(12)}
    assert guess({"kind": words(*classes), **measurements}) == "kind"


def test_y_between_x_and_z_is_a_coordinate():
    assert guess({"price": amounts(), "x": amounts(), "y": amounts(), "z": amounts()}) == "price"
    assert guess({"price": amounts(), "x": amounts(), "y": amounts()}) == "y"
