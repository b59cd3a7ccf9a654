"""The outermost nodes that turn what the blocks learned back into the target's own units."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ..answer import Answer, Array
from ..figures import show_number
from .node import Combination, Node, TreeSummer, require


class TargetUnitsNode(Combination):
    """Its one member answers on the scale that it was fitted on."""

    def member_inputs(self, X: Array) -> Array:
        return X

    def convert(self, learned: Answer, X: Array) -> Answer:
        raise NotImplementedError

    def answer(self, X: Array, summer: TreeSummer) -> Answer:
        return self.convert(self.members[0].answer(self.member_inputs(X), summer), X)


@dataclass(frozen=True, eq=False)
class ExposureNode(TargetUnitsNode):
    """The member's rate times the row's exposure, which is the last column of the matrix."""

    kind = "exposure"

    least_rate: float = 0.0  # no target was negative, but a straight line may dip below zero
    members: tuple[Node, ...] = ()

    def member_inputs(self, X: Array) -> Array:
        return X[:, :-1]

    def convert(self, learned: Answer, X: Array) -> Answer:
        return Answer(np.maximum(learned.values, self.least_rate) * X[:, -1:])

    def check(self) -> None:
        require(0 <= self.least_rate < math.inf, "the least rate")


@dataclass(frozen=True, eq=False)
class LogTargetNode(TargetUnitsNode):
    """The member answers ln(target + shift)."""

    kind = "log_target"

    shift: float
    ceiling: float  # of the target, before `factor`: a far row's logarithm must not blow up
    factor: float  # from a typical value to the mean
    members: tuple[Node, ...] = ()

    def convert(self, learned: Answer, X: Array) -> Answer:
        capped = np.minimum(learned.values, math.log(self.ceiling + self.shift))
        return Answer(self.factor * np.maximum(np.exp(capped) - self.shift, 0))

    def check(self) -> None:
        require(0 <= self.shift < math.inf, "a logarithm's shift")
        require(0 < self.ceiling + self.shift < math.inf, "a logarithm's ceiling")
        require(0 <= self.factor < math.inf, "a logarithm's correction")

    def describe(self) -> str:
        if self.factor == 1:
            return "It learned the logarithm, which is turned back."
        factor = show_number(self.factor, digits=4)
        return f"It learned the logarithm, which is turned back and multiplied by {factor}."
