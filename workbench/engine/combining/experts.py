"""Mixture of experts: a softmax gate decides, row by row, how much each member is believed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.optimize import minimize
from sklearn import tree

from workbench.engine.combining.ensemble import Combiner, Evidence
from workbench.engine.core.base import Classifier, Regressor
from workbench.engine.core.folds import inner_folds
from workbench.engine.core.members import out_of_fold
from workbench.engine.core.sample import Sample
from workbench.engine.core.scope import Round, current, report, rounds
from workbench.engine.learners.prepared import learn_steps, standardised_target
from workbench.runtime.answer import Answer, Array, softmax
from workbench.runtime.nodes.experts import ExpertsNode, Gate, mix_experts

EM_FOLDS = 3
LEAST_SHARE = 1e-3  # every expert keeps a little of every row, so none is left with nothing to fit


def _said(answers: Sequence[Answer], sample: Sample) -> Array:
    """Rows × experts: the probability given to the true class, or the residual."""
    if sample.n_classes:
        return (
            np.array([answer.values[np.arange(len(sample)), sample.y] for answer in answers]).T
            + 1e-6
        )
    return np.array([answer.predictions - sample.y for answer in answers]).T


def _fit_gate(Z: Array, said: Array, sample: Sample, alpha: float) -> tuple[Array, float]:
    """Minimise the mixture's log loss or squared error, plus L2. Returns weights (bias last) and the mean loss."""
    weights, experts = sample.full_weights / sample.full_weights.mean(), said.shape[1]
    least = 1e-8 * float(sample.y.var()) + 1e-300
    stop = current().stop

    def mixed(theta: Array) -> tuple[Array, Array]:
        shares = softmax(Z @ theta[:-1] + theta[-1])
        return shares, (shares * said).sum(axis=1)

    def loss(flat: Array) -> tuple[float, Array]:
        stop.check()
        theta = flat.reshape(-1, experts)
        shares, mix = mixed(theta)
        if sample.n_classes:
            value, slope = -np.log(mix), -1 / mix
        else:  # the normal likelihood at its best variance, so that L2 means the same whatever the target's units
            variance = weights @ mix**2 / len(mix) + least
            value, slope = np.full(len(mix), np.log(variance / (1e8 * least)) / 2), mix / variance
        by_logit = (weights * slope)[:, None] * shares * (said - mix[:, None])
        gradient = np.vstack([Z.T @ by_logit + alpha * theta[:-1], by_logit.sum(axis=0)])
        return weights @ value + alpha * (theta[:-1] ** 2).sum() / 2, gradient.ravel()

    start = np.zeros((Z.shape[1] + 1) * experts)
    theta = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 100}).x.reshape(
        -1, experts
    )
    mix = mixed(theta)[1]
    return theta, float(np.average(-np.log(mix) if sample.n_classes else mix**2, weights=weights))


def _first_division(Z: Array, sample: Sample, experts: int) -> Array:
    """Identical experts would never part from an even start, so a small tree draws their first regions."""
    if not sample.n_classes:  # scikit-learn's tree takes a tiny spread for none
        sample, _ = standardised_target(sample)
    kind = tree.DecisionTreeClassifier if sample.n_classes else tree.DecisionTreeRegressor
    divider = kind(
        max_leaf_nodes=max(2, experts),
        min_weight_fraction_leaf=0.4 / max(2, experts),
        random_state=0,
    )
    regions = np.unique(divider.fit(Z, sample.y, sample.weights).apply(Z), return_inverse=True)[1]
    return np.eye(experts)[regions % experts]


def _responsibilities(shares: Array, said: Array, sample: Sample) -> Array:
    """The E step: each expert's share of a row, given how well it explains the row."""
    variance = max(float((shares * said**2).sum(axis=1).mean()), 1e-300)
    likelihood = np.log(said) if sample.n_classes else -(said**2) / (2 * variance)
    return softmax(np.log(np.maximum(shares, 1e-300)) + likelihood)


class MixtureOfExperts(Combiner):
    def __init__(
        self,
        estimators: Any,
        *,
        specialise: bool = False,
        alpha: float = 1.0,
        max_iter: int = 10,
        cv: Any = 5,
        categorical_features: Any = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self._store(locals())

    def _reads_inputs(self) -> bool:
        return True

    def _learn(self, evidence: Evidence | None) -> None:
        assert evidence is not None
        X = self._matrix(evidence.sample.X)
        steps = learn_steps(X, self._categorical())
        said = _said(evidence.answers, evidence.sample)
        theta, self._loss = _fit_gate(steps.apply(X), said, evidence.sample, self.alpha)
        self._gate = Gate(steps=steps, weights=theta[:-1], bias=theta[-1])

    def _fit(self, sample: Sample) -> None:
        if not self.specialise:
            self.n_iter_ = 1
            super()._fit(sample)
            return
        experts, X = self._checked_members(), self._matrix(sample.X)
        folds = inner_folds(sample, EM_FOLDS, self._seed())
        duties = _first_division(learn_steps(X, self._categorical()).apply(X), sample, len(experts))
        kept: list[tuple[float, Gate, list[tuple[Any, Sample]]]] = []
        for number in rounds(self.max_iter):
            # Experts are judged out of fold, or the one that memorises best would claim every row.
            weights = [(duty + LEAST_SHARE) * sample.full_weights for duty in duties.T]
            jobs = [
                (e, replace(sample, weights=w / w.mean()))
                for e, w in zip(experts, weights, strict=True)
            ]
            rows, answers = out_of_fold(jobs, folds)
            held = sample.take(rows)
            self._learn(Evidence(held, answers))
            kept.append((self._loss, self._gate, jobs))
            report(Round(number + 1, self.max_iter))
            duties = self._gate.shares(X)
            duties[rows] = _responsibilities(duties[rows], _said(answers, held), held)
            if len(kept) > 2 and min(loss for loss, *_ in kept[-2:]) > 0.995 * min(
                loss for loss, *_ in kept[:-2]
            ):
                break
        self.n_iter_ = len(kept)
        _, self._gate, jobs = min(kept, key=lambda attempt: attempt[0])
        self._fit_members(jobs)

    def _combine(self, answers: Sequence[Answer], X: Any) -> Answer:
        return mix_experts(self._gate.shares(self._matrix(X)), answers)

    def _describe(self) -> ExpertsNode:
        return ExpertsNode(gate=self._gate)


class MixtureOfExpertsClassifier(MixtureOfExperts, Classifier):
    """Mixes the members' probabilities by a softmax of linear functions of the standardised inputs.

    The gate is fitted on `cv` folds of out-of-fold answers, with the L2 penalty `alpha`. With `specialise`, experts
    and gate are fitted in turn up to `max_iter` times, so that even identical experts divide the rows.
    """


class MixtureOfExpertsRegressor(MixtureOfExperts, Regressor):
    """The regression twin of MixtureOfExpertsClassifier."""
