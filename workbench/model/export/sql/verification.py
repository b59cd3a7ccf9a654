"""Running a query in SQLite, and comparing its answers with the model's."""

from __future__ import annotations

import math
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace

import numpy as np

from workbench.engine.trees.walk import answer_compiled
from workbench.model.export.sql.dialects import DEFAULT_TABLE, DIALECTS
from workbench.model.export.sql.query import Query, SqlRefusal
from workbench.model.export.sql.scoring import Scoring, class_labels, matrix_inputs
from workbench.model.export.sql.statement import write_select
from workbench.model.export.verification import cells_of, rows_to_compare
from workbench.model.problem.problem import Problem
from workbench.runtime.answer import Answer, Array
from workbench.runtime.nodes import Node
from workbench.runtime.nodes.threshold import ThresholdNode
from workbench.runtime.pipeline import features_of

_SQLITE = DIALECTS["sqlite"]
# For another database's query. Its series for EXP and LN make it longer and deeper.
STAND_IN = replace(_SQLITE, most_bytes=3 * _SQLITE.most_bytes, most_stages=400, most_columns=2_000)
MATH_FUNCTIONS: dict[str, Callable[..., float]] = {
    "LN": math.log,
    "SQRT": math.sqrt,
    "POWER": math.pow,
}
RELATIVE_ERROR = 1e-6
ABSOLUTE_ERROR = 1e-8
ROUNDING = 1e-12  # a probability this near to a tie may fall on either side


def verify(scoring: Scoring, model: Node, problem: Problem) -> int:
    """`scoring` is for SQLite. Returns the number of rows that were compared."""
    rows = rows_to_compare(problem)
    cells = cells_of(problem, rows)
    X = problem.data.with_exposure(problem.as_new_rows(rows), rows)
    found = _run(scoring, cells, n_rows=len(rows))
    if _agrees(found, answer_compiled(model, X), model, problem):
        return len(rows)
    if column := _misread_column(problem, scoring, cells, X):
        raise SqlRefusal(
            f"SQL cannot carry the column '{column}': a query reads some of its cells "
            "differently from the model.",
            column=column,
        )
    raise SqlRefusal("In SQLite, the query predicted differently from the trained model.")


def _run(scoring: Scoring, cells: Mapping[str, Sequence[float | str]], n_rows: int) -> Array:
    """The added columns. The table's have plain names here, which SQLite can tell apart."""
    stand_ins = {name: f"column_{at}" for at, name in enumerate(scoring.expectations)}
    select = write_select(scoring.query, scoring.added, table=[DEFAULT_TABLE], stand_ins=stand_ins)
    names = ["line", *stand_ins.values()]
    columns = ([None if cell == "" else cell for cell in cells[name]] for name in stand_ins)
    try:
        with closing(sqlite3.connect(":memory:")) as database:
            _add_missing_math(database)
            database.execute(f"CREATE TABLE {DEFAULT_TABLE} ({', '.join(names)})")
            insert = f"INSERT INTO {DEFAULT_TABLE} VALUES ({', '.join('?' * len(names))})"
            database.executemany(insert, zip(range(n_rows), *columns, strict=True))
            found = database.execute(select).fetchall()
    except sqlite3.Error as error:
        raise SqlRefusal(f"SQLite could not run the query ({error}).") from None
    return np.array(found, dtype=object)[:, len(names) :]


def _add_missing_math(database: sqlite3.Connection) -> None:
    try:
        database.execute("SELECT LN(1)")
    except sqlite3.OperationalError:
        for name, function in MATH_FUNCTIONS.items():
            database.create_function(name, -1, function)


def _are_close(found: Array, expected: Array) -> bool:
    numbers = found.astype(float)  # which makes NaN of None
    return np.allclose(numbers, expected, rtol=RELATIVE_ERROR, atol=ABSOLUTE_ERROR, equal_nan=True)


def _agrees(found: Array, expected: Answer, model: Node, problem: Problem) -> bool:
    if expected.labels is None:
        return _are_close(found, expected.values)
    labels = np.array([*class_labels(problem), None], dtype=object)[expected.labels]
    if isinstance(model, ThresholdNode):
        margins = np.abs(expected.values[:, model.positive] - model.threshold)
    else:
        margins = np.ptp(np.sort(expected.values, axis=1)[:, -2:], axis=1)
    is_right = (found[:, 0] == labels) | (margins < ROUNDING)
    return bool(is_right.all()) and _are_close(found[:, 1:], expected.values)


def _misread_column(
    problem: Problem, scoring: Scoring, cells: Mapping[str, Sequence[float | str]], X: Array
) -> str:
    """The first input whose features differ, if it rests on columns that the query reads."""
    query = Query(STAND_IN)
    read = scoring.expectations.keys()
    inputs = matrix_inputs(query, problem)
    for at, feature in enumerate(features_of(problem.inputs)):
        query.forget_size()
        try:
            alone = Scoring(query, added={"feature": inputs[at].sql})
        except SqlRefusal:  # then the model does not read it
            continue
        is_read = alone.expectations.keys() <= read
        if is_read and not _are_close(_run(alone, cells, n_rows=len(X))[:, 0], X[:, at]):
            return feature.column
    return ""
