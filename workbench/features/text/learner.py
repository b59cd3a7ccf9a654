"""The learner of text columns. It imports what needs scipy late, to keep that out of start-up."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from workbench.data.free_text import holds_words
from workbench.data.table import Column
from workbench.features.memo import Memo
from workbench.features.split_learner import SplitEncoding, SplitLearner, TargetOutline
from workbench.features.training_rows import TrainingRows
from workbench.runtime.encoders.encoder import SplitEncoder
from workbench.runtime.encoders.text import TextEncoder
from workbench.runtime.encoders.vocabulary import read_lengths

if TYPE_CHECKING:
    from workbench.features.text.term_matrix import TermMatrix

BYTES_PER_CHARACTER = 3  # of the matrix of terms, roughly


class TextLearner(SplitLearner):
    def __init__(self, encoder: SplitEncoder, column: Column) -> None:
        super().__init__(encoder, column)
        codes, self._text_of_row = np.unique(column.values, return_inverse=True)
        self._texts = [column.show(code) for code in codes.tolist()]
        # Filled by the first fit, which unlike this can be stopped.
        self._matrix: Memo[TermMatrix] = Memo(budget=0, size_of=lambda _: 0)

    @staticmethod
    def suits(column: Column) -> bool:
        return column.type == "text" and holds_words(column.levels)

    @staticmethod
    def unfitted(column: Column, target: TargetOutline) -> TextEncoder:
        scored = target.classes[1:] if len(target.classes) == 2 else target.classes
        return TextEncoder(name=column.name, scored_classes=scored)

    @property
    def nbytes(self) -> int:
        return BYTES_PER_CHARACTER * int(read_lengths(self._texts).sum())

    def fit(self, training: TrainingRows) -> SplitEncoding:
        from workbench.features.text.fitting import fit_text_encoder

        assert isinstance(self.encoder, TextEncoder)
        matrix = self._term_matrix(training.check_stop)
        return fit_text_encoder(self.encoder, matrix, self._text_of_row, training)

    def _term_matrix(self, check_stop: Callable[[], None]) -> TermMatrix:
        from workbench.features.text.term_matrix import candidate_terms, term_matrix

        def cut() -> TermMatrix:
            terms = candidate_terms(self._texts, row_counts=np.bincount(self._text_of_row))
            return term_matrix(self._texts, terms, check_stop)

        return self._matrix.get("terms", cut, check_stop)
