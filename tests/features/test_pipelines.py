"""Steps give the same columns in training and in scoring."""

import io
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

from tests.making import mixed_frame, problem_of, table_of
from workbench.data.new_steps import formula_step
from workbench.data.preparation import apply_steps
from workbench.runtime.encoders.encoder import CellRules
from workbench.runtime.errors import UserError
from workbench.runtime.steps import STEPS, ColumnStep, RowStep, steps_from_records, steps_to_records

OPERATIONS = {
    "inverse": lambda cells: 1 / cells,
    "initial": lambda cells: cells.str[0],
    "next week": lambda cells: cells + pd.Timedelta(days=7),
}


@dataclass(frozen=True)
class Apply(ColumnStep):
    kind = "apply"

    operation: str
    to: str

    @property
    def reads(self):
        return (self.to,)

    def compute(self, frame):
        return OPERATIONS[self.operation](frame[self.to])


@dataclass(frozen=True)
class KeepPositive(RowStep):
    kind = "keep_positive"

    column: str

    @property
    def reads(self):
        return (self.column,)

    def keeps(self, frame):
        return frame[self.column].to_numpy() > 0


def test_scoring_makes_the_matrix_of_training_from_the_raw_columns():
    frame = mixed_frame()
    frame.loc[0, ["a", "colour", "day"]] = [0, "", ""]
    steps = (
        Apply(name="1/a", operation="inverse", to="a"),
        Apply(name="a again", operation="inverse", to="1/a"),
        Apply(name="colour", operation="initial", to="colour"),
        Apply(name="due", operation="next week", to="day"),
    )
    problem = problem_of(frame, steps=steps)
    X, notices = problem.pipeline.transform(frame, CellRules())
    np.testing.assert_array_equal(X, problem.data.X)
    assert notices == []
    table = problem.prepared_table
    assert np.isnan(table.column("1/a").values[0])
    assert set(table.column("colour").levels) == {"r", "g", "b", "N"}
    assert table.column("due").values[1] == table.column("day").values[1] + 7
    assert sorted(problem.pipeline.readers) == ["a", "b", "colour", "day"]


def test_a_step_sees_text_that_training_did_not():
    frame = mixed_frame()[["colour", "y"]]
    problem = problem_of(frame, steps=(Apply(name="colour", operation="initial", to="colour"),))
    X, notices = problem.pipeline.transform(pd.DataFrame({"colour": ["red", "rose"]}), CellRules())
    assert X[0] == X[1]
    assert notices == []


def test_scoring_needs_neither_a_filters_column_nor_what_the_target_came_from():
    frame = mixed_frame(classes=0).rename(columns={"y": "speed"})
    steps = (KeepPositive("a"), Apply(name="y", operation="inverse", to="speed"))
    problem = problem_of(frame, steps=steps, roles={"a": "ignored", "speed": "ignored"})
    assert problem.rows.tolist() == np.flatnonzero(frame["a"] > 0).tolist()
    assert problem.data.y == pytest.approx(1 / frame["speed"].to_numpy()[problem.rows])
    X, _ = problem.pipeline.transform(frame[["b", "colour", "day"]], CellRules())
    assert len(X) == len(frame)


def test_a_step_that_lacks_its_column_names_it():
    with pytest.raises(UserError, match="'absent'"):
        problem_of(mixed_frame(), steps=(KeepPositive("absent"),))


def test_steps_come_back_from_their_records(monkeypatch):
    monkeypatch.setitem(STEPS, KeepPositive.kind, KeepPositive)
    records = steps_to_records([KeepPositive("a")])
    assert records == [{"step": "keep_positive", "column": "a"}]
    assert steps_from_records(records) == (KeepPositive("a"),)


def test_a_step_sees_a_known_category_as_training_spelt_it():
    frame = pd.DataFrame(
        {
            "zip": ["00123", "04567", "12345", "00123"] * 5,
            "name": ["a b", "A  B", "a b", "None"] * 5,
            "y": range(20),
        }
    )
    table = table_of(frame)
    steps = (
        formula_step("area", "LEFT([zip], 2)", table),
        formula_step("length", "LEN([name])", table),
    )
    problem = problem_of(frame, steps=steps)
    by_pandas = pd.read_csv(io.StringIO(frame.to_csv(index=False)))
    X, notices = problem.pipeline.transform(by_pandas, CellRules())
    np.testing.assert_array_equal(X, problem.data.X)
    assert notices == []


def test_a_step_sees_an_earlier_steps_text_alike_in_training_and_scoring():
    frame = pd.DataFrame({"name": ["ab cd", "ab", "a  b", "a bc", "#N/A x"] * 4, "y": range(20)})
    table = table_of(frame)
    start = formula_step("start", "LEFT([name], 3 + (LEN([name]) <> 5))", table)
    length = formula_step("length", "LEN([start])", apply_steps(table, [start]).table)
    problem = problem_of(frame, steps=(start, length))
    X, _ = problem.pipeline.transform(frame, CellRules())
    np.testing.assert_array_equal(X, problem.data.X)
