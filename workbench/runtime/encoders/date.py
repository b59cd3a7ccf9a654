"""A column of dates. Its features are the time elapsed, and the calendar parts that varied."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..answer import Array
from ..date_cells import date_cells
from ..reading.dates import (
    SECONDS_PER_DAY,
    date_text,
    order_evidence,
    order_text,
    read_dates,
    read_serials,
)
from .encoder import CellRules, Feature
from .measure import MeasureEncoder, blank_gap_words

ELAPSED = "elapsed"
CALENDAR_PARTS = ("year", "month", "weekday", "hour")
SAMPLED_DAYS = 1_000
# From 1, as `date_part` numbers them. The calendar module's would follow the system's language.
PART_NAMES = {
    "month": "January February March April May June July August September October November "
    "December",
    "weekday": "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
}


def date_part(days: Array, part: str) -> Array:
    if part == ELAPSED:
        return days
    seconds = np.round(np.nan_to_num(days) * SECONDS_PER_DAY).astype(np.int64)
    if part == "hour":
        numbers = seconds // 3600 % 24
    elif part == "weekday":
        numbers = (seconds // SECONDS_PER_DAY + 3) % 7 + 1  # Monday is 1; 1970 began on a Thursday
    else:
        months = seconds.astype("datetime64[s]").astype("datetime64[M]").astype(np.int64)
        numbers = {"year": months // 12 + 1970, "month": months % 12 + 1}[part]
    return np.where(np.isnan(days), np.nan, numbers)


def telling_parts(days: Array) -> tuple[str, ...]:
    """The time elapsed, and each calendar part in which these dates differ."""
    known = days[~np.isnan(days)]
    if not len(known):
        return (ELAPSED,)
    return (ELAPSED, *(part for part in CALENDAR_PARTS if _varies(known, part)))


def _varies(days: Array, part: str) -> bool:
    # A sample settles it for most parts, and spares converting every row.
    sample = days[:: 1 + len(days) // SAMPLED_DAYS]
    return bool(np.ptp(date_part(sample, part)) > 0 or np.ptp(date_part(days, part)) > 0)


@dataclass(frozen=True)
class DateEncoder(MeasureEncoder):
    kind = "date"

    day_first: bool
    parts: tuple[str, ...]

    @property
    def features(self) -> tuple[Feature, ...]:
        return tuple(self._feature(part) for part in self.parts)

    def _feature(self, part: str) -> Feature:
        if part == ELAPSED:
            return Feature(self.name, is_date=True, column=self.name)
        return Feature(f"{self.name} ({part})", column=self.name)

    def show(self, value: float) -> str:
        return date_text(value)

    def name_values(self, feature: Feature, values: Array) -> list[str]:
        part = self.parts[self.features.index(feature)]
        if part not in PART_NAMES:
            return []
        names = [PART_NAMES[part].split()[int(value) - 1] for value in values]
        return names if len(names) <= 2 else [f"{names[0]} to {names[-1]}"]

    def encode(self, values: Array) -> list[Array]:
        return [date_part(values, part) for part in self.parts]

    def read_for_steps(self, cells: pd.Series, rules: CellRules, notices: list[str]) -> Array:
        return date_cells(self.read(cells, rules, notices))

    def read_texts(self, texts: Sequence[str], rules: CellRules, notices: list[str]) -> Array:
        day_first = rules.chosen_day_first
        if day_first is None:
            day_first = self._is_day_first(texts, notices)
        days = read_dates(texts, day_first)
        self._fill_from_serials(days, texts, notices)
        blank_gap_words(days, texts, rules)
        return days

    def _is_day_first(self, texts: Sequence[str], notices: list[str]) -> bool:
        """As in training, unless a good many cells say otherwise."""
        evidence = order_evidence(texts)
        day_first = self.day_first if evidence.proven is None else evidence.proven
        if evidence.ambiguous:
            opening = f"In '{self.name}', {evidence.ambiguous[0]} was read {order_text(day_first)}"
            if day_first != self.day_first:
                notices.append(
                    f"{opening}, unlike in training, because of dates like {evidence.witness}."
                )
            elif evidence.day_first != day_first:
                notices.append(f"{opening}, as in training.")
        return day_first

    def _fill_from_serials(self, days: Array, texts: Sequence[str], notices: list[str]) -> None:
        unread = [code for code in np.flatnonzero(np.isnan(days)).tolist() if texts[code]]
        if not unread:
            return
        days[unread] = read_serials([texts[code] for code in unread])
        serials = [texts[code] for code in unread if not np.isnan(days[code])]
        if serials:
            notices.append(
                f"In '{self.name}', numbers such as {serials[0]} were read as spreadsheet dates."
            )
