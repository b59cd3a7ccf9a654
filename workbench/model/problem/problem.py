"""What is to be predicted from what: the user's setup, and the dataset that it makes of a table."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from workbench.data import limits
from workbench.data.advice import infer_task, note_dominant_row, note_leaks
from workbench.data.table import Column, Table
from workbench.engine.core.scope import Feature
from workbench.evaluation.dataset import HIDDEN, Dataset, assign_folds
from workbench.evaluation.metrics import metrics_for
from workbench.model.problem.tasks import CLASSES, NUMBERS
from workbench.runtime.answer import Array, Node
from workbench.runtime.columns import RARE_CODE, level_positions
from workbench.runtime.errors import UserError, counted, listed
from workbench.runtime.reading.cells import number_text, text_key
from workbench.runtime.reading.dates import date_part
from workbench.runtime.reading.percents import describe_percents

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

    def is_input(self, column: Column) -> bool:
        if column.name in (self.target, self.group):
            return False
        return self.roles.get(column.name, "ignored" if column.why_ignored else "input") == "input"

    def for_training(self) -> Setup:
        """Without the choice that only changes how results are shown."""
        return replace(self, metric=None)


@dataclass(frozen=True, eq=False)
class Problem:
    table: Table
    setup: Setup
    data: Dataset
    rows: Array  # the table row of each dataset row
    class_values: Array  # the target column's value or code for each class
    positive: int
    inputs: tuple[Node, ...]  # as runtime/columns.py describes them
    notices: tuple[str, ...]
    leak: str = ""  # the notice, if an input gives the target away

    @property
    def task(self) -> str:
        return CLASSES if self.data.n_classes else NUMBERS

    @property
    def target(self) -> Column:
        return self.table.column(self.setup.target)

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


def class_position(class_names: list[str], label: object) -> int:
    (at,) = level_positions(class_names, [str(label)])
    if at < 0:
        raise UserError(
            f"'{label}' is not a class of the target. The classes are {listed(class_names, 12)}."
        )
    return at


def _describe_input(column: Column, rows: Array) -> tuple[Node, list[tuple[Feature, Array]]]:
    """What scoring needs to know of a column, and the matrix columns that it gives."""
    values, name = (
        column.values if len(rows) == len(column.values) else column.values[rows],
        column.name,
    )
    if column.is_coded:
        counts = np.bincount(values + 1, minlength=len(column.levels) + 1).tolist()
        spec = {
            "name": name,
            "type": "category",
            "levels": list(column.levels),
            "counts": counts[1:],
            "blanks": counts[0],
        }
        shown = (
            column.levels
            if len(column.levels) <= RARE_CODE + 1
            else (*column.levels[:RARE_CODE], "a rare category")
        )
        return spec, [
            (Feature(name, shown), np.where(values < 0, np.nan, np.minimum(values, RARE_CODE)))
        ]
    gaps = np.isnan(values)
    low, high = (0.0, 0.0) if gaps.all() else (float(np.nanmin(values)), float(np.nanmax(values)))
    spec = {
        "name": name,
        "type": column.type,
        "low": low,
        "high": high,
        "had_gaps": bool(gaps.any()),
    }
    if column.percent_signs:
        spec["percent"] = describe_percents(values, all_signed=column.percent_signs == "all")
    if column.clock:
        spec["clock"] = column.clock
    if column.type == "number":
        return spec | {"decimal": column.decimal}, [(Feature(name), values)]
    parts = {part: date_part(values, part) for part in ("year", "month", "weekday", "hour")}
    parts = {part: found for part, found in parts.items() if len(np.unique(found[~gaps])) > 1}
    features = [
        (Feature(name, is_date=True), values),
        *((Feature(f"{name} ({part})"), x) for part, x in parts.items()),
    ]
    return spec | {"day_first": column.day_first, "parts": ["elapsed", *parts]}, features


def _usable_rows(table: Table, setup: Setup, values: Array, notices: list[str]) -> Array:
    usable = np.ones(table.rows, dtype=bool)
    needed = {setup.target: np.isnan(values)} | (
        {setup.time: table.column(setup.time).gaps()} if setup.time else {}
    )
    for name, gaps in needed.items():
        if len(blank := np.flatnonzero(gaps) + 1):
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
    fold = assign_folds(strata, groups, times, wanted, setup.hide_test, setup.seed)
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
    target, notices = table.column(setup.target), list[str]()
    task = setup.task or infer_task(target)
    if target.type == "date" or (task == NUMBERS and target.is_coded):
        what = "dates" if target.type == "date" else f"words such as {listed(target.levels[:2])}"
        raise UserError(
            f"'{target.name}' holds {what}, which cannot be predicted as a number. Change its type or the target."
        )
    values = target.floats().copy()
    for row, value in setup.corrections:
        values[row] = value
    rows = _usable_rows(table, setup, values, notices)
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
    columns = [column for column in table.columns if setup.is_input(column)]
    if not columns:
        raise UserError(
            f"No column is left to predict '{target.name}' from. Make at least one an input."
        )
    described = [_describe_input(column, rows) for column in columns]
    features, vectors = zip(*(pair for _, pairs in described for pair in pairs), strict=True)
    X = np.empty((len(rows), len(vectors)))
    for start in range(0, len(rows), 4_096):  # in blocks that stay in cache
        X[start : start + 4_096] = np.array([vector[start : start + 4_096] for vector in vectors]).T
    folds = _folds(table, setup, rows, y if len(class_values) else np.zeros(len(y)), notices)
    data = Dataset(X, y, len(class_values), features, seed=setup.seed, **folds)
    leaks = note_leaks(columns, target.name, rows, y, data.n_classes)
    return Problem(
        table,
        setup,
        data,
        rows,
        class_values,
        positive,
        tuple(spec for spec, _ in described),
        (*notices, *leaks),
        "".join(leaks),
    )
