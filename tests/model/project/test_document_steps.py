"""A document whose target and inputs are made by steps."""

from dataclasses import replace

from tests.making import mixed_frame, table_of
from workbench.data.new_steps import formula_step
from workbench.model.problem.building import build_problem
from workbench.model.problem.setup import Setup
from workbench.model.project.document import Document

FRAME = mixed_frame(classes=0)


def read(frame, path="/data/made.csv"):
    return replace(table_of(frame), path=path)


TABLE = read(FRAME)
STEPS = (formula_step("high", "[y] > 100", TABLE), formula_step("c", "[a] + [b]", TABLE))
SETUP = Setup(target="high", steps=STEPS, roles={"c": "ignored"}, corrections=((0, 1.0),))
DOCUMENT = Document(TABLE, SETUP)


def test_reading_the_file_again_keeps_everything():
    again = DOCUMENT.with_table(read(FRAME), roles={})
    assert again.setup == SETUP
    assert again.continues(DOCUMENT)


def test_corrections_go_when_the_targets_source_changes():
    changed = DOCUMENT.with_table(read(FRAME.assign(y=FRAME.y + 1)))
    assert changed.setup == replace(SETUP, corrections=())


def test_steps_stay_when_their_file_loses_columns_and_go_with_quite_another_table():
    other = FRAME[["colour", "day"]]
    assert DOCUMENT.with_table(read(other)).setup.steps == STEPS
    assert DOCUMENT.with_table(read(other, "/data/other.csv")).setup.steps == ()


def test_steps_are_work_that_is_worth_saving():
    assert Document(TABLE, Setup(target="y", steps=STEPS)).holds_work


def test_row_edits_are_of_the_made_target_and_not_of_a_later_one_of_that_name():
    problem = build_problem(TABLE, replace(SETUP, corrections=()))
    assert DOCUMENT.row_edits(problem).corrected_table().column("high").values[0] == 1
    steps = (formula_step("high", "[y] > 90", TABLE),)
    later = Document(TABLE, replace(SETUP, steps=steps))
    assert not later.row_edits(problem)
