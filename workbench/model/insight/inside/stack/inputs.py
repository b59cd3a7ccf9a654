"""What a stack's final model is given, and which member or column each part comes from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.engine.core.scope import current
from workbench.engine.trees.walk import answer_compiled
from workbench.runtime.answer import Answer, Array
from workbench.runtime.encoders.encoder import Feature
from workbench.runtime.nodes.stack import StackNode, stack_inputs


@dataclass(frozen=True, eq=False, kw_only=True)
class FinalInputs:
    """An `output` is a class position, or 0 for a number."""

    stack: StackNode
    answers: Sequence[Answer]  # one for each member
    matrix: Array  # as the final model reads it
    members: list[Array]  # each member's columns of `matrix`
    passed: dict[str, Array]  # the same for each of the table's columns that is passed through

    @property
    def n_outputs(self) -> int:
        return self.answers[0].values.shape[1]

    def final_values(self, matrix: Array) -> Array:
        current().stop.check()
        return answer_compiled(self.stack.final, matrix).values

    def with_member_saying(self, member: int, output: int, value: float) -> Array:
        """`matrix`, had one member given this value on every row.

        The other classes share what is left of its probability, in their old proportions.
        """
        values = self.answers[member].values.copy()
        if self.n_outputs > 1:
            values += np.finfo(float).eps  # so that a member that was sure has proportions too
            values[:, output] = 0
            values *= (1 - value) / values.sum(axis=1, keepdims=True)
        values[:, output] = value
        changed = self.matrix.copy()
        changed[:, self.members[member]] = stack_inputs([Answer(values)], None)
        return changed


def final_inputs(
    stack: StackNode, answers: Sequence[Answer], X: Array, features: Sequence[Feature]
) -> FinalInputs:
    """`answers` are the members', on the rows of X."""
    matrix = stack_inputs(answers, X if stack.passthrough else None)
    columns = [feature.column or feature.name for feature in features] if stack.passthrough else []
    return FinalInputs(
        stack=stack,
        answers=answers,
        matrix=matrix,
        members=np.split(np.arange(len(columns), matrix.shape[1]), len(answers)),
        passed={name: np.flatnonzero(np.array(columns) == name) for name in dict.fromkeys(columns)},
    )
