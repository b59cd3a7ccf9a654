"""A linear final model as a formula in the members' own answers."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from workbench.model.insight.inside.stack.inputs import FinalInputs
from workbench.runtime.answer import Answer, Array, per_class
from workbench.runtime.nodes.learners import LayersNode
from workbench.runtime.nodes.prepared import Preparation, PreparedNode
from workbench.runtime.nodes.stack import stack_inputs


@dataclass(frozen=True, eq=False, kw_only=True)
class Formula:
    """score = constant + each weight × what its member says + a rest.

    The score is the number itself, or the log odds of one class against the mean of the others.
    The rest comes from passed columns and, with many classes, from how members rank the others.
    """

    constant: float
    weights: Array  # one for each member
    steps: Preparation
    coefficients: Array  # the score's, on what `steps` makes
    bias: float

    def score(self, matrix: Array) -> Array:
        return self.steps.apply(matrix) @ self.coefficients + self.bias


def _against_the_others(n_outputs: int, output: int) -> Array:
    """1 for this output, and −1 shared among the others."""
    contrast = np.full(n_outputs, -1 / max(1, n_outputs - 1))
    contrast[output] = 1
    return contrast


def _as_input(values: Array) -> Array:
    return stack_inputs([Answer(values[None])], None)[0]


def formula_of(inputs: FinalInputs, output: int) -> Formula | None:
    """None for a final model that is not linear."""
    final = inputs.stack.final
    if not isinstance(final, PreparedNode):
        return None
    layer = final.member
    if not isinstance(layer, LayersNode) or len(layer.weights) > 1:
        return None
    terms = np.vstack([layer.weights[0], layer.biases[0]])
    if inputs.n_outputs > 1:
        terms = per_class(terms)
    contrast = _against_the_others(inputs.n_outputs, output)
    coefficients = terms[:-1] @ contrast
    bias = float(terms[-1] @ contrast)

    # A member's answer starts from nothing for this output, and moves along the contrast.
    nothing = _as_input(np.maximum(-contrast, 0))
    steps = final.steps
    weights = []
    constant = bias
    for columns in inputs.members:
        positions = np.searchsorted(steps.numbers, columns)
        per_unit = coefficients[positions] / steps.scale[positions]
        weights.append(per_unit @ _as_input(contrast))
        constant += per_unit @ (nothing - steps.centre[positions])
    return Formula(
        constant=float(constant),
        weights=np.array(weights),
        steps=steps,
        coefficients=coefficients,
        bias=bias,
    )
