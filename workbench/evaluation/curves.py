"""A fit's progress as a table, with a line for each round."""

from __future__ import annotations

from collections.abc import Iterable
from enum import IntEnum

import numpy as np

from workbench.engine.core.scope import Round
from workbench.runtime.answer import Array


class CurveColumn(IntEnum):
    """Projects store curves in this order. A figure that a block does not report is NaN."""

    NUMBER = 0
    TOTAL = 1
    TRAINING = 2
    HELD_OUT = 3
    OUT_OF_BAG = 4
    ALPHA = 5
    WEIGHTED_ERROR = 6
    RESIDUAL_5 = 7  # percentiles
    RESIDUAL_25 = 8
    RESIDUAL_50 = 9
    RESIDUAL_75 = 10
    RESIDUAL_95 = 11


def round_line(event: Round) -> list[float]:
    line = [
        event.number,
        event.total,
        event.training,
        event.held_out,
        event.out_of_bag,
        event.alpha,
        event.weighted_error,
        *event.residuals,
    ]
    return line + [np.nan] * (len(CurveColumn) - len(line))


def curve_of(rounds: Iterable[Round]) -> Array:
    lines = [round_line(event) for event in rounds]
    return np.array(lines).reshape(-1, len(CurveColumn))
