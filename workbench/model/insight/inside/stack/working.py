"""One row, worked through a stack's final model."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from workbench.model.insight.inside.one_row import RowAnswer, row_answer
from workbench.model.insight.inside.stack.leaning import pushes
from workbench.model.insight.inside.stack.reading import StackReading, inputs_for
from workbench.runtime.answer import Array


@dataclass(frozen=True, eq=False, kw_only=True)
class StackedRow:
    """`start`, `adds` and `rest` sum to `total`.

    With a formula they are its terms, and `total` is its score. Without one, `start` is the mean
    answer, the others are Shapley values, and `total` is `value`.
    """

    answer: RowAnswer
    is_chosen: bool  # by the user; else it is the row that the members dispute most
    skips_selection: bool  # none of the selected rows is in the dataset
    says: Array  # for each member, as is `adds`
    adds: Array
    start: float
    rest: float  # of passed columns and, in a formula, of what is said of the other classes
    total: float
    value: float  # the number, or the chance of the class on show


def stacked_row(reading: StackReading, rows: Array) -> StackedRow:
    """Of the first of these table rows that is in the dataset, or else of a disputed one."""
    subject = reading.subject
    output = reading.output
    chosen = row_answer(subject, rows)
    answer = chosen or row_answer(subject, np.array([reading.most_disputed_row]))
    assert answer is not None
    inputs = inputs_for(subject, answer.X)
    says = np.array([each.values[0, output] for each in inputs.answers])
    value = float(inputs.final_values(inputs.matrix)[0, output])
    formula = reading.formula
    if formula is not None:
        start = formula.constant
        adds = formula.weights * says
        total = float(formula.score(inputs.matrix)[0])
    else:
        moves = pushes(reading.inputs, inputs.matrix[0], output)
        start = value - moves.sum()
        adds = moves[: len(says)]
        total = value
    return StackedRow(
        answer=answer,
        is_chosen=chosen is not None,
        skips_selection=chosen is None and len(rows) > 0,
        says=says,
        adds=adds,
        start=start,
        rest=total - start - adds.sum(),
        total=total,
        value=value,
    )
