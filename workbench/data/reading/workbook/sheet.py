"""A sheet's cells as text, whichever library read them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from xlsxwriter.utility import xl_rowcol_to_cell

from workbench.data.reading.progress import Progress
from workbench.runtime.errors import listed

ROWS_BETWEEN_REPORTS = 1_000  # of progress

Cell = tuple[int, int]  # row and column, from 0


class Merge(NamedTuple):
    """A merged range, counted from 0. It includes its bottom row and right column."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass
class Sheet:
    """Only cells with a value are held, so that a far corner costs nothing."""

    rows: dict[int, dict[int, str]] = field(default_factory=dict)
    merges: list[Merge] = field(default_factory=list)
    impossible_dates: list[Cell] = field(default_factory=list)
    uncalculated: list[Cell] = field(default_factory=list)  # formulas saved without a result

    def used_columns(self) -> list[int]:
        return sorted(set().union(*self.rows.values()))


class Book(Protocol):
    names: list[str]
    hidden: set[str]
    has_formats: bool

    def read(self, name: str, progress: Progress, most_rows: int | None = None) -> Sheet: ...


def cell_names(cells: Sequence[Cell]) -> str:
    return listed((xl_rowcol_to_cell(row, column) for row, column in cells), quote="")
