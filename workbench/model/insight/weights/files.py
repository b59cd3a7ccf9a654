"""AdaBoost's weights as tables to save. Here the weights of a round sum to 1."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from workbench.data.writing.tables import write_columns
from workbench.engine.boosting.history import History
from workbench.evaluation.dataset import ALL_ROWS
from workbench.evaluation.suspects import Suspects
from workbench.model.insight.weights.labels import suspects_for
from workbench.model.insight.weights.rows import misses_per_row, paths_of, per_row
from workbench.model.problem.problem import Problem
from workbench.model.problem.row_edits import RowEdits
from workbench.runtime.answer import Array


def _write(path: str | Path, columns: dict[str, Array], problem: Problem) -> None:
    protected = [problem.table.path]
    write_columns(path, list(columns), list(columns.values()), protected)


def write_weights(
    path: str | Path,
    problem: Problem,
    history: History,
    *,
    suspects: Suspects | None = None,
    edits: RowEdits | None = None,
) -> None:
    """A line for each row that was trained on. `edits` may be later than the training."""
    data = problem.data
    rounds = len(history)
    row_count = len(data.y)
    if suspects is None:
        suspects = suspects_for(problem, history)
    columns = {
        "row": problem.rows + 1,
        "label": problem.show_targets(data.y),
        "mean_weight": per_row(history, history.mean_weights(), row_count),
        "final_weight": per_row(history, history.weights(rounds), row_count),
        "times_missed": misses_per_row(history, history.times_missed(rounds), row_count),
        "suspicion": suspects.suspicion,
    }
    if edits:
        columns["label"] = edits.corrected_table().column(problem.setup.target).texts(problem.rows)
        columns["changed"] = edits.notes(problem.rows)
    trained_on = data.training_rows(ALL_ROWS)
    _write(path, {name: values[trained_on] for name, values in columns.items()}, problem)


def write_rounds(path: str | Path, problem: Problem, history: History, rows: Array) -> None:
    """A line for every round of each of some dataset rows."""
    rounds = len(history)
    row_count = len(problem.rows)
    weights = paths_of(history, rows, row_count)
    missed = [
        misses_per_row(history, history.missed(index), row_count)[rows] for index in range(rounds)
    ]
    columns = {
        "row": np.repeat(problem.rows[rows] + 1, rounds),
        "round": np.tile(np.arange(1, rounds + 1), len(rows)),
        "weight": weights[:-1].T.ravel(),
        "missed": np.transpose(missed).ravel().astype(int),
        "weight_after": weights[1:].T.ravel(),
    }
    _write(path, columns, problem)
