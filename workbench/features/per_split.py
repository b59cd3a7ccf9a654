"""The inputs whose encoders are fitted per split, and the cache of those fits.

The cache goes by contents and belongs to no dataset. So an edit that leaves a column, the target
and the folds alone refits nothing, and a dataset holds no lock that would keep it from a cluster.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.data.table import Column
from workbench.features.many_categories import ManyCategoriesLearner
from workbench.features.memo import Memo, digest_of
from workbench.features.split_learner import SplitEncoding, SplitLearner
from workbench.features.text.learner import TextLearner
from workbench.features.training_rows import TrainingRows
from workbench.runtime.encoders.encoder import Encoder, SplitEncoder
from workbench.runtime.encoders.many_categories import ManyCategoriesEncoder
from workbench.runtime.encoders.text import TextEncoder
from workbench.runtime.pipeline import feature_spans

# By the kind of encoder that each fits. A column goes to the first that suits it.
SPLIT_LEARNERS: dict[str, type[SplitLearner]] = {
    TextEncoder.kind: TextLearner,
    ManyCategoriesEncoder.kind: ManyCategoriesLearner,
}

LEARNER_BYTES = 2**29
ENCODING_BYTES = 2**28
BYTES_PER_ENTRY = 32  # of a tuple of floats


def _bytes_of(encoding: SplitEncoding) -> int:
    return encoding.features.nbytes + sum(map(_bytes_of_field, vars(encoding.encoder).values()))


def _bytes_of_field(value: object) -> int:
    if isinstance(value, np.ndarray):
        return value.nbytes
    if not isinstance(value, tuple) or not value:
        return 0
    if isinstance(value[0], np.ndarray):
        return sum(array.nbytes for array in value)
    return len(value) * BYTES_PER_ENTRY


_learners: Memo[SplitLearner] = Memo(budget=LEARNER_BYTES, size_of=lambda learner: learner.nbytes)
_encodings: Memo[SplitEncoding] = Memo(budget=ENCODING_BYTES, size_of=_bytes_of)


@dataclass(frozen=True, eq=False)
class PerSplitInput:
    """An input whose encoder is fitted per split."""

    encoder: SplitEncoder
    column: Column  # the dataset's rows only
    partners: tuple[Column, ...]
    first_feature: int
    key: str  # equal keys give equal learners

    @property
    def span(self) -> slice:
        """Its features within the matrix."""
        return slice(self.first_feature, self.first_feature + len(self.encoder.features))

    def fit(self, training: TrainingRows) -> SplitEncoding:
        kind = SPLIT_LEARNERS[self.encoder.kind]

        def make_learner() -> SplitLearner:
            return kind(self.encoder, self.column, *self.partners)

        def fit_learner() -> SplitEncoding:
            return _learners.get(self.key, make_learner, training.check_stop).fit(training)

        key = self.key + training.key
        if kind.reads_residuals:
            key += training.residuals_key
        return _encodings.get(key, fit_learner, training.check_stop)


def per_split_inputs(
    inputs: Sequence[Encoder], columns: Sequence[Column]
) -> tuple[PerSplitInput, ...]:
    spans = feature_spans(inputs)
    by_name = {column.name: column for column in columns}
    split = [encoder for encoder in inputs if isinstance(encoder, SplitEncoder)]
    digests = {each.name: _digest_of_column(by_name[each.name]) for each in split}
    return tuple(
        PerSplitInput(
            encoder=encoder,
            column=by_name[encoder.name],
            partners=tuple(by_name[name] for name in encoder.partners),
            first_feature=spans[encoder.name].start,
            key=digest_of(
                encoder.kind,
                encoder.features,
                [digests[name] for name in (encoder.name, *encoder.partners)],
            ),
        )
        for encoder in split
    )


def _digest_of_column(column: Column) -> str:
    return digest_of(column.levels, column.values)
