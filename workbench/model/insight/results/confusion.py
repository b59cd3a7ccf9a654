"""Actual against predicted classes, on the held-out rows."""

from __future__ import annotations

from os.path import commonprefix

import numpy as np

from workbench.evaluation.tally import confusion
from workbench.model.insight.results.confusion_cells import Confusion, MixUp
from workbench.model.training.run import Run
from workbench.runtime.answer import Array

MOST_MIX_UPS = 200
LONG_BEGINNING = 12  # characters


def without_shared_beginning(names: list[str]) -> list[str]:
    """Cut at a space, so that no word or number is split."""
    shared = commonprefix(names).rfind(" ") + 1  # noqa: RUF071 (these are not paths)
    if shared < LONG_BEGINNING:
        return names
    return [f"…{name[shared:]}" for name in names]


def _mix_ups(counts: Array) -> list[MixUp]:
    wrong = counts.copy()
    np.fill_diagonal(wrong, 0)
    actual, predicted = np.nonzero(wrong)
    rows = wrong[actual, predicted]
    commonest = np.argsort(-rows, kind="stable")[:MOST_MIX_UPS]
    return [MixUp(int(actual[cell]), int(predicted[cell]), rows[cell].item()) for cell in commonest]


def confusion_table(run: Run) -> Confusion:
    names = run.problem.class_names
    counts = confusion(run.result.answer.predictions, run.y, len(names), run.weights)
    has_abstentions = counts[:, -1].any()
    prediction_names = [*names, "No answer"] if has_abstentions else names
    counts = counts[:, : len(prediction_names)]
    class_totals = counts.sum(axis=1, keepdims=True)
    return Confusion(
        class_names=names,
        prediction_names=prediction_names,
        short_names=without_shared_beginning(names) + prediction_names[len(names) :],
        counts=counts,
        shares=counts / np.where(class_totals > 0, class_totals, 1),
        weight=run.problem.setup.weight,
        mix_ups=_mix_ups(counts),
        _rows=run.problem.rows[run.rows],
        _y=run.y,
        _answer=run.result.answer,
    )
