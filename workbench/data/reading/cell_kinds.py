"""What a single cell looks like, before its column's spelling is known."""

from __future__ import annotations

import numpy as np

from workbench.runtime.reading.cells import GAP_WORDS, read_number, text_key
from workbench.runtime.reading.dates import read_date


def _kind(cell: str) -> str:
    if text_key(cell) in GAP_WORDS:
        return "gap"
    if not (np.isnan(read_number(cell, ".")) and np.isnan(read_number(cell, ","))):
        return "number"
    return (
        "word" if np.isnan(read_date(cell, True)) and np.isnan(read_date(cell, False)) else "date"
    )
