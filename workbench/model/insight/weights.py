"""AdaBoost's weights in terms of the user's own rows."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from workbench.data.writing.tables import write_columns
from workbench.engine.boosting.history import History
from workbench.evaluation.dataset import ALL_ROWS
from workbench.evaluation.suspects import Suspects, find_suspects
from workbench.model.problem.problem import Problem
from workbench.model.problem.row_edits import RowEdits
from workbench.runtime.answer import Array

PROBABLY_WRONG = 0.85  # the suspicion from which a label is called wrong


def per_row(history: History, values: Array, rows: int) -> Array:
    """From the history's rows to the dataset's. Inside a bag, copies of a row add up, and rows not drawn have 0."""
    return (
        values
        if len(values) == rows and (np.diff(history.rows) == 1).all()
        else np.bincount(history.rows, values, rows)
    )


def misses_per_row(history: History, values: Array, rows: int) -> Array:
    found = np.zeros(rows, dtype=values.dtype)
    found[history.rows] = values
    return found


def suspects_for(problem: Problem, history: History) -> Suspects:
    data = problem.data
    return find_suspects(
        data, data.training_rows(ALL_ROWS), per_row(history, history.mean_weights(), len(data.y))
    )


def probably_wrong(problem: Problem, suspects: Suspects, rows: Array) -> Array:
    """Those of some dataset rows that are suspect, and have another value that is likelier."""
    is_suspect = suspects.suspicion[rows] >= PROBABLY_WRONG
    return rows[is_suspect & (suspects.likelier[rows] != problem.data.y[rows])]


def write_weights(
    path: str | Path,
    problem: Problem,
    history: History,
    suspects: Suspects | None = None,
    edits: RowEdits | None = None,
) -> None:
    """`edits` may be later than the training."""
    data, rounds = problem.data, len(history)
    rows, suspects = data.training_rows(ALL_ROWS), suspects or suspects_for(problem, history)
    columns = {
        "row": problem.rows + 1,
        "label": problem.show_targets(data.y),
        "mean_weight": per_row(history, history.mean_weights(), len(data.y)),
        "final_weight": per_row(history, history.weights(rounds), len(data.y)),
        "times_missed": misses_per_row(history, history.times_missed(rounds), len(data.y)),
        "suspicion": suspects.suspicion,
    }
    if edits:
        columns["label"] = edits.corrected_table().column(problem.setup.target).texts(problem.rows)
        columns["changed"] = edits.notes(problem.rows)
    write_columns(
        path, list(columns), [values[rows] for values in columns.values()], [problem.table.path]
    )


def heaviest_first(history: History, rows: Array, rounds: int, total_rows: int) -> Array:
    """Some dataset rows by their weight after a round, and by their mean weight where that ties."""
    weights = per_row(history, history.weights(rounds), total_rows)[rows]
    means = per_row(history, history.mean_weights(), total_rows)[rows]
    return rows[np.lexsort((-means, -weights))]


def paths_of(history: History, rows: Array, total_rows: int) -> Array:
    """Rounds + 1 × rows: the weights of some dataset rows from the start to after the last round."""
    return np.array(
        [per_row(history, weights, total_rows)[rows] for weights in history.replay(len(history))]
    )


def write_rounds(
    path: str | Path, problem: Problem, history: History, rows: Sequence[int] | Array
) -> None:
    """A line for every round of each chosen dataset row."""
    chosen, total, rounds = np.asarray(rows), len(problem.data.y), len(history)
    weights = paths_of(history, chosen, total)
    missed = np.array(
        [misses_per_row(history, history.missed(at), total)[chosen] for at in range(rounds)]
    )
    columns = {
        "row": np.repeat(problem.rows[chosen] + 1, rounds),
        "round": np.tile(np.arange(1, rounds + 1), len(chosen)),
        "weight": weights[:-1].T.ravel(),
        "missed": missed.T.ravel().astype(int),
        "weight_after": weights[1:].T.ravel(),
    }
    write_columns(path, list(columns), list(columns.values()), [problem.table.path])
