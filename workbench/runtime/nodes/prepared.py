"""Dense, scaled inputs, for the learners that cannot take gaps and categories as they are."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..answer import Answer, Array
from ..array_types import Integers, Vector
from .node import Node, TreeSummer

SCALED_LIMIT = 1e6  # keeps squares and exponentials finite, however wild an input is
GAP_CODE = -1  # in a column of categories, a gap is one more category


@dataclass(frozen=True, eq=False)
class Preparation:
    """Fills gaps, marks where they were, scales numbers and gives each kept category a column."""

    numbers: Integers  # the input columns that hold numbers
    fill: Vector  # per column of numbers, as are the next two
    centre: Vector
    scale: Vector
    marked: Integers  # positions in `numbers` that get a column which says "was a gap"
    category_columns: Integers  # per kept category: its input column
    category_codes: Vector  # per kept category: its code there

    def apply(self, X: Array) -> Array:
        # `take` copies, and the copy is changed in place, since it may be large.
        scaled = X.take(self.numbers, axis=1).astype(float, copy=False)
        gaps = np.isnan(scaled)
        np.copyto(scaled, self.fill, where=gaps)
        scaled -= self.centre
        scaled /= self.scale
        np.clip(scaled, -SCALED_LIMIT, SCALED_LIMIT, out=scaled)

        codes = np.nan_to_num(X[:, self.category_columns], nan=GAP_CODE)
        marks = np.hstack([gaps[:, self.marked], codes == self.category_codes])
        if not marks.shape[1]:
            return scaled
        return np.hstack([scaled, marks])


@dataclass(frozen=True, eq=False)
class PreparedNode(Node):
    kind = "prepared"

    steps: Preparation
    member: Node

    def answer(self, X: Array, summer: TreeSummer) -> Answer:
        return self.member.answer(self.steps.apply(X), summer)
