"""Building a problem from a table and a setup, with its checks and notices."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.data.advice import note_dominant_row, note_leaks
from workbench.data.preparation import PreparedTable, apply_steps
from workbench.data.table import Column, Table
from workbench.evaluation.dataset import ALL_ROWS, HIDDEN, Dataset
from workbench.features.category_pairs import with_pairs
from workbench.features.learning import encode_columns, learn_encoder, select_rows
from workbench.features.per_split import per_split_inputs
from workbench.features.split_learner import TargetOutline
from workbench.model.problem.classes import (
    find_classes,
    positive_class,
    rare_class_notices,
    unknown_class_notices,
)
from workbench.model.problem.directions import (
    Directions,
    calendar_notices,
    check_steps,
    find_directions,
    require_orderable,
    without_calendar,
)
from workbench.model.problem.folds import choose_folds
from workbench.model.problem.problem import Problem, fitted_inputs
from workbench.model.problem.setup import Setup
from workbench.model.problem.target_scale import (
    choose_log_shift,
    learned_name,
    require_not_negative,
    require_numbers,
    scale_notices,
)
from workbench.model.problem.target_steps import (
    made_target_notices,
    refuse_reading_target,
    target_filter_notices,
)
from workbench.model.problem.tasks import CLASSES, NUMBERS
from workbench.model.problem.weighting import WeightColumns, find_weighting
from workbench.runtime.answer import Array
from workbench.runtime.errors import UserError, counted, listed, listed_rows
from workbench.runtime.pipeline import features_of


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
        per_split_inputs=per_split_inputs(inputs, selected),
        weights=weighting.weights_of(rows),
        exposure=weighting.exposure_of(rows),
        log_shift=log_shift,
    )
    if data.per_split_inputs:
        data = data.refitted(ALL_ROWS)

    leaks = note_leaks(columns, target_column.name, rows, target.y, n_classes)
    if setup.exposure and not leaks:  # a column may hold the very rate that is to be learned
        leaks = note_leaks(columns, measure, rows, data.fit_y, n_classes)
    return Problem(
        table=table,
        prepared_table=prepared.table,
        setup=setup,
        data=data,
        rows=rows,
        class_values=target.class_values,
        positive=target.positive,
        inputs=fitted_inputs(inputs, data, ALL_ROWS),
        notices=(*notices, *leaks),
        leak="".join(leaks),
    )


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
    weighting: WeightColumns,
    *,
    has_target: Array,
    notices: list[str],
) -> Array:
    gaps_by_column = {setup.target: ~has_target}
    if setup.time:
        gaps_by_column[setup.time] = prepared.table.column(setup.time, role="time order").gaps()
    is_usable = prepared.is_kept.copy()
    for name, gaps in gaps_by_column.items():
        blank_rows = np.flatnonzero(gaps & prepared.is_kept)
        if len(blank_rows):
            is_usable[blank_rows] = False
            notices.append(
                f"{counted(len(blank_rows), 'row has', 'rows have')} a blank '{name}' "
                f"({listed_rows(blank_rows)}): left out of training, but scorable."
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
