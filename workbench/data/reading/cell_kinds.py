"""What a single cell looks like, before its column's decimal mark and date order are known."""

from __future__ import annotations

import math
from enum import Enum, auto

from workbench.runtime.reading.cells import GAP_WORDS, read_number, text_key
from workbench.runtime.reading.dates import read_date


class CellKind(Enum):
    GAP = auto()
    NUMBER = auto()
    DATE = auto()
    WORD = auto()


def could_be_number(cell: str) -> bool:
    return any(not math.isnan(read_number(cell, decimal)) for decimal in (".", ","))


def could_be_date(cell: str) -> bool:
    return any(not math.isnan(read_date(cell, day_first)) for day_first in (True, False))


def kind_of(cell: str) -> CellKind:
    if text_key(cell) in GAP_WORDS:
        return CellKind.GAP
    if could_be_number(cell):
        return CellKind.NUMBER
    if could_be_date(cell):
        return CellKind.DATE
    return CellKind.WORD
