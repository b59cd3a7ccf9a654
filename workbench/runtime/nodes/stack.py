"""A final model that learned from the members' answers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..answer import Answer, Array
from .node import Combination, Node, TreeSummer


def stack_inputs(answers: Sequence[Answer], X: Array | None) -> Array:
    """What a stack's final model sees. X comes first, so that it keeps its column numbers."""
    columns = [] if X is None else [X]
    for answer in answers:
        if answer.values.shape[1] == 2:  # one of two probabilities says it all
            columns.append(answer.values[:, 1:])
        else:
            columns.append(answer.values)
    return np.hstack(columns)


@dataclass(frozen=True, eq=False)
class StackNode(Combination):
    kind = "stack"

    final: Node
    passthrough: bool  # whether the final model sees the inputs too
    members: tuple[Node, ...] = ()

    def answer(self, X: Array, summer: TreeSummer) -> Answer:
        passed = X if self.passthrough else None
        inputs = stack_inputs(self.member_answers(X, summer), passed)
        return self.final.answer(inputs, summer)

    def describe(self) -> str:
        return "The final model weighs the members' answers."
