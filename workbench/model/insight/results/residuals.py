"""Held-out predictions of a number, against the truth."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from workbench.model.insight.row_map import Axis, RowMap
from workbench.model.training.run import Run


class ResidualMaps(NamedTuple):
    predictions: RowMap  # against the actual values
    residuals: RowMap  # against the predictions


def residual_maps(run: Run) -> ResidualMaps:
    actual = Axis("Actual", run.y)
    predicted = Axis("Predicted", run.result.answer.predictions)
    residual = Axis("Actual − predicted", actual.values - predicted.values)
    rows = run.problem.rows[run.rows]
    one_group = np.zeros(len(rows), dtype=int)
    errors = np.abs(residual.values)

    def map_of(across: Axis, up: Axis) -> RowMap:
        return RowMap(
            across=across, up=up, rows=rows, group=one_group, group_names=[""], priority=errors
        )

    return ResidualMaps(
        predictions=map_of(actual, predicted), residuals=map_of(predicted, residual)
    )
