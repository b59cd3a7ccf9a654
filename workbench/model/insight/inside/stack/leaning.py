"""How much any final model leans on each member, and how it responds to each."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.model.insight.inside.stack.inputs import FinalInputs
from workbench.runtime.answer import Answer, Array

RESPONSE_POINTS = 21
RESPONSE_QUANTILES = (0.01, 0.99)  # beyond these, the final model has seen too little
ALIKE_CORRELATION = 0.95
ROUNDING = 1e-9  # of the answers' size; a smaller movement is none


class Response(NamedTuple):
    says: Array  # what the member is made to say
    answers: Array  # the final model's mean answer then


class AlikePair(NamedTuple):
    first: int
    second: int
    correlation: float


def leaning(inputs: FinalInputs) -> Array:
    """For each member, then each passed column, its share of all the movement of the answer.

    Its movement is how far the answer goes when that part alone is taken from another row.
    """
    matrix = inputs.matrix
    before = inputs.final_values(matrix)
    shuffled = np.random.default_rng(0).permutation(matrix)

    def movement(columns: Array) -> float:
        changed = matrix.copy()
        changed[:, columns] = shuffled[:, columns]
        return float(np.abs(inputs.final_values(changed) - before).mean())

    parts = [*inputs.members, *inputs.passed.values()]
    movements = np.array([movement(columns) for columns in parts])
    if movements.sum() <= ROUNDING * np.abs(before).mean():
        return np.zeros(len(parts))
    return movements / movements.sum()


def response(inputs: FinalInputs, member: int, output: int) -> Response:
    """Over the range of what the member says, with all else as it is on each row."""
    low, high = np.quantile(inputs.answers[member].values[:, output], RESPONSE_QUANTILES)
    says = np.unique(np.linspace(low, high, RESPONSE_POINTS))
    answers = [
        inputs.final_values(inputs.with_member_saying(member, output, value))[:, output].mean()
        for value in says
    ]
    return Response(says=says, answers=np.array(answers))


def alike_pairs(answers: Sequence[Answer]) -> list[AlikePair]:
    """The members that say much the same, the closest first."""
    centred = np.array([(each.values - each.values.mean(axis=0)).ravel() for each in answers])
    varying = [member for member, each in enumerate(answers) if np.ptp(each.values, axis=0).any()]
    lengths = np.linalg.norm(centred, axis=1)
    pairs = []
    for position, first in enumerate(varying):
        for second in varying[position + 1 :]:
            correlation = centred[first] @ centred[second] / (lengths[first] * lengths[second])
            if correlation >= ALIKE_CORRELATION:
                pairs.append(AlikePair(first, second, float(correlation)))
    return sorted(pairs, key=lambda pair: -pair.correlation)


def pushes(inputs: FinalInputs, row: Array, output: int) -> Array:
    """How far each member, and last any passed columns, move one row's answer from the mean.

    These are Shapley values, estimated by turning each row of `inputs` into `row` a part at a
    time, in a random order and in its reverse. They add up exactly.
    """
    parts = list(inputs.members)
    if inputs.passed:
        parts.append(np.concatenate(list(inputs.passed.values())))
    n_rows = len(inputs.matrix)
    forward = np.random.default_rng(0).random((n_rows, len(parts))).argsort(axis=1)
    orders = np.vstack([forward, forward[:, ::-1]])
    matrix = np.vstack([inputs.matrix, inputs.matrix])
    before = inputs.final_values(matrix)[:, output]
    totals = np.zeros(len(parts))
    for turned in orders.T:
        for part, columns in enumerate(parts):
            matrix[np.ix_(turned == part, columns)] = row[columns]
        after = inputs.final_values(matrix)[:, output]
        totals += np.bincount(turned, after - before, minlength=len(parts))
        before = after
    return totals / len(matrix)
