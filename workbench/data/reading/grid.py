"""A file's cells under their names, with how they were read."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from workbench.data.table import Reading
from workbench.runtime.answer import Array
from workbench.runtime.errors import counted
from workbench.runtime.reading.orange import Declared
from workbench.runtime.reading.raw_table import Cells, RawTable, Texts, cell_text

if TYPE_CHECKING:
    import pyarrow as pa

    from workbench.data.number_cells import NumberCells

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
    # In a file to be scored: by name, the texts of the columns that are not `Texts`.
    numbers: dict[str, NumberCells] = field(default_factory=dict)
    stored: dict[str, pa.ChunkedArray] = field(default_factory=dict)  # and a Parquet file's columns

    def row_texts(self, row: int) -> list[str]:
        return [
            self.numbers[name].texts[row].as_py() if name in self.numbers else cell_text(cells, row)
            for name, cells in zip(self.names, self.columns, strict=True)
        ]

    def _blanks(self, position: int) -> Array:
        numbers = self.numbers.get(self.names[position])
        return is_blank(self.columns[position]) if numbers is None else numbers.is_blank()

    def keep(self, rows: Array) -> None:
        """`rows` are positions."""
        self.numbers = {name: cells[rows] for name, cells in self.numbers.items()}
        self.stored = {name: cells.take(rows) for name, cells in self.stored.items()}
        for position, cells in enumerate(self.columns):
            if isinstance(cells, Texts):
                codes, used = pd.factorize(cells.codes[rows])
                self.columns[position] = Texts(codes, [cells.distinct[code] for code in used])
            else:
                self.columns[position] = cells[rows]

    def drop_empty(self, named: Collection[int], *, keep_rows: bool) -> None:
        """Drops the rows without a value, and the columns with neither a value nor a name."""
        is_empty_row = np.ones(self.rows, dtype=bool)
        kept = []
        for position in range(len(self.columns)):
            blank = self._blanks(position)
            is_empty_row &= blank
            if position in named or not blank.all():
                kept.append(position)
        self.names = [self.names[position] for position in kept]
        self.columns = [self.columns[position] for position in kept]
        if is_empty_row.any() and not keep_rows:
            rows = counted(int(is_empty_row.sum()), "row")
            self.notices.append(f"Left out {rows} without a single value.")
            self.keep(np.flatnonzero(~is_empty_row))


def is_blank(cells: Cells) -> Array:
    if isinstance(cells, Texts):
        return np.array([not text for text in cells.distinct])[cells.codes]
    return np.isnan(cells)


def column_names(header: Sequence[str], width: int) -> tuple[list[str], list[str]]:
    """A different name for each column, and a notice for each that had to be numbered."""
    names = []
    notices = []
    given = set()
    in_header = set(header)
    last_copy: dict[str, int] = {}
    for position in range(width):
        typed = header[position] if position < len(header) else ""
        stem = " ".join(typed.split()) or f"column_{position + 1}"
        name = stem
        copy = last_copy.get(stem, 0)
        while name in given or (copy > 0 and name in in_header):
            copy += 1
            name = f"{stem}.{copy}"
        last_copy[stem] = copy
        if copy > 0:
            notices.append(
                f"The name '{stem}' is repeated; column {position + 1} is called '{name}'."
            )
        names.append(name)
        given.add(name)
    return names, notices
