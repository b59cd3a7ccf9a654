"""What is to be predicted from what: the user's setup, and the dataset that it makes of a table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from workbench.data import limits
from workbench.data.advice import infer_task, note_dominant_row, note_leaks
from workbench.data.preparation import PreparedTable, apply_steps
from workbench.data.table import Column, Table
from workbench.evaluation.dataset import ALL_ROWS, HIDDEN, Dataset, Split, assign_folds
from workbench.evaluation.metrics import metrics_for
from workbench.features.learning import encode_columns, learn_encoder, values_for
from workbench.features.per_split import split_columns
from workbench.features.pipelines import build_pipeline
from workbench.model.problem.tasks import CLASSES, NUMBERS
from workbench.runtime.answer import Array
from workbench.runtime.encoders.encoder import Encoder
from workbench.runtime.errors import UserError, counted, listed
from workbench.runtime.pipeline import Pipeline, features_of
from workbench.runtime.reading.cells import number_text, text_key
from workbench.runtime.reading.levels import level_positions
from workbench.runtime.steps import Step

MOST_FOLDS = 50
POSITIVE_WORDS = ("yes", "y", "true", "1", "positive")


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


def class_position(class_names: list[str], label: object) -> int:
    (at,) = level_positions(class_names, [str(label)])
    if at < 0:
        raise UserError(
            f"'{label}' is not a class of the target. The classes are {listed(class_names, 12)}."
        )
    return at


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


def _classes(
    target: Column, values: Array, setup: Setup, notices: list[str]
) -> tuple[Array, Array, int]:
    """Each class's value, each row's class, and the positive class."""
    distinct, y, counts = np.unique(values, return_inverse=True, return_counts=True)
    if len(distinct) > limits.CLASSES:
        way_out = "Choose another target." if target.is_coded else "Predict it as a number instead."
        raise UserError(
            f"'{target.name}' has {len(distinct):,} different values; the limit is {limits.CLASSES} classes. {way_out}"
        )
    if target.is_coded:
        order = np.argsort([target.show(value) for value in distinct])
        distinct, counts, y = distinct[order], counts[order], np.argsort(order)[y]
    names = [target.show(value) for value in distinct]
    if (
        len(rare := np.flatnonzero(counts < max(setup.folds, 5) + 1))
        and counts.max() > 2 * counts.min()
    ):
        sizes = listed(
            (f"'{names[at]}' ({counted(counts[at], 'row')})" for at in rare), 5, quote=""
        )
        notices.append(
            f"Rare {'class' if len(rare) == 1 else 'classes'}: {sizes}. "
            "With so few rows it can hardly be learned or scored."
        )
    usual = [at for at, name in enumerate(names) if text_key(name) in POSITIVE_WORDS]
    positive = usual[-1] if usual else len(names) - 1 - int(counts[::-1].argmin())
    return (
        distinct,
        y.astype(np.int32),
        class_position(names, setup.positive) if setup.positive else positive,
    )


def _folds(
    table: Table, setup: Setup, rows: Array, strata: Array, notices: list[str]
) -> dict[str, Any]:
    groups = times = None
    if setup.group and setup.time:
        raise UserError("Folds can follow groups or time order, not both. Choose one.")
    if not 1 <= setup.folds <= MOST_FOLDS:
        raise UserError(
            f"The number of folds must be from 2 to {MOST_FOLDS}, or 1 for a single hold-out."
        )
    if setup.group:
        values = table.column(setup.group).floats()[rows]
        groups = np.where(
            np.isnan(values), -1 - np.arange(len(rows)), np.unique(values, return_inverse=True)[1]
        )
    if setup.time:
        if table.column(setup.time).is_coded:
            raise UserError(
                f"'{setup.time}' holds neither dates nor numbers, so it gives no order in time. Choose another."
            )
        times = table.column(setup.time).values[rows]
    wanted = setup.folds if setup.folds > 1 else 5 - (times is not None)
    fold = assign_folds(
        strata, groups=groups, times=times, folds=wanted, hide_test=setup.hide_test, seed=setup.seed
    )
    scored = tuple(range(times is not None, fold.max() + 1))
    if fold.max() < 1:
        what = (
            f"'{setup.group or setup.time}' has too few different values"
            if setup.group or setup.time
            else "There are too few rows"
        )
        raise UserError(f"{what} to hold any out. Choose another way to check.")
    if len(scored) < setup.folds:
        notices.append(
            f"There are only enough rows, groups or dates for {counted(len(scored), 'fold')}."
        )
    if setup.hide_test:
        notices.append(
            f"{counted(int((fold == HIDDEN).sum()), 'row')} are set aside as a final test; no model learns from them."
        )
    return {
        "fold": fold,
        "scored_folds": scored if setup.folds > 1 else scored[-1:],
        "groups": groups,
        "times": times,
    }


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
