"""The error of an ensemble that is still growing, for the live plots."""

from __future__ import annotations

from typing import Any

import numpy as np

from workbench.engine.core.sample import Sample, error_of, take
from workbench.engine.core.scope import Round, current, report
from workbench.runtime.answer import Array, apply_link

CURVE_ROWS = 2_000
UNSEEN_CLASS = -1  # no answer equals it, so such a row always counts as missed


def _class_positions(labels: Array, classes: Array) -> Array:
    """A fold may lack a rare class, and then numbers the others differently from the dataset."""
    return np.where(np.isin(labels, classes), np.searchsorted(classes, labels), UNSEEN_CLASS)


class Curve:
    """Follows some training rows and the held-out rows together, as `X`. Idle unless the fit is watched."""

    def __init__(self, sample: Sample, total: int) -> None:
        scope = current()
        self.active, self.total = bool(scope.watched and scope.listener), total
        self.link = (
            "probability" if sample.n_classes else "number"
        )  # only the largest score matters here
        if self.active:
            self.rows = np.arange(0, len(sample), 1 + len(sample) // CURVE_ROWS)
            X, y = take(sample.X, self.rows), sample.y[self.rows]
            held_X, held_y = scope.held_out or (X[:0], y[:0])
            if sample.classes is not None:
                held_y = _class_positions(held_y, sample.classes)
            self.X, self.y = np.concatenate([X, held_X]), np.concatenate([y, held_y])

    def error(self, scores: Array, rows: Array | slice) -> float:
        return error_of(apply_link(self.link, scores[rows]), self.y[rows])

    def show(self, number: int, scores: Array, **more: Any) -> None:
        """`scores` has a row for each row of `X`."""
        training, held_out = slice(len(self.rows)), slice(len(self.rows), None)
        report(
            Round(
                number,
                self.total,
                self.error(scores, training),
                self.error(scores, held_out),
                **more,
            )
        )
