"""Drawing a bag, and fitting one copy of the member on it."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple, Protocol

import numpy as np

from workbench.engine.bagging.draws import Draw
from workbench.engine.core.directions import constrained_on
from workbench.engine.core.members import fit_member, on_columns, reseeded
from workbench.engine.core.protocols import Member
from workbench.engine.core.sample import Sample, take
from workbench.engine.core.scope import current, scoped
from workbench.engine.trees.decision_tree import DecisionTree
from workbench.runtime.answer import Array

MEMBER_SEEDS = 2**31


class Bag(NamedTuple):
    member: Member
    columns: Array | None  # None for all
    left_out: Array  # one bit per row


def _bag(member: Member, counts: Array, columns: Array | None = None) -> Bag:
    return Bag(member=member, columns=columns, left_out=np.packbits(counts == 0))


class BagFitter(Protocol):
    def fit(self, counts: Array, random: np.random.Generator) -> Bag:
        """Fit on a bag that holds each row `counts` times."""


class TreeFitter:
    """For our own trees on all columns. The rows are binned once, and a bag is only weights."""

    def __init__(self, tree: DecisionTree, sample: Sample, categorical: list[int]) -> None:
        self._tree = tree
        self._sample = sample
        self._grower = tree._grower(sample, categorical)

    def fit(self, counts: Array, random: np.random.Generator) -> Bag:
        sample = self._sample
        seed = int(random.integers(MEMBER_SEEDS))
        weights = counts if sample.weights is None else counts * sample.weights
        if weights.any():
            grown = self._grower.grow(weights, seed, draws=counts)
        else:  # only rows of no weight were drawn
            grown = self._grower.grow(sample.full_weights, seed)
        return _bag(self._tree._holding(grown, sample), counts)


class CopyFitter:
    """For any member. Each is handed a copy of its bag's rows, and of its columns."""

    def __init__(self, member: Member, sample: Sample, column_draw: Draw | None) -> None:
        self._member = member
        self._sample = sample
        self._column_draw = column_draw

    def fit(self, counts: Array, random: np.random.Generator) -> Bag:
        sample = self._sample
        seed = int(random.integers(MEMBER_SEEDS))
        rows = np.repeat(np.arange(len(sample)), counts)
        if self._column_draw is None:
            return _bag(fit_member(reseeded(self._member, seed), sample, rows, seed), counts)

        columns = np.sort(self._column_draw.pick(random))
        member = constrained_on(on_columns(self._member, columns), sample.X, columns)
        member = reseeded(member, seed)
        narrow = replace(sample, X=take(sample.X, columns=columns))
        features = current().features
        if features:
            features = tuple(features[column] for column in columns)
        with scoped(features=features):
            return _bag(fit_member(member, narrow, rows, seed), counts, columns)
