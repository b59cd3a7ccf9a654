"""A block's error round by round, over the folds that were scored in every round."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from workbench.evaluation.curves import CurveColumn
from workbench.evaluation.dataset import ALL_ROWS
from workbench.evaluation.diagnostics import ErrorBand, error_band
from workbench.model.training.run import Run


class FoldErrors(NamedTuple):
    held_out: ErrorBand
    training: ErrorBand


def fold_errors(run: Run, uid: str) -> FoldErrors | None:
    """None if there is no such fold."""
    folds = [
        curve
        for split, curve in run.curves[uid].items()
        if split != ALL_ROWS.name and np.isfinite(curve[:, CurveColumn.HELD_OUT]).all()
    ]
    if not folds:
        return None
    return FoldErrors(
        held_out=error_band(folds, CurveColumn.HELD_OUT),
        training=error_band(folds, CurveColumn.TRAINING),
    )
