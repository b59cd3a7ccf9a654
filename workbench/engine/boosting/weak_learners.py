"""Fitting the learner of one AdaBoost round."""

from __future__ import annotations

from dataclasses import replace
from typing import Protocol

import numpy as np

from workbench.engine.boosting.row_weights import RowWeights
from workbench.engine.core.calibration import with_probabilities
from workbench.engine.core.members import answer_of, fit_member, reseeded, weighted_resample
from workbench.engine.core.protocols import Columns, Member
from workbench.engine.core.sample import Sample
from workbench.engine.trees.decision_tree import (
    DecisionTree,
    DecisionTreeClassifier,
    DecisionTreeRegressor,
)
from workbench.engine.trees.kernels.row_weights import look_up
from workbench.engine.trees.kernels.tree import Tree
from workbench.engine.trees.layout import plain_link
from workbench.runtime.answer import Answer, Array, apply_link
from workbench.runtime.nodes.boost import boost_term


def default_learner(n_classes: int, categorical_features: Columns) -> DecisionTree:
    """A stump has two leaves, so it cannot long beat chance among many classes, or on a number."""
    if not n_classes:
        return DecisionTreeRegressor(
            max_depth=10,
            min_samples_leaf=3,
            max_features=0.5,
            categorical_features=categorical_features,
        )
    depth = 1 if n_classes <= 2 else int(np.ceil(np.log2(n_classes))) + 2
    return DecisionTreeClassifier(max_depth=depth, categorical_features=categorical_features)


def what_is_read(variant: str) -> str:
    """The part of a learner's answer that the variant needs."""
    return "labels" if variant == "discrete" else "values"


def leaf_votes(variant: str, tree: Tree) -> Array:
    """What each leaf of a classification tree adds to the classes' scores, before its α."""
    return boost_term(variant, apply_link("probability", tree.values))


class LearnerFitter(Protocol):
    def fit(self, weights: RowWeights, seed: int) -> tuple[Member, Answer]:
        """A learner fitted on the weights, and its answer on the training rows."""


class TreeFitter:
    """For our own trees. The rows are binned once, and growing a tree tells each row's leaf."""

    def __init__(
        self,
        tree: DecisionTree,
        sample: Sample,
        *,
        categorical: list[int],
        variant: str,
        resample: bool,
    ) -> None:
        self._tree = tree
        self._sample = sample
        self._grower = tree._grower(sample, categorical)
        self._reads = what_is_read(variant)
        self._resample = resample

    def fit(self, weights: RowWeights, seed: int) -> tuple[Member, Answer]:
        if self._resample:
            rows = weighted_resample(weights.shares, seed)
            draws = np.bincount(rows, minlength=len(rows))
            grown, leaf_of_row = self._grower.grow_and_place(draws, seed, draws=draws)
        else:
            grown, leaf_of_row = self._grower.grow_and_place(
                weights.shares, seed, scaling=weights.scaling
            )
        learner = self._tree._holding(grown, self._sample)
        by_leaf = apply_link(plain_link(self._sample.n_classes), grown.values)
        if self._reads == "labels":  # which spares rows × classes of probabilities
            return learner, by_leaf._replace(labels=look_up(by_leaf.predictions, leaf_of_row))
        return learner, by_leaf.take(leaf_of_row)


class CopyFitter:
    """For any other learner."""

    def __init__(self, learner: Member, sample: Sample, *, variant: str, resample: bool) -> None:
        self._learner = with_probabilities(learner) if variant == "real" else learner
        self._sample = sample
        self._reads = what_is_read(variant)
        self._resample = resample

    def fit(self, weights: RowWeights, seed: int) -> tuple[Member, Answer]:
        sample = self._sample
        copy = reseeded(self._learner, seed)
        if self._resample:
            rows = weighted_resample(weights.shares, seed)
            learner = fit_member(copy, replace(sample, weights=None), rows)
        else:
            # On weights that sum to 1 and not to the rows, a regularised learner would underfit.
            weighted = replace(sample, weights=weights.shares * len(sample))
            learner = fit_member(copy, weighted, seed=seed)
        return learner, answer_of(learner, sample.X, sample.classes, self._reads)
