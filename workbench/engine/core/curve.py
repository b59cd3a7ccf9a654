"""The error of an ensemble that is still growing, for the live plots."""

from __future__ import annotations

from typing import Any

import numpy as np

from workbench.engine.core.sample import Sample, error_of, scoring_weights, take
from workbench.engine.core.scope import Round, current, report
from workbench.runtime.answer import Array, apply_link

CURVE_ROWS = 2_000
BRIEF_ROWS = 500  # of the training rows, and of the held-out ones
MILESTONES = (10, 15, 20, 30, 50, 70)  # times any power of ten
UNSEEN_CLASS = -1  # no answer equals it, so such a row always counts as missed


def is_milestone(number: int) -> bool:
    """Whether a curve that skips rounds shows this one: 1, 2, 3, 5, 7, 10, 15, 20, 30 and so on."""
    while number > MILESTONES[-1] and number % 10 == 0:
        number //= 10
    return number in MILESTONES or 10 * number in MILESTONES


def _class_positions(labels: Array, classes: Array) -> Array:
    """A fold may lack a rare class, and then numbers the others differently from the dataset."""
    return np.where(np.isin(labels, classes), np.searchsorted(classes, labels), UNSEEN_CLASS)


class Curve:
    """Follows some of the training rows, `rows`, and then the held-out rows, as `X` and `y`.

    Those exist only while it is `active`, which is when the fit is watched.
    """

    def __init__(self, sample: Sample, total: int) -> None:
        scope = current()
        self.active = scope.watched and scope.listener is not None
        self.total = total
        self.is_brief = scope.brief_curves
        # For classes only the largest score matters here, so any scores pass for probabilities.
        self._link = "probability" if sample.n_classes else "number"
        if not self.active:
            return
        most_rows = BRIEF_ROWS if self.is_brief else CURVE_ROWS
        self.rows = np.arange(0, len(sample), 1 + len(sample) // most_rows)
        X = take(sample.X, self.rows)
        y = sample.y[self.rows]
        held_out_X, held_out_y = scope.held_out or (X[:0], y[:0])
        shown = slice(None, None, 1 + len(held_out_y) // BRIEF_ROWS if self.is_brief else 1)
        if sample.classes is not None:
            held_out_y = _class_positions(held_out_y, sample.classes)
        self.X = np.concatenate([X, held_out_X[shown]])
        self.y = np.concatenate([y, held_out_y[shown]])
        self._weights = scoring_weights(sample)
        if self._weights is not None:
            held_out_weights = scope.held_out_weights if scope.held_out else None
            if held_out_weights is None:
                held_out_weights = np.ones(len(held_out_y))
            self._weights = np.concatenate([self._weights[self.rows], held_out_weights[shown]])

    def weights_of(self, rows: Array | slice) -> Array | None:
        return None if self._weights is None else self._weights[rows]

    def error(self, scores: Array, rows: Array | slice) -> float:
        return error_of(apply_link(self._link, scores[rows]), self.y[rows], self.weights_of(rows))

    def show(self, number: int, scores: Array, **details: Any) -> None:
        """Report a round. `scores` has a row for each of `X`; `details` are fields of Round."""
        n_training = len(self.rows)
        training = self.error(scores, slice(n_training))
        held_out = self.error(scores, slice(n_training, None))
        report(Round(number, total=self.total, training=training, held_out=held_out, **details))
