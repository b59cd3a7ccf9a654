"""Actual against predicted classes, on the held-out rows."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from workbench.evaluation.metrics import confusion
from workbench.model.insight.row_order import sorted_positions
from workbench.model.training.run import Run
from workbench.runtime.answer import ABSTAIN, Array


@dataclass(frozen=True, eq=False, kw_only=True)
class Confusion:
    class_names: list[str]
    prediction_names: list[str]  # the classes, and "No answer" if a row got none
    counts: Array  # actual × predicted
    shares: Array  # of each actual class
    largest_count: int
    _run: Run

    def rows_in(self, *, actual: int, predicted: int | None) -> Array:
        """The table rows of a cell, or of a whole class, with the worst answered first."""
        run = self._run
        answer = run.result.answer
        is_chosen = run.y == actual
        if predicted is not None:
            label = predicted if predicted < len(self.class_names) else ABSTAIN
            is_chosen &= answer.predictions == label
        chosen = np.flatnonzero(is_chosen)
        chance_of_actual = answer.values[chosen, actual]
        worst_first = chosen[sorted_positions(chance_of_actual, descending=False)]
        return run.problem.rows[run.rows[worst_first]]


def confusion_table(run: Run) -> Confusion:
    names = run.problem.class_names
    counts = confusion(run.result.answer.predictions, run.y, len(names))
    has_abstentions = counts[:, -1].any()
    prediction_names = [*names, "No answer"] if has_abstentions else names
    counts = counts[:, : len(prediction_names)]
    return Confusion(
        class_names=names,
        prediction_names=prediction_names,
        counts=counts,
        shares=counts / np.maximum(counts.sum(axis=1, keepdims=True), 1),
        largest_count=int(counts.max()),
        _run=run,
    )
