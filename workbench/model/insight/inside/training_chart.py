"""What there is to show of the selected block's training, and what it says."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from workbench.engine.core.sample import error_of
from workbench.evaluation.figures import show_amount
from workbench.evaluation.fits import curve_rows
from workbench.evaluation.results import Result, by_folds
from workbench.model.design.design import Block, Design
from workbench.model.insight.inside.learning_curves import (
    ErrorKind,
    ErrorLine,
    LearningCurves,
    curves_of_run,
    curves_so_far,
    error_title_for,
    has_risen_again,
    is_still_falling,
)
from workbench.model.insight.inside.trained_blocks import TrainingProgress
from workbench.model.training.run import Run


class BlockCurve(NamedTuple):
    title: str
    line: ErrorLine


class FoldErrors(NamedTuple):
    title: str
    errors: list[float]  # held out, one for each fold


class FitsDone(NamedTuple):
    title: str
    share: float


@dataclass(frozen=True, eq=False, kw_only=True)
class TrainingChart:
    """It has `own`, or else `inner` beside `by_fold`, or else `by_fold` or `fits` alone."""

    title: str
    sentence: str
    has_classes: bool
    error_title: str
    own: LearningCurves | None = None
    inner: tuple[BlockCurve, ...] = ()  # held out, of the blocks inside that have rounds
    by_fold: tuple[FoldErrors, ...] = ()  # of the block and its members, where they have no rounds
    fits: tuple[FitsDone, ...] = ()


def _outwards_from(design: Design, uid: str | None) -> list[Block]:
    """The block and those around it. A block that was not trained stands for the whole design."""
    assert design.root is not None
    return [
        block
        for block in reversed(design.blocks(active_only=True))
        if block is design.root or any(inner.uid == uid for inner in block.walk(active_only=True))
    ]


def _scored_line(curves: LearningCurves) -> ErrorLine | None:
    for line in curves.lines:
        if line.kind is ErrorKind.HELD_OUT and np.isfinite(line.mean).all():
            return line
    return None


def _inner_curves(
    block: Block, titles: Mapping[str, str], curves_of: Callable[[str], LearningCurves]
) -> tuple[BlockCurve, ...]:
    lines = {
        inner.uid: _scored_line(curves_of(inner.uid)) for inner in block.walk(active_only=True)
    }
    return tuple(BlockCurve(titles[uid], line) for uid, line in lines.items() if line is not None)


def _course_in_words(curves: LearningCurves, show: Callable[[float], str]) -> str:
    line = _scored_line(curves)
    if line is None:
        return "Error on the rows that it learns from. It has no held-out rows of its own here."
    errors = line.mean
    last = show(errors[-1])
    if len(errors) == 1:
        return f"It took a single step, with a held-out error of {last}."
    if curves.averages:
        return f"Held-out error goes from {show(errors[0])} alone to {last} with all averaged."
    best = int(errors.argmin())
    if has_risen_again(errors):
        return (
            f"Held-out error is lowest at round {line.rounds[best]:,.0f} ({show(errors[best])}) "
            f"and rises to {last}: the later rounds do not carry over to new rows."
        )
    course = f"Held-out error goes from {show(errors[0])} to {last}"
    if is_still_falling(errors):
        return f"{course} and is still falling: more rounds may help."
    return f"{course} and has levelled off."


def _errors_by_fold(run: Run, result: Result) -> list[float]:
    """For a rate or a logarithm, on the scale and the rows of the curves beside them."""
    data = run.problem.data
    if data.n_classes:
        return (1 - result.by_fold["accuracy"]).tolist()
    if not data.is_transformed:
        return result.by_fold["rmse"].tolist()
    errors = []
    for fold, answer in zip(run.folds, by_folds(result.as_learned, data, run.folds), strict=True):
        shown = curve_rows(len(answer.values))
        held_out = data.sample(data.rows_of(fold)[shown], with_inputs=False)
        errors.append(error_of(answer.take(shown), held_out.y, held_out.weights))
    return errors


def _fold_errors(run: Run, block: Block) -> tuple[FoldErrors, ...]:
    found = []
    for each in (block, *block.active_members):
        if each.uid in run.results and each.uid not in run.curves:
            errors = _errors_by_fold(run, run.results[each.uid])
            found.append(FoldErrors(run.titles[each.uid], errors))
    return tuple(found)


def _has_own_record(run: Run, block: Block) -> bool:
    """The member of a bag or a boost may have scores, but of a fit that is no part of the model."""
    parent = run.design.parent(block.uid)
    is_scored = block.uid in run.results and (parent is None or parent.takes_many)
    return is_scored or bool(curves_of_run(run, block.uid).lines)


def chart_of_run(run: Run, uid: str | None) -> TrainingChart:
    """Of the block itself or, if it was fitted only as a part, of the one around it."""
    block = next(each for each in _outwards_from(run.design, uid) if _has_own_record(run, each))
    title = run.titles[block.uid]
    has_classes = bool(run.problem.data.n_classes)
    chart = partial(
        TrainingChart, has_classes=has_classes, error_title=error_title_for(run.problem)
    )
    own = curves_of_run(run, block.uid)
    if own.lines:
        show = "{:.1%}".format if has_classes else show_amount
        sentence = _course_in_words(own, show)
        return chart(title=f"{title}: error as it grows", sentence=sentence, own=own)
    by_fold = _fold_errors(run, block)
    if inner := _inner_curves(block, run.titles, partial(curves_of_run, run)):
        return chart(
            title=f"{title}: held-out error as its members grow",
            sentence="Lower is better. A dashed level is a block that has no rounds of its own.",
            inner=inner,
            by_fold=by_fold,
        )
    return chart(
        title=f"{title}: held-out error by fold",
        sentence="It has no rounds to follow. Each dot is its error on rows that it had not seen.",
        by_fold=by_fold,
    )


def chart_so_far(progress: TrainingProgress, uid: str | None) -> TrainingChart:
    """Of the nearest block with rounds in it. Until there is one, how far each block has got."""
    titles = progress.design.titles(progress.problem.task)
    fitted = [block.uid for block in progress.design.blocks() if progress.planned.get(block.uid)]
    unfinished = [each for each in fitted if progress.share(each) < 1]
    states = " · ".join(f"{titles[each]}: {progress.state(each).lower()}" for each in unfinished)
    chart = partial(
        TrainingChart,
        sentence=states or "Training…",
        has_classes=bool(progress.problem.data.n_classes),
        error_title=error_title_for(progress.problem),
    )
    for block in _outwards_from(progress.design, uid):
        # A stack's final model has no held-out curve, and once it has begun the members are done.
        for each in filter(None, (block, block.active_final)):
            own = curves_so_far(progress, each.uid)
            if own.lines:
                return chart(title=f"{titles[each.uid]}: error as it grows", own=own)
        if inner := _inner_curves(block, titles, partial(curves_so_far, progress)):
            title = f"{titles[block.uid]}: held-out error as its members grow"
            return chart(title=title, inner=inner)
    fits = tuple(FitsDone(titles[each], progress.share(each)) for each in fitted)
    return chart(title="How far each block has got", fits=fits)
