"""Why a booster has as many rounds as it has."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import median_high

import numpy as np

from workbench.engine.boosting.gradient_boosting import FEWEST_TO_HOLD_OUT
from workbench.model.insight.inside.learning_curves import has_risen_again, is_still_falling
from workbench.model.insight.inside.playing.error_curve import ErrorCurve
from workbench.model.insight.inside.playing.stages import count_rounds
from workbench.model.insight.inside.subject import Subject
from workbench.runtime.errors import counted
from workbench.runtime.nodes.trees import TreesNode


def _overfitting(curve: ErrorCurve) -> str:
    if curve.held_out is None:
        return ""
    steps, errors = curve.held_out
    best = np.nanargmin(errors)
    if not has_risen_again(errors):
        return ""
    return (
        f" Held-out error was lowest at round {steps[best]:,.0f} ({curve.show(errors[best])}) and "
        f"ends at {curve.show(errors[-1])}, a sign that later rounds learn noise."
    )


def _by_the_folds(kept: Sequence[int], *, share: float, patience: int) -> str:
    watching = (
        f"set aside {share:.0%} of its rows, ran until {counted(patience, 'round')} brought no "
        "gain on them, and kept its best round"
    )
    if len(kept) == 1:
        return f"The scored fit {watching}. This fit learns from every row, for as many rounds."
    return (
        f"Each fold {watching} ({min(kept):,} to {max(kept):,}: the dots on the curve). "
        "This fit learns from every row, for their median."
    )


def _has_too_few_rows(subject: Subject) -> bool:
    data = subject.problem.data
    sizes = [len(data.training_rows(data.outer(fold))) for fold in data.scored_folds]
    return max(sizes) < FEWEST_TO_HOLD_OUT


def stopping_in_words(
    subject: Subject, curve: ErrorCurve, *, kept: Sequence[int], is_complete: bool
) -> str:
    """`kept` are the rounds that early stopping kept in each fold."""
    assert isinstance(subject.node, TreesNode)
    rounds = count_rounds(subject.node)
    settings = subject.block.settings(subject.problem.task)
    limit = settings["n_estimators"]
    early_stopping = settings.get("early_stopping", False)
    stopped = f"It stopped at round {rounds:,} of the {limit:,} allowed."
    ran_all = f"It ran all {counted(limit, 'round')} allowed"

    if rounds >= limit:
        if not early_stopping:
            return f"{ran_all}, as it does not stop early.{_overfitting(curve)}"
        if early_stopping == "auto" and _has_too_few_rows(subject):
            return f"{ran_all}: the rows are too few to stop early.{_overfitting(curve)}"
        may_gain = curve.held_out is not None and is_still_falling(curve.held_out.values)
        advice = " More rounds may help." if may_gain else ""
        return f"{ran_all}: early stopping found no better round to end on.{advice}"
    if kept and rounds == median_high(kept):
        share = settings["validation_fraction"]
        patience = settings["n_iter_no_change"]
        return f"{stopped} {_by_the_folds(kept, share=share, patience=patience)}"
    if not is_complete:
        return f"{stopped} You chose “Stop and keep”."
    if early_stopping:
        return f"{stopped} Early stopping chose that; press Train again to see how."
    return f"{stopped} No split was left that would improve the fit."
