"""Fitting experts and their gate in turn, by expectation and maximisation, until they part ways."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from workbench.engine.combining.combiners.experts import (
    TINY,
    ExpertsCombiner,
    LearnedExperts,
    expert_outcomes,
)
from workbench.engine.combining.combiners.protocol import Evidence
from workbench.engine.core.folds import inner_folds
from workbench.engine.core.members import out_of_fold
from workbench.engine.core.sample import Sample
from workbench.engine.core.scope import Round, report, rounds
from workbench.engine.learners.prepared import learn_steps, standardised_target
from workbench.runtime.answer import Array, softmax

FOLDS = 3
LEAST_SHARE = 1e-3  # every expert keeps a little of every row, so none is left with nothing to fit
SMALLEST_REGION = 0.4  # of an even share of the rows
PATIENCE = 2  # passes
REAL_GAIN = 0.995  # a pass must bring the loss down to this share of the best


@dataclass(frozen=True, eq=False)
class Pass:
    """One division of the rows among the experts, with the gate that was learned for it."""

    jobs: list[tuple[BaseEstimator, Sample]]  # each expert with its own weighting of the rows
    learned: LearnedExperts


def specialise(
    experts: Sequence[BaseEstimator],
    combiner: ExpertsCombiner,
    sample: Sample,
    *,
    matrix: Array,
    most_passes: int,
    seed: int,
) -> list[Pass]:
    """Every pass that was made. `matrix` is `sample.X` as numbers, which is what the gate reads."""
    folds = inner_folds(sample, FOLDS, seed)
    gate_sample = replace(sample, X=matrix)
    duties = _first_duties(gate_sample, combiner.categorical, len(experts))
    passes: list[Pass] = []
    for number in rounds(most_passes):
        samples = [_weighted_by(duty, sample) for duty in duties.T]
        jobs = list(zip(experts, samples, strict=True))
        # Experts are judged out of fold, or the one that memorises best would claim every row.
        rows, answers = out_of_fold(jobs, folds)
        evidence = Evidence(gate_sample.take(rows), answers)
        learned = combiner.learn(evidence)
        passes.append(Pass(jobs, learned))
        report(Round(number + 1, most_passes))

        duties = learned.gate.shares(matrix)
        duties[rows] = _responsibilities(duties[rows], evidence)
        if _has_settled([done.learned.loss for done in passes]):
            break
    return passes


def _first_duties(sample: Sample, categorical: Sequence[int], n_experts: int) -> Array:
    """Rows × experts. Identical experts never part from an even start, so a tree draws regions."""
    inputs = learn_steps(sample.X, categorical).apply(sample.X)
    if not sample.n_classes:  # scikit-learn's tree takes a tiny spread for none
        sample, _ = standardised_target(sample)
    n_regions = max(2, n_experts)
    tree_class = DecisionTreeClassifier if sample.n_classes else DecisionTreeRegressor
    tree = tree_class(
        max_leaf_nodes=n_regions,
        min_weight_fraction_leaf=SMALLEST_REGION / n_regions,
        random_state=0,
    )
    tree.fit(inputs, sample.y, sample.weights)
    _, region_of_row = np.unique(tree.apply(inputs), return_inverse=True)
    return np.eye(n_experts)[region_of_row % n_experts]


def _weighted_by(duty: Array, sample: Sample) -> Sample:
    weights = (duty + LEAST_SHARE) * sample.full_weights
    return replace(sample, weights=weights / weights.mean())


def _responsibilities(shares: Array, evidence: Evidence) -> Array:
    """The expectation step: each expert's share of a row, given how well it explains the row."""
    outcomes = expert_outcomes(evidence)
    if evidence.sample.n_classes:
        log_likelihood = np.log(outcomes)
    else:
        variance = float((shares * outcomes**2).sum(axis=1).mean())
        log_likelihood = -(outcomes**2) / (2 * max(variance, TINY))
    return softmax(np.log(np.maximum(shares, TINY)) + log_likelihood)


def _has_settled(losses: Sequence[float]) -> bool:
    if len(losses) <= PATIENCE:
        return False
    return min(losses[-PATIENCE:]) > REAL_GAIN * min(losses[:-PATIENCE])
