"""Labels that are probably wrong, and correcting them."""

from __future__ import annotations

from typing import NamedTuple

from workbench.engine.boosting.history import History
from workbench.evaluation.dataset import ALL_ROWS
from workbench.evaluation.suspects import Suspects, find_suspects
from workbench.model.insight.weights.rows import per_row
from workbench.model.problem.problem import Problem
from workbench.model.problem.row_edits import RowEdits
from workbench.runtime.answer import Array

PROBABLY_WRONG = 0.85  # the suspicion from which a label is called wrong

Corrections = tuple[tuple[int, float], ...]  # as in `Setup`


class Relabelling(NamedTuple):
    corrections: Corrections  # all of them, the earlier ones included
    changed: int  # how many labels differ from before


def suspects_for(problem: Problem, history: History) -> Suspects:
    data = problem.data
    mean_weights = per_row(history, history.mean_weights(), len(data.y))
    return find_suspects(data, data.training_rows(ALL_ROWS), mean_weights)


def probably_wrong(problem: Problem, suspects: Suspects, rows: Array, edits: RowEdits) -> Array:
    """Those of some dataset rows that are suspect, and have another value that is likelier.

    A row that the user has already ruled on is not suspect.
    """
    is_suspect = suspects.suspicion[rows] >= PROBABLY_WRONG
    has_likelier = suspects.likelier[rows] != problem.data.y[rows]
    wrong = rows[is_suspect & has_likelier]
    return wrong[~edits.touched(problem.rows[wrong])]


def relabelled(problem: Problem, earlier: Corrections, rows: Array, y: Array) -> Relabelling:
    """`y` are the new class positions or numbers of some dataset rows.

    A row that gets its label in the file back is no longer corrected.
    """
    values = problem.class_values[y] if problem.data.n_classes else y
    in_file = problem.target.values
    corrections = dict(earlier)
    changed = 0
    for row, value in zip(problem.rows[rows].tolist(), values.tolist(), strict=True):
        before = corrections.pop(row, in_file[row])
        if value != before:
            changed += 1
        if value != in_file[row]:
            corrections[row] = value
    return Relabelling(corrections=tuple(sorted(corrections.items())), changed=changed)
