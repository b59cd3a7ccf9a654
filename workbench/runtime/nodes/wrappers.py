"""Nodes that adapt what one member sees or answers."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..answer import ABSTAIN, Answer, Array, from_probabilities, softmax
from ..array_types import Integers, Vector
from .node import Node, TreeSummer, require_class_count


@dataclass(frozen=True, eq=False)
class ColumnsNode(Node):
    """A member that sees only some columns."""

    kind = "columns"

    columns: Integers
    member: Node

    def answer(self, X: Array, summer: TreeSummer) -> Answer:
        return self.member.answer(X[:, self.columns], summer)


def widen(answer: Answer, positions: Array, n_classes: int) -> Answer:
    """Align the answer of a member that saw only the classes at `positions`."""
    values = np.zeros((len(answer.values), n_classes))
    values[:, positions] = answer.values
    scores = None
    if answer.scores is not None:
        below_all = answer.scores.min(axis=1, keepdims=True) - 1
        scores = np.repeat(below_all, n_classes, axis=1)
        scores[:, positions] = answer.scores
    labels = np.where(answer.predictions == ABSTAIN, ABSTAIN, positions[answer.predictions])
    return Answer(values, labels.astype(np.int32), scores)


@dataclass(frozen=True, eq=False)
class WidenedNode(Node):
    """A member whose training rows lacked some of the classes."""

    kind = "widened"

    positions: Integers  # of the member's classes among all
    n_classes: int
    member: Node

    def answer(self, X: Array, summer: TreeSummer) -> Answer:
        return widen(self.member.answer(X, summer), self.positions, self.n_classes)

    def check(self) -> None:
        require_class_count(self.n_classes)


@dataclass(frozen=True, eq=False)
class Sigmoid:
    """Platt's map from decision scores to probabilities."""

    slope: float
    bias: Vector  # per class

    def calibrate(self, scores: Array) -> Answer:
        return from_probabilities(softmax(scores * self.slope + self.bias), scores)

    def around(self, member: Node) -> CalibratedNode:
        return CalibratedNode(slope=self.slope, bias=self.bias, member=member)


@dataclass(frozen=True, eq=False)
class CalibratedNode(Sigmoid, Node):
    """Probabilities for a member that has only decision scores."""

    kind = "calibrated"

    member: Node

    def answer(self, X: Array, summer: TreeSummer) -> Answer:
        scores = self.member.answer(X, summer).scores
        return self.calibrate(np.asarray(scores))


@dataclass(frozen=True, eq=False)
class RescaledNode(Node):
    """A member that learned a standardised target, in the target's own units."""

    kind = "rescaled"

    centre: float
    scale: float
    member: Node

    def answer(self, X: Array, summer: TreeSummer) -> Answer:
        return Answer(self.member.answer(X, summer).values * self.scale + self.centre)
