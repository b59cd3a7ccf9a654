import numpy as np
import pytest

from tests.making import mixed_frame, problem_of
from workbench.runtime.errors import UserError


def weighted_frame(classes=2):
    return mixed_frame(rows=60, classes=classes).assign(w=np.arange(60) % 4 + 1.0)


@pytest.mark.parametrize("typed", ["w", "W"])
def test_the_weights_are_no_input(typed):
    frame = weighted_frame()
    problem = problem_of(frame, weight=typed, roles={"w": "input"})
    assert "w" not in problem.input_names
    assert problem.data.weights.tolist() == frame.w.tolist()
    assert problem.data.sample(np.arange(60)).weights == pytest.approx(frame.w / 2.5)


def test_rows_of_zero_or_blank_weight_are_left_out_and_counted():
    frame = weighted_frame()
    frame.loc[[0, 4], "w"] = 0
    frame.loc[7, "w"] = np.nan
    problem = problem_of(frame, weight="w")
    assert set(range(60)) - set(problem.rows) == {0, 4, 7}
    assert problem.notices[0].startswith("2 rows have a zero weight, 'w' (row 1, 5)")
    assert problem.notices[1].startswith("1 row has a blank weight, 'w' (row 8)")


@pytest.mark.parametrize(
    ("setup", "message"),
    [
        ({"weight": "colour"}, "must be a number, but 'colour' holds words"),
        ({"exposure": "day"}, "exposure must be a number, but 'day' holds dates"),
        ({"weight": "a"}, "cannot be negative, but 'a' is in"),
        ({"weight": "y"}, "'y' is the target"),
        ({"weight": "w", "exposure": "w"}, "both the weight and the exposure"),
        ({"weight": "none"}, "zero or blank in every row"),
        ({"weight": "absent"}, "no column 'absent'"),
    ],
)
def test_a_column_that_cannot_weigh_rows_is_refused(setup, message):
    with pytest.raises(UserError, match=message):
        problem_of(weighted_frame(classes=0).assign(none=0), **setup)


def test_equal_weights_fit_as_no_weights_do():
    assert problem_of(weighted_frame().assign(w=7), weight="w").data.fit_weights is None
