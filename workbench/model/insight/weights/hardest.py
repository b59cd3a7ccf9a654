"""The rows that a boosting weighed most, over all of its rounds."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from workbench.engine.boosting.history import History
from workbench.model.insight.weights.rows import boosted_part, misses_per_row, per_row
from workbench.model.problem.problem import Problem


@dataclass(frozen=True, kw_only=True)
class HardRow:
    table_row: int  # from 0
    target: str
    mean_weight: float  # as a multiple of an even share
    rounds_missed: int
    rounds: int


def hardest_rows(problem: Problem, history: History, count: int) -> list[HardRow]:
    """The heaviest first."""
    row_count = len(problem.rows)
    rounds = len(history)
    boosted = boosted_part(problem, history, history.mean_weights())
    weights = per_row(history, boosted * len(history.y), row_count)
    misses = misses_per_row(history, history.times_missed(rounds), row_count)
    heaviest = np.argsort(-weights)[:count]
    targets = problem.show_targets(problem.data.y[heaviest])
    return [
        HardRow(
            table_row=int(problem.rows[row]),
            target=target,
            mean_weight=float(weights[row]),
            rounds_missed=int(misses[row]),
            rounds=rounds,
        )
        for row, target in zip(heaviest, targets, strict=True)
    ]
