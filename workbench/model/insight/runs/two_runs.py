"""Two runs, compared on the rows that both held out."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from workbench.data.lineage import made_names
from workbench.data.table import Table
from workbench.evaluation.dataset import Dataset
from workbench.evaluation.metric_listing import metric_choices
from workbench.evaluation.metrics import METRICS
from workbench.evaluation.results import scored_rows
from workbench.model.insight.runs.comparison import Recorded, task_of
from workbench.model.insight.runs.pairing import (
    FEWEST_PAIRED,
    Outcome,
    Pair,
    all_classes,
    in_classes,
)
from workbench.model.training.run import Run
from workbench.runtime.answer import Array
from workbench.runtime.errors import counted
from workbench.runtime.reading.levels import level_positions

TEST_BOTH = "To tell which is better, test both on a new file."
OTHER_FOLDS = "Their folds differ, so a row's two answers were learned from different rows."
OTHER_CHECKS = (
    "They were checked in different ways, which alone can move a score: groups and time order "
    f"are stricter than random folds. {TEST_BOTH}"
)
OTHER_TARGET = (
    "They predict different things, so their scores do not compare. "
    "If only a name changed, test both on a new file."
)


def compare_runs(old: Recorded, new: Recorded, leading: str) -> Outcome:
    if old.setup.target != new.setup.target or task_of(old) != task_of(new):
        return _unpaired(old, new, leading, OTHER_TARGET)
    if old.run is None or new.run is None:
        name = new.name if old.run else old.name
        why = f"{name} has given up its models and answers, to save memory."
        return _unpaired(old, new, leading, f"{why} Restore it and train again for an interval.")
    is_same_target = old.rows_digest == new.rows_digest
    if not is_same_target or not _has_same_rows(old.run.problem.table, new.run.problem.table):
        why = "They were scored on different rows or targets, so they cannot be paired."
        return _unpaired(old, new, leading, f"{why} {TEST_BOTH}")
    if (old.setup.group, old.setup.time) != (new.setup.group, new.setup.time):
        return _unpaired(old, new, leading, OTHER_CHECKS)
    pair = _pair(old.run, new.run, old_name=old.name, new_name=new.name)
    if pair is None:
        why = "They held out too few of the same rows to be paired."
        return _unpaired(old, new, leading, f"{why} {TEST_BOTH}")
    return pair.outcome(leading, _notes(old.run, new.run, pair))


def _unpaired(old: Recorded, new: Recorded, leading: str, why: str) -> Outcome:
    """Each with the first metric that it has, from the leading one on."""
    shared = [name for name in metric_choices(new.scores) if name in old.scores]
    name = leading if leading in shared or not shared else shared[0]

    def score_in_words(record: Recorded) -> str:
        own = name if name in record.scores else metric_choices(record.scores)[0]
        metric = METRICS[own]
        return f"{record.name} has {metric.title_in_sentence} {metric.show(record.scores[own])}"

    return Outcome(
        metric=METRICS[name],
        old_score=old.scores.get(name, math.nan),
        new_score=new.scores.get(name, math.nan),
        verdict=f"{score_in_words(new)}, and {score_in_words(old)}. {why}",
    )


def _has_same_rows(old: Table, new: Table) -> bool:
    """Such as a file that was read again with a new column. A sorted target alone may coincide."""
    is_same = [old.digest(name) == new.digest(name) for name in old.by_name if name in new.by_name]
    return old is new or (old.rows == new.rows and 2 * sum(is_same) > len(is_same))


def _answer_positions(run: Run) -> Array:
    """For each table row, its position among the held-out answers, or -1."""
    positions = np.full(run.problem.table.rows, -1)
    positions[run.problem.rows[run.rows]] = np.arange(len(run.rows))
    return positions


def _pair(old: Run, new: Run, *, old_name: str, new_name: str) -> Pair | None:
    problem = new.problem
    old_names = old.problem.class_names
    places = np.array(level_positions(problem.class_names, old_names), dtype=int)
    class_names, places = all_classes(old_names, problem.class_names, places)
    old_y = places[old.y] if class_names else old.y
    in_old = _answer_positions(old)[problem.rows]
    in_new = _answer_positions(new)[problem.rows]
    is_paired = (in_old >= 0) & (in_new >= 0) & (old_y[in_old] == problem.data.y)
    if is_paired.sum() < FEWEST_PAIRED:
        return None
    data = _scored_on(problem.data, is_paired, n_classes=len(class_names))
    rows = scored_rows(data, data.scored_folds)
    return Pair(
        old_name=old_name,
        new_name=new_name,
        old=in_classes(old.result.answer.take(in_old[rows]), len(class_names), places),
        new=in_classes(new.result.answer.take(in_new[rows]), len(class_names)),
        data=data,
        class_names=class_names,
        positive=problem.positive,
        table=problem.prepared_table,
        table_rows=problem.rows[rows],
        target=problem.setup.target,
        made=made_names(problem.setup.steps),
    )


def _scored_on(data: Dataset, is_paired: Array, *, n_classes: int) -> Dataset:
    """The other rows of its scored folds move to a fold that trains, but is never scored."""
    folds = tuple(np.unique(data.fold[is_paired]).tolist())
    is_moved = np.isin(data.fold, folds) & ~is_paired
    fold = np.where(is_moved, data.n_folds, data.fold)
    return replace(data, fold=fold, scored_folds=folds, n_classes=n_classes)


def _notes(old: Run, new: Run, pair: Pair) -> list[str]:
    notes = []
    rows = pair.table_rows
    if len(rows) < max(len(old.rows), len(new.rows)):
        notes.append(
            f"Both are scored on the {counted(len(rows), 'row')} that both held out with the same "
            "actual value, so these scores differ from those in the list of runs."
        )
    before = old.problem.setup
    after = new.problem.setup
    if not np.array_equal(_folds_of(old, rows), _folds_of(new, rows)):
        notes.append(f"{OTHER_FOLDS} Both are scored by the folds of {pair.new_name}.")
    if before.weight != after.weight:
        weighted = f"weighted by '{after.weight}'" if after.weight else "unweighted"
        notes.append(f"Both scores are {weighted}, as those of {pair.new_name} are.")
    if old.design.searched or new.design.searched:
        notes.append("A design that a search chose on these rows is a little flattered by them.")
    return notes


def _folds_of(run: Run, table_rows: Array) -> Array:
    return run.problem.data.fold[run.rows[_answer_positions(run)[table_rows]]]
