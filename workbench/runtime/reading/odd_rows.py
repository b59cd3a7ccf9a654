"""Rows inside a table that are not data: units, repeated headers, totals and footnotes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np

from ..answer import Array
from ..errors import listed
from .cells import GAP_WORDS, read_numbers, text_key
from .orange import orange_header
from .raw_table import Cells, RawTable, Texts
from .units import split_unit

TOTAL = re.compile(
    r"(?:(?:grand|sub|overall) ?)?"
    r"(?:totals?|totale|totaal|sum|summe|gesamt|итого|всего|합계|총계):?"
)
NOTE = re.compile(
    r"^[*#©(]"
    r"|^(?i:source|note|generated|exported|printed|page|end of)\b"
    r"|:"
    r"|(?:\S+ ){3}"  # a sentence
    r"|^\d+ (?:rows|records)"
    r"|^[-=_`~]{3,}$"  # a rule
)
DIGIT_NEXT = re.compile(r"\W*\d")
LAST_ROWS = 8  # in which totals and notes are looked for
SAMPLE_ROWS = 200  # that show which columns hold numbers
SUMMED_COLUMNS = 5  # that are added up to test a row of totals
NOTE_CHARACTERS = 500  # the pattern would take long over more
NAMED_ROWS = 8  # that get a notice each


def find_odd_rows(table: RawTable, decimal: str, has_header: bool) -> dict[int, str]:
    """Each row that is not data, and why."""
    if table.rows < 4:
        return {}
    judge = _RowJudge(table, decimal)
    odd_rows: dict[int, str] = {}
    if has_header:
        declared = orange_header(table)
        if declared is not None:
            odd_rows = dict.fromkeys(range(declared.rows), "is part of Orange's header")
        elif judge.first_row_gives_units():
            odd_rows[0] = "gives units, not data"
    for row in _repeated_headers(table):
        odd_rows[row] = "repeats the header"
    for row in reversed(range(max(3, table.rows - LAST_ROWS), table.rows)):
        if judge.is_total(row):
            odd_rows[row] = "holds totals"
        elif judge.is_note(row):
            odd_rows[row] = "is a note under the table"
        else:
            break
    return odd_rows


def odd_row_notices(table: RawTable, odd_rows: dict[int, str], way_out: str) -> list[str]:
    notices = []
    for row, reason in sorted(odd_rows.items())[:NAMED_ROWS]:
        start = listed(text for text in table.row_texts(row)[:12] if text)
        notices.append(f"Row {row + 1:,} ({start}) {reason}, so it was left out. {way_out}")
    if len(odd_rows) > NAMED_ROWS:
        notices.append(f"{len(odd_rows) - NAMED_ROWS:,} more such rows were left out.")
    return notices


def _repeated_headers(table: RawTable) -> list[int]:
    first_column = table.columns[0]
    if not isinstance(first_column, Texts) or table.names[0] not in first_column.distinct:
        return []
    code = first_column.distinct.index(table.names[0])
    rows = np.flatnonzero(first_column.codes == code).tolist()
    return [row for row in rows if table.row_texts(row) == table.names]


def _text_recurs(cells: Cells, row: int) -> bool:
    return isinstance(cells, Texts) and bool((cells.codes == cells.codes[row]).sum() > 1)


class _RowJudge:
    """Judges rows by what they hold in the columns of numbers, and in the others."""

    def __init__(self, table: RawTable, decimal: str) -> None:
        self.table = table
        self.decimal = decimal
        self._judged: dict[int, bool] = {}

    def _holds_numbers(self, column: int) -> bool:
        """Judged only when asked, since a few columns settle most rows of a wide table."""
        if column not in self._judged:
            sample = slice(1, min(SAMPLE_ROWS, self.table.rows - 1))
            self._judged[column] = bool(np.isfinite(self._numbers(column, sample)).mean() > 0.5)
        return self._judged[column]

    def _numbers(self, column: int, rows: slice) -> Array:
        cells = self.table.columns[column]
        if not isinstance(cells, Texts):
            return cells[rows]
        codes, positions = np.unique(cells.codes[rows], return_inverse=True)
        return read_numbers([cells.distinct[code] for code in codes], self.decimal)[positions]

    def first_row_gives_units(self) -> bool:
        """No numbers, a word over some number column, and nothing that the rows below hold too."""
        texts = self.table.row_texts(0)
        starts_with_digit = (column for column, text in enumerate(texts) if DIGIT_NEXT.match(text))
        if any(map(self._holds_numbers, starts_with_digit)):
            return False
        filled = [column for column, text in enumerate(texts) if text_key(text) not in GAP_WORDS]
        units = [texts[column] for column in filled if self._holds_numbers(column)]
        if not units:
            return False
        if any(_text_recurs(self.table.columns[column], row=0) for column in filled):
            return False
        are_bracketed = all(unit[0] in "([" for unit in units)
        return are_bracketed or len(units) == len(filled) or len(set(units)) > 1

    def is_total(self, row: int) -> bool:
        texts = self.table.row_texts(row)

        def words() -> Iterator[str]:
            return (text for at, text in enumerate(texts) if text and not self._holds_numbers(at))

        for cells, text in zip(self.table.columns, texts):
            if not TOTAL.fullmatch(text_key(text)) or _text_recurs(cells, row):
                continue
            labels = {word for word in words() if not split_unit(word).unit}
            if labels <= {text} or self._adds_up(row):
                return True
        return not all(texts) and not any(words()) and self._adds_up(row)

    def _adds_up(self, row: int) -> bool:
        """Whether most of the row's numbers are the sums of those above them."""
        texts = self.table.row_texts(row)
        filled = (column for column, text in enumerate(texts) if text)
        columns = list(islice(filter(self._holds_numbers, filled), SUMMED_COLUMNS))
        n_sums = sum(self._is_sum(row, column) for column in columns)
        return 2 * n_sums > len(columns)

    def _is_sum(self, row: int, column: int) -> bool:
        numbers = np.nan_to_num(self._numbers(column, slice(row + 1)))
        above = numbers[:-1]
        if numbers[-1] == 0 or np.count_nonzero(above) <= 2:
            return False
        return bool(np.isclose(numbers[-1], above.sum(), rtol=1e-3))

    def is_note(self, row: int) -> bool:
        first, *others = self.table.row_texts(row)
        if not first or not others or any(others):
            return False
        if np.isfinite(self._numbers(0, slice(row, row + 1))[0]):
            return False
        return self._holds_numbers(0) or bool(NOTE.search(first[:NOTE_CHARACTERS]))
