"""Taking one part of each cell, as "Maruti" of "Maruti Swift VDI"."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

import pandas as pd

from ..date_cells import date_cells
from ..formulas.terms import Term
from ..formulas.values import as_texts, column_values, map_cells
from ..nodes.node import require
from ..reading.cells import read_number
from ..reading.dates import read_date
from .step import ColumnStep, Step

SPLIT_PARTS = {
    "first": "the first part",
    "last": "the last part",
    "rest": "all but the first part",
    "nth": "the part with a number",
}


@dataclass(frozen=True)
class SplitColumn(ColumnStep):
    """A cell without the separator is its own first and last part. A part it lacks is a gap."""

    kind = "split"

    column: str
    separator: str = " "  # which stands for any run of spaces
    part: str = "first"  # a key of SPLIT_PARTS
    position: int = 1  # of the nth part, from 1
    # How the parts are read is settled when the step is made, so no later file can change it.
    holds: str = "text"  # or "number" or "date"
    decimal: str = "."
    day_first: bool = True

    @property
    def reads(self) -> tuple[str, ...]:
        return (self.column,)

    def describe(self) -> str:
        part = f"part {self.position}" if self.part == "nth" else SPLIT_PARTS[self.part]
        separator = "spaces" if self.separator == " " else f"'{self.separator}'"
        return f"Split '{self.column}' at {separator} and take {part} as '{self.name}'"

    def renamed(self, old: str, new: str) -> Step:
        return replace(self, column=new) if old == self.column else self

    def check(self) -> None:
        super().check()
        require(isinstance(self.separator, str) and self.separator, "a split's separator")
        require(self.part in SPLIT_PARTS, "a split's part")
        require(isinstance(self.position, int) and self.position > 0, "a split's part")
        require(self.holds in ("text", "number", "date"), "a split's type")
        require(self.decimal in (".", ","), "a split's decimal mark")

    def compute(self, frame: pd.DataFrame) -> pd.Series:
        texts = as_texts(column_values(frame[self.column], Term("column", self.column)))
        cells = map_cells(self.part_of, texts)
        if self.holds == "number":
            cells = map_cells(lambda part: read_number(part, self.decimal), cells, dtype=float)
        elif self.holds == "date":
            days = map_cells(lambda part: read_date(part, self.day_first), cells, dtype=float)
            return pd.Series(date_cells(days), index=frame.index)
        return pd.Series(cells, index=frame.index, dtype=cells.dtype)

    def part_of(self, text: str) -> str:
        pattern = r"\s+" if self.separator == " " else re.escape(self.separator)
        most_cuts = 1 if self.part in ("first", "rest") else 0  # 0 is no limit
        parts = re.split(pattern, text.strip(), maxsplit=most_cuts, flags=re.IGNORECASE)
        wanted = {"first": 1, "rest": 2, "last": len(parts), "nth": self.position}[self.part]
        return parts[wanted - 1].strip() if wanted <= len(parts) else ""
