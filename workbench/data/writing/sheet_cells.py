"""Which texts a written workbook holds as numbers. It is decided for a column as a whole."""

from __future__ import annotations

import re

import numpy as np
import pandas as pd

from workbench.runtime.answer import Array
from workbench.runtime.reading.cells import GAP_WORDS, number_text, read_number

PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:[.,]\d+)?(?:[eE][-+]?\d\d?)?")
# A leading zero, more digits than a spreadsheet keeps, or letters joined to digits.
CODE = re.compile(r"0\d[\d.]*|\d{16,}|[\w-]*(?:[^\W\d]-?\d|\d-?[^\W\d])[\w-]*")
# Programs write 1.2E+04. Without a mark or a sign, this is a code unless it stands among fractions.
BARE_EXPONENT = re.compile(r"\d+[eE]\d+")
EXTREME_NUMBER = re.compile(r"-?\d[eE]-\d{3}")
LONGEST_CODE = 64
MOST_WORDS = 0.1  # the share of a number column's cells that may be words


class Percent(float):
    """A fraction that a workbook shows with a % sign."""


def sheet_cells(cells: Array, *, decimal: str, is_category: bool) -> Array:
    """The column with its numbers as floats, or unchanged if it holds codes or words."""
    if cells.dtype.kind != "O":
        return cells
    positions, distinct = pd.factorize(cells, use_na_sentinel=False)
    values = [_as_number(cell, decimal) for cell in distinct]
    numbers: dict[str, float] = {}
    words: dict[str, int] = {}
    filled = 0
    for cell, value, count in zip(distinct, values, np.bincount(positions), strict=True):
        if not isinstance(cell, str) or cell.strip().lower() in GAP_WORDS:
            continue
        filled += count
        if isinstance(value, float):
            numbers[cell] = value
        else:
            words[cell] = count
    if not numbers:
        return cells
    if is_category:
        would_change = any(number_text(number) != text for text, number in numbers.items())
        is_text = would_change or bool(words)
    else:
        is_text = _has_codes(numbers, words) or _count_words(words, decimal) > MOST_WORDS * filled
    return cells if is_text else np.array(values, dtype=object)[positions]


def _as_number(cell: object, decimal: str) -> object:
    if isinstance(cell, str) and cell.endswith("%") and not cell.endswith("%%"):
        percent = _as_number(cell[:-1], decimal)
        return Percent(f"{percent / 100:.15g}") if isinstance(percent, float) else cell
    if not (isinstance(cell, str) and PLAIN_NUMBER.fullmatch(cell)):
        return cell
    number = read_number(cell, decimal)
    return cell if np.isnan(number) else number


def _has_codes(numbers: dict[str, float], words: dict[str, int]) -> bool:
    short = [word for word in words if len(word) <= LONGEST_CODE]
    if any(CODE.fullmatch(word) and not EXTREME_NUMBER.fullmatch(word) for word in short):
        return True
    if not any(map(BARE_EXPONENT.fullmatch, numbers)):
        return False
    return all(number.is_integer() for number in numbers.values())


def _count_words(words: dict[str, int], decimal: str) -> int:
    """Numbers such as $12 or 1,234.5 stay as they were typed, but are no words."""
    return sum(count for word, count in words.items() if np.isnan(read_number(word, decimal)))
