"""Whether the parts of an opened project fit together, so that a damaged one is refused before anything uses it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from workbench.data.table import TYPES, Table
from workbench.engine.boosting.history import CHECKPOINT, History
from workbench.evaluation.dataset import Dataset
from workbench.evaluation.fits import LINE
from workbench.evaluation.metrics import metrics_for
from workbench.model.design.design import DEEPEST, MOST_BLOCKS, Block, Design
from workbench.model.problem.problem import Problem
from workbench.model.project.document import Document
from workbench.model.soundness import check_model, require
from workbench.model.training.run import Run
from workbench.runtime.answer import Answer, Array
from workbench.runtime.errors import UserError


def _indices(values: Array, count: int, lowest: int = 0) -> bool:
    return (
        values.ndim == 1
        and values.dtype.kind in "iu"
        and bool(((values >= lowest) & (values < count)).all())
    )


def _table(table: Table) -> None:
    for column in table.columns:
        sound = (
            _indices(column.values, len(column.levels), -1)
            if column.is_coded
            else column.values.dtype == float
        )
        require(sound and column.type in TYPES and column.values.shape == (table.rows,), "a column")


def _block(block: Block) -> None:
    try:
        block.params.update(
            {name: block.spec.param(name).accept(value) for name, value in block.params.items()}
        )
    except UserError as error:
        raise ValueError("a block's parameter") from error
    require(block.spec and block.weight, "a block")


def _design(design: Design) -> None:
    seen = 0
    for seen, _ in enumerate(design.root.walk() if design.root else (), start=1):
        require(seen <= MOST_BLOCKS, "the number of blocks")
    require(not seen or (design.root and design.root.depth() <= DEEPEST), "the design's depth")


def _document(document: Document) -> None:
    table, setup = document.table, document.setup
    if table is not None:
        require(
            {setup.target, setup.group or setup.target, setup.time or setup.target}
            <= set(table.by_name),
            "the target",
        )
        require(
            all(0 <= row < table.rows for row in (*setup.excluded, *dict(setup.corrections))),
            "a row edit",
        )


def _dataset(data: Dataset) -> None:
    require(
        data.X.shape == (len(data.y), len(data.features)) and data.X.dtype == float, "the matrix"
    )
    require(
        _indices(data.y, data.n_classes) if data.n_classes else data.y.ndim == 1,
        "the target's values",
    )
    require(
        _indices(data.fold, 100, -1)
        and all(0 <= fold < data.n_folds for fold in data.scored_folds),
        "the folds",
    )
    require(
        all(
            each is None or each.shape == data.y.shape
            for each in (data.fold, data.groups, data.times)
        ),
        "the folds",
    )


def _problem(problem: Problem) -> None:
    _document(Document(problem.table, problem.setup))
    data = problem.data
    require(
        _indices(problem.rows, problem.table.rows) and len(problem.rows) == len(data.y), "the rows"
    )
    require(
        len(problem.class_names) == data.n_classes
        and 0 <= problem.positive < max(1, data.n_classes),
        "the classes",
    )
    require(problem.pipeline.width == data.X.shape[1], "the inputs")
    require(set(problem.input_names) <= set(problem.prepared_table.by_name), "the inputs")


def _answer(answer: Answer) -> None:
    require(
        answer.values.ndim == 2
        and (answer.scores is None or answer.scores.shape == answer.values.shape),
        "an answer",
    )
    if answer.labels is not None:
        require(
            _indices(answer.labels, answer.values.shape[1], -1)
            and len(answer.labels) == len(answer.values),
            "an answer",
        )


def _history(history: History) -> None:
    rows, rounds = len(history.y), len(history)
    require(
        len(history.missed_bits) == len(history.learners) == len(history.errors) == rounds,
        "a history's rounds",
    )
    require(
        len(history.log_weights) == len(history.miss_counts) == rounds // CHECKPOINT + 1,
        "a history's checkpoints",
    )
    require(
        all(
            a.shape == (rows,)
            for a in (history.rows, history.weight_sum, *history.log_weights, *history.miss_counts)
        ),
        "a history",
    )
    require(
        all(bits.shape == (-(-rows // 8),) for bits in history.missed_bits)
        and len(history.X) == rows,
        "a history",
    )


def _run(run: Run) -> None:
    data = run.problem.data
    for model in (run.model, *run.fold_models):
        check_model(model, data.X.shape[1], data.n_classes)
    require(
        run.design.root and run.design.root.uid in run.results and run.fold_models,
        "a run's results",
    )
    for result in (*run.results.values(), run.baseline):
        require(
            result.answer.values.shape == (len(run.rows), max(1, data.n_classes)), "a result's rows"
        )
        require(
            set(metrics_for(data.n_classes)) <= set(result.scores) & set(result.by_fold),
            "a result's scores",
        )
    require(
        all(_indices(history.rows, len(data.y)) for history in run.histories.values()),
        "a history's rows",
    )
    require(
        all(
            lines.shape[1:] == (LINE,)
            for curves in run.curves.values()
            for lines in curves.values()
        ),
        "a curve",
    )


CHECKS: dict[type, Any] = {
    Table: _table,
    Block: _block,
    Design: _design,
    Document: _document,
    Dataset: _dataset,
    Problem: _problem,
    Answer: _answer,
    History: _history,
    Run: _run,
}


def check_contents(parts: Iterable[object]) -> None:
    """`parts` come innermost first, so each check can rely on those of its own parts."""
    with np.errstate(all="ignore"):
        for part in parts:
            if type(part) in CHECKS:
                CHECKS[type(part)](part)
