"""Fitting the encoder of a column with many categories."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.data.table import Column
from workbench.features.credibility import Outcomes, category_means, outcomes_of
from workbench.features.split_learner import SplitEncoding, SplitLearner, TargetOutline
from workbench.features.training_rows import TrainingRows
from workbench.runtime.answer import Array
from workbench.runtime.encoders.category import RARE_CODE
from workbench.runtime.encoders.many_categories import ManyCategoriesEncoder, keys_of

MOST_ORDINARY_LEVELS = 64  # as many as a linear model gives a column each
# A category has a code if it can expect so many rows without the target's commonest value. On
# sets of rarer categories, trees learn the noise.
ROWS_FOR_A_CODE = 20
MOST_CELLS = 20_000_000  # rows × classes, beyond which only some classes get a feature
FEWEST_CLASSES = 10


class _Learned(NamedTuple):
    """Of one grouping. Its tables have a row for each key, and a last one for any other."""

    keys: Array  # those that the training rows hold
    means: Array
    counts: Array
    mean_features: Array  # for every row of the dataset, as is the next
    count_feature: Array


class _Grouping(NamedTuple):
    """The dataset's rows by their category, or pair of categories."""

    keys: Array  # distinct, rising
    codes: Array  # of each row, a position among those

    def learn(self, training: TrainingRows, outcomes: Outcomes) -> _Learned:
        n_codes = len(self.keys) + 1  # the last stands for a category that is new
        found = category_means(self.codes[training.rows], n_codes, training, outcomes)
        mean_features = found.of_category[self.codes]
        mean_features[training.rows] = found.of_row
        count_feature = found.rows_of_category[self.codes].astype(float)
        count_feature[training.rows] = found.rows_of_row
        seen = np.flatnonzero(found.rows_of_category)
        stored = np.append(seen, n_codes - 1)
        return _Learned(
            keys=self.keys[seen],
            means=found.of_category[stored],
            counts=found.rows_of_category[stored],
            mean_features=mean_features,
            count_feature=count_feature,
        )


class ManyCategoriesLearner(SplitLearner):
    encoder: ManyCategoriesEncoder
    reads_residuals = True

    def __init__(self, encoder: ManyCategoriesEncoder, column: Column, *partners: Column) -> None:
        super().__init__(encoder, column)
        pairs = [keys_of(column.values, partner.values) for partner in partners]
        self._groupings = [
            _Grouping(*np.unique(keys, return_inverse=True))
            for keys in (keys_of(column.values), *pairs)
        ]

    @staticmethod
    def suits(column: Column) -> bool:
        return len(column.levels) > MOST_ORDINARY_LEVELS

    @staticmethod
    def unfitted(column: Column, target: TargetOutline) -> ManyCategoriesEncoder:
        blanks, *counts = np.bincount(column.values + 1, minlength=len(column.levels) + 1).tolist()
        classes = _scored_classes(len(target.classes), n_rows=len(column.values))
        shares = [f"share of “{target.classes[position]}”" for position in classes]
        subject = shares[0] if shares else target.measure
        n_common = sum(count * target.varied_share >= ROWS_FOR_A_CODE for count in counts)
        return ManyCategoriesEncoder(
            name=column.name,
            levels=column.levels,
            counts=tuple(counts),
            blanks=blanks,
            n_coded=min(RARE_CODE, n_common),
            outcomes=tuple(shares or [f"average {target.measure}"]),
            effect="" if len(shares) > 1 else f"effect on {subject}",
        )

    def fit(self, training: TrainingRows) -> SplitEncoding:
        outcomes = self._outcomes(training)
        learned = [grouping.learn(training, outcomes) for grouping in self._groupings]
        features = [each.mean_features for each in learned]
        features.append(learned[0].count_feature)
        traits = [learned[0].counts]
        if self.encoder.effect:
            assert training.residuals is not None
            residuals = outcomes_of(training.residuals()[None, :], training.weights)
            effects = self._groupings[0].learn(training, residuals)
            features.append(effects.mean_features)
            traits.append(effects.means)
        encoder = replace(
            self.encoder,
            keys=tuple(each.keys for each in learned),
            means=tuple(each.means for each in learned),
            traits=np.column_stack(traits),
        )
        features += encoder.codes(self.column.values)
        return SplitEncoding(encoder=encoder, features=np.column_stack(features))

    def _outcomes(self, training: TrainingRows) -> Outcomes:
        values = training.y[None, :]
        if training.n_classes:
            classes = _scored_classes(training.n_classes, n_rows=len(self.column.values))
            values = values == classes[:, None]
        return outcomes_of(values, training.weights)

    @property
    def nbytes(self) -> int:
        return sum(grouping.keys.nbytes + grouping.codes.nbytes for grouping in self._groupings)


def _scored_classes(n_classes: int, *, n_rows: int) -> Array:
    """Of two classes, the second one's share says it all."""
    if n_classes == 2:
        return np.array([1])
    return np.arange(min(n_classes, max(FEWEST_CLASSES, MOST_CELLS // n_rows)))
