"""The inputs whose encoders are fitted per split, and the cache of those fits.

The cache goes by contents and belongs to no dataset. So an edit that leaves a column, the target
and the folds alone refits nothing, and a dataset holds no lock that would keep it from a cluster.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.data.table import Column
from workbench.features.memo import Memo, digest_of
from workbench.features.split_learner import SplitEncoding, SplitLearner, TrainingRows
from workbench.runtime.encoders.encoder import Encoder, SplitEncoder
from workbench.runtime.pipeline import feature_spans

# By the kind of encoder that each fits. A column goes to the first that suits it.
SPLIT_LEARNERS: dict[str, type[SplitLearner]] = {}

LEARNER_BYTES = 2**29
ENCODING_BYTES = 2**28
BYTES_PER_ENTRY = 32  # of a tuple of floats


def _bytes_of(encoding: SplitEncoding) -> int:
    fields = vars(encoding.encoder).values()
    entries = sum(len(value) for value in fields if isinstance(value, tuple))
    return encoding.features.nbytes + entries * BYTES_PER_ENTRY


_learners: Memo[SplitLearner] = Memo(budget=LEARNER_BYTES, size_of=lambda learner: learner.nbytes)
_encodings: Memo[SplitEncoding] = Memo(budget=ENCODING_BYTES, size_of=_bytes_of)


@dataclass(frozen=True, eq=False)
class SplitColumn:
    """An input whose encoder is fitted per split."""

    encoder: SplitEncoder
    column: Column  # the dataset's rows only
    first_feature: int
    key: str  # equal keys give equal learners

    @property
    def span(self) -> slice:
        """Its features within the matrix."""
        return slice(self.first_feature, self.first_feature + len(self.encoder.features))

    def fit(self, training: TrainingRows) -> SplitEncoding:
        def make_learner() -> SplitLearner:
            return SPLIT_LEARNERS[self.encoder.kind](self.encoder, self.column)

        def fit_learner() -> SplitEncoding:
            return _learners.get(self.key, make_learner, training.check_stop).fit(training)

        return _encodings.get(self.key + training.key, fit_learner, training.check_stop)


def split_columns(inputs: Sequence[Encoder], columns: Sequence[Column]) -> tuple[SplitColumn, ...]:
    spans = feature_spans(inputs)
    return tuple(
        SplitColumn(
            encoder=encoder,
            column=column,
            first_feature=spans[encoder.name].start,
            key=digest_of(encoder.kind, encoder.features, column.levels, column.values),
        )
        for encoder, column in zip(inputs, columns, strict=True)
        if isinstance(encoder, SplitEncoder)
    )
