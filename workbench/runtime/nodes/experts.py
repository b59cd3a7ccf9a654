"""A mixture of experts: a gate decides, row by row, how much each member is believed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..answer import Answer, Array, from_probabilities, softmax
from ..array_types import Matrix, Vector
from .node import Combination, Node, TreeSummer
from .prepared import Preparation


@dataclass(frozen=True, eq=False)
class Gate:
    steps: Preparation
    weights: Matrix  # prepared inputs × experts
    bias: Vector

    def shares(self, X: Array) -> Array:
        """Rows × experts. Each row sums to 1."""
        return softmax(self.steps.apply(X) @ self.weights + self.bias)


def mix_experts(shares: Array, answers: Sequence[Answer]) -> Answer:
    values = np.array([answer.values for answer in answers])
    mixed = np.einsum("nm,mnk->nk", shares, values)  # n rows, m experts, k classes
    if answers[0].labels is None:
        return Answer(mixed)
    return from_probabilities(mixed)


@dataclass(frozen=True, eq=False)
class ExpertsNode(Combination):
    kind = "experts"

    gate: Gate
    members: tuple[Node, ...] = ()

    def answer(self, X: Array, summer: TreeSummer) -> Answer:
        return mix_experts(self.gate.shares(X), self.member_answers(X, summer))

    def describe(self) -> str:
        return "The gate gave each expert its weight for this row."
