"""The same answer for every row."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..answer import Answer, Array, apply_link
from ..array_types import Vector
from .node import Node, TreeSummer


def answer_constant(values: Array, has_classes: bool, rows: int) -> Answer:
    link = "probability" if has_classes else "number"
    return apply_link(link, np.tile(values, (rows, 1)))


@dataclass(frozen=True, eq=False)
class ConstantNode(Node):
    kind = "constant"

    values: Vector  # a probability per class, or one number
    has_classes: bool

    def answer(self, X: Array, summer: TreeSummer) -> Answer:
        return answer_constant(self.values, self.has_classes, rows=len(X))
