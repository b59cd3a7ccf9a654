"""Learning to make a model's probabilities mean what they say.

This is beta calibration (Kull, Silva Filho and Flach, 2017) with the logarithms taken at several
softenings, so that it copes with probabilities of exactly 0 and 1, and with shares of votes.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from workbench.engine.combining.combiners.protocol import Evidence, Needs
from workbench.engine.core.sample import Sample
from workbench.engine.core.scope import current
from workbench.runtime.answer import Answer, Array
from workbench.runtime.nodes.calibration import CalibrationNode, softened_log

SOFTENINGS = np.array([1e-300, 1e-6, 1e-3, 3e-2, 1.0])
LEAST_SLOPES = np.array([1e-5, 0, 0, 0, 0])  # so that no two probabilities become one
UNCHANGED_SLOPES = np.array([1e-5, 1 - 1e-5, 0, 0, 0])
MOST_CELLS = 100_000  # rows × classes; more would hardly move so few parameters
MOST_STEPS = 200
PULL = 0.01  # of each parameter towards no change; it only settles what the rows leave open
GAIN_BY_CHANCE = 1.5  # for each free parameter, in deviance: 1 on average, and a margin


@dataclass(frozen=True)
class LearnedCalibration:
    node: CalibrationNode

    def combine(self, answers: Sequence[Answer], X: Array | None) -> Answer:
        return self.node.calibrate(answers[0])

    def to_node(self) -> CalibrationNode:
        return self.node


def _softened_targets(sample: Sample, weights: Array) -> Array:
    """Platt's targets, classes × rows: n rows of a class show at most (n + 1) / (n + 2)."""
    counts = np.bincount(sample.y, weights, minlength=sample.n_classes)
    doubt = 1 / (counts[sample.y] + 2)
    return np.where(sample.targets().T, 1 - doubt, doubt / (sample.n_classes - 1))


class _Fitted(NamedTuple):
    slopes: Array
    bias: Array
    merit: float  # by Akaike's criterion


class _Likelihood:
    """Of the slopes and then the biases, in one vector."""

    def __init__(self, evidence: Evidence, *, shares_slopes: bool) -> None:
        sample = evidence.sample
        self.n_classes = sample.n_classes
        self.n_sets = 1 if shares_slopes else self.n_classes
        weights = sample.full_weights
        self.weights = weights * weights.sum() / (weights @ weights)  # sum to the effective rows
        self.targets = _softened_targets(sample, self.weights)
        by_class = np.ascontiguousarray(evidence.answers[0].values.T)
        self.logs = np.array([softened_log(by_class, softening) for softening in SOFTENINGS])
        self.unchanged = self._vector(UNCHANGED_SLOPES, bias=0)
        self.least = self._vector(LEAST_SLOPES, bias=-np.inf)
        # The search is slow unless a step in any parameter moves the scores about as far.
        self.units = self._vector(1 / np.maximum(self.logs.std(axis=(1, 2)), 0.01), bias=1)

    def _vector(self, slopes: Array, *, bias: float) -> Array:
        return np.append(np.repeat(slopes, self.n_sets), np.full(self.n_classes, bias))

    def slopes_and_bias(self, parameters: Array) -> tuple[Array, Array]:
        slopes = parameters[: -self.n_classes].reshape(len(SOFTENINGS), self.n_sets)
        return np.tile(slopes, self.n_classes // self.n_sets), parameters[-self.n_classes :]

    def loss_and_gradient(self, parameters: Array) -> tuple[float, Array]:
        current().stop.check()
        slopes, bias = self.slopes_and_bias(parameters)
        scores = np.einsum("sk,skn->kn", slopes, self.logs) + bias[:, None]
        logs = log_softmax(scores, axis=0)
        errors = self.weights * (np.exp(logs) - self.targets)
        by_slope = np.einsum("kn,skn->sk", errors, self.logs)
        if self.n_sets == 1:
            by_slope = by_slope.sum(axis=1)
        change = (parameters - self.unchanged) / self.units
        loss = PULL * change @ change / 2 - (self.weights * self.targets * logs).sum()
        return loss, np.append(by_slope, errors.sum(axis=1)) + PULL * change / self.units

    def _best(self) -> Array:
        def in_units(steps: Array) -> tuple[float, Array]:
            loss, gradient = self.loss_and_gradient(steps * self.units)
            return loss, gradient * self.units

        found = minimize(
            in_units,
            self.unchanged / self.units,
            jac=True,
            method="L-BFGS-B",
            bounds=[(least, None) for least in self.least / self.units],
            options={"maxiter": MOST_STEPS, "ftol": 1e-7},
        )
        return np.maximum(found.x * self.units, self.least)

    def fit(self) -> _Fitted:
        """James and Stein's way: of the best change, keep the share that is not due to chance."""
        best = self._best()
        before, _ = self.loss_and_gradient(self.unchanged)
        after, _ = self.loss_and_gradient(best)
        gain = 2 * (before - after)
        n_free = np.count_nonzero(best > self.least) - 1  # adding to every bias changes nothing
        by_chance = GAIN_BY_CHANCE * n_free
        kept = 1 - by_chance / gain if gain > by_chance else 0
        slopes, bias = self.slopes_and_bias(kept * best + (1 - kept) * self.unchanged)
        return _Fitted(slopes=slopes, bias=bias, merit=gain - 2 * n_free)


def _thinned(evidence: Evidence) -> Evidence:
    n_rows = len(evidence.sample)
    most_rows = MOST_CELLS // evidence.sample.n_classes
    if n_rows <= most_rows:
        return evidence
    return evidence.take(np.random.default_rng(0).choice(n_rows, most_rows, replace=False))


@dataclass(frozen=True, kw_only=True)
class CalibrationCombiner:
    """Corrects the probabilities of one member."""

    keeps_labels: bool = False  # or else the likeliest class, once calibrated, is the answer

    needs = Needs.HELD_OUT_ANSWERS
    reads = "values"
    reads_inputs = False
    trains_model = False

    def learn(self, evidence: Evidence | None) -> LearnedCalibration:
        assert evidence is not None
        evidence = _thinned(evidence)
        fits = [_Likelihood(evidence, shares_slopes=shares).fit() for shares in (True, False)]
        slopes, bias, _ = max(fits, key=lambda fit: fit.merit)
        node = CalibrationNode(
            softenings=SOFTENINGS, slopes=slopes, bias=bias, keeps_labels=self.keeps_labels
        )
        return LearnedCalibration(node)
