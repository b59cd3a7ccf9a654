"""The live curve of a bagging that is under way."""

from __future__ import annotations

import threading
from typing import NamedTuple

import numpy as np

from workbench.engine.bagging.bags import Bag
from workbench.engine.core.curve import Curve
from workbench.engine.core.members import answer_of
from workbench.engine.core.sample import Sample, take
from workbench.runtime.answer import Array


class _Votes(NamedTuple):
    values: Array  # for each row of the curve
    is_left_out: Array  # for each of its training rows


class BagCurve:
    """Adds bags in their own order, whichever thread finishes first."""

    def __init__(self, sample: Sample, total: int, reads: str) -> None:
        self._curve = Curve(sample, total)
        if not self._curve.active:
            return
        self._classes = sample.classes
        self._counts_labels = reads == "labels"
        self._lock = threading.Lock()
        self._waiting: dict[int, _Votes] = {}
        self._n_shown = 0
        n_outputs = max(1, sample.n_classes)
        n_training = len(self._curve.rows)
        self._sum = np.zeros((len(self._curve.X), n_outputs))
        self._out_of_bag_sum = np.zeros((n_training, n_outputs))
        self._times_left_out = np.zeros(n_training, dtype=int)

    def add(self, number: int, bag: Bag, counts: Array) -> None:
        if not self._curve.active:
            return
        answer = answer_of(bag.member, take(self._curve.X, columns=bag.columns), self._classes)
        values = answer.values
        if self._counts_labels:
            values = np.eye(values.shape[1])[answer.predictions]
        with self._lock:
            self._waiting[number] = _Votes(values, is_left_out=counts[self._curve.rows] == 0)
            while self._n_shown in self._waiting:
                self._show(self._waiting.pop(self._n_shown))

    def _show(self, votes: _Votes) -> None:
        self._n_shown += 1
        self._sum += votes.values
        on_training_rows = votes.values[: len(votes.is_left_out)]
        self._out_of_bag_sum[votes.is_left_out] += on_training_rows[votes.is_left_out]
        self._times_left_out += votes.is_left_out

        out_of_bag_mean = self._out_of_bag_sum / np.maximum(self._times_left_out, 1)[:, None]
        out_of_bag = self._curve.error(out_of_bag_mean, np.flatnonzero(self._times_left_out))
        self._curve.show(self._n_shown, self._sum / self._n_shown, out_of_bag=out_of_bag)
