"""Deciding whether a column holds numbers, dates, categories or text, and reading it as that."""

from __future__ import annotations

import re
import unicodedata
from functools import cached_property

import numpy as np

from workbench.data.reading.date_order import likely_day_first, shared_order
from workbench.data.reading.grid import EXPONENT_CODE, Grid
from workbench.data.table import Column, ReadOptions
from workbench.runtime.answer import Array
from workbench.runtime.errors import counted, listed
from workbench.runtime.reading.cells import (
    CURRENCY,
    ERROR_CELLS,
    GAP_WORDS,
    decimal_evidence,
    number_text,
    read_number,
    read_numbers,
    text_key,
    with_flags,
)
from workbench.runtime.reading.dates import (
    date_text,
    order_evidence,
    order_text,
    read_date,
    read_dates,
    read_serials,
)
from workbench.runtime.reading.durations import (
    HOURS_MINUTES,
    likely_clock,
    read_duration,
    read_durations,
    with_durations,
)
from workbench.runtime.reading.raw_table import Cells, Texts

CODE = re.compile(r"0\d+|\d{16,}")  # as a number it would lose its leading zero or its last digits
SERIAL = re.compile(r"[1-7]\d{4}(?:[.,]\d+)?")
NEAR_DAYS = 5 * 365
PROBE = 300  # distinct cells that are tried before a whole column is
FEW_LEVELS = 12
FEW_TIMES = 10  # so few, each repeated, name shifts or slots


def _dates_either_way(texts: list[str]) -> Array:
    return np.fmin(read_dates(texts, True), read_dates(texts, False))


class _Judge:
    def __init__(self, name: str, cells: Texts, grid: Grid, options: ReadOptions) -> None:
        self.name, self.cells, self.grid, self.options = name, cells, grid, options
        self.texts, self.counts = cells.distinct, cells.counts()
        self.keys = [text_key(text) for text in self.texts]
        self.user_gaps = {text_key(word) for word in options.gap_words}
        gap_words = GAP_WORDS | self.user_gaps
        self.is_gap = np.array([key in gap_words for key in self.keys])
        self.probe = [self.texts[at] for at in np.flatnonzero(~self.is_gap)[:PROBE]]

    def note(self, text: str) -> None:
        self.grid.notices.append(text)

    def fits(self, values: Array) -> bool:
        """Whether few enough cells are words. A scale such as 0, 1, 2, 3+ is better kept as categories."""
        words, filled = (
            self.counts[np.isnan(values) & ~self.is_gap].sum(),
            self.counts[~self.is_gap].sum(),
        )
        return bool(
            words <= 0.3 * filled
            if words <= 3
            else words <= 0.1 * filled and len(self.texts) > FEW_LEVELS
        )

    def measures(self, kind: str, values: Array) -> Array:
        if len(words := np.flatnonzero(np.isnan(values) & ~self.is_gap)):
            rows = np.flatnonzero(np.isin(self.cells.codes, words)) + 1
            self.note(
                f"'{self.name}' holds {kind}s, but {counted(len(rows), 'cell does', 'cells do')} not "
                f"({listed(self.texts[at] for at in words)}; row {listed(rows, quote='')}). They are taken as gaps."
            )
        return np.where(self.is_gap, np.nan, values)[self.cells.codes]

    @cached_property
    def has_serials(self) -> bool:
        """Whether typed dates stand among numbers that are a spreadsheet's dates of those years."""
        if not any(SERIAL.fullmatch(text) for text in self.probe):
            return False
        serials = read_serials(self.texts)
        others = np.flatnonzero(np.isnan(serials) & ~self.is_gap)[:PROBE]
        dates = _dates_either_way([self.texts[at] for at in others])
        dates = dates[~np.isnan(dates)]
        serials = serials[~np.isnan(serials)]
        if not len(serials) or len(dates) <= len(others) / 2:
            return False
        near = (serials > dates.min() - NEAR_DAYS) & (serials < dates.max() + NEAR_DAYS)
        return bool(near.mean() >= 0.9)

    def as_flags(self, forced: bool) -> Column | None:
        """TRUE and FALSE among 1 and 0. On their own they are categories, which keep their names."""
        if len(self.probe) > FEW_LEVELS:
            return None
        numbers = read_numbers(self.texts, self.grid.reading.decimal)
        values = with_flags(numbers, self.texts)
        is_word = np.isnan(numbers) & ~np.isnan(values)
        if not is_word.any() or not np.isin(values[~self.is_gap], (0, 1)).all():
            return None
        if not forced and np.isnan(numbers).all():
            return None
        self.note(f"In '{self.name}', TRUE is read as 1 and FALSE as 0.")
        return Column(self.name, "number", self.measures("number", values))

    def as_hours(self, forced: bool) -> Column | None:
        """Times of day and durations. Plain numbers among them are hours already."""
        is_time = np.isfinite(read_durations(self.probe, HOURS_MINUTES))
        if is_time.sum() <= 0.1 * len(self.probe):
            return None
        filled = self.counts[~self.is_gap].sum()
        if not forced and len(self.probe) <= min(FEW_TIMES, filled / 2):
            return None
        mark = self.options.decimal or decimal_evidence(self.texts)[0] or self.grid.reading.decimal
        clock = likely_clock(self.texts)
        numbers = read_numbers(self.texts, mark)
        values = with_durations(numbers, self.texts, clock)
        if not forced and not self.fits(values):
            return None
        times = [self.probe[at] for at in np.flatnonzero(is_time)]
        example = min(times, key=lambda text: text.count(":") != 1)
        notice = (
            f"'{self.name}' holds times or durations, which are read as hours: "
            f"{example} is {read_duration(example, clock):.4g}."
        )
        if len(plain := np.flatnonzero(np.isfinite(numbers))):
            examples = listed(self.texts[at] for at in plain)
            notice += f" Its plain numbers ({examples}) are taken as hours too."
        self.note(notice)
        return Column(self.name, "number", self.measures("time", values), decimal=mark, clock=clock)

    def as_number(self, forced: bool) -> Column | None:
        proven, ambiguous = decimal_evidence(self.texts)
        mark = self.options.decimal or proven or self.grid.reading.decimal
        doubtful = (
            bool(ambiguous) and not self.options.decimal and proven != self.grid.reading.decimal
        )
        if doubtful and "." in ambiguous and not proven and not self.grid.decimal_is_proven:
            mark = "."
        if not forced and np.isnan(read_numbers(self.probe, mark)).mean() > 0.75:
            return None
        values = read_numbers(self.texts, mark)
        codes = any(CODE.fullmatch(text) for text in self.texts) and not (values % 1 > 0).any()
        if not forced and (codes or not self.fits(values)):
            return None
        if not forced and np.isnan(values[~self.is_gap]).any() and self.has_serials:
            return None
        unsettled = self.grid.reading.separator == ";" and not self.grid.decimal_is_proven
        if doubtful and ("," in ambiguous or mark == "," or unsettled):
            value = number_text(read_number(ambiguous, mark))
            self.note(
                f"In '{self.name}', {ambiguous} was read as {value}. If that is wrong, set the decimal mark."
            )
        code = next(filter(EXPONENT_CODE.fullmatch, self.probe), "")
        if code and not forced:
            self.note(
                f"In '{self.name}', {code} was read as {read_number(code, mark):g}. "
                "If it is a code, set the column's type to category."
            )
        signs = {sign for text in self.probe for sign in re.findall(f"%|{CURRENCY}", text)}
        if "%" in signs:
            self.note(f"'{self.name}' holds percentages; 12% is read as 12.")
        if len(signs) > 1:
            self.note(
                f"'{self.name}' mixes {listed(sorted(signs))}. The signs are dropped and nothing is converted."
            )
        return Column(self.name, "number", self.measures("number", values), decimal=mark)

    @staticmethod
    def shown_date(text: str, day_first: bool) -> str:
        days = read_date(text, day_first)
        return "a gap" if np.isnan(days) else date_text(days)

    def as_date(self, forced: bool, file_order: bool | None) -> Column | None:
        numbered = forced or self.has_serials
        if not numbered and np.isnan(_dates_either_way(self.probe)).mean() > 0.5:
            return None
        evidence = order_evidence(self.texts)
        day_first = self.options.day_first
        if day_first is None:
            day_first = likely_day_first(evidence, file_order, self.grid.reading.decimal)
        values = read_dates(self.texts, day_first)
        serials = read_serials(self.texts) if numbered else np.full(len(values), np.nan)
        values = np.where(np.isnan(values), serials, values)
        if not forced and not self.fits(values):
            return None
        if len(found := np.flatnonzero(~np.isnan(serials))):
            self.note(
                f"In '{self.name}', numbers were read as spreadsheet dates: "
                f"{self.texts[found[0]]} is {date_text(serials[found[0]])}."
            )
        if evidence.ambiguous and not evidence.is_firm and self.options.day_first is None:
            example = evidence.ambiguous[0]
            reason = (
                f", to agree with {evidence.witness}" if evidence.day_first == day_first else ""
            )
            self.note(
                f"In '{self.name}', {example} could be day or month first. It was read "
                f"{order_text(day_first)}, as {self.shown_date(example, day_first)}{reason}. "
                "If that is wrong, set the date order."
            )
        if short := next((text for text in self.probe if not re.search(r"\d{4}", text)), ""):
            read = self.shown_date(short, day_first)
            self.note(
                f"'{self.name}' has two-digit years, taken as the last part and within 1969 to 2068: {short} is {read}."
            )
        return Column(self.name, "date", self.measures("date", values), day_first=day_first)

    def as_words(self, kind: str | None) -> Column:
        blank = ERROR_CELLS | self.user_gaps | {""}
        spellings: dict[str, str] = {}
        totals: dict[str, int] = {}
        merged = []
        for at in np.argsort(-self.counts, kind="stable").tolist():
            key, text = self.keys[at], unicodedata.normalize("NFC", self.texts[at])
            if key not in blank:
                if spellings.setdefault(key, text) != text:
                    merged.append(f"'{text}' as '{spellings[key]}'")
                totals[key] = totals.get(key, 0) + int(self.counts[at])
        order = sorted(totals, key=lambda key: (-totals[key], key))
        position = {key: at for at, key in enumerate(order)}
        codes = np.array([position.get(key, -1) for key in self.keys], dtype=np.int32)[
            self.cells.codes
        ]
        levels = tuple(spellings[key] for key in order)
        prose = len(levels) > 30 and np.mean([level.count(" ") for level in levels[:PROBE]]) > 5
        kind = kind or (
            "text" if prose or len(levels) > max(15, sum(totals.values()) / 2) else "category"
        )
        if merged and kind == "category":
            self.note(
                f"In '{self.name}', spellings that differ only in case or form are one category: "
                f"{listed(merged, quote='')}."
            )
        return Column(self.name, kind, codes, levels)


def file_date_order(grid: Grid) -> bool | None:
    texts = [cells.distinct[:PROBE] for cells in grid.columns if isinstance(cells, Texts)]
    return shared_order(texts)


def read_column(
    name: str, cells: Cells, grid: Grid, options: ReadOptions, file_order: bool | None
) -> Column:
    if not isinstance(cells, Texts):
        return Column(name, "number", cells, decimal=grid.reading.decimal)
    judge, kind = _Judge(name, cells, grid, options), options.types.get(name)
    if kind is None and grid.declared:
        declared = grid.declared.types[grid.names.index(name)]
        kind = declared if declared in ("category", "text") else None
    found = None
    if kind == "number" or (kind is None and judge.probe):
        forced = kind is not None
        found = judge.as_flags(forced) or judge.as_hours(forced) or judge.as_number(forced)
    if found is None and (kind == "date" or (kind is None and judge.probe)):
        found = judge.as_date(kind is not None, file_order)
    if found is None and kind is None and not any(judge.texts):
        found = Column(name, "number", np.full(len(cells.codes), np.nan))
    return found or judge.as_words(kind)
