import pytest

from tests.making import mixed_frame, problem_of, table_of
from workbench.data.new_steps import formula_step, merge_step
from workbench.evaluation.dataset import ALL_ROWS
from workbench.model.insight.explain.what_if import encoded_row
from workbench.runtime.pipeline import feature_spans

FRAME = mixed_frame()
TABLE = table_of(FRAME)
STEPS = (
    formula_step("twice", "[a] * 2", TABLE),
    formula_step("later", "[day] + 1", TABLE),
    merge_step("colour", ["red", "blue"], "dark", TABLE),
)
PROBLEM = problem_of(FRAME, steps=STEPS, roles={"a": "ignored"})


def test_a_row_without_edits_is_as_in_training():
    found = encoded_row(PROBLEM, ALL_ROWS, 3, {})
    assert found.X[0] == pytest.approx(PROBLEM.data.X[3], nan_ok=True)


@pytest.mark.parametrize(("edits", "twice"), [({"a": "4"}, 8), ({"a": "4", "twice": "5"}, 5)])
def test_an_edit_flows_through_a_step_unless_its_result_is_typed_over(edits, twice):
    found = encoded_row(PROBLEM, ALL_ROWS, 3, edits)
    assert found.X[0, feature_spans(PROBLEM.inputs)["twice"]] == [twice]
    assert found.made["twice"] == str(twice)


def test_made_dates_and_categories_are_shown_as_text():
    made = encoded_row(PROBLEM, ALL_ROWS, 3, {"day": "2022-02-28", "colour": "dark"}).made
    assert (made["later"], made["colour"]) == ("2022-03-01", "dark")


def test_a_made_number_is_shown_rounded():
    assert encoded_row(PROBLEM, ALL_ROWS, 3, {"a": "0.123456789012"}).made["twice"] == "0.246914"
