"""A run's input columns, as the user knows them."""

from __future__ import annotations

from dataclasses import dataclass

from workbench.data.lineage import lineage_of, made_names
from workbench.data.table import Column
from workbench.model.training.run import Run


@dataclass(frozen=True, kw_only=True)
class Inputs:
    columns: dict[str, Column]  # by name, in the table's order
    sources: list[Column]  # no inputs themselves, but the exposure, or what steps read
    made: frozenset[str]  # the names of the columns that steps make
    row_count: int  # of the table: a row can be explained even if it was not trained on
    first_trained_row: int


def inputs_of(run: Run) -> Inputs:
    problem = run.problem
    exposure = [] if problem.exposure is None else [problem.exposure]
    needed = [*problem.input_names, *(column.name for column in exposure)]
    behind_inputs = {
        source for name in needed for source in lineage_of(name, problem.setup.steps).sources
    }
    made = frozenset(made_names(problem.setup.steps))
    sources = behind_inputs - set(needed) - made
    return Inputs(
        columns={name: problem.prepared_table.column(name) for name in problem.input_names},
        sources=[
            *exposure,
            *(column for column in problem.table.columns if column.name in sources),
        ],
        made=made,
        row_count=problem.table.rows,
        first_trained_row=int(problem.rows[0]),
    )
