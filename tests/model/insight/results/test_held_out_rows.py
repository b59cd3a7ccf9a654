import numpy as np
import pandas as pd
import pytest

from tests.making import LINEAR, mixed_frame, train
from workbench.model.insight.results.held_out_rows import held_out_rows
from workbench.model.problem.row_edits import RowEdits


def test_rows_and_answers_line_up_with_the_table(two_classes):
    run = two_classes
    held_out = held_out_rows(run)
    shown = [held_out.actual.show(value) for value in held_out.actual.values]
    assert shown == run.problem.table.column("y").texts(held_out.rows).tolist()
    assert np.array_equal(held_out.mistakes(), np.flatnonzero(run.result.answer.labels != run.y))
    assert held_out.among(held_out.rows[[9, 4]]).tolist() == [4, 9]
    (chance,) = held_out.further
    assert chance.values == pytest.approx(run.result.answer.values[:, 1])


def test_members_of_a_number_are_doubted_by_their_distance_from_their_mean(number):
    held_out = held_out_rows(number)
    members = np.array([member.values for member in held_out.members])
    (error,) = held_out.further
    assert held_out.doubt.values == pytest.approx(np.abs(members - members.mean(0)).mean(0))
    assert error.values == pytest.approx(np.abs(number.result.answer.predictions - number.y))


def test_a_lone_model_is_doubted_by_its_error():
    run = train(mixed_frame(), LINEAR)
    expected = np.abs(run.result.answer.values[:, 1] - run.y)
    assert held_out_rows(run).doubt.values == pytest.approx(expected)


def test_the_file_has_the_items_in_the_order_given(two_classes, tmp_path):
    problem = two_classes.problem
    held_out = held_out_rows(two_classes)
    items = np.array([7, 2])
    held_out.write(tmp_path / "rows.csv", items, RowEdits(problem.table, problem.setup))
    written = pd.read_csv(tmp_path / "rows.csv")
    assert written.row.tolist() == (held_out.rows[items] + 1).tolist()
    assert written.a.tolist() == mixed_frame().a[held_out.rows[items]].tolist()
    expected = two_classes.result.answer.values[items, 1]
    assert written.probability_yes.to_numpy() == pytest.approx(expected)
