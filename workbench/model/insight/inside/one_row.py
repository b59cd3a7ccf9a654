"""What a block answers for one row, beside the truth."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from workbench.evaluation.figures import show_amount
from workbench.model.insight.inside.subject import Subject
from workbench.model.problem.problem import Problem
from workbench.runtime.answer import ABSTAIN, Array
from workbench.runtime.figures import show_decimals


@dataclass(frozen=True, eq=False, kw_only=True)
class RowAnswer:
    row: int  # of the table
    X: Array  # its features, as a matrix of one row
    output: int  # the positive of two classes, the likeliest of more, or 0 for a number
    value: float  # the chance of that class, or the number
    class_name: str  # of `output`; empty for a number
    words: str


def show_value(value: float, *, is_chance: bool) -> str:
    return f"{show_decimals(100 * value, 1)}%" if is_chance else show_amount(value)


def truth_verb(problem: Problem, plain: str = "is") -> str:
    """What comes between a row and its number, so that a rate or a logarithm is named."""
    return f"has {problem.learned_name} =" if problem.data.is_transformed else plain


def row_answer(subject: Subject, rows: Array) -> RowAnswer | None:
    """Of the first of these table rows that is in the dataset."""
    problem = subject.problem
    known = rows[np.isin(rows, problem.rows, kind="table")]
    if not len(known):
        return None
    row = int(known[0])
    position = np.searchsorted(problem.rows, [row])
    X = problem.as_new_rows(position)
    answer = subject.answer(X)
    prediction = answer.predictions[0]
    truth = problem.data.fit_y[position[0]]
    names = problem.class_names
    output = problem.positive if len(names) == 2 else int(answer.values[0].argmax())
    value = float(answer.values[0, output])
    if names:
        says = "gives no answer" if prediction == ABSTAIN else f"answers “{names[prediction]}”"
        chance = f"the chance of “{names[output]}” is {show_value(value, is_chance=True)}"
        words = f"is “{names[truth]}”. {subject.title} {says}: {chance}."
    else:
        actual = f"{truth_verb(problem)} {show_amount(truth)}"
        words = f"{actual}. {subject.title} predicts {show_amount(value)}."
    return RowAnswer(
        row=row,
        X=X,
        output=output,
        value=value,
        class_name=names[output] if names else "",
        words=f"Row {row + 1:,} {words}",
    )
