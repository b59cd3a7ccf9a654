"""Rows from the likeliest positive, or the largest number, down."""

from __future__ import annotations

import numpy as np

from workbench.runtime.answer import Answer, Array


def ranked_rows(answer: Answer, positive: int) -> Array:
    """Ties keep their order, and rows without a number come last."""
    column = 0 if answer.labels is None else positive
    return np.argsort(-answer.values[:, column], kind="stable")
