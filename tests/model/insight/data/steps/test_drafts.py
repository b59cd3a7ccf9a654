from functools import partial

import pandas as pd
import pytest

from tests.making import mixed_frame, table_of
from workbench.data.new_steps import formula_step, plain_filter_step
from workbench.model.insight.data.steps.combination import Operand, PlainFormula, plain_formula_in
from workbench.model.insight.data.steps.draft import draft_step
from workbench.model.problem.building import build_problem
from workbench.model.problem.preparation import Preparation
from workbench.model.problem.setup import Setup

FRAME = mixed_frame(classes=0)
TABLE = table_of(FRAME)


def draft(recipe, *steps, position=None):
    position = len(steps) if position is None else position
    return draft_step(Preparation(TABLE), Setup(target="y", steps=steps), position, recipe)


def formula(name, text):
    return partial(formula_step, name, text)


def test_a_fault_has_its_place_and_gives_no_edit():
    found = draft(formula("c", "[a] + [nothing]"))
    assert (found.place, found.edit) == ((6, 15), None)
    assert "nothing" in found.fault


def test_a_name_that_is_taken_is_refused_unless_the_step_reads_that_column():
    assert "There is a column 'b' already" in draft(formula("B", "[a] * 2")).fault
    assert draft(formula("b", "[b] * 2")).edit is not None


def test_a_column_made_from_the_target_is_no_input_but_has_two_ways_out():
    found = draft(formula("log", "LN([y])"))
    assert found.edit is None
    assert "log" not in build_problem(TABLE, found.as_ignored.setup).input_names
    retargeted = build_problem(TABLE, found.as_target.setup)
    assert retargeted.target.name == "log"
    assert "y" not in retargeted.input_names


def test_an_edit_that_leads_the_target_into_a_later_input_names_that_too():
    first = formula_step("c", "[a]", TABLE)
    second = formula_step("d", "[c] + 1", Preparation(TABLE).with_step(first).table)
    assert draft(formula("c", "[y]"), first, second, position=0).fault.startswith("'c', 'd'")


def test_a_filters_preview_parts_the_rows():
    preview = draft(partial(plain_filter_step, "a", "above", ["0"])).preview
    assert {group.title: group.rows.tolist() for group in preview.groups} == {
        "Left out": FRAME.index[FRAME.a <= 0].tolist(),
        "Kept": FRAME.index[FRAME.a > 0].tolist(),
    }


@pytest.mark.parametrize(
    ("combination", "expected"),
    [
        (PlainFormula(Operand(None, "2021"), "-", Operand("a")), 2021 - FRAME.a),
        (PlainFormula(Operand("a"), "-", Operand(None, "-1.5")), FRAME.a + 1.5),
        (PlainFormula(Operand("y"), "*", Operand("b")), FRAME.y * FRAME.b),
        (
            PlainFormula(Operand("day"), "DAYS", Operand(None, "2024-01-31")),
            (pd.Timestamp("2024-01-31") - pd.to_datetime(FRAME.day)).dt.days,
        ),
    ],
)
def test_a_plain_form_computes_its_column_and_is_recognised_again(combination, expected):
    step = combination.step("made", TABLE)
    made = Preparation(TABLE).with_step(step).table.column("made")
    assert made.values == pytest.approx(expected.to_numpy(), nan_ok=True)
    assert plain_formula_in(step, TABLE) == combination


@pytest.mark.parametrize("text", ["[a] + [b] + 1", "[a] ^ 2", "[day] + 1", "1 + 2", "ABS([a])"])
def test_a_formula_that_the_plain_form_cannot_hold_stays_a_formula(text):
    assert plain_formula_in(formula_step("made", text, TABLE), TABLE) is None
