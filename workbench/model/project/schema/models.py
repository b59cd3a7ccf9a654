"""What fitting leaves behind: models, curves, draws and weight histories."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from workbench.engine.bagging.draws import BagDraws, Draw
from workbench.engine.boosting.history import History
from workbench.model.problem.problem import Problem
from workbench.model.project.schema.checks import (
    check_curve,
    check_draws,
    check_history,
)
from workbench.model.project.schema.fields import Fields, Pool, Record
from workbench.runtime.answer import Array
from workbench.runtime.encoders.encoder import Feature
from workbench.runtime.nodes import Node, node_from_record, node_to_record


def model_record(model: Node) -> Record:
    """The same form as in an export."""
    return node_to_record(model)


def read_model(record: Record) -> Node:
    return node_from_record(record)


def curve_record(curve: Array) -> Array:
    """A line for each round, with the columns that docs/project-format.md lists."""
    return curve


def read_curve(lines: Array) -> Array:
    check_curve(lines)
    return lines


def draws_record(draws: BagDraws) -> Record:
    return {
        "seed": draws.seed,
        "dataset_rows": draws.rows,
        "rows_per_bag": draws.draw.count,
        "with_replacement": draws.draw.with_replacement,
        "chances": draws.draw.chances,
        "checksum": draws.checksum,
    }


def read_draws(fields: Fields) -> BagDraws:
    rows = fields.get("dataset_rows", Array)
    draw = Draw(
        total=rows.size,
        count=fields.get("rows_per_bag", int),
        with_replacement=fields.get("with_replacement", bool),
        chances=fields.optional("chances", Array),
    )
    draws = BagDraws(
        draw=draw, seed=fields.get("seed", int), rows=rows, checksum=fields.get("checksum", int)
    )
    check_draws(draws)
    return draws


def _rows_of(X: Array, rows: Array) -> Array:
    """Without a copy, where they are all the rows in order."""
    return X if np.array_equal(rows, np.arange(len(X))) else X[rows]


def _problem_with_matrix(history: History, problems: Sequence[Problem]) -> int | None:
    """The position of the one whose dataset has the history's matrix in the history's rows."""
    for position, problem in enumerate(problems):
        X = problem.data.X
        if X.shape[1] != history.X.shape[1] or history.rows.max() >= len(X):
            continue
        own = _rows_of(X, history.rows)
        if own is history.X or np.array_equal(own, history.X, equal_nan=True):
            return position
    return None


def history_record(history: History, problems: Pool[Problem]) -> Record:
    problem = _problem_with_matrix(history, problems.parts)
    return {
        "variant": history.variant,
        "matrix": history.X if problem is None else None,
        "problem": problem,
        "features": [_feature_record(feature) for feature in history.features],
        "targets": history.y,
        "classes": history.classes,
        "dataset_rows": history.rows,
        "weight_sum": history.weight_sum,
        "checkpoint_log_weights": history.log_weights,
        "checkpoint_miss_counts": history.miss_counts,
        "missed_bits": history.missed_bits,
        "learners": [model_record(learner) for learner in history.learners],
        "errors": history.errors,
        "alphas": history.alphas,
    }


def read_history(fields: Fields, problems: Sequence[Problem]) -> History:
    rows = fields.get("dataset_rows", Array)
    problem = fields.optional_pick("problem", problems)
    history = History(
        variant=fields.get("variant", str),
        X=fields.get("matrix", Array) if problem is None else _rows_of(problem.data.X, rows),
        features=tuple(_read_feature(feature) for feature in fields.parts("features")),
        y=fields.get("targets", Array),
        classes=fields.optional("classes", Array),
        rows=rows,
        weight_sum=fields.get("weight_sum", Array),
        log_weights=list(fields.sequence("checkpoint_log_weights", Array)),
        miss_counts=list(fields.sequence("checkpoint_miss_counts", Array)),
        missed_bits=list(fields.sequence("missed_bits", Array)),
        learners=[read_model(learner) for learner in fields.sequence("learners", dict)],
        errors=list(fields.sequence("errors", float)),
        alphas=list(fields.sequence("alphas", float)),
    )
    check_history(history)
    return history


def _feature_record(feature: Feature) -> Record:
    return {
        "name": feature.name,
        "levels": feature.levels,
        "is_date": feature.is_date,
        "column": feature.column,
    }


def _read_feature(fields: Fields) -> Feature:
    is_category = fields.optional("levels", list) is not None
    return Feature(
        name=fields.get("name", str),
        levels=fields.sequence("levels", str) if is_category else None,
        is_date=fields.get("is_date", bool, default=False),
        column=fields.get("column", str, default=""),
    )
