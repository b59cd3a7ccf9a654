"""Changing the steps must leave no other choice pointing at a column that is gone."""

import pytest

from tests.making import mixed_frame, table_of
from workbench.data.new_steps import filter_step, formula_step, merge_step
from workbench.model.problem.building import build_problem
from workbench.model.problem.preparation import Preparation
from workbench.model.problem.setup import Setup
from workbench.model.problem.step_edits import with_step_at, with_step_moved, without_step

FRAME = mixed_frame(classes=0)
TABLE = table_of(FRAME)
SIZE = formula_step("size", "ABS([a]) + 1", TABLE)
WITH_SIZE = Preparation(TABLE).with_steps([SIZE]).table
SMALL = filter_step("[size] < 2", WITH_SIZE)
DOUBLED = formula_step("size", "[size] * 2", WITH_SIZE)


def test_a_broken_step_is_passed_over_and_names_the_step_that_it_needs():
    preparation = Preparation(TABLE).with_steps([SMALL, SIZE])
    assert "size" in preparation.table.by_name
    assert preparation.is_kept.all()
    assert preparation.fault_of(0) == "It reads 'size', which step 2 makes. Move it below that."
    assert preparation.obstacle.startswith("Step 1 cannot be done")


def test_each_row_is_put_down_to_the_first_step_that_leaves_it_out():
    positive = filter_step("[a] > 0", TABLE)
    preparation = Preparation(TABLE).with_steps([SIZE, SMALL, positive])
    causes = [preparation.left_out_by(row) for row in range(TABLE.rows)]
    assert causes.count(1) == (FRAME.a.abs() >= 1).sum()
    assert causes.count(2) == FRAME.a.between(-1, 0, inclusive="right").sum()


def test_steps_that_stay_in_place_are_not_done_again():
    earlier = Preparation(TABLE).with_steps([SIZE, SMALL])
    assert earlier.with_steps([SIZE, DOUBLED]).stages[0] is earlier.stages[0]


def test_a_new_name_reaches_later_steps_and_every_choice():
    steps = (SIZE, SMALL, DOUBLED)
    setup = Setup(target="y", steps=steps, weight="size", roles={"size": "input"})
    renamed = with_step_at(setup, TABLE, 0, formula_step("mass", SIZE.text, TABLE)).setup
    assert [step.describe() for step in renamed.steps[1:]] == [
        "Keep rows where [mass] < 2",
        "Compute 'mass' as [mass] * 2",
    ]
    assert renamed.roles == {"mass": "input"}
    weights = build_problem(TABLE, renamed).data.weights
    assert weights.tolist() == build_problem(TABLE, setup).data.weights.tolist()


def test_a_renamed_target_keeps_its_corrections():
    setup = Setup(target="size", steps=(SIZE,), corrections=((0, 5.0),))
    renamed = with_step_at(setup, TABLE, 0, formula_step("mass", SIZE.text, TABLE)).setup
    assert (renamed.target, renamed.corrections) == ("mass", ((0, 5.0),))


@pytest.mark.parametrize(
    "choice", [{"weight": "size"}, {"exposure": "size"}, {"group": "size"}, {"rising": ("size",)}]
)
def test_a_removed_column_is_dropped_from_a_choice_and_that_is_said(choice):
    edit = without_step(Setup(target="y", steps=(SIZE, SMALL), **choice), TABLE, 0)
    assert edit.setup == Setup(target="y", steps=(SMALL,))
    assert edit.consequences[0].startswith("'size' is gone, so it is no longer")


def test_a_removed_target_gives_way_to_its_source():
    edit = without_step(Setup(target="size", steps=(SIZE,)), TABLE, 0)
    assert edit.setup.target == "a"
    assert edit.consequences == ("'size' is gone, so the target is now 'a'.",)


def test_corrections_go_only_when_the_targets_values_change():
    setup = Setup(target="colour", steps=(SIZE, SMALL), corrections=((0, 2.0),))
    assert with_step_moved(setup, TABLE, 0, 1).setup.corrections == setup.corrections
    merged = with_step_at(setup, TABLE, 2, merge_step("colour", ["red", "blue"], "dark", TABLE))
    assert merged.setup.corrections == ()
    assert "1 corrected label was dropped" in merged.consequences[0]
