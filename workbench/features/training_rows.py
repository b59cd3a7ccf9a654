"""The rows that an encoder or a grouping learns from."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.features.memo import digest_of
from workbench.runtime.answer import Array


@dataclass(frozen=True, eq=False, kw_only=True)
class TrainingRows:
    """The rows of one split, and their targets. No other row's target is within reach."""

    rows: Array  # of the dataset, rising; the next three have a value for each of these
    y: Array  # class positions or numbers, as the blocks are fitted on them
    weights: Array  # with a mean of 1
    parts: Array  # from 0; a group, or a stretch of time, lies in one part
    n_classes: int  # 0 for numbers
    check_stop: Callable[[], None]  # raises once the user has pressed Stop
    # For a number or two classes: y less what a linear model of the ordinary columns predicts.
    # Only a learner that `reads_residuals` needs them.
    residuals: Callable[[], Array] | None = None
    residuals_key: str = ""  # stands for those columns

    @cached_property
    def key(self) -> str:
        return digest_of(self.n_classes, self.rows, self.y, self.weights, self.parts)

    def each_part(self) -> Iterator[Array]:
        """A mask over `rows` for each part, which is to be encoded by what the others teach.

        There is none if the rows are all one group. Their features then stay gaps.
        """
        parts = np.unique(self.parts)
        if len(parts) > 1:
            for part in parts:
                self.check_stop()
                yield self.parts == part
