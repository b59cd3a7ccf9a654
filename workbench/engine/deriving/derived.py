"""A member that is fitted on the inputs and on the features that are derived from them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from workbench.engine.core.base import Classifier, Model, Regressor
from workbench.engine.core.folds import deal_folds, time_blocks
from workbench.engine.core.members import answer_of, as_member, fit_member, to_node
from workbench.engine.core.protocols import Columns, Member, Seed, params_named
from workbench.engine.core.sample import Sample
from workbench.engine.core.scope import current, deaf_to_keep, scoped
from workbench.engine.deriving.arithmetic import choose_arithmetic
from workbench.engine.deriving.groupings import (
    LearnedGroupings,
    choose_groupings,
    learn_groupings,
    of_training_rows,
)
from workbench.engine.deriving.leftover import find_leftover
from workbench.features.memo import Memo, digest_of
from workbench.runtime.answer import Answer, Array
from workbench.runtime.nodes import Node
from workbench.runtime.nodes.derived import Derivation, DerivedNode

PARTS = 5  # a training row's group means come from the other four
FOUND_BYTES = 2**28


class _Found(NamedTuple):
    derivation: Derivation
    groupings: LearnedGroupings

    @property
    def n_bytes(self) -> int:
        """Roughly. A grouping's keys and means take no more than twice its codes."""
        return 1_000 + 3 * sum(codes.nbytes for codes in self.groupings.codes)


# Blocks that derive from the same rows share the search, and so the tables that it made.
_found: Memo[_Found] = Memo(budget=FOUND_BYTES, size_of=lambda found: found.n_bytes)


def _parts_of(sample: Sample, *, seed: int) -> Array:
    """Rows of one group or moment must not encode each other: no new row has such help."""
    scope = current()
    if scope.times is not None and np.ptp(scope.times) > 0:
        return time_blocks(scope.times, PARTS)
    strata = sample.y if sample.n_classes else np.zeros(len(sample))
    return deal_folds(strata, scope.groups, PARTS, seed=seed)


def _find(
    sample: Sample, categorical: Sequence[int], parts: Array, *, n_arithmetic: int, n_groupings: int
) -> _Found:
    # What is found is kept for others, so "Stop and keep" must not cut it short.
    with scoped(stop=deaf_to_keep(current().stop)):
        leftover = find_leftover(sample, categorical, parts)
    arithmetic = choose_arithmetic(leftover, categorical, most=n_arithmetic)
    chosen = choose_groupings(leftover, categorical, most=n_groupings)
    learned = learn_groupings(chosen, sample, parts)
    derivation = Derivation(arithmetic, groupings=learned.groupings, known=learned.known)
    return _Found(derivation=derivation, groupings=learned)


class Derived(Model):
    """`arithmetic` and `groupings` are the most features of each kind that it may keep."""

    def __init__(
        self,
        estimator: Member,
        *,
        arithmetic: int = 12,
        groupings: int = 45,
        categorical_features: Columns = None,
        random_state: Seed = None,
    ) -> None:
        self.estimator = estimator
        self.arithmetic = arithmetic
        self.groupings = groupings
        self.categorical_features = categorical_features
        self.random_state = random_state

    def _fit(self, sample: Sample) -> None:
        directions = params_named(self.estimator, "monotonic_cst").values()
        if any(direction is not None for direction in directions):
            raise ValueError("derived features would undo its member's monotonic_cst")
        found = self._found_in(sample)
        self.derivation_ = found.derivation
        held_out = current().held_out
        if held_out is not None:
            held_out_X, held_out_y = held_out
            held_out = (found.derivation.extend(held_out_X), held_out_y)
        extended = replace(sample, X=self._extended_training_rows(found, sample))
        # A weight history would hold features that the views of it cannot name.
        with as_member(0, watched=True), scoped(held_out=held_out, keeps_history=False):
            self.estimator_ = fit_member(self.estimator, extended)

    def _extended_training_rows(self, found: _Found, sample: Sample) -> Array:
        # Each block deals its own parts, so that in a vote the noise of these means averages out.
        parts = _parts_of(sample, seed=self._seed())
        arithmetic = [each.values(sample.X) for each in found.derivation.arithmetic]
        means = of_training_rows(found.groupings, sample, parts)
        return np.column_stack([sample.X, *arithmetic, *means])

    def _found_in(self, sample: Sample) -> _Found:
        categorical = self._categorical()
        parts = _parts_of(sample, seed=0)
        counts = {"n_arithmetic": self.arithmetic, "n_groupings": self.groupings}
        key = digest_of(
            sample.X, sample.y, sample.weights, sample.n_classes, categorical, parts, counts
        )
        find = partial(_find, sample, categorical, parts, **counts)
        return _found.get(key, find, current().stop.check)

    def _answer(self, X: Array) -> Answer:
        return answer_of(self.estimator_, self.derivation_.extend(X), self._classes)

    def _to_node(self) -> Node:
        member = to_node(self.estimator_, self._classes)
        return DerivedNode(derivation=self.derivation_, member=member)


class DerivedClassifier(Derived, Classifier):
    """Derived features for a member that predicts classes."""


class DerivedRegressor(Derived, Regressor):
    """Derived features for a member that predicts a number."""
