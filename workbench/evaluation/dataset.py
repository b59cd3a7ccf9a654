"""The matrix that is trained on, and the ways in which its rows are held out."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial

import numpy as np

from workbench.engine.core.folds import deal_folds, divide, time_blocks
from workbench.engine.core.sample import Sample
from workbench.engine.core.scope import current
from workbench.evaluation.unexplained import OrdinaryFeatures
from workbench.features.per_split import PerSplitInput
from workbench.features.split_learner import SplitEncoding
from workbench.features.training_rows import TrainingRows
from workbench.runtime.answer import Array
from workbench.runtime.encoders.encoder import Encoder, Feature
from workbench.runtime.errors import UserError

HIDDEN = -1  # the fold of the final test set
FRESH_FOLDS = 3
ENCODING_PARTS = 5  # a training row is encoded by what the other four fifths teach


@dataclass(frozen=True)
class Split:
    """A training set, named by what it leaves out.

    So equal sets that are reached by different routes share their fits.
    """

    left_out: frozenset[int] = frozenset()
    fresh: tuple[int, ...] = ()  # once too few folds remain, the rest is divided anew

    @property
    def name(self) -> str:
        folds = "+".join(str(fold) for fold in sorted(self.left_out))
        return folds + "".join(f"/{fold}" for fold in self.fresh)


ALL_ROWS = Split()


@dataclass(frozen=True, eq=False)
class Dataset:
    X: Array  # as the final model sees it; `for_split` gives it as the others do
    y: Array  # class positions, or numbers in the target's own units
    n_classes: int
    features: tuple[Feature, ...]
    fold: Array  # under time order, the block
    scored_folds: tuple[int, ...]
    groups: Array | None = None
    times: Array | None = None
    seed: int = 0
    per_split_inputs: tuple[PerSplitInput, ...] = ()
    weights: Array | None = None  # the user's, above zero, for fits and scores alike
    exposure: Array | None = None  # above zero; if set, blocks learn y / exposure
    log_shift: float | None = None  # if set, blocks learn ln(y + log_shift)

    @cached_property
    def key(self) -> str:
        """Equal keys give equal fits."""
        description = repr((self.X.shape, self.n_classes, self.features, self.seed))
        digest = hashlib.sha1(description.encode(), usedforsecurity=False)
        for array in (self.X, self.y, self.fold, self.groups, self.times):
            digest.update(b"-" if array is None else np.ascontiguousarray(array).data)
        if self.weights is not None:
            digest.update(np.ascontiguousarray(self.weights).data)
        if self.exposure is not None:
            digest.update(b"exposure" + self.exposure.tobytes())
        if self.log_shift is not None:
            digest.update(f"log {self.log_shift!r}".encode())
        for per_split in self.per_split_inputs:
            digest.update(per_split.key.encode())
        return digest.hexdigest()

    @cached_property
    def n_folds(self) -> int:
        return int(self.fold.max()) + 1

    @cached_property
    def commonest_class(self) -> int:
        rows = np.flatnonzero(self.fold != HIDDEN)
        return int(np.bincount(self.y[rows], _take(self.weights, rows)).argmax())

    @property
    def is_transformed(self) -> bool:
        """Whether blocks learn a rate or a logarithm, and not the target as it is."""
        return self.exposure is not None or self.log_shift is not None

    @cached_property
    def fit_y(self) -> Array:
        """The target as blocks and encoders are fitted on it."""
        if self.exposure is not None:
            return self.y / self.exposure
        return self.y if self.log_shift is None else np.log(self.y + self.log_shift)

    @cached_property
    def fit_weights(self) -> Array | None:
        """The weights that go with `fit_y`. They average 1, and are None if all are equal."""
        if self.exposure is None:
            return _relative(self.weights)
        return _relative(self.exposure if self.weights is None else self.exposure * self.weights)

    @cached_property
    def flat_rate(self) -> float:
        """Of all rows, if they have an exposure."""
        return float(np.average(self.fit_y, weights=self.fit_weights))

    @cached_property
    def in_target_units(self) -> Dataset:
        """The same rows and folds, to learn the way back from `fit_y`. X is only the exposure."""
        X = self.with_exposure(np.empty((len(self.y), 0)), slice(None))
        return replace(self, X=X, features=(), per_split_inputs=(), exposure=None, log_shift=None)

    def with_exposure(self, X: Array, rows: Array | slice) -> Array:
        """From those rows' features to what a whole model reads: any exposure comes last."""
        return X if self.exposure is None else np.column_stack([X, self.exposure[rows]])

    @property
    def categorical(self) -> list[int]:
        return [
            position for position, feature in enumerate(self.features) if feature.levels is not None
        ]

    @cached_property
    def _fold_rows(self) -> dict[int, Array]:
        return {fold: np.flatnonzero(self.fold == fold) for fold in range(HIDDEN, self.n_folds)}

    def rows_of(self, fold: int) -> Array:
        return self._fold_rows[fold]

    def sample(self, rows: Array, with_inputs: bool = True) -> Sample:
        X = None
        if len(rows) == len(self.X):
            X = self.X
        elif with_inputs:
            X = self.X[rows]
        classes = np.arange(self.n_classes) if self.n_classes else None
        weights = _take(self.fit_weights, rows)
        return Sample(X=X, y=self.fit_y[rows], classes=classes, weights=weights)

    def outer(self, fold: int) -> Split:
        """The split that is scored on `fold`. Under time order it also leaves out all later."""
        if self.times is None:
            return Split(frozenset([fold]))
        return Split(frozenset(range(fold, self.n_folds)))

    def inner(self, split: Split) -> list[tuple[Split, Array]]:
        """Folds within the training rows of `split`, each with the rows that it holds out."""
        remaining = [fold for fold in range(self.n_folds) if fold not in split.left_out]
        if split.fresh or len(remaining) < FRESH_FOLDS:
            return [
                (Split(split.left_out, fresh=(*split.fresh, fold)), held_out)
                for fold, (_, held_out) in enumerate(self._fresh_folds(self.training_rows(split)))
            ]
        if self.times is not None:
            return [(self.outer(fold), self.rows_of(fold)) for fold in remaining[1:]]
        return [(Split(split.left_out | {fold}), self.rows_of(fold)) for fold in remaining]

    def training_rows(self, split: Split) -> Array:
        rows = np.flatnonzero(~np.isin(self.fold, [HIDDEN, *split.left_out]))
        for fold in split.fresh:
            rows, _ = self._fresh_folds(rows)[fold]
        return rows

    def answered_rows(self, split: Split) -> Array:
        """The held-out rows on which a fit on `split` is asked, in order."""
        if split.fresh:
            enclosing = Split(split.left_out, fresh=split.fresh[:-1])
            _, held_out = self._fresh_folds(self.training_rows(enclosing))[split.fresh[-1]]
            return held_out
        if self.times is not None or len(split.left_out) < 2:
            return self.rows_of(min(split.left_out, default=HIDDEN))
        return np.flatnonzero(np.isin(self.fold, list(split.left_out)))

    def _fresh_folds(self, rows: Array) -> list[tuple[Array, Array]]:
        """The training rows and the held-out rows of each."""
        groups = _take(self.groups, rows)
        times = _take(self.times, rows)
        folds = divide(self._strata(rows), groups, times, FRESH_FOLDS, self.seed)
        if not folds:
            raise UserError(
                "There are too few rows, groups or dates for this design's inner folds. "
                "Simplify the design."
            )
        return [(rows[training], rows[held_out]) for training, held_out in folds]

    def _strata(self, rows: Array) -> Array:
        return self.y[rows] if self.n_classes else np.zeros(len(rows))

    def for_split(self, split: Split) -> Dataset:
        """The dataset as a fit on `split` sees it, in its training rows and all the others.

        Without an encoder that is fitted per split, that is this very one.
        """
        if not self.per_split_inputs or split == ALL_ROWS:
            return self
        return self.refitted(split)

    def refitted(self, split: Split) -> Dataset:
        """A copy whose per-split inputs are fitted on the training rows of `split`."""
        return self.encoded_by(self.training_rows(split))

    def encoded_by(self, rows: Array) -> Dataset:
        """A copy whose per-split inputs have learned from these rising rows alone."""
        if not self.per_split_inputs:
            return self
        X = self.X.copy()
        columns = []
        for column, encoding in zip(self.per_split_inputs, self._encode(rows), strict=True):
            X[:, column.span] = encoding.features
            columns.append(replace(column, encoder=encoding.encoder))
        return replace(self, X=X, per_split_inputs=tuple(columns))

    def split_encoders(self, split: Split) -> list[Encoder]:
        """The fitted copies that go with a model of `split`."""
        if not self.per_split_inputs or split == ALL_ROWS:
            return [column.encoder for column in self.per_split_inputs]
        return [encoding.encoder for encoding in self._encode(self.training_rows(split))]

    def _encode(self, rows: Array) -> list[SplitEncoding]:
        weights = np.ones(len(rows)) if self.fit_weights is None else self.fit_weights[rows]
        weights = weights / weights.mean()
        y = self.fit_y[rows]
        training = TrainingRows(
            rows=rows,
            y=y,
            weights=weights,
            parts=self._encoding_parts(rows),
            n_classes=self.n_classes,
            residuals=cache(partial(self._ordinary.residuals, rows, y=y, weights=weights)),
            residuals_key=self._ordinary.key,
            check_stop=current().stop.check,
        )
        return [column.fit(training) for column in self.per_split_inputs]

    @cached_property
    def _ordinary(self) -> OrdinaryFeatures:
        return OrdinaryFeatures(self.X, self.features, self.per_split_inputs)

    def _encoding_parts(self, rows: Array) -> Array:
        """Rows of one group or moment must not encode each other: no new row has such help."""
        if self.times is not None and np.ptp(self.times[rows]) > 0:
            return time_blocks(self.times[rows], ENCODING_PARTS)
        return deal_folds(self._strata(rows), _take(self.groups, rows), ENCODING_PARTS, self.seed)


def _relative(weights: Array | None) -> Array | None:
    if weights is None or weights.min() == weights.max():
        return None
    shares = weights / weights.max()
    # Rounded, since the last bits differ with the weights' unit, and would tip ties between splits.
    rounded = (shares / shares.mean()).astype(np.float32)
    return np.maximum(rounded, np.finfo(np.float32).tiny).astype(float)


def _take(values: Array | None, rows: Array) -> Array | None:
    return None if values is None else values[rows]
