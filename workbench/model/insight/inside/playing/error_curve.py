"""The error of the fit on show, step by step, beside that of the folds on held-out rows."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.engine.core.curve import CURVE_ROWS
from workbench.evaluation.curves import CurveColumn
from workbench.evaluation.dataset import ALL_ROWS
from workbench.evaluation.diagnostics import error_band
from workbench.model.insight.inside.learning_curves import rmse_title
from workbench.model.insight.inside.subject import Subject
from workbench.runtime.answer import Array
from workbench.runtime.errors import counted
from workbench.runtime.figures import show_number


class Errors(NamedTuple):
    steps: Array
    values: Array

    def at(self, steps: Sequence[int]) -> Array:
        return np.interp(steps, self.steps, self.values)


@dataclass(frozen=True, eq=False, kw_only=True)
class ErrorCurve:
    """A line is None where nothing of the kind was measured."""

    has_classes: bool
    error_title: str
    training: Errors | None
    out_of_bag: Errors | None
    held_out: Errors | None  # the mean over the folds

    @property
    def ends_high(self) -> bool:
        """Whether the held-out line ends in the upper half of the plot, as when it overfits."""
        if self.held_out is None or self.training is None:
            return False
        errors = np.concatenate([self.held_out.values, self.training.values])
        return bool(self.held_out.values[-1] > (errors.min() + errors.max()) / 2)

    def show(self, error: float) -> str:
        return f"{error:.1%}" if self.has_classes else show_number(error)


def _mean_of(curves: list[Array], column: CurveColumn) -> Errors | None:
    measured = [curve for curve in curves if np.isfinite(curve[:, column]).any()]
    if not measured:
        return None
    band = error_band(measured, column)
    return Errors(steps=band.rounds, values=band.mean)


def error_curve(subject: Subject, by_split: Mapping[str, Array]) -> ErrorCurve:
    final = [curve for split, curve in by_split.items() if split == ALL_ROWS.name]
    folds = [curve for split, curve in by_split.items() if split != ALL_ROWS.name]
    return ErrorCurve(
        has_classes=bool(subject.problem.data.n_classes),
        error_title="Rows missed" if subject.n_classes else rmse_title(subject.problem),
        training=_mean_of(final, CurveColumn.TRAINING),
        out_of_bag=_mean_of(final, CurveColumn.OUT_OF_BAG),
        held_out=_mean_of(folds, CurveColumn.HELD_OUT),
    )


def _why_it_flatters(subject: Subject) -> str:
    setup = subject.problem.setup
    if setup.time:
        return f" A bag also holds rows of a later '{setup.time}', so trust the held-out line."
    if setup.group:
        return f" A bag may hold rows of the same '{setup.group}', so trust the held-out line."
    if subject.copy_in:
        return " Here a bag may hold a repeat of the row, which flatters the figure."
    return ""


def out_of_bag_in_words(subject: Subject, curve: ErrorCurve) -> str:
    if curve.out_of_bag is None:
        return (
            "No bag leaves a row out, so there is no out-of-bag error. "
            "Tick “Rows may repeat”, or draw fewer rows per bag, to get one."
        )
    steps, errors = curve.out_of_bag
    first = np.isfinite(errors).argmax()
    sample = ", on a sample of rows" if len(subject.problem.rows) >= CURVE_ROWS else ""
    return (
        "Out of bag, a row is answered only by the bags that left it out. That error is "
        f"{curve.show(errors[first])} with {counted(int(steps[first]), 'bag')} and "
        f"{curve.show(errors[-1])} with {steps[-1]:,.0f}{sample}.{_why_it_flatters(subject)}"
    )
