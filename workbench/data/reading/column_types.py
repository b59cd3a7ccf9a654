"""Deciding whether a column holds numbers, dates, categories or text, and reading it as that.

Each `as_...` function returns None for a column that is not of its type. If the user chose the
type, the column is `forced`, and cells that do not fit become gaps.
"""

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
    OrderEvidence,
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

PROBED_TEXTS = 300  # distinct cells that are tried before a whole column is
FEW_LEVELS = 12
# The share of a column's filled cells that may be words, if they are few and if they are more.
FEW_WORDS = 3
SHARE_OF_FEW_WORDS = 0.3
SHARE_OF_MORE_WORDS = 0.1

SERIAL = re.compile(r"[1-7]\d{4}(?:[.,]\d+)?")  # a spreadsheet's count of days
NEAR_DAYS = 5 * 365
NEAR_SHARE = 0.9  # of the serials, which must be near the typed dates
MOST_NON_DATES = 0.5  # of the probe
FULL_YEAR = re.compile(r"\d{4}")

CODE = re.compile(r"0\d+|\d{16,}")  # as a number it would lose its leading zero or its last digits
SIGN = re.compile(f"%|{CURRENCY}")
MOST_NON_NUMBERS = 0.75  # of the probe
STRAY_TIMES = 0.1  # up to this share of the probe, times do not make a column of times
FEW_TIMES = 10  # so few, each repeated, name shifts or slots

ALWAYS_CATEGORIES = 15  # so few levels are categories even if none repeats
PROSE_LEVELS = 30  # prose has more different cells than this,
PROSE_SPACES = 5  # and more spaces in each, on average


class UntypedColumn:
    """A column's distinct texts, and what is known of them before its type is.

    Arrays here have an entry for each distinct text. `by_row` gives one for each row.
    """

    def __init__(self, name: str, cells: Texts, grid: Grid, options: ReadOptions) -> None:
        self.name = name
        self.grid = grid
        self.options = options
        self.codes = cells.codes
        self.texts = cells.distinct
        self.counts = cells.counts()
        self.keys = [text_key(text) for text in self.texts]
        self.user_gaps = {text_key(word) for word in options.gap_words}
        gap_words = GAP_WORDS | self.user_gaps
        self.is_gap = np.array([key in gap_words for key in self.keys])
        self.filled_rows = self.counts[~self.is_gap].sum()
        self.probe = self.texts_where(~self.is_gap, most=PROBED_TEXTS)

    def texts_where(self, mask: Array, most: int | None = None) -> list[str]:
        return [self.texts[code] for code in np.flatnonzero(mask)[:most]]

    def note(self, notice: str) -> None:
        self.grid.notices.append(notice)

    def is_word(self, values: Array) -> Array:
        """Where a text gave no value, although it is no gap."""
        return np.isnan(values) & ~self.is_gap

    def has_few_words(self, values: Array) -> bool:
        word_rows = self.counts[self.is_word(values)].sum()
        if word_rows <= FEW_WORDS:
            return bool(word_rows <= SHARE_OF_FEW_WORDS * self.filled_rows)
        if len(self.texts) <= FEW_LEVELS:  # a scale such as 0, 1, 2, 3+ is better as categories
            return False
        return bool(word_rows <= SHARE_OF_MORE_WORDS * self.filled_rows)

    def by_row(self, values: Array, *, holds: str) -> Array:
        """Each row's value. Words become gaps, with a notice of what the column `holds`."""
        is_word = self.is_word(values)
        if is_word.any():
            rows = np.flatnonzero(is_word[self.codes]) + 1
            cells_do = counted(len(rows), "cell does", "cells do")
            words = listed(self.texts_where(is_word))
            self.note(
                f"'{self.name}' holds {holds}, but {cells_do} not "
                f"({words}; row {listed(rows, quote='')}). They are taken as gaps."
            )
        return np.where(self.is_gap, np.nan, values)[self.codes]

    @cached_property
    def has_serials(self) -> bool:
        """Whether typed dates stand among numbers that are a spreadsheet's dates of those years."""
        if not any(SERIAL.fullmatch(text) for text in self.probe):
            return False
        serials = read_serials(self.texts)
        others = self.texts_where(self.is_word(serials), most=PROBED_TEXTS)
        dates = dates_either_way(others)
        dates = dates[~np.isnan(dates)]
        serials = serials[~np.isnan(serials)]
        if not len(serials) or len(dates) <= len(others) / 2:
            return False
        is_near = (serials > dates.min() - NEAR_DAYS) & (serials < dates.max() + NEAR_DAYS)
        return bool(is_near.mean() >= NEAR_SHARE)


def dates_either_way(texts: list[str]) -> Array:
    return np.fmin(read_dates(texts, day_first=True), read_dates(texts, day_first=False))


def read_column(
    name: str, cells: Cells, grid: Grid, options: ReadOptions, file_order: bool | None
) -> Column:
    """`file_order` is what `file_date_order` gave. Notices go to the grid."""
    if not isinstance(cells, Texts):
        return Column(name, "number", cells, decimal=grid.reading.decimal)
    column = UntypedColumn(name, cells, grid, options)
    chosen_type = options.types.get(name) or _declared_type(name, grid)
    if chosen_type is None:
        return _as_likeliest_type(column, file_order)
    typed = None
    if chosen_type == "number":
        typed = as_any_number(column, forced=True)
    elif chosen_type == "date":
        typed = as_dates(column, file_order, forced=True)
    return typed or as_words(column, chosen_type)


def file_date_order(grid: Grid) -> bool | None:
    """Whether the day comes first, if the file's columns prove it and agree."""
    probes = [cells.distinct[:PROBED_TEXTS] for cells in grid.columns if isinstance(cells, Texts)]
    return shared_order(probes)


def _declared_type(name: str, grid: Grid) -> str | None:
    """Only that a column holds words is taken on trust from a file's header."""
    if not grid.declared:
        return None
    declared = grid.declared.types[grid.names.index(name)]
    return declared if declared in ("category", "text") else None


def _as_likeliest_type(column: UntypedColumn, file_order: bool | None) -> Column:
    if not any(column.texts):
        return Column(column.name, "number", np.full(len(column.codes), np.nan))
    if not column.probe:  # nothing but words for a gap, which may be meant as categories
        return as_words(column)
    return (
        as_any_number(column, forced=False)
        or as_dates(column, file_order, forced=False)
        or as_words(column)
    )


def as_any_number(column: UntypedColumn, *, forced: bool) -> Column | None:
    return (
        _as_flags(column, forced=forced)
        or _as_hours(column, forced=forced)
        or _as_numbers(column, forced=forced)
    )


def _as_flags(column: UntypedColumn, *, forced: bool) -> Column | None:
    """TRUE and FALSE among 1 and 0. On their own they are categories, which keep their names."""
    if len(column.probe) > FEW_LEVELS:
        return None
    numbers = read_numbers(column.texts, column.grid.reading.decimal)
    values = with_flags(numbers, column.texts)
    is_flag = np.isnan(numbers) & ~np.isnan(values)
    if not is_flag.any() or not np.isin(values[~column.is_gap], (0, 1)).all():
        return None
    if not forced and np.isnan(numbers).all():
        return None
    column.note(f"In '{column.name}', TRUE is read as 1 and FALSE as 0.")
    return Column(column.name, "number", column.by_row(values, holds="numbers"))


def _as_hours(column: UntypedColumn, *, forced: bool) -> Column | None:
    """Times of day and durations. Plain numbers among them are hours already."""
    is_time = np.isfinite(read_durations(column.probe, HOURS_MINUTES))
    if is_time.sum() <= STRAY_TIMES * len(column.probe):
        return None
    names_slots = len(column.probe) <= min(FEW_TIMES, column.filled_rows / 2)
    if not forced and names_slots:
        return None
    proven, _ = decimal_evidence(column.texts)
    decimal = column.options.decimal or proven or column.grid.reading.decimal
    clock = likely_clock(column.texts)
    numbers = read_numbers(column.texts, decimal)
    values = with_durations(numbers, column.texts, clock)
    if not forced and not column.has_few_words(values):
        return None

    times = [column.probe[position] for position in np.flatnonzero(is_time)]
    # With one colon, a time could be hours or minutes, so that is the kind to show.
    example = next((time for time in times if time.count(":") == 1), times[0])
    notice = (
        f"'{column.name}' holds times or durations, which are read as hours: "
        f"{example} is {read_duration(example, clock):.4g}."
    )
    if plain := column.texts_where(np.isfinite(numbers)):
        notice += f" Its plain numbers ({listed(plain)}) are taken as hours too."
    column.note(notice)
    hours = column.by_row(values, holds="times")
    return Column(column.name, "number", hours, decimal=decimal, clock=clock)


def _as_numbers(column: UntypedColumn, *, forced: bool) -> Column | None:
    decimal, doubtful = _choose_decimal(column)
    if not forced and np.isnan(read_numbers(column.probe, decimal)).mean() > MOST_NON_NUMBERS:
        return None
    values = read_numbers(column.texts, decimal)
    if not forced and not _are_amounts(column, values):
        return None
    if doubtful:
        value = number_text(read_number(doubtful, decimal))
        column.note(
            f"In '{column.name}', {doubtful} was read as {value}. "
            "If that is wrong, set the decimal mark."
        )
    if not forced:
        _note_exponent_code(column, decimal)
    _note_signs(column)
    return Column(column.name, "number", column.by_row(values, holds="numbers"), decimal=decimal)


def _choose_decimal(column: UntypedColumn) -> tuple[str, str]:
    """The decimal mark, and a cell such as 1,234 if the user should check how that was read."""
    if column.options.decimal:
        return column.options.decimal, ""
    grid = column.grid
    proven, ambiguous = decimal_evidence(column.texts)
    decimal = proven or grid.reading.decimal
    if not ambiguous or proven == grid.reading.decimal:
        return decimal, ""
    if "." in ambiguous and not proven and not grid.decimal_is_proven:
        decimal = "."  # semicolons alone are too little to make thousands of 1.234
    may_be_european = grid.reading.separator == ";" and not grid.decimal_is_proven
    is_doubtful = "," in ambiguous or decimal == "," or may_be_european
    return decimal, (ambiguous if is_doubtful else "")


def _are_amounts(column: UntypedColumn, values: Array) -> bool:
    """Rather than codes, words, or a spreadsheet's dates."""
    has_fractions = (values % 1 > 0).any()
    if not has_fractions and any(CODE.fullmatch(text) for text in column.texts):
        return False
    if not column.has_few_words(values):
        return False
    return not (column.is_word(values).any() and column.has_serials)


def _note_exponent_code(column: UntypedColumn, decimal: str) -> None:
    if codes := [text for text in column.probe if EXPONENT_CODE.fullmatch(text)]:
        column.note(
            f"In '{column.name}', {codes[0]} was read as {read_number(codes[0], decimal):g}. "
            "If it is a code, set the column's type to category."
        )


def _note_signs(column: UntypedColumn) -> None:
    signs = {sign for text in column.probe for sign in SIGN.findall(text)}
    if "%" in signs:
        column.note(f"'{column.name}' holds percentages; 12% is read as 12.")
    if len(signs) > 1:
        column.note(
            f"'{column.name}' mixes {listed(sorted(signs))}. "
            "The signs are dropped and nothing is converted."
        )


def as_dates(column: UntypedColumn, file_order: bool | None, *, forced: bool) -> Column | None:
    takes_serials = forced or column.has_serials
    if not takes_serials and np.isnan(dates_either_way(column.probe)).mean() > MOST_NON_DATES:
        return None
    evidence = order_evidence(column.texts)
    day_first = column.options.day_first
    if day_first is None:
        day_first = likely_day_first(evidence, file_order, column.grid.reading.decimal)
    typed = read_dates(column.texts, day_first)
    serials = read_serials(column.texts) if takes_serials else np.full(len(typed), np.nan)
    values = np.where(np.isnan(typed), serials, typed)
    if not forced and not column.has_few_words(values):
        return None
    _note_serials(column, serials)
    _note_doubtful_order(column, evidence, day_first)
    _note_two_digit_years(column, day_first)
    return Column(column.name, "date", column.by_row(values, holds="dates"), day_first=day_first)


def _shown_date(text: str, day_first: bool) -> str:
    days = read_date(text, day_first)
    return "a gap" if np.isnan(days) else date_text(days)


def _note_serials(column: UntypedColumn, serials: Array) -> None:
    codes = np.flatnonzero(~np.isnan(serials))
    if len(codes):
        column.note(
            f"In '{column.name}', numbers were read as spreadsheet dates: "
            f"{column.texts[codes[0]]} is {date_text(serials[codes[0]])}."
        )


def _note_doubtful_order(column: UntypedColumn, evidence: OrderEvidence, day_first: bool) -> None:
    is_settled = evidence.is_firm or column.options.day_first is not None
    if is_settled or not evidence.ambiguous:
        return
    example = evidence.ambiguous[0]
    reason = f", to agree with {evidence.witness}" if evidence.day_first == day_first else ""
    column.note(
        f"In '{column.name}', {example} could be day or month first. It was read "
        f"{order_text(day_first)}, as {_shown_date(example, day_first)}{reason}. "
        "If that is wrong, set the date order."
    )


def _note_two_digit_years(column: UntypedColumn, day_first: bool) -> None:
    if short := [text for text in column.probe if not FULL_YEAR.search(text)]:
        column.note(
            f"'{column.name}' has two-digit years, taken as the last part and within "
            f"1969 to 2068: {short[0]} is {_shown_date(short[0], day_first)}."
        )


def as_words(column: UntypedColumn, chosen_type: str | None = None) -> Column:
    """Texts with one key are one level, under their commonest spelling."""
    blank_keys = ERROR_CELLS | column.user_gaps | {""}
    spellings: dict[str, str] = {}
    rows_of: dict[str, int] = {}
    merged = []
    commonest_first = np.argsort(-column.counts, kind="stable")
    for code in commonest_first.tolist():
        key = column.keys[code]
        if key in blank_keys:
            continue
        text = unicodedata.normalize("NFC", column.texts[code])
        spelling = spellings.setdefault(key, text)
        if spelling != text:
            merged.append(f"'{text}' as '{spelling}'")
        rows_of[key] = rows_of.get(key, 0) + int(column.counts[code])

    level_keys = sorted(rows_of, key=lambda key: (-rows_of[key], key))
    levels = tuple(spellings[key] for key in level_keys)
    level_of = {key: level for level, key in enumerate(level_keys)}
    level_by_code = np.array([level_of.get(key, -1) for key in column.keys], dtype=np.int32)
    column_type = chosen_type or _category_or_text(levels, filled_rows=sum(rows_of.values()))
    if merged and column_type == "category":
        column.note(
            f"In '{column.name}', spellings that differ only in case or form are one category: "
            f"{listed(merged, quote='')}."
        )
    return Column(column.name, column_type, level_by_code[column.codes], levels=levels)


def _category_or_text(levels: tuple[str, ...], filled_rows: int) -> str:
    seldom_repeat = len(levels) > max(ALWAYS_CATEGORIES, filled_rows / 2)
    return "text" if seldom_repeat or _is_prose(levels) else "category"


def _is_prose(levels: tuple[str, ...]) -> bool:
    if len(levels) <= PROSE_LEVELS:
        return False
    spaces = [level.count(" ") for level in levels[:PROBED_TEXTS]]
    return bool(np.mean(spaces) > PROSE_SPACES)
