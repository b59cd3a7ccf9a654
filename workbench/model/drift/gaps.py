"""Whether a column is blank more or less often than in training."""

from __future__ import annotations

import numpy as np

from workbench.model.drift.findings import Band
from workbench.model.drift.shares import Judge, Shares
from workbench.runtime.answer import Array

BLANK = "(blank)"


def gap_shares(is_gap: Array, *, gaps_before: int, rows_before: int) -> Shares:
    return Shares.of_counts(
        np.array(gaps_before), is_gap.sum(), rows_before=rows_before, rows_after=len(is_gap)
    )


def gap_difference(gaps: Shares, judge: Judge) -> str:
    return "" if judge.clearest(gaps) is None else f"is blank in {gaps.in_words(0)}"


def gap_bands(gaps: Shares) -> list[Band]:
    band = Band(BLANK, before=float(gaps.before[0]), after=float(gaps.after[0]))
    return [band] if band.before or band.after else []
