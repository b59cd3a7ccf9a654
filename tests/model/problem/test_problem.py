import numpy as np
import pytest

from tests.making import mixed_frame, problem_of, table_of
from workbench.model.problem.building import build_problem
from workbench.model.problem.setup import Setup
from workbench.runtime.errors import UserError


def test_an_input_that_gives_the_target_away_is_named():
    frame = mixed_frame()
    assert problem_of(frame).leak == ""
    problem = problem_of(frame.assign(copy=frame["y"].str.upper() + "!"))
    assert "'copy'" in problem.leak
    assert "'y'" in problem.leak
    assert problem.leak in problem.notices


def test_a_row_that_outweighs_all_others_is_named():
    frame = mixed_frame(classes=0)
    assert problem_of(frame).notices == ()
    frame.loc[2, "y"] = np.nan
    frame.loc[6, "y"] = 99999.0
    notice = problem_of(frame).notices[-1]
    for part in ("Row 7 ", "99%", "'y'", "99999"):
        assert part in notice


@pytest.mark.parametrize(
    ("setup", "cause"),
    [
        (Setup(target="nope"), "no column 'nope'"),
        (Setup(target="same"), "'same'.*one value"),
        (Setup(target="colour", task="regression"), "'colour'.*number"),
        (Setup(target="a", task="classification"), "'a'.*200 classes"),
        (Setup(target="y", time="colour"), "'colour'.*time"),
    ],
)
def test_a_target_that_cannot_be_learned(setup, cause):
    table = table_of(mixed_frame(300).assign(same=1))
    with pytest.raises(UserError, match=cause):
        build_problem(table, setup)
