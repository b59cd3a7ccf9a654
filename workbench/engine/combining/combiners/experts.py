"""A gate: a softmax of the inputs that decides, row by row, how much each expert is believed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from workbench.engine.combining.combiners.protocol import Evidence, Needs
from workbench.engine.core.sample import Sample
from workbench.engine.core.scope import current
from workbench.engine.learners.prepared import learn_steps
from workbench.runtime.answer import Answer, Array, softmax
from workbench.runtime.nodes.experts import ExpertsNode, Gate, mix_experts

MOST_ITERATIONS = 100
LEAST_PROBABILITY = 1e-6  # keeps the log loss finite where every expert is sure and wrong
LEAST_VARIANCE_SHARE = 1e-8  # of the target's; keeps its logarithm finite for a perfect mixture
TINY = 1e-300


def expert_outcomes(evidence: Evidence) -> Array:
    """Rows × experts: the probability given to the true class, or the residual."""
    sample = evidence.sample
    if not sample.n_classes:
        return np.array([answer.predictions - sample.y for answer in evidence.answers]).T
    rows = np.arange(len(sample))
    of_true_class = np.array([answer.values[rows, sample.y] for answer in evidence.answers])
    return of_true_class.T + LEAST_PROBABILITY


class _Objective:
    """The mixture's negative log likelihood plus an L2 penalty, as a function of `theta`.

    `theta` has a column for each expert: a weight for each input, and then the bias.
    """

    def __init__(self, inputs: Array, outcomes: Array, sample: Sample, alpha: float) -> None:
        self.inputs = inputs
        self.outcomes = outcomes
        self.alpha = alpha
        self.has_classes = bool(sample.n_classes)
        self.row_weights = sample.full_weights / sample.full_weights.mean()
        self.least_variance = LEAST_VARIANCE_SHARE * float(sample.y.var()) + TINY
        self.shape = (inputs.shape[1] + 1, outcomes.shape[1])
        self.stop = current().stop

    def minimise(self) -> Array:
        start = np.zeros(self.shape).ravel()
        options = {"maxiter": MOST_ITERATIONS}
        best = minimize(self._with_gradient, start, jac=True, method="L-BFGS-B", options=options)
        return best.x.reshape(self.shape)

    def mean_loss(self, theta: Array) -> float:
        """The log loss or squared error, without the penalty."""
        _, mixed = self._mix(theta)
        losses = -np.log(mixed) if self.has_classes else mixed**2
        return float(np.average(losses, weights=self.row_weights))

    def _mix(self, theta: Array) -> tuple[Array, Array]:
        """Each expert's share of each row, and the mixture's outcome there."""
        shares = softmax(self.inputs @ theta[:-1] + theta[-1])
        return shares, (shares * self.outcomes).sum(axis=1)

    def _row_losses(self, mixed: Array) -> tuple[Array, Array]:
        """Each row's loss, and its slope by the mixture's outcome."""
        if self.has_classes:
            return -np.log(mixed), -1 / mixed
        # The normal likelihood at its best variance, so that the penalty means the same whatever
        # the target's units.
        variance = self.row_weights @ mixed**2 / len(mixed) + self.least_variance
        target_variance = self.least_variance * (1 / LEAST_VARIANCE_SHARE)
        loss = np.log(variance / target_variance) / 2
        return np.full(len(mixed), loss), mixed / variance

    def _with_gradient(self, flat_theta: Array) -> tuple[float, Array]:
        self.stop.check()
        theta = flat_theta.reshape(self.shape)
        weights = theta[:-1]
        shares, mixed = self._mix(theta)
        losses, slopes = self._row_losses(mixed)
        penalty = self.alpha * (weights**2).sum() / 2

        by_logit = (self.row_weights * slopes)[:, None] * shares * (self.outcomes - mixed[:, None])
        by_weight = self.inputs.T @ by_logit + self.alpha * weights
        by_bias = by_logit.sum(axis=0)
        return self.row_weights @ losses + penalty, np.vstack([by_weight, by_bias]).ravel()


@dataclass(frozen=True, eq=False)
class LearnedExperts:
    gate: Gate
    loss: float  # of the mixture, on the evidence

    def combine(self, answers: Sequence[Answer], X: Array | None) -> Answer:
        assert X is not None
        return mix_experts(self.gate.shares(X), answers)

    def to_node(self) -> ExpertsNode:
        return ExpertsNode(gate=self.gate)


@dataclass(frozen=True, kw_only=True)
class ExpertsCombiner:
    alpha: float = 1.0  # the L2 penalty
    categorical: Sequence[int] = ()

    needs = Needs.HELD_OUT_ANSWERS
    reads = "values"
    reads_inputs = True
    trains_model = False

    def learn(self, evidence: Evidence | None) -> LearnedExperts:
        assert evidence is not None
        sample = evidence.sample
        steps = learn_steps(sample.X, self.categorical)
        objective = _Objective(
            inputs=steps.apply(sample.X),
            outcomes=expert_outcomes(evidence),
            sample=sample,
            alpha=self.alpha,
        )
        theta = objective.minimise()
        gate = Gate(steps=steps, weights=theta[:-1], bias=theta[-1])
        return LearnedExperts(gate=gate, loss=objective.mean_loss(theta))
