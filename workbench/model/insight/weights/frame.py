"""Every row after one round."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from workbench.engine.boosting.history import History
from workbench.model.insight.weights.rows import boosted_part, misses_per_row, per_row
from workbench.model.insight.weights.wording import round_in_words
from workbench.model.problem.problem import Problem
from workbench.runtime.answer import Array


@dataclass(frozen=True, eq=False, kw_only=True)
class Frame:
    rounds: int
    weight: Array  # as a multiple of an even share
    boosted: Array  # the same, had every row started even
    missed: Array  # by the last of those rounds
    times_missed: Array
    effective_rows: float
    words: str


def effective_rows(weights: Array) -> float:
    """How many rows of even weight would say as much. `weights` sum to 1."""
    return float(1 / (weights @ weights))


def frame_at(problem: Problem, history: History, rounds: int) -> Frame:
    row_count = len(problem.rows)
    weights = history.weights(rounds)
    missed = history.missed(rounds - 1) if rounds else np.zeros(len(weights), dtype=bool)
    boosted = boosted_part(problem, history, weights)
    return Frame(
        rounds=rounds,
        weight=per_row(history, weights * len(weights), row_count),
        boosted=per_row(history, boosted * len(weights), row_count),
        missed=misses_per_row(history, missed, row_count),
        times_missed=misses_per_row(history, history.times_missed(rounds), row_count),
        effective_rows=effective_rows(weights),
        words=round_in_words(problem, history, rounds),
    )
