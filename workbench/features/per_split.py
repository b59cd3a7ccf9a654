"""Fitting the encoders that read the target, so that no row's features know its own answer."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.data.table import Column
from workbench.runtime.answer import Array
from workbench.runtime.encoders.encoder import Encoder, SplitEncoder
from workbench.runtime.pipeline import feature_spans


class SplitEncoding(NamedTuple):
    encoder: SplitEncoder  # fitted on all of the split's training rows
    features: Array  # every row of the dataset × the encoder's features


@dataclass(frozen=True, eq=False)
class SplitColumn:
    """An input whose encoder is fitted per split."""

    encoder: SplitEncoder
    column: Column  # the dataset's rows only
    first_feature: int

    @property
    def span(self) -> slice:
        """Its features within the matrix."""
        return slice(self.first_feature, self.first_feature + len(self.encoder.features))

    def fit(self, y: Array, training_rows: Array, parts: Array) -> SplitEncoding:
        """`parts` divides the training rows. Each part is encoded by what the others teach."""
        texts = self.column.texts()
        features = np.full((len(texts), len(self.encoder.features)), np.nan)

        def encode(encoder: SplitEncoder, rows: Array) -> None:
            if len(rows):
                features[rows] = np.column_stack(encoder.encode(texts[rows]))

        for part in np.unique(parts):
            others = training_rows[parts != part]
            if len(others):  # else the rows are a single group, and stay gaps
                encode(self.encoder.fit(texts[others], y[others]), training_rows[parts == part])
        fitted = self.encoder.fit(texts[training_rows], y[training_rows])
        encode(fitted, np.setdiff1d(np.arange(len(texts)), training_rows))
        return SplitEncoding(encoder=fitted, features=features)


def split_columns(inputs: Sequence[Encoder], columns: Sequence[Column]) -> tuple[SplitColumn, ...]:
    spans = feature_spans(inputs)
    return tuple(
        SplitColumn(encoder=encoder, column=column, first_feature=spans[encoder.name].start)
        for encoder, column in zip(inputs, columns, strict=True)
        if isinstance(encoder, SplitEncoder)
    )
