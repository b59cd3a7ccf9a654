import numpy as np
import pandas as pd
import pytest

from tests.making import problem_of
from workbench.model.insight.placing import PROJECTION, map_by_target, telling_features


def test_gaps_stand_below_the_values_and_categories_stay_at_their_ticks(two_classes):
    problem = two_classes.problem
    row_map = map_by_target(problem, across=1, up=2)
    b = problem.data.X[:, 1]
    gaps = np.isnan(b)
    assert np.array_equal(row_map.across.values[~gaps], b[~gaps])
    assert row_map.across.values[gaps].max() < b[~gaps].min()

    names = dict(row_map.up.ticks)
    colours = problem.table.column("colour").texts(row_map.rows)
    assert [names[round(value)] for value in row_map.up.values] == colours.tolist()


def test_a_number_is_grouped_in_rising_bands_of_equal_size(number):
    row_map = map_by_target(number.problem, PROJECTION, PROJECTION)
    assert np.bincount(row_map.group) == pytest.approx([198 / 8] * 8, abs=1)
    assert (np.diff(row_map.group[number.problem.data.y.argsort()]) >= 0).all()


def test_the_telling_features_are_not_twins():
    noise, strong, weak = np.random.default_rng(0).normal(size=(3, 300)).round(3)
    columns = {"noise": noise, "strong": strong, "twin": 2 * strong, "weak": weak}
    frame = pd.DataFrame(columns).assign(y=3 * strong + weak)
    assert telling_features(problem_of(frame).data) == (1, 3)
