"""An answer beside the truth: what every metric is worked out from."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.runtime.answer import ABSTAIN, Answer, Array


@dataclass(frozen=True, eq=False)
class Tally:
    """An answer beside the truth. What several metrics need is worked out once, on first use."""

    answer: Answer
    y: Array
    positive: int  # the position of the positive class, if there are two
    weights: Array | None = None  # a row counts as that many rows

    def mean(self, by_row: Array) -> float:
        if self.weights is None:
            return float(by_row.mean())
        return float(by_row @ self.weights / self.weights.sum())

    @property
    def n_classes(self) -> int:
        return 0 if self.answer.labels is None else self.answer.values.shape[1]

    @cached_property
    def errors(self) -> Array:
        """For numbers: each prediction less the truth."""
        return self.answer.predictions - self.y

    @cached_property
    def mean_squared_error(self) -> float:
        return self.mean(self.errors**2)

    @cached_property
    def absolute_errors(self) -> Array:
        return np.abs(self.errors)

    @cached_property
    def log_ratios(self) -> Array:
        """Of the truth to a prediction above zero. 0 where the truth is 0, as 0 × log 0 is."""
        ratios = self.y / self.answer.predictions
        return np.log(ratios, out=ratios, where=ratios > 0)

    @cached_property
    def predicts_above_zero(self) -> bool:
        return bool(self.answer.predictions.min() > 0)

    @cached_property
    def probability_of_truth(self) -> Array:
        return self.answer.values[np.arange(len(self.y)), self.y]

    @cached_property
    def counts(self) -> Array:
        return confusion(self.answer.predictions, self.y, self.n_classes, self.weights)

    @cached_property
    def hits(self) -> Array:
        """By class: the rows that were rightly given it."""
        return self.counts.diagonal()

    @cached_property
    def actual(self) -> Array:
        """By class: the rows that have it. Those without an answer count, as not caught."""
        return self.counts.sum(axis=1)

    @cached_property
    def called(self) -> Array:
        """By class: the rows that were given it."""
        return self.counts[:, :-1].sum(axis=0)


def confusion(labels: Array, y: Array, n_classes: int, weights: Array | None = None) -> Array:
    """Actual × predicted, with one more column for abstentions."""
    width = n_classes + 1
    columns = np.where(labels == ABSTAIN, n_classes, labels)
    counts = np.bincount(y * width + columns, weights, minlength=n_classes * width)
    return counts.reshape(n_classes, width)
