"""What is to be predicted from what: the user's setup, and the dataset that it makes of a table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from workbench.data.advice import infer_task, note_dominant_row, note_leaks
from workbench.data.preparation import PreparedTable, apply_steps
from workbench.data.table import Column, Table
from workbench.evaluation.dataset import ALL_ROWS, Dataset, Split
from workbench.evaluation.metrics import metrics_for
from workbench.features.learning import encode_columns, learn_encoder, values_for
from workbench.features.per_split import split_columns
from workbench.features.pipelines import build_pipeline
from workbench.model.problem.classes import _classes
from workbench.model.problem.folds import _folds
from workbench.model.problem.tasks import CLASSES, NUMBERS
from workbench.runtime.answer import Array
from workbench.runtime.encoders.encoder import Encoder
from workbench.runtime.errors import UserError, counted, listed
from workbench.runtime.pipeline import Pipeline, features_of
from workbench.runtime.reading.cells import number_text, text_key
from workbench.runtime.steps import Step


@dataclass(frozen=True)
class Setup:
    target: str = ""
    task: str | None = None  # None infers it
    roles: dict[str, str] = field(
        default_factory=dict
    )  # "input" or "ignored", where the user overrode the reader
    folds: int = 5  # 1 is a single hold-out of a fifth
    group: str | None = None
    time: str | None = None
    hide_test: bool = False
    seed: int = 0
    positive: str | None = None
    metric: str | None = None
    sample_rows: int | None = None
    excluded: tuple[int, ...] = ()  # table rows, from 0
    corrections: tuple[
        tuple[int, float], ...
    ] = ()  # (table row, the target column's new value or code)
    steps: tuple[Step, ...] = ()

    def is_input(self, column: Column) -> bool:
        if column.name in (self.target, self.group):
            return False
        return self.roles.get(column.name, "ignored" if column.why_ignored else "input") == "input"

    def for_training(self) -> Setup:
        """Without the choice that only changes how results are shown."""
        return replace(self, metric=None)


@dataclass(frozen=True, eq=False)
class Problem:
    table: Table  # as it was read, before the steps
    setup: Setup
    data: Dataset
    rows: Array  # the table row of each dataset row
    class_values: Array  # the target column's value or code for each class
    positive: int
    inputs: tuple[Encoder, ...]  # as fitted for the final model
    notices: tuple[str, ...]
    leak: str = ""  # the notice, if an input gives the target away

    @property
    def task(self) -> str:
        return CLASSES if self.data.n_classes else NUMBERS

    @cached_property
    def prepared_table(self) -> Table:
        """With the columns that the steps make. The target and the inputs are columns of this."""
        return apply_steps(self.table, self.setup.steps).table

    @property
    def target(self) -> Column:
        return self.prepared_table.column(self.setup.target)

    @property
    def input_names(self) -> list[str]:
        return [encoder.name for encoder in self.inputs]

    @cached_property
    def pipeline(self) -> Pipeline:
        """From raw columns to the matrix of the final model."""
        return build_pipeline(self.table, self.setup.steps, self.inputs)

    def pipeline_for(self, split: Split) -> Pipeline:
        """From raw columns to the matrix of a model that was fitted on `split`."""
        return replace(self.pipeline, inputs=_fitted_inputs(self.inputs, self.data, split))

    def as_new_rows(self, dataset_rows: Array) -> Array:
        """The matrix that scoring would give for these rows.

        It differs from `data.X` where an encoder is fitted per split, since in training no row is
        encoded by a copy that has seen it.
        """
        X = self.data.X[dataset_rows]
        for column in self.data.split_columns:
            texts = column.column.texts(dataset_rows)
            X[:, column.span] = np.column_stack(column.encoder.encode(texts))
        return X

    def input_values(self, encoder: Encoder, rows: Array) -> Array:
        """An input's values in some table rows, ready for `encoder.encode`."""
        column = self.prepared_table.column(encoder.name)
        return values_for(encoder, replace(column, values=column.values[rows]))

    @property
    def class_names(self) -> list[str]:
        return [self.target.show(value) for value in self.class_values]

    def labels(self) -> list[Any]:
        """The classes as pandas would read them from the user's file."""
        if not self.target.is_coded:
            values = self.class_values.tolist()
            return (
                values if any(value % 1 for value in values) else [int(value) for value in values]
            )
        keys = [text_key(name) for name in self.class_names]
        return (
            [key == "true" for key in keys] if set(keys) == {"true", "false"} else self.class_names
        )

    def show_targets(self, y: Array) -> Array:
        """Class positions or numbers as text. An abstention is empty."""
        if self.data.n_classes:
            return np.array([*self.class_names, ""], dtype=object)[y]
        return np.array([number_text(float(f"{value:.10g}")) for value in y.tolist()], dtype=object)

    def leading_metric(self, chosen: str | None) -> str:
        fitting = metrics_for(self.data.n_classes)
        return chosen if chosen in fitting else fitting[0]


def _fitted_inputs(inputs: Sequence[Encoder], data: Dataset, split: Split) -> tuple[Encoder, ...]:
    fitted = {encoder.name: encoder for encoder in data.split_encoders(split)}
    return tuple(fitted.get(encoder.name, encoder) for encoder in inputs)


def _select_rows(column: Column, rows: Array) -> Column:
    if len(rows) == len(column.values):
        return column
    return replace(column, values=column.values[rows])


def _usable_rows(prepared: PreparedTable, setup: Setup, values: Array, notices: list[str]) -> Array:
    table = prepared.table
    usable = prepared.is_kept.copy()
    needed = {setup.target: np.isnan(values)} | (
        {setup.time: table.column(setup.time).gaps()} if setup.time else {}
    )
    for name, gaps in needed.items():
        if len(blank := np.flatnonzero(gaps & prepared.is_kept) + 1):
            subject = counted(len(blank), "row has", "rows have")
            notices.append(
                f"{subject} a blank '{name}' (row {listed(blank, quote='')}): left out of training, but scorable."
            )
            usable[blank - 1] = False
    usable[list(setup.excluded)] = False
    if setup.excluded or setup.corrections:
        notices.append(
            f"Rows were changed by hand: {len(setup.excluded):,} excluded and {len(setup.corrections):,} relabelled. "
            "Scores are measured on the changed rows, so they may look better than new data will."
        )
    rows = np.flatnonzero(usable)
    if setup.sample_rows and setup.sample_rows < len(rows):
        notices.append(
            f"Only a random sample of {setup.sample_rows:,} of the {len(rows):,} rows is used."
        )
        rows = np.sort(
            np.random.default_rng(setup.seed).choice(rows, setup.sample_rows, replace=False)
        )
    return rows


def build_problem(table: Table, setup: Setup) -> Problem:
    prepared = apply_steps(table, setup.steps)
    target, notices = prepared.table.column(setup.target), list[str]()
    task = setup.task or infer_task(target)
    if target.type == "date" or (task == NUMBERS and target.is_coded):
        what = "dates" if target.type == "date" else f"words such as {listed(target.levels[:2])}"
        raise UserError(
            f"'{target.name}' holds {what}, which cannot be predicted as a number. Change its type or the target."
        )
    values = target.floats().copy()
    for row, value in setup.corrections:
        values[row] = value
    rows = _usable_rows(prepared, setup, values, notices)
    values = values[rows]
    if not len(rows) or values.min() == values.max():
        what = f"only one value, '{target.show(values[0])}'" if len(rows) else "no values"
        raise UserError(
            f"'{target.name}' has {what}, so there is nothing to learn. Choose another target."
        )
    class_values, y, positive = (
        _classes(target, values, setup, notices) if task == CLASSES else (np.empty(0), values, 0)
    )
    if setup.task is None and not target.is_coded and len(class_values) > 2:
        notices.append(
            f"'{target.name}' has {len(class_values)} whole values, taken as classes. If they are amounts, "
            "predict a number."
        )
    if task == NUMBERS:
        notices += note_dominant_row(target, rows, y)
    columns = [column for column in prepared.table.columns if setup.is_input(column)]
    if not columns:
        raise UserError(
            f"No column is left to predict '{target.name}' from. Make at least one an input."
        )
    selected = [_select_rows(column, rows) for column in columns]
    inputs = [learn_encoder(column) for column in selected]
    strata = y if len(class_values) else np.zeros(len(y))
    data = Dataset(
        X=encode_columns(inputs, selected),
        y=y,
        n_classes=len(class_values),
        features=features_of(inputs),
        seed=setup.seed,
        split_columns=split_columns(inputs, selected),
        **_folds(prepared.table, setup, rows, strata, notices),
    )
    if data.split_columns:
        data = data.refitted(ALL_ROWS)
    leaks = note_leaks(columns, target.name, rows, y, data.n_classes)
    return Problem(
        table,
        setup,
        data,
        rows,
        class_values,
        positive,
        _fitted_inputs(inputs, data, ALL_ROWS),
        (*notices, *leaks),
        "".join(leaks),
    )
