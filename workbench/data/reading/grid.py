"""A file's cells under their names, with how they were read."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.data.table import Reading
from workbench.runtime.answer import Array
from workbench.runtime.reading.orange import Declared
from workbench.runtime.reading.raw_table import Cells, RawTable, Texts

# Programs write 1.2E+04 or 1E5, so 12E3 may well be a code.
EXPONENT_CODE = re.compile(r"\d{2,}E\d+")


@dataclass
class Grid(RawTable):
    """The stage between a source and a table: no column has a type yet."""

    names: list[str]
    columns: list[Cells]
    reading: Reading
    decimal_is_proven: bool
    notices: list[str]
    declared: Declared | None = None  # what the file itself says of its columns

    def keep(self, rows: Array) -> None:
        for position, cells in enumerate(self.columns):
            if isinstance(cells, Texts):
                codes, used = pd.factorize(cells.codes[rows])
                self.columns[position] = Texts(codes, [cells.distinct[code] for code in used])
            else:
                self.columns[position] = cells[rows]


def is_blank(cells: Cells) -> Array:
    if isinstance(cells, Texts):
        return np.array([not text for text in cells.distinct])[cells.codes]
    return np.isnan(cells)
