"""A column of texts whose type is still to be found."""

from __future__ import annotations

import re
from functools import cached_property

import numpy as np

from workbench.data.reading.grid import Grid
from workbench.data.table import ReadOptions
from workbench.runtime.answer import Array
from workbench.runtime.errors import counted, listed
from workbench.runtime.reading.cells import GAP_WORDS, text_key
from workbench.runtime.reading.dates import read_dates, read_serials
from workbench.runtime.reading.raw_table import Texts

PROBED_TEXTS = 300  # distinct cells that are tried before a whole column is
FEW_LEVELS = 12
# The share of a column's filled cells that may be words, if they are few and if they are more.
FEW_WORDS = 3
SHARE_OF_FEW_WORDS = 0.3
SHARE_OF_MORE_WORDS = 0.1

SERIAL = re.compile(r"[1-7]\d{4}(?:[.,]\d+)?")  # a spreadsheet's count of days
NEAR_DAYS = 5 * 365
NEAR_SHARE = 0.9  # of the serials, which must be near the typed dates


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
