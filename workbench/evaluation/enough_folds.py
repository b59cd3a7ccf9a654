"""As few inner folds as it takes to learn a handful of numbers, such as a vote's weights."""

from __future__ import annotations

import numpy as np

from workbench.evaluation.dataset import Dataset, Split
from workbench.runtime.answer import Array
from workbench.runtime.errors import UserError

FEWEST_ROWS = 100  # in the table; with fewer, what is learned is mostly noise
ENOUGH_ROWS = 2_000
ENOUGH_UNUSUAL_ROWS = 200  # where most rows have one class or one amount, the others tell the most

InnerFold = tuple[Split, Array]


def enough_inner_folds(data: Dataset, split: Split) -> list[InnerFold]:
    """Some of `data.inner(split)`, or none if the rows are too few or cannot be divided."""
    if len(data.y) < FEWEST_ROWS:
        return []
    try:
        folds = _best_first(data, split)
    except UserError:
        return []
    for count in range(1, len(folds)):
        rows = np.concatenate([held_out for _, held_out in folds[:count]])
        if _is_enough(data.y[rows]):
            return folds[:count]
    return folds


def _is_enough(y: Array) -> bool:
    unusual_rows = int(np.count_nonzero(y != np.median(y)))
    return len(y) >= ENOUGH_ROWS and unusual_rows >= ENOUGH_UNUSUAL_ROWS


def _best_first(data: Dataset, split: Split) -> list[InnerFold]:
    """The latest in time, or else those whose fits another scored fold can use too."""
    folds = data.inner(split)
    if data.times is not None:
        return folds[::-1]
    if not split.left_out or folds[0][0].fresh:
        return folds
    own = min(split.left_out)

    def remoteness(fold: InnerFold) -> tuple[int, bool]:
        """Folds stand in a ring, and in pairs: 0 with 1, 2 with 3, and so on."""
        (other,) = fold[0].left_out - split.left_out
        steps = abs(other - own)
        return min(steps, data.n_folds - steps), other // 2 != own // 2

    return sorted(folds, key=remoteness)
