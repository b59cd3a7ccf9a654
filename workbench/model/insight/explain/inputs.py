"""A run's input columns, as the user knows them."""

from __future__ import annotations

from dataclasses import dataclass

from workbench.data.table import Column
from workbench.model.training.run import Run


@dataclass(frozen=True, kw_only=True)
class Inputs:
    columns: dict[str, Column]  # by name, in the table's order
    row_count: int  # of the table: a row can be explained even if it was not trained on
    first_trained_row: int


def inputs_of(run: Run) -> Inputs:
    problem = run.problem
    return Inputs(
        columns={name: problem.prepared_table.column(name) for name in problem.input_names},
        row_count=problem.table.rows,
        first_trained_row=int(problem.rows[0]),
    )
