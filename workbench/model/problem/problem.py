"""What is to be predicted from what: the user's setup, and the dataset that it makes of a table."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.data.advice import infer_task, note_dominant_row, note_leaks
from workbench.data.preparation import PreparedTable, apply_steps
from workbench.data.table import Column, Table
from workbench.evaluation.dataset import ALL_ROWS, HIDDEN, Dataset, Split
from workbench.evaluation.metrics import metric_choices, pinball_name, quantile_of, scored_metrics
from workbench.features.category_pairs import with_pairs
from workbench.features.learning import encode_columns, learn_encoder, select_rows, values_for
from workbench.features.per_split import split_columns
from workbench.features.pipelines import build_pipeline
from workbench.features.split_learner import TargetOutline
from workbench.model.problem.classes import (
    find_classes,
    positive_class,
    rare_class_notices,
    unknown_class_notices,
)
from workbench.model.problem.counts import are_counts
from workbench.model.problem.directions import (
    Directions,
    calendar_notices,
    check_steps,
    find_directions,
    promise_in_words,
    require_orderable,
    without_calendar,
)
from workbench.model.problem.folds import choose_folds
from workbench.model.problem.target_scale import (
    choose_log_shift,
    learned_name,
    require_not_negative,
    require_numbers,
    scale_notices,
)
from workbench.model.problem.target_steps import (
    given_away_by,
    made_target_notices,
    refuse_reading_target,
    target_filter_notices,
)
from workbench.model.problem.tasks import CLASSES, NUMBERS
from workbench.model.problem.weighting import Weighting, find_weighting
from workbench.runtime.answer import Array
from workbench.runtime.encoders.encoder import Encoder
from workbench.runtime.errors import UserError, counted, listed
from workbench.runtime.pipeline import Pipeline, features_of, fill_pairs, paired_names
from workbench.runtime.reading.cells import number_text, text_key
from workbench.runtime.steps import Step


@dataclass(frozen=True)
class Setup:
    """The user's choices about a table. Rows are the table's, counted from 0."""

    target: str = ""
    task: str | None = None  # None infers it
    # "input" or "ignored", for the columns where the user overrode the reader.
    roles: dict[str, str] = field(default_factory=dict)
    folds: int = 5  # 1 is a single hold-out of a fifth
    group: str | None = None
    time: str | None = None
    hide_test: bool = False
    seed: int = 0
    positive: str | None = None
    metric: str | None = None
    sample_rows: int | None = None
    excluded: tuple[int, ...] = ()
    corrections: tuple[tuple[int, float], ...] = ()  # a row, and its target's new value or code
    steps: tuple[Step, ...] = ()
    weight: str | None = None  # the column of row weights
    exposure: str | None = None  # the target is a count or amount per that much of this column
    log_target: bool = False
    rising: tuple[str, ...] = ()  # inputs with which the prediction never falls
    falling: tuple[str, ...] = ()

    def is_input(self, column: Column) -> bool:
        if column.name in (self.target, self.group, self.weight, self.exposure):
            return False
        if column.name in self.roles:
            return self.roles[column.name] == "input"
        return not column.why_ignored and column.name not in self.giving_target_away

    @cached_property
    def giving_target_away(self) -> frozenset[str]:
        """Columns that are no inputs unless `roles` says so, for how steps make the target."""
        return given_away_by(self.target, self.steps)

    def task_of(self, target: Column) -> str:
        """As chosen, or else inferred. With an exposure, counts of 0 and 1 are no classes."""
        if self.task:
            return self.task
        if self.exposure and not target.is_coded:
            return NUMBERS
        task = infer_task(target)
        if self.log_target and task == CLASSES and not target.is_coded:
            return NUMBERS if len(np.unique(target.values[~target.gaps()])) > 2 else CLASSES
        return task

    def for_training(self) -> Setup:
        """Without the metric, which leaves the dataset as it is. See `Problem.with_metric`."""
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
    def exposure(self) -> Column | None:
        return self.prepared_table.column(self.setup.exposure) if self.setup.exposure else None

    @property
    def learned_name(self) -> str:
        """Of `data.fit_y`: the target's, or such as "ln(price)" or "claims per year"."""
        exposure = None if self.exposure is None else self.exposure.name
        return learned_name(self.setup.target, exposure=exposure, log_shift=self.data.log_shift)

    @property
    def class_names(self) -> list[str]:
        return [self.target.as_written(value) for value in self.class_values]

    def labels(self) -> Sequence[str | float]:
        """The classes as pandas would read them from the user's file."""
        if not self.target.is_coded and not self.target.unit:
            values = self.class_values.tolist()
            are_whole = all(value % 1 == 0 for value in values)
            return [int(value) for value in values] if are_whole else values
        keys = [text_key(name) for name in self.class_names]
        if set(keys) == {"true", "false"}:
            return [key == "true" for key in keys]
        return self.class_names

    def show_targets(self, y: Array) -> Array:
        """Class positions or numbers as text. An abstention is empty."""
        if self.data.n_classes:
            return np.array([*self.class_names, ""], dtype=object)[y]
        rounded = (float(f"{value:.10g}") for value in y.tolist())
        return np.array([number_text(value) for value in rounded], dtype=object)

    def with_metric(self, metric: str | None) -> Problem:
        """The same dataset, for a design to learn and be judged by that metric."""
        if metric == self.setup.metric:
            return self
        twin = copy.copy(self)  # unlike `replace`, it keeps what has been worked out
        object.__setattr__(twin, "setup", replace(self.setup, metric=metric))
        return twin

    def leading_metric(self, chosen: str | None, quantile: float | None = None) -> str:
        """`chosen` if it fits, or else the default. `quantile` is what the design predicts."""
        if chosen in self._metric_choices:
            return chosen
        quantile = quantile or quantile_of(chosen)
        if quantile is not None and not self.data.n_classes:
            return pinball_name(quantile)
        return self._default_metric

    @cached_property
    def _metric_choices(self) -> list[str]:
        return metric_choices(scored_metrics(self.data.n_classes, self.data.y))

    @cached_property
    def _default_metric(self) -> str:
        data = self.data
        if data.exposure is None or data.y.min() < 0:
            return self._metric_choices[0]
        return "poisson_deviance" if are_counts(data.y) else "tweedie_deviance"

    @cached_property
    def directions(self) -> Directions:
        """Of the rising and falling columns."""
        setup = self.setup
        if not setup.rising and not setup.falling:
            return {}
        return find_directions(self.prepared_table, rising=setup.rising, falling=setup.falling)

    @property
    def promise(self) -> str:
        """What those directions promise, as a sentence. Empty without any."""
        answer = "the prediction"
        if self.data.n_classes:
            answer = f"the chance of “{self.class_names[self.positive]}”"
        return promise_in_words(self.directions, answer)

    @property
    def input_names(self) -> list[str]:
        return [encoder.name for encoder in self.inputs]

    def input_values(self, encoder: Encoder, rows: Array) -> Array:
        """An input's values in some table rows, ready for `encoder.encode`."""
        column = self.prepared_table.column(encoder.name)
        return values_for(encoder, replace(column, values=column.values[rows]))

    def paired_values(self, rows: Array) -> dict[str, Array]:
        """The same of every input that is in a pair, ready for `fill_pairs`."""
        paired = paired_names(self.inputs)
        return {
            each.name: self.input_values(each, rows) for each in self.inputs if each.name in paired
        }

    @cached_property
    def pipeline(self) -> Pipeline:
        """From raw columns to the matrix of the final model."""
        exposure = None if self.exposure is None else select_rows(self.exposure, self.rows)
        return build_pipeline(self.table, self.setup.steps, self.inputs, exposure=exposure)

    def pipeline_for(self, split: Split) -> Pipeline:
        """From raw columns to the matrix of a model that was fitted on `split`."""
        return replace(self.pipeline, inputs=_fitted_inputs(self.inputs, self.data, split))

    def as_new_rows(self, dataset_rows: Array) -> Array:
        """The matrix that scoring would give for these rows.

        It differs from `data.X` where an encoder is fitted per split, since in training no row is
        encoded by a copy that has seen it.
        """
        X = self.data.X[dataset_rows]
        for split_column in self.data.split_columns:
            encoder = split_column.encoder
            values = self.input_values(encoder, self.rows[dataset_rows])
            X[:, split_column.span] = np.column_stack(encoder.encode(values))
        fill_pairs(X, self.inputs, self.paired_values(self.rows[dataset_rows]))
        return X


class _Target(NamedTuple):
    y: Array
    class_values: Array  # empty for a number
    positive: int = 0


def build_problem(table: Table, setup: Setup, *, prepared: PreparedTable | None = None) -> Problem:
    """`prepared` is what the setup's steps make of the table, if that is known already."""
    if prepared is None:
        prepared = apply_steps(table, setup.steps)
    notices = list(prepared.notices)
    target_column = prepared.table.column(setup.target)
    task = _task_for(target_column, setup)
    values = _corrected_values(target_column, setup)
    weighting = find_weighting(
        prepared.table, target=setup.target, weight=setup.weight, exposure=setup.exposure
    )
    rows = _usable_rows(prepared, setup, weighting, has_target=~np.isnan(values), notices=notices)
    values = values[rows]
    _require_two_values(target_column, values)
    if task == CLASSES:
        target = _class_target(target_column, values, setup, notices)
    else:
        target = _Target(y=values, class_values=np.empty(0))
        notices += note_dominant_row(target_column, rows, values)
    n_classes = len(target.class_values)
    if setup.exposure or setup.log_target:
        require_not_negative(target_column, rows, values, log=setup.log_target)
    log_shift = choose_log_shift(values) if setup.log_target else None
    notices += scale_notices(setup.target, values, exposure=setup.exposure, log_shift=log_shift)

    columns = _input_columns(prepared.table, setup)
    notices += _check_target_steps(prepared.table, setup, columns)
    directions = find_directions(prepared.table, rising=setup.rising, falling=setup.falling)
    notices += _check_directions(directions, prepared.table, setup, columns, n_classes)
    strata = target.y if n_classes else np.zeros(len(rows))
    folds = choose_folds(prepared.table, setup, rows=rows, strata=strata, notices=notices)
    selected = [select_rows(column, rows) for column in columns]
    measure = learned_name(target_column.name, exposure=setup.exposure, log_shift=log_shift)
    is_visible = folds.fold != HIDDEN
    outline = _target_outline(target_column, target, measure=measure, is_visible=is_visible)
    inputs = with_pairs([learn_encoder(column, outline) for column in selected], selected)
    inputs = without_calendar(inputs, directions)
    data = Dataset(
        X=encode_columns(inputs, selected),
        y=target.y,
        n_classes=n_classes,
        features=features_of(inputs),
        fold=folds.fold,
        scored_folds=folds.scored,
        groups=folds.groups,
        times=folds.times,
        seed=setup.seed,
        split_columns=split_columns(inputs, selected),
        weights=weighting.weights_of(rows),
        exposure=weighting.exposure_of(rows),
        log_shift=log_shift,
    )
    if data.split_columns:
        data = data.refitted(ALL_ROWS)

    leaks = note_leaks(columns, target_column.name, rows, target.y, n_classes)
    problem = Problem(
        table=table,
        setup=setup,
        data=data,
        rows=rows,
        class_values=target.class_values,
        positive=target.positive,
        inputs=_fitted_inputs(inputs, data, ALL_ROWS),
        notices=(*notices, *leaks),
        leak="".join(leaks),
    )
    vars(problem)["prepared_table"] = prepared.table  # where the cached property looks first
    return problem


def _task_for(target: Column, setup: Setup) -> str:
    task = setup.task_of(target)
    require_numbers(
        target, has_classes=task == CLASSES, exposure=bool(setup.exposure), log=setup.log_target
    )
    if target.type == "date":
        contents = "dates"
    elif task == NUMBERS and target.is_coded:
        contents = f"words such as {listed(target.levels[:2])}"
    else:
        return task
    raise UserError(
        f"'{target.name}' holds {contents}, which cannot be predicted as a number. "
        "Change its type or the target."
    )


def _corrected_values(target: Column, setup: Setup) -> Array:
    values = target.floats().copy()
    for row, value in setup.corrections:
        values[row] = value
    return values


def _usable_rows(
    prepared: PreparedTable,
    setup: Setup,
    weighting: Weighting,
    *,
    has_target: Array,
    notices: list[str],
) -> Array:
    gaps_by_column = {setup.target: ~has_target}
    if setup.time:
        gaps_by_column[setup.time] = prepared.table.column(setup.time).gaps()
    is_usable = prepared.is_kept.copy()
    for name, gaps in gaps_by_column.items():
        blank_rows = np.flatnonzero(gaps & prepared.is_kept)
        if len(blank_rows):
            is_usable[blank_rows] = False
            notices.append(
                f"{counted(len(blank_rows), 'row has', 'rows have')} a blank '{name}' "
                f"(row {listed(blank_rows + 1, quote='')}): left out of training, but scorable."
            )
    is_usable[list(setup.excluded)] = False
    is_usable = weighting.rows_that_count(is_usable, notices)
    if setup.excluded or setup.corrections:
        notices.append(
            f"Rows were changed by hand: {len(setup.excluded):,} excluded and "
            f"{len(setup.corrections):,} relabelled. Scores are measured on the changed rows, "
            "so they may look better than new data will."
        )
    rows = np.flatnonzero(is_usable)
    if setup.sample_rows and setup.sample_rows < len(rows):
        notices.append(
            f"Only a random sample of {setup.sample_rows:,} of the {len(rows):,} rows is used."
        )
        draws = np.random.default_rng(setup.seed)
        rows = np.sort(draws.choice(rows, setup.sample_rows, replace=False))
    return rows


def _require_two_values(target: Column, values: Array) -> None:
    if len(values) and values.min() != values.max():
        return
    contents = f"only one value, '{target.show(values[0])}'" if len(values) else "no values"
    raise UserError(
        f"'{target.name}' has {contents}, so there is nothing to learn. Choose another target."
    )


def _class_target(column: Column, values: Array, setup: Setup, notices: list[str]) -> _Target:
    classes = find_classes(column, values)
    notices += rare_class_notices(classes, setup.folds)
    notices += unknown_class_notices(classes)
    if setup.task is None and not column.is_coded and len(classes.names) > 2:
        notices.append(
            f"'{column.name}' has {len(classes.names)} whole values, taken as classes. "
            "If they are amounts, predict a number."
        )
    positive = positive_class(classes, chosen=setup.positive)
    return _Target(y=classes.y, class_values=classes.values, positive=positive)


def _target_outline(
    column: Column, target: _Target, *, measure: str, is_visible: Array
) -> TargetOutline:
    counts = pd.Series(target.y[is_visible]).value_counts(sort=False)
    return TargetOutline(
        measure=measure,
        classes=tuple(map(column.as_written, target.class_values)),
        varied_share=float(1 - counts.max() / counts.sum()),
    )


def _input_columns(table: Table, setup: Setup) -> list[Column]:
    # A name may have been typed in another case, which `is_input` would not know.
    weighing = [table.column(name) for name in (setup.weight, setup.exposure) if name]
    columns = [
        column for column in table.columns if setup.is_input(column) and column not in weighing
    ]
    if not columns:
        raise UserError(
            f"No column is left to predict '{table.column(setup.target).name}' from. "
            "Make at least one an input."
        )
    return columns


def _check_directions(
    directions: Directions, table: Table, setup: Setup, inputs: Sequence[Column], n_classes: int
) -> list[str]:
    names = [column.name for column in inputs]
    require_orderable(directions, table, inputs=names, n_classes=n_classes)
    exposure = [table.column(setup.exposure).name] if setup.exposure else []
    notices = check_steps(directions, setup.steps, used=[*names, *exposure])
    return notices + calendar_notices(directions, table)


def _check_target_steps(table: Table, setup: Setup, inputs: Sequence[Column]) -> list[str]:
    target = table.column(setup.target).name
    names = [column.name for column in inputs]
    exposure = [table.column(setup.exposure).name] if setup.exposure else []
    refuse_reading_target(target, setup.steps, needed=[*names, *exposure])
    left_out = [
        column.name
        for column in table.columns
        if column.name in setup.giving_target_away and column.name not in setup.roles
    ]
    return [
        *made_target_notices(target, setup.steps, inputs=names, left_out=left_out),
        *target_filter_notices(target, setup.steps),
    ]


def _fitted_inputs(inputs: Sequence[Encoder], data: Dataset, split: Split) -> tuple[Encoder, ...]:
    fitted = {encoder.name: encoder for encoder in data.split_encoders(split)}
    return tuple(fitted.get(encoder.name, encoder) for encoder in inputs)
