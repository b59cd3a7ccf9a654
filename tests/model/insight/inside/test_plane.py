import numpy as np
import pandas as pd
import pytest

from tests.making import mixed_frame, problem_of
from workbench.model.insight.inside.plane import MOST_LANES, PlaneChoice, plane_of
from workbench.model.insight.inside.surface import surface_of
from workbench.model.insight.inside.telling_columns import telling_columns
from workbench.runtime.answer import from_probabilities, softmax


def features_under(plane, row):
    """Of the cell in which a dataset row's dot stands."""
    across = np.abs(plane.across.middles - plane.across.axis.values[row]).argmin()
    up = np.abs(plane.up.middles - plane.up.axis.values[row]).argmin()
    return plane.on_cells(plane.X)[across, up]


@pytest.mark.parametrize("columns", [("a", "b"), ("colour", "b"), ("a", "colour"), ("b", None)])
def test_a_plane_through_a_row_gives_the_cell_under_it_that_rows_features(two_classes, columns):
    problem = two_classes.problem
    X = problem.data.X
    with_gap = int(np.isnan(X[:, 1]).argmax())
    for row in (3, 20, with_gap):
        plane = plane_of(problem, PlaneChoice(*columns, held_row=int(problem.rows[row])))
        np.testing.assert_allclose(features_under(plane, row), X[row], atol=0.05)


def test_a_date_moves_its_calendar_parts_and_the_others_stay_typical(number):
    problem = number.problem
    plane = plane_of(problem, PlaneChoice("day", None))
    names = [feature.name for feature in problem.data.features]
    days = pd.to_datetime(plane.X[:, names.index("day")], unit="D")
    assert plane.is_curve
    assert plane.X[:, names.index("day (month)")].tolist() == days.month.tolist()
    assert plane.X[:, 0] == pytest.approx(np.median(problem.data.X[:, 0]), abs=0.05)
    assert float(plane.held["a"]) == plane.X[0, 0]
    assert plane.held["colour"] == problem.inputs[2].levels[0]


def test_rare_categories_share_a_lane():
    frame = mixed_frame(600).assign(shop=[f"shop {number % 30}" for number in range(600)])
    plane = plane_of(problem_of(frame), PlaneChoice("shop", "a"))
    assert len(plane.across.axis.ticks) == len(plane.across.values) == MOST_LANES + 1
    assert (plane.across.axis.values.round() == MOST_LANES).sum() == (30 - MOST_LANES) * 20


def test_the_boundary_lies_where_the_classes_are_equally_likely():
    problem = problem_of(mixed_frame().dropna())
    plane = plane_of(problem, PlaneChoice("a", "b"))
    margin = plane.X[:, 0] - 2 * plane.X[:, 1]
    surface = surface_of(plane, from_probabilities(softmax(np.column_stack([-margin, margin]))))
    x, y = surface.boundary.T
    assert np.ptp(x) > 4
    assert x == pytest.approx(2 * y, abs=0.01)
    assert surface.groups[-1, 0] == 1


def test_it_opens_on_columns_that_tell_and_do_not_repeat_each_other():
    draws = np.random.default_rng(0)
    frame = pd.DataFrame(draws.normal(size=(500, 4)).round(3), columns=list("pqrs"))
    frame["twin"] = frame.s + draws.normal(0, 0.5, 500).round(3)
    signal = 2 * frame.s + frame.q
    assert telling_columns(problem_of(frame.assign(y=signal > 0))) == PlaneChoice("s", "q")
    assert telling_columns(problem_of(frame.assign(y=signal))) == PlaneChoice("s", None)
