"""What numbers and dates share: values are floats with NaN gaps, and training had a range."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..answer import Array
from ..errors import counted, listed
from ..reading.cells import GAP_WORDS, distinct_texts, text_key
from .encoder import CellRules, Encoder, Sweep, new_gap_notices


@dataclass(frozen=True)
class MeasureEncoder(Encoder):
    reads_labels = False

    name: str
    low: float
    high: float
    had_gaps: bool

    @abstractmethod
    def show(self, value: float) -> str:
        """A value as the user would write it."""

    @abstractmethod
    def read_texts(self, texts: Sequence[str], rules: CellRules, notices: list[str]) -> Array:
        """A value for each distinct text. NaN for gap words, and for what cannot be read."""

    def read(self, cells: pd.Series, rules: CellRules, notices: list[str]) -> Array:
        codes, texts = distinct_texts(cells)
        values = self.read_texts(texts, rules, notices)
        gap_keys = GAP_WORDS | rules.gap_keys
        unread = np.flatnonzero(np.isnan(values))
        words = [code for code in unread if text_key(texts[code]) not in gap_keys]
        if words:
            count = counted(int(np.isin(codes, words).sum()), "cell")
            examples = listed(texts[code] for code in words)
            notices.append(
                f"'{self.name}' has {count} with no {self.kind} ({examples}); scored as gaps."
            )
        return np.append(values, np.nan)[codes]

    def differences(self, values: Array) -> list[str]:
        notices = self._range_notices(values)
        if not self.had_gaps:
            notices += new_gap_notices(self.name, np.isnan(values))
        return notices

    def _range_notices(self, values: Array) -> list[str]:
        reach = self.high - self.low
        far = values[(values < self.low - reach) | (values > self.high + reach)]
        if not len(far):
            return []
        examples = listed(map(self.show, np.unique(far)[:3]), quote="")
        return [
            f"'{self.name}' has {counted(len(far), 'value')} far outside the training range of "
            f"{self.show(self.low)} to {self.show(self.high)} (such as {examples}). They were "
            "scored as they stand: trees treat them as the nearest end of the range, other models "
            "extrapolate."
        ]

    def sweep(self, values: Array, points: int) -> Sweep:
        known = values[~np.isnan(values)]
        if not len(known):
            return Sweep(values=np.zeros(1), labels=None)
        distinct = np.unique(known)
        if len(distinct) <= 2 * points:
            return Sweep(values=distinct, labels=None)
        quantiles = np.quantile(known, np.linspace(0.02, 0.98, points), method="nearest")
        return Sweep(values=np.unique(quantiles), labels=None)


def blank_gap_words(values: Array, texts: Sequence[str], rules: CellRules) -> None:
    """In place. The user's gap words may be readable, as -999 is."""
    gap_keys = rules.gap_keys
    if gap_keys:
        values[[text_key(text) in gap_keys for text in texts]] = np.nan
