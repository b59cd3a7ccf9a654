"""No step gives the target away unnoticed."""

import pytest

from tests.making import mixed_frame, table_of
from workbench.data.new_steps import filter_step, formula_step
from workbench.data.preparation import apply_steps
from workbench.model.problem.building import build_problem
from workbench.model.problem.setup import Setup
from workbench.runtime.errors import UserError

TABLE = table_of(mixed_frame(60, classes=0))


def problem_with(*typed, target="y", **setup):
    """Each step is typed as "name: formula", or as a filter's formula."""
    steps = []
    for line in typed:
        table = apply_steps(TABLE, steps).table
        name, _, text = line.rpartition(": ")
        steps.append(formula_step(name, text, table) if name else filter_step(text, table))
    return build_problem(TABLE, Setup(target=target, steps=tuple(steps), **setup))


def notices_of(problem):
    return " ".join(problem.notices)


@pytest.mark.parametrize(
    ("typed", "setup"),
    [
        (["made: [y] / [a]"], {}),
        (["made: [y] / [a]"], {"roles": {"made": "input"}}),
        (["made: [y] / [a]"], {"target": "Y"}),
        (["made: [y] + 1"], {"exposure": "made"}),
        (["half: [y] / 2", "made: [half] + [b]"], {"roles": {"half": "ignored"}}),
        (["made: [y] * [a]", "y: LN([y])"], {}),
        (["big: [y] > 100", "made: [big] + [a]"], {"target": "big"}),
    ],
)
def test_a_column_made_from_the_target_is_refused(typed, setup):
    with pytest.raises(UserError, match=r"'made' is made from the target.*Ignore 'made'"):
        problem_with(*typed, **setup)


def test_it_may_be_ignored_or_weigh_the_rows():
    assert "made" not in problem_with("made: [y]", roles={"made": "ignored"}).input_names
    assert "made" not in problem_with("made: [y]", weight="made").input_names


def test_a_column_that_no_longer_reads_the_target_is_an_input():
    assert "made" in problem_with("made: [y]", "made: [a] * 2").input_names


def test_a_targets_only_source_is_left_out_with_all_that_is_made_from_it():
    problem = problem_with("per a: [y] / [a]", "big: [y] > 100", target="big")
    assert problem.input_names == ["a", "b", "colour", "day"]
    assert "'big' is made from 'y' alone, so 'y', 'per a' are ignored" in notices_of(problem)


def test_the_user_may_make_it_an_input_all_the_same():
    problem = problem_with("big: [y] > 100", target="big", roles={"y": "input"})
    assert "y" in problem.input_names
    assert "'y' may give it away" in notices_of(problem)
    assert "ignored" not in notices_of(problem)


def test_several_sources_stay_inputs_with_a_notice():
    problem = problem_with("y: [y] * [a]")
    assert problem.input_names == ["a", "b", "colour", "day"]
    assert "among the inputs 'a' may give it away" in notices_of(problem)


def test_a_target_changed_in_place_needs_no_notice():
    assert problem_with("y: LN([y])").notices == ()


def test_a_filter_on_the_target_is_allowed_with_a_notice():
    problem = problem_with("[a] > -1", "[y] < 120")
    assert problem.data.y.max() < 120
    warned = [notice for notice in problem.notices if "chooses rows by the target" in notice]
    assert [notice[:6] for notice in warned] == ["Step 2"]
    assert "Step 1 (Keep rows where [a] > -1) leaves out" in notices_of(problem)
