"""One block's error round by round, over the folds."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum

import numpy as np

from workbench.evaluation.curves import CurveColumn
from workbench.evaluation.dataset import ALL_ROWS
from workbench.evaluation.diagnostics import error_band
from workbench.model.design.design import Block
from workbench.model.insight.inside.trained_blocks import TrainingProgress
from workbench.model.insight.spread import Spread
from workbench.model.problem.problem import Problem
from workbench.model.training.run import Run
from workbench.runtime.answer import Array

CLEAR_RISE = 1.1  # times the lowest held-out error; a smaller rise is mostly chance
LAST_STRETCH = 0.8  # of the rounds
CLEAR_FALL = 1.02  # times the last error, at the start of that stretch


class ErrorKind(Enum):
    HELD_OUT = "held out"
    TRAINING = "training"
    OUT_OF_BAG = "out of bag"


COLUMNS = {
    ErrorKind.HELD_OUT: CurveColumn.HELD_OUT,
    ErrorKind.TRAINING: CurveColumn.TRAINING,
    ErrorKind.OUT_OF_BAG: CurveColumn.OUT_OF_BAG,
}


@dataclass(frozen=True, eq=False, kw_only=True)
class ErrorLine:
    kind: ErrorKind
    rounds: Array
    mean: Array  # NaN if the block has no such error
    fold_range: tuple[Array, Array] | None  # the lowest and the highest

    @property
    def name(self) -> str:
        if self.kind is ErrorKind.HELD_OUT and self.fold_range is not None:
            return f"{self.kind.value}, range of folds"
        return self.kind.value


@dataclass(frozen=True, eq=False, kw_only=True)
class LearnerSays:
    """Of AdaBoost."""

    rounds: Array
    alphas: Array
    weighted_errors: Array


@dataclass(frozen=True, eq=False, kw_only=True)
class ResidualSpread:
    """Of gradient boosting, on its training rows."""

    title: str
    rounds: Array
    spread: Spread


@dataclass(frozen=True, eq=False, kw_only=True)
class LearningCurves:
    step_title: str
    error_title: str
    lines: list[ErrorLine]  # empty for a block without rounds
    averages: bool = False  # its steps are trees or copies that are averaged, not rounds
    detail: LearnerSays | ResidualSpread | None = None


def rmse_title(problem: Problem) -> str:
    """A curve is on the scale that blocks learn, which scores need not be."""
    return f"RMSE of {problem.learned_name}" if problem.data.is_transformed else "RMSE"


def error_title_for(problem: Problem) -> str:
    if problem.data.n_classes:
        return "Share of rows missed"
    return rmse_title(problem) if problem.data.is_transformed else "Typical miss (RMSE)"


def _has(curve: Array, column: CurveColumn) -> bool:
    return bool(np.isfinite(curve[:, column]).any())


def _error_lines(curves: Mapping[str, Array]) -> list[ErrorLine]:
    """Over the folds' fits, or where there are none yet, over whatever has been fitted."""
    folds = [
        curve
        for split, curve in curves.items()
        if split != ALL_ROWS.name and _has(curve, CurveColumn.HELD_OUT)
    ]
    lines = []
    for kind, column in COLUMNS.items():
        rounds, low, mean, high = error_band(folds or list(curves.values()), column)
        has_range = len(folds) > 1 and kind is not ErrorKind.OUT_OF_BAG
        fold_range = (low, high) if has_range else None
        lines.append(ErrorLine(kind=kind, rounds=rounds, mean=mean, fold_range=fold_range))
    return lines


def _detail(curve: Array, *, has_classes: bool) -> LearnerSays | ResidualSpread | None:
    rounds = curve[:, CurveColumn.NUMBER]
    if np.isfinite(curve[0, CurveColumn.ALPHA]):
        return LearnerSays(
            rounds=rounds,
            alphas=curve[:, CurveColumn.ALPHA],
            weighted_errors=curve[:, CurveColumn.WEIGHTED_ERROR],
        )
    if np.isfinite(curve[0, CurveColumn.RESIDUAL_5]):
        title = "1 − probability of the true class" if has_classes else "Actual − predicted"
        quantiles = curve[:, CurveColumn.RESIDUAL_5 : CurveColumn.RESIDUAL_95 + 1]
        return ResidualSpread(title=title, rounds=rounds, spread=Spread._make(quantiles.T))
    return None


def _learning_curves(
    block: Block | None, by_split: Mapping[str, Array], problem: Problem
) -> LearningCurves:
    error_title = error_title_for(problem)
    curves = {
        split: curve for split, curve in by_split.items() if _has(curve, CurveColumn.TRAINING)
    }
    if not curves:
        return LearningCurves(step_title="Round", error_title=error_title, lines=[])
    is_bagging = block is not None and block.spec.group == "Bagging"
    final_or_first = curves.get(ALL_ROWS.name, next(iter(curves.values())))
    return LearningCurves(
        step_title="Trees or copies" if is_bagging else "Round",
        error_title=error_title,
        lines=_error_lines(curves),
        averages=is_bagging,
        detail=_detail(final_or_first, has_classes=bool(problem.data.n_classes)),
    )


def curves_so_far(progress: TrainingProgress, uid: str) -> LearningCurves:
    block = progress.design.find(uid)
    return _learning_curves(block, progress.curves(uid), progress.problem)


def curves_of_run(run: Run, uid: str) -> LearningCurves:
    block = run.design.find(uid)
    return _learning_curves(block, run.curves.get(uid, {}), run.problem)


def has_risen_again(errors: Array) -> bool:
    """Whether a held-out curve ends clearly above its lowest point."""
    return bool(errors[-1] > CLEAR_RISE * np.nanmin(errors))


def is_still_falling(errors: Array) -> bool:
    """Whether more rounds may help, by the end of a held-out curve."""
    earlier = errors[int(LAST_STRETCH * (len(errors) - 1))]
    return bool(earlier > CLEAR_FALL * errors[-1])
