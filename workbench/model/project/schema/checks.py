"""Whether a project's parts fit together, so that a damaged one is refused before it is used."""

from __future__ import annotations

import math
from collections.abc import Sequence

from workbench.data.lineage import made_names
from workbench.data.table import TYPES, Table
from workbench.engine.bagging.draws import BagDraws
from workbench.engine.boosting.history import CHECKPOINT, History
from workbench.engine.core.limits import most_rows_per_bag
from workbench.evaluation.curves import CurveColumn
from workbench.evaluation.dataset import HIDDEN, Dataset
from workbench.model.problem.problem import Problem
from workbench.model.problem.setup import Setup
from workbench.model.soundness import check_model, require
from workbench.model.training.run import Run
from workbench.runtime.answer import ABSTAIN, Answer, Array

GAP_CODE = -1
FOLDS_BELOW = 100  # well past any that a setup allows


def _are_indices(values: Array, *, below: int, lowest: int = 0) -> bool:
    if values.ndim != 1 or values.dtype.kind not in "iu":
        return False
    return bool(((values >= lowest) & (values < below)).all())


def check_table(table: Table) -> None:
    require(table.columns, "a table's columns")
    for column in table.columns:
        values = column.values
        require(column.type in TYPES and values.shape == (table.rows,), "a column")
        if column.is_coded:
            require(_are_indices(values, below=len(column.levels), lowest=GAP_CODE), "a category")
        else:
            require(values.dtype == float, "a column of numbers")


def check_setup(setup: Setup, table: Table) -> None:
    columns = {*table.by_name, *made_names(setup.steps)}
    require(setup.target in columns, "the target")
    for name in (setup.group, setup.time):
        require(not name or name in columns, "the column of groups or times")
    for name in (setup.weight, setup.exposure):
        require(not name or name in columns, "the column of weights or exposure")
    edited_rows = [*setup.excluded, *dict(setup.corrections)]
    require(all(0 <= row < table.rows for row in edited_rows), "a row edit")


def _check_dataset(data: Dataset) -> None:
    require(data.y.ndim == 1, "the target's values")
    require(not data.n_classes or _are_indices(data.y, below=data.n_classes), "the classes")
    require(data.X.shape == (len(data.y), len(data.features)), "the matrix")
    require(data.X.dtype == float, "the matrix")
    require(_are_indices(data.fold, below=FOLDS_BELOW, lowest=HIDDEN), "the folds")
    require(all(0 <= fold < data.n_folds for fold in data.scored_folds), "the scored folds")
    for by_row in (data.fold, data.groups, data.times):
        require(by_row is None or by_row.shape == data.y.shape, "the folds")
    for amounts in (data.weights, data.exposure):
        if amounts is not None:
            require(amounts.shape == data.y.shape and (amounts > 0).all(), "weights or exposure")
    if data.log_shift is not None:
        require((data.y + data.log_shift > 0).all(), "the logarithm's shift")


def check_problem(problem: Problem) -> None:
    """Its setup has been checked already, before its steps were applied."""
    data = problem.data
    table = problem.table
    _check_dataset(data)
    require(_are_indices(problem.rows, below=table.rows), "the rows")
    require(len(problem.rows) == len(data.y), "the rows")
    require(len(problem.class_names) == data.n_classes, "the classes")
    require(0 <= problem.positive < max(1, data.n_classes), "the positive class")
    require(set(problem.input_names) <= set(problem.prepared_table.by_name), "the inputs")


def check_answer(answer: Answer) -> None:
    require(answer.values.ndim == 2, "an answer")
    require(answer.scores is None or answer.scores.shape == answer.values.shape, "raw scores")
    if answer.labels is not None:
        n_rows, n_classes = answer.values.shape
        require(_are_indices(answer.labels, below=n_classes, lowest=ABSTAIN), "the labels")
        require(len(answer.labels) == n_rows, "the labels")


def check_held_out_answer(answer: Answer, data: Dataset, folds: Sequence[int]) -> None:
    n_rows = sum(len(data.rows_of(fold)) for fold in folds)
    require(folds and answer.values.shape == (n_rows, max(1, data.n_classes)), "a result's rows")
    require((answer.labels is None) == (not data.n_classes), "a result's labels")


def check_curve(lines: Array) -> None:
    require(lines.shape[1:] == (len(CurveColumn),), "a curve")


def check_draws(draws: BagDraws) -> None:
    draw = draws.draw
    most = draw.total
    if draw.with_replacement:
        most = most_rows_per_bag(FOLDS_BELOW * draw.total, 1)
    require(draws.seed >= 0 and 0 < draw.count <= most, "a bag's size")
    require(draw.chances is None or draw.chances.shape == (draw.total,), "a bag's chances")


def check_history(history: History) -> None:
    n_rows = len(history.y)
    n_rounds = len(history)
    for by_round in (history.missed_bits, history.learners, history.errors):
        require(len(by_round) == n_rounds, "a history's rounds")
    for checkpoints in (history.log_weights, history.miss_counts):
        require(len(checkpoints) == n_rounds // CHECKPOINT + 1, "a history's checkpoints")
    for by_row in (history.rows, history.weight_sum, *history.log_weights, *history.miss_counts):
        require(by_row.shape == (n_rows,), "a history's rows")
    require(len(history.X) == n_rows, "a history's matrix")
    n_bytes = math.ceil(n_rows / 8)
    require(all(bits.shape == (n_bytes,) for bits in history.missed_bits), "a history's misses")


def check_run(run: Run) -> None:
    data = run.problem.data
    root = run.design.root
    require(root is not None and root.uid in run.results, "a run's results")
    require(len(run.fold_models) <= len(run.folds), "a run's fold models")
    width = data.with_exposure(data.X[:1], slice(1)).shape[1]
    for model in (run.model, *run.fold_models):
        check_model(model, width, data.n_classes)
    for history in run.histories.values():
        require(_are_indices(history.rows, below=len(data.y)), "a history's rows")
    for draws in run.draws.values():
        require(_are_indices(draws.rows, below=len(data.y)), "a bag's rows")
