"""Merged cells. In a header they name groups of columns; below it they fill their range."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import islice

from workbench.data.reading.workbook.sheet import Merge, Sheet, cell_names
from workbench.runtime.errors import listed

HEADER_WITHIN = 100  # rows
REPEATS_WITHIN = 30  # rows
YEAR_OR_WORD = re.compile(r"(19|20)\d\d|.*[^\W\d_].*", re.DOTALL)


def _between(ordered: list[int], first: int, last: int) -> list[int]:
    return ordered[bisect_left(ordered, first) : bisect_right(ordered, last)]


class _Merged:
    """Only rows and columns with a value of their own are filled, so a huge range is cheap."""

    def __init__(self, sheet: Sheet) -> None:
        self.rows = sheet.rows
        self.used_rows = sorted(sheet.rows)
        self.used_columns = sheet.used_columns()
        self.starting_in: dict[int, list[Merge]] = defaultdict(list)
        for merge in sheet.merges:
            if merge.left in sheet.rows.get(merge.top, ()):
                self.starting_in[merge.top].append(merge)

    def columns_of(self, merge: Merge) -> list[int]:
        return _between(self.used_columns, merge.left, merge.right)

    def is_banner(self, merge: Merge) -> bool:
        """A title, a section's heading or a footnote: alone in its row, and reaching across."""
        columns = self.columns_of(merge)
        alone = len(self.rows[merge.top]) == 1
        return alone and len(columns) > 1 and merge.left <= self.used_columns[0]

    def is_in_table(self, merge: Merge, first_row: int) -> bool:
        if merge.top == first_row:  # which is data if the table has no header
            return merge.left == merge.right
        return merge.top > first_row and not self.is_banner(merge)

    def groups_in(self, row: int) -> list[Merge]:
        wide = [merge for merge in self.starting_in[row] if len(self.columns_of(merge)) > 1]
        return [merge for merge in wide if not self.is_banner(merge)]

    def has_names_below(self, row: int) -> bool:
        """Whether this row names groups of columns, and the next one the columns in them."""
        groups = self.groups_in(row)
        below = self.rows.get(row + 1, {})
        named = set(below).union(*map(self.columns_of, self.starting_in[row + 1]))
        if not any(named.issuperset(self.columns_of(group)) for group in groups):
            return False
        if any(merge.bottom > row for merge in self.starting_in[row]):
            return True  # a name without a group spans both rows
        if not all(map(YEAR_OR_WORD.fullmatch, below.values())):
            return False
        if self.is_repeated_later(row + 1):
            return False
        columns = below.keys() | self.rows[row].keys()
        needs_groups = len(set(below.values())) < len(columns)  # to tell the columns apart
        return needs_groups or len(groups) > 1

    def is_repeated_later(self, row: int) -> bool:
        """Whether a cell of this row comes again in its column, as data does and names do not."""
        cells = self.rows.get(row, {})
        for later in _between(self.used_rows, row + 1, row + REPEATS_WITHIN - 1):
            if any(self.rows[later].get(column) == text for column, text in cells.items()):
                return True
        return False

    def header_rows(self) -> range:
        for row in islice(self.used_rows, HEADER_WITHIN):
            last = row
            while self.has_names_below(last):
                last += 1
            is_mostly_filled = len(self.rows[row]) > len(self.used_columns) / 2
            if last > row or is_mostly_filled:
                return range(row, last + 1)
        return range(self.used_rows[0], self.used_rows[0] + 1)

    def fill(self, merge: Merge) -> int:
        """Returns the number of cells that were filled."""
        text = self.rows[merge.top][merge.left]
        columns = self.columns_of(merge)
        rows = _between(self.used_rows, merge.top, merge.bottom)
        for row in rows:
            self.rows[row].update(dict.fromkeys(columns, text))
        return len(rows) * len(columns) - 1

    def join_header(self, header: range) -> str:
        """Puts whole names in the header's last row. Returns a notice."""
        for row in header:
            for merge in self.starting_in.pop(row, []):
                self.fill(merge._replace(bottom=min(merge.bottom, header[-1])))
        levels = [self.rows.pop(row) for row in header]
        names = {}
        joined = []
        for column in self.used_columns:
            parts = dict.fromkeys(level[column].strip() for level in levels if column in level)
            if parts:
                names[column] = " ".join(parts)
            if len(parts) > 1:
                joined.append(names[column])
        self.rows[header[-1]] = names
        rows = f"{header[0] + 1} to {header[-1] + 1}"
        return f"Rows {rows} of the sheet are one header, giving {listed(joined)}."


def resolve_merges(sheet: Sheet, header_row: int | None) -> list[str]:
    """Changes the sheet, and returns notices. `header_row` is the user's choice, counted from 1."""
    if not sheet.merges or not sheet.rows:
        return []
    merged = _Merged(sheet)
    header = merged.header_rows()
    if header_row is not None and header_row != header.stop:
        header = range(header_row - 1, header_row)
    notices = [merged.join_header(header)] if len(header) > 1 else []
    filled = []
    for row in sorted(merged.starting_in):
        for merge in merged.starting_in[row]:
            if merged.is_in_table(merge, first_row=header[-1]) and merged.fill(merge) > 0:
                filled.append((merge.top, merge.left))
    if filled:
        notices.append(f"A merged cell's value fills its whole range ({cell_names(filled)}).")
    return notices
