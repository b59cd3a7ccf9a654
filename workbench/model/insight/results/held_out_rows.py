"""Each held-out row, with what the ensemble and its members answered."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from workbench.data.lineage import made_names
from workbench.data.table import Table
from workbench.data.writing.tables import write_rows
from workbench.evaluation.diagnostics import disagreement
from workbench.evaluation.figures import show_amount, show_score
from workbench.model.insight.target import Target, target_of
from workbench.model.problem.row_edits import RowEdits
from workbench.model.training.run import Run
from workbench.runtime.answer import Array


@dataclass(frozen=True, eq=False)
class Figures:
    """A value for each held-out row, and how to show one."""

    title: str
    values: Array
    show: Callable[..., str]
    are_numbers: bool = True  # and not class positions


@dataclass(frozen=True, eq=False, kw_only=True)
class HeldOutRows:
    """An item is a position in `rows`."""

    table: Table
    made_names: frozenset[str]  # of the columns that steps made
    target: Target
    rows: Array  # table rows
    actual: Figures
    predicted: Figures
    doubt: Figures  # the members' disagreement, or else the error
    further: list[Figures]  # a number's error, or the chance of the positive class
    members: list[Figures]
    probabilities: Array  # rows × classes

    def is_wrong_class(self, answers: Figures, item: int) -> bool:
        return self.target.has_classes and answers.values[item] != self.actual.values[item]

    def mistakes(self) -> Array:
        """The items that got another class than their own, or none."""
        return np.flatnonzero(self.predicted.values != self.actual.values)

    def among(self, table_rows: Array) -> Array:
        """The items of those table rows."""
        return np.flatnonzero(np.isin(self.rows, table_rows, kind="table"))

    def write(self, path: Path, items: Array, edits: RowEdits) -> None:
        """The table's own cells, then the answers. `edits` may be later than the training."""
        rows = self.rows[items]
        columns = {
            "row": rows + 1,
            "prediction": self.target.texts(self.predicted.values[items]),
            self.doubt.title.lower(): self.doubt.values[items],
        }
        for position, name in enumerate(self.target.class_names):
            columns[f"probability_{name}"] = self.probabilities[items, position]
        for member in self.members:
            columns[member.title] = self.target.texts(member.values[items])
        if edits:
            columns["changed"] = edits.notes(rows)
        write_rows(path, edits.corrected_table(), rows, columns)


def _answers(title: str, values: Array, target: Target) -> Figures:
    if not target.has_classes:
        return Figures(title, values, show_amount)
    names = [*target.class_names, ""]  # an abstention is -1
    return Figures(title, values, names.__getitem__, are_numbers=False)


def _errors(run: Run) -> Figures:
    answer = run.result.answer
    y = run.y
    if answer.labels is None:
        return Figures("Error", np.abs(answer.predictions - y), show_amount)
    chance_of_actual = answer.values[np.arange(len(y)), y]
    return Figures("Error", 1 - chance_of_actual, show_score)


def _disagreements(run: Run, target: Target) -> Figures:
    answers = [run.results[member.uid].answer for member in run.members]
    show = show_score if target.has_classes else show_amount
    return Figures("Disagreement", disagreement(answers), show)


def held_out_rows(run: Run) -> HeldOutRows:
    target = target_of(run)
    answer = run.result.answer
    can_disagree = len(run.members) > 1
    further = []
    if can_disagree and not target.has_classes:
        further.append(_errors(run))
    if len(target.class_names) == 2:
        chance = answer.values[:, target.positive]
        further.append(Figures(f"Chance of {target.positive_name}", chance, "{:.1%}".format))
    members = [
        _answers(run.titles[member.uid], run.results[member.uid].answer.predictions, target)
        for member in run.members
    ]
    return HeldOutRows(
        table=run.problem.prepared_table,
        made_names=frozenset(made_names(run.problem.setup.steps)),
        target=target,
        rows=run.problem.rows[run.rows],
        actual=_answers("Actual", run.y, target),
        predicted=_answers("Predicted", answer.predictions, target),
        doubt=_disagreements(run, target) if can_disagree else _errors(run),
        further=further,
        members=members,
        probabilities=answer.values,
    )
