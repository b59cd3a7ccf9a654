"""The matrix that is trained on, and the ways in which its rows are held out."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.engine.core.folds import deal_folds, divide, time_blocks
from workbench.engine.core.sample import Sample
from workbench.engine.core.scope import Feature
from workbench.runtime.answer import Array
from workbench.runtime.errors import UserError

HIDDEN = -1  # the fold of the final test set
FRESH_FOLDS = 3


@dataclass(frozen=True)
class Split:
    """A training set, named by what it leaves out, so that equal sets reached by different routes share their fits."""

    left_out: frozenset[int] = frozenset()
    fresh: tuple[int, ...] = ()  # once too few folds remain, the rest is divided anew

    @property
    def name(self) -> str:
        return "+".join(map(str, sorted(self.left_out))) + "".join(f"/{at}" for at in self.fresh)


ALL_ROWS = Split()


@dataclass(frozen=True, eq=False)
class Dataset:
    X: Array
    y: Array  # class positions, or numbers
    n_classes: int
    features: tuple[Feature, ...]
    fold: Array  # under time order, the block
    scored_folds: tuple[int, ...]
    groups: Array | None = None
    times: Array | None = None
    seed: int = 0

    @cached_property
    def key(self) -> str:
        digest = hashlib.sha1(
            repr((self.X.shape, self.n_classes, self.features, self.seed)).encode(),
            usedforsecurity=False,
        )
        for array in (self.X, self.y, self.fold, self.groups, self.times):
            digest.update(b"-" if array is None else np.ascontiguousarray(array).data)
        return digest.hexdigest()

    @cached_property
    def n_folds(self) -> int:
        return int(self.fold.max()) + 1

    @cached_property
    def commonest_class(self) -> int:
        return int(np.bincount(self.y[self.fold != HIDDEN]).argmax())

    @property
    def categorical(self) -> list[int]:
        return [at for at, feature in enumerate(self.features) if feature.levels is not None]

    @cached_property
    def _fold_rows(self) -> dict[int, Array]:
        return {fold: np.flatnonzero(self.fold == fold) for fold in range(HIDDEN, self.n_folds)}

    def rows_of(self, fold: int) -> Array:
        return self._fold_rows[fold]

    def sample(self, rows: Array, with_inputs: bool = True) -> Sample:
        X = self.X if len(rows) == len(self.X) else self.X[rows] if with_inputs else None
        return Sample(X, self.y[rows], np.arange(self.n_classes) if self.n_classes else None)

    def outer(self, fold: int) -> Split:
        return Split(frozenset([fold] if self.times is None else range(fold, self.n_folds)))

    def _fresh(self, rows: Array) -> list[tuple[Array, Array]]:
        strata = self.y[rows] if self.n_classes else np.zeros(len(rows))
        groups, times = (
            None if values is None else values[rows] for values in (self.groups, self.times)
        )
        pairs = divide(strata, groups, times, FRESH_FOLDS, self.seed)
        if not pairs:
            raise UserError(
                "There are too few rows, groups or dates for this design's inner folds. Simplify the design."
            )
        return [(rows[train], rows[test]) for train, test in pairs]

    def training_rows(self, split: Split) -> Array:
        rows = np.flatnonzero(~np.isin(self.fold, [HIDDEN, *split.left_out]))
        for at in split.fresh:
            rows = self._fresh(rows)[at][0]
        return rows

    def answered_rows(self, split: Split) -> Array:
        """The held-out rows on which a fit on `split` is asked, in order."""
        if split.fresh:
            return self._fresh(self.training_rows(Split(split.left_out, split.fresh[:-1])))[
                split.fresh[-1]
            ][1]
        if self.times is not None or len(split.left_out) < 2:
            return self.rows_of(min(split.left_out, default=HIDDEN))
        return np.flatnonzero(np.isin(self.fold, list(split.left_out)))

    def inner(self, split: Split) -> list[tuple[Split, Array]]:
        """Folds within the training rows of `split`, each with the rows that it holds out."""
        remaining = [fold for fold in range(self.n_folds) if fold not in split.left_out]
        if split.fresh or len(remaining) < FRESH_FOLDS:
            pairs = self._fresh(self.training_rows(split))
            return [
                (Split(split.left_out, (*split.fresh, at)), test)
                for at, (_, test) in enumerate(pairs)
            ]
        if self.times is not None:
            return [(self.outer(fold), self.rows_of(fold)) for fold in remaining[1:]]
        return [(Split(split.left_out | {fold}), self.rows_of(fold)) for fold in remaining]


def assign_folds(
    strata: Array, groups: Array | None, times: Array | None, folds: int, hide_test: bool, seed: int
) -> Array:
    """Each row's fold. The hidden test set is a fifth of the rows: under time order, the latest."""
    fold = np.full(len(strata), HIDDEN, dtype=np.int32)
    rows = np.arange(len(strata))
    if hide_test:
        fifth = deal_folds(strata, groups, 5, seed + 1) if times is None else time_blocks(times, 5)
        rows = np.flatnonzero(fifth < max(1, fifth.max()))
    if times is None:
        fold[rows] = deal_folds(strata[rows], None if groups is None else groups[rows], folds, seed)
    else:
        fold[rows] = time_blocks(times[rows], folds + 1)
    return fold
