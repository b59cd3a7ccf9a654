"""The probability at which a two-class model calls a row positive."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..answer import ABSTAIN, Answer, Array
from .node import Combination, Node, TreeSummer, require


def apply_threshold(answer: Answer, positive: int, threshold: float) -> Answer:
    labels = np.where(answer.values[:, positive] >= threshold, positive, 1 - positive)
    labels = np.where(answer.predictions == ABSTAIN, ABSTAIN, labels)
    return answer._replace(labels=labels.astype(np.int32))


@dataclass(frozen=True, eq=False)
class ThresholdNode(Combination):
    kind = "threshold"

    positive: int  # the position of the positive class
    threshold: float
    members: tuple[Node, ...] = ()  # only one

    def answer(self, X: Array, summer: TreeSummer) -> Answer:
        return apply_threshold(self.members[0].answer(X, summer), self.positive, self.threshold)

    def check(self) -> None:
        require(self.positive in (0, 1), "a threshold's positive class")

    def describe(self) -> str:
        return f"The last word goes to the threshold of {self.threshold:.2f}."
