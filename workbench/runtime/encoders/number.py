"""A column of numbers, which is its own feature. The work is in reading it as training did."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..answer import Array
from ..reading.cells import (
    by_their_digits,
    decimal_evidence,
    distinct_texts,
    is_single_precision,
    number_text,
    read_number,
    read_numbers,
    text_key,
    with_flags,
)
from ..reading.durations import with_durations
from ..reading.percents import (
    ENOUGH_PERCENTS,
    SCALED_MARK,
    PercentSizes,
    distinct_sizes,
    fractions_notice,
    percent_signs,
    shift_point,
)
from ..reading.units import split_unit, units_in_words, without_unit
from .encoder import CellRules
from .measure import MeasureEncoder, blank_gap_words

LONGEST_SHOWN = 14  # characters. A longer number was computed, not written
SHOWN_DIGITS = 6


def _holds_boxed_numbers(cells: pd.Series) -> bool:
    """As pandas reads Parquet's decimals and dictionaries. As texts, 1.234 would be in doubt."""
    if isinstance(cells.dtype, pd.CategoricalDtype):
        return cells.dtype.categories.dtype.kind in "iuf"
    return cells.dtype == object and pd.api.types.infer_dtype(cells) == "decimal"


@dataclass(frozen=True)
class NumberEncoder(MeasureEncoder):
    kind = "number"

    decimal: str = "."
    clock: str = ""  # set if the numbers are hours, read from times
    is_percent: bool = False
    percent_sizes: PercentSizes | None = None  # None if training took bare numbers as percentages
    unit: str = ""  # set if the numbers were written with one

    @property
    def largest_size(self) -> float:
        return max(abs(self.low), abs(self.high))

    @property
    def _takes_flags(self) -> bool:
        return {self.low, self.high} <= {0, 1}

    def show(self, value: float) -> str:
        is_long = len(number_text(value)) > LONGEST_SHOWN and abs(value) < 10**SHOWN_DIGITS
        return f"{value:.{SHOWN_DIGITS}g}" if is_long else number_text(value)

    def encode(self, values: Array) -> list[Array]:
        return [values]

    def read(self, cells: pd.Series, rules: CellRules, notices: list[str]) -> Array:
        if _holds_boxed_numbers(cells):
            cells = cells.astype(float)
        is_misplaced_flag = pd.api.types.is_bool_dtype(cells) and not self._takes_flags
        if pd.api.types.is_numeric_dtype(cells) and not is_misplaced_flag:
            return self._read_parsed(cells, rules, notices)
        if self.unit:
            cells = self._without_unit(cells, rules, notices)
        return super().read(cells, rules, notices)

    def _without_unit(self, cells: pd.Series, rules: CellRules, notices: list[str]) -> pd.Series:
        """Cells in another unit become blank."""
        codes, texts = distinct_texts(cells)
        gap_keys = rules.gap_keys
        quantities = [split_unit("" if text_key(text) in gap_keys else text) for text in texts]
        rows = np.bincount(codes[codes >= 0], minlength=len(texts)).tolist()
        numbers, others = without_unit(quantities, self.unit, rows=rows)
        if others:
            notices.append(
                f"'{self.name}' was learned in {self.unit}, but here it also has "
                f"{units_in_words(others.most_common())}. Nothing is converted, so those are "
                "scored as gaps."
            )
        return pd.Series(np.array([*numbers, ""], dtype=object)[codes], dtype=object)

    def read_for_steps(self, cells: pd.Series, rules: CellRules, notices: list[str]) -> Array:
        return self.read(cells, rules, notices)

    def read_texts(self, texts: Sequence[str], rules: CellRules, notices: list[str]) -> Array:
        decimal = rules.chosen_decimal or self._decimal_mark(texts, rules, notices)
        values = with_durations(read_numbers(texts, decimal), texts, self.clock)
        if self._takes_flags:
            values = with_flags(values, texts)
        blank_gap_words(values, texts, rules)
        return self._on_training_scale(values, percent_signs(texts), rules, notices)

    def _read_parsed(self, cells: pd.Series, rules: CellRules, notices: list[str]) -> Array:
        """Cells that pandas has made numbers of already."""
        values = cells.to_numpy(dtype=float, na_value=np.nan)
        if is_single_precision(cells):
            values = by_their_digits(values.astype(np.float32))
        if not rules.trusts_numbers and self._has_lost_thousands(values):
            notices.append(
                f"'{self.name}' seems to have lost its thousands: 1.200 meant 1200 in training. "
                "Use read_csv."
            )
        is_usable = np.isfinite(values)
        for word in rules.gap_keys:
            is_usable &= values != read_number(word, ".")
        values = np.where(is_usable, values, np.nan)
        if cells.attrs.get(SCALED_MARK):
            return values
        has_sign = np.zeros(len(values), dtype=bool)
        return self._on_training_scale(values, has_sign, rules, notices)

    def _has_lost_thousands(self, values: Array) -> bool:
        if self.decimal != ",":
            return False
        return bool((values < self.low).any() and (values * 1000 <= self.high).all())

    def _decimal_mark(self, texts: Sequence[str], rules: CellRules, notices: list[str]) -> str:
        """The one that the cells prove, or else the one that puts most in the training range."""
        proven, ambiguous = decimal_evidence(texts)
        if not ambiguous or proven == self.decimal:
            return proven or self.decimal

        def misfit(mark: str) -> tuple[int, bool]:
            values = read_numbers(texts, mark)
            outside = (values < self.low) | (values > self.high)
            return int(outside.sum()), mark != (rules.file_decimal or self.decimal)

        mark = min(".,", key=misfit)
        if "," in ambiguous or mark != ".":
            value = number_text(read_number(ambiguous, mark))
            notices.append(
                f"In '{self.name}', {ambiguous} was read as {value}, which best fits the "
                "training rows."
            )
        return mark

    def _on_training_scale(
        self, values: Array, has_sign: Array, rules: CellRules, notices: list[str]
    ) -> Array:
        """Percentages as 28 or as 0.28, whichever the model learned."""
        # Without `as_shown` the model does not say what it learned, or the cells are its own.
        if self.is_percent:
            if not rules.as_shown or not self._are_fractions(values[~has_sign], notices):
                return values
            notices.append(
                f"'{self.name}' held percentages in training but seems to hold fractions here, "
                "so 0.28 was read as 28%. If that is wrong, write the values with a % sign."
            )
            return np.where(has_sign, values, shift_point(values, 2))
        if not has_sign.any():
            return values
        if not self.learned_fractions(values[has_sign], only_if_plain=not rules.as_shown):
            return values
        notices.append(fractions_notice(self.name))
        return np.where(has_sign, shift_point(values, -2), values)

    def learned_fractions(self, percents: Array, *, only_if_plain: bool = False) -> bool:
        """Whether the training range suits 0.28 better than 28."""
        sizes = distinct_sizes(percents)
        largest = self.largest_size
        if not len(sizes) or not largest:
            return False
        if only_if_plain:
            return bool(np.median(sizes) > 10 * largest)
        if largest > 1:
            return bool(np.median(sizes) > 4 * largest or 30 * largest < sizes[-1] <= 101 * largest)
        if sizes[-1] > 2 * largest:
            return True
        # Percentages seldom all stay under 1%, so a few rows are not enough to show that they did.
        return bool(len(sizes) < ENOUGH_PERCENTS and np.nanmin(percents) / 100 >= self.low)

    def _are_fractions(self, values: Array, notices: list[str]) -> bool:
        """Whether bare numbers stand for percentages a hundred times as large."""
        if self.percent_sizes is None:
            return False
        sizes = distinct_sizes(values)
        if not len(sizes) or 10 * sizes[-1] > self.largest_size:
            return False
        if 10 * np.median(sizes) > self.percent_sizes.usual:
            return False
        if len(sizes) >= ENOUGH_PERCENTS or sizes[0] < self.percent_sizes.least:
            return True
        shown = number_text(sizes[-1])
        notices.append(
            f"'{self.name}' held percentages in training, so {shown} was read as {shown}%. "
            "If it is a fraction, write it with a % sign or multiply it by 100."
        )
        return False

    def to_record(self) -> dict[str, Any]:
        record = {
            "type": self.kind,
            "name": self.name,
            "low": self.low,
            "high": self.high,
            "had_gaps": self.had_gaps,
            "decimal": self.decimal,
        }
        if self.clock:
            record["clock"] = self.clock
        if self.is_percent:
            record["percent"] = self.percent_sizes._asdict() if self.percent_sizes else None
        if self.unit:
            record["unit"] = self.unit
        return record

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> NumberEncoder:
        sizes = record.get("percent")
        return cls(
            name=record["name"],
            low=record["low"],
            high=record["high"],
            had_gaps=record["had_gaps"],
            decimal=record["decimal"],
            clock=record.get("clock", ""),
            is_percent="percent" in record,
            percent_sizes=PercentSizes(**sizes) if sizes else None,
            unit=record.get("unit", ""),
        )
