"""Drift in a column of numbers or dates."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np

from workbench.model.drift.findings import Band, Change, DriftFinding, finding_of
from workbench.model.drift.gaps import gap_bands, gap_difference, gap_shares
from workbench.model.drift.shares import Judge, Shares
from workbench.model.drift.spread import Spread, median_of, sorted_known
from workbench.runtime.answer import Array, PlainRecord
from workbench.runtime.encoders.date import DateEncoder
from workbench.runtime.encoders.measure import MeasureEncoder
from workbench.runtime.encoders.number import NumberEncoder
from workbench.runtime.figures import show_cell
from workbench.runtime.nodes.node import require
from workbench.runtime.reading.dates import date_text

SHOWN_DIGITS = 5
LEAST_DAYS_OF_REACH = 366  # dates up to a year on are never far
DAYS_WITHOUT_HOURS = 10  # over a longer span, the time of day is not shown
WORDS_FOR_DATES = {
    "is higher": "is later",
    "is lower": "is earlier",
    "is above": "is after",
    "is below": "is before",
    "or more": "or later",
    "or less": "or earlier",
    "Under": "Before",
    "to under": "up to",
    "and over": "and later",
}


@dataclass(frozen=True, kw_only=True)
class MeasureProfile:
    rows: int
    spread: Spread
    tells_time: bool  # a date, or the column that gives the time order

    @classmethod
    def of(cls, values: Array, *, tells_time: bool) -> MeasureProfile:
        return cls(rows=len(values), spread=Spread.of(sorted_known(values)), tells_time=tells_time)

    @classmethod
    def from_record(cls, record: PlainRecord) -> MeasureProfile:
        spread = Spread(**record["spread"])
        profile = cls(rows=record["rows"], spread=spread, tells_time=record["tells_time"])
        require(profile.rows >= max(1, profile.spread.rows), "a column's rows")
        return profile

    def compare(self, encoder: MeasureEncoder, values: Array, judge: Judge) -> DriftFinding:
        known = sorted_known(values)
        show = partial(_show, encoder)
        gaps_before = self.rows - self.spread.rows
        gaps = gap_shares(np.isnan(values), gaps_before=gaps_before, rows_before=self.rows)
        find_bands = partial(self._bands, encoder, known, gaps)
        difference = self.spread.difference(known, judge, show)
        if difference and isinstance(encoder, DateEncoder):
            difference = _of_dates(difference)
        blanks = gap_difference(gaps, judge)
        if difference and not blanks and self._has_moved_on(encoder, known):
            says = (
                f"'{encoder.name}' has moved on, as is usual in a newer file: it runs to "
                f"{show(known[-1])}, and in training to {show(self.spread.last)}."
            )
            return DriftFinding(change=Change.MOVED_ON, says=says, find_bands=find_bands)
        return finding_of(encoder.name, [difference, blanks], find_bands)

    def _bands(self, encoder: MeasureEncoder, known: Array, gaps: Shares) -> list[Band]:
        show = partial(_show, encoder)
        bands = self.spread.bands(known, show, all_before=self.rows, all_after=int(gaps.rows_after))
        if isinstance(encoder, DateEncoder):
            bands = [band._replace(name=_of_dates(band.name)) for band in bands]
        return bands + gap_bands(gaps)

    def _has_moved_on(self, encoder: MeasureEncoder, known: Array) -> bool:
        """Later than in training, but by no more than training's own span."""
        reach = encoder.high - encoder.low
        if isinstance(encoder, DateEncoder):
            reach = max(reach, LEAST_DAYS_OF_REACH)
        last = self.spread.last
        is_near = self.spread.median < median_of(known) <= last + reach
        return bool(self.tells_time and is_near and known[-1] > last)


def _show(encoder: MeasureEncoder, value: float) -> str:
    if not isinstance(encoder, NumberEncoder):
        has_hours = encoder.high - encoder.low < DAYS_WITHOUT_HOURS
        return date_text(value if has_hours else np.floor(value))
    figure = show_cell(value, SHOWN_DIGITS)
    return f"{figure}%" if encoder.is_percent else f"{figure} {encoder.unit}".strip()


def _of_dates(words: str) -> str:
    for of_numbers, of_dates in WORDS_FOR_DATES.items():
        words = words.replace(of_numbers, of_dates)
    return words
