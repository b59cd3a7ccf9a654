"""The rows after one round as a table: each one's label, weight, and whether that looks wrong."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum

import numpy as np

from workbench.data.lineage import made_names
from workbench.data.table import Table
from workbench.evaluation.suspects import Suspects
from workbench.model.insight.target import Target
from workbench.model.insight.weights.frame import Frame
from workbench.model.insight.weights.labels import PROBABLY_WRONG
from workbench.model.problem.problem import Problem
from workbench.runtime.answer import Array
from workbench.runtime.figures import show_cell

HARD_WEIGHT = 2.0


class Listed(Enum):
    ALL = "All rows"
    WRONG = "Probably wrong"
    MISSED = "Missed this round"
    SELECTED = "Selected"


RowFilter = Listed | int  # or the position of a class


@dataclass(frozen=True, eq=False, kw_only=True)
class WeightedRows:
    """The methods take a dataset row."""

    frame: Frame
    table: Table
    made_names: frozenset[str]  # of the columns that steps made
    target: Target
    input_names: frozenset[str]
    rows: Array  # table rows
    labels: Array  # class positions or numbers, as trained on
    suspicion: Array  # 0 until the rows have been judged
    likelier: Array | None  # None until then
    heaviest: float
    listed: Array | None  # the dataset rows that pass the filter, unless all do

    def label_text(self, row: int) -> str:
        return self.target.texts(self.labels[[row]])[0]

    def share_of_heaviest(self, row: int) -> float:
        return self.frame.weight[row] / self.heaviest

    def is_suspect(self, row: int) -> bool:
        return self.suspicion[row] >= PROBABLY_WRONG

    def judgement(self, row: int) -> str:
        if self.likelier is None:
            return "…"
        if not self.is_suspect(row):
            return "hard case" if self.frame.boosted[row] >= HARD_WEIGHT else ""
        if self.target.has_classes:
            return f"{self.target.class_names[self.likelier[row]]} is likelier"
        return f"{show_cell(self.likelier[row], digits=4)} is likelier"


def weighted_rows(
    problem: Problem,
    frame: Frame,
    *,
    suspects: Suspects | None,
    row_filter: RowFilter,
    selected: Array,
) -> WeightedRows:
    """`selected` are dataset rows."""
    labels = problem.data.y
    suspicion = suspects.suspicion if suspects else np.zeros(len(labels))
    if row_filter is Listed.ALL:
        listed = None
    elif row_filter is Listed.SELECTED:
        listed = selected
    elif row_filter is Listed.WRONG:
        listed = np.flatnonzero(suspicion >= PROBABLY_WRONG)
    elif row_filter is Listed.MISSED:
        listed = np.flatnonzero(frame.missed)
    else:
        listed = np.flatnonzero(labels == row_filter)
    return WeightedRows(
        frame=frame,
        table=problem.prepared_table,
        made_names=frozenset(made_names(problem.setup.steps)),
        target=Target.of(problem),
        input_names=frozenset(problem.input_names),
        rows=problem.rows,
        labels=labels,
        suspicion=suspicion,
        likelier=suspects.likelier if suspects else None,
        heaviest=float(frame.weight.max()),
        listed=listed,
    )
