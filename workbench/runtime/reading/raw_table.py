"""The cells of a file, column by column, before their types are judged."""

from __future__ import annotations

from typing import NamedTuple, Union

import numpy as np

from ..answer import Array
from .cells import number_text


class Texts(NamedTuple):
    """A column of text, in which each distinct cell is held once."""

    codes: Array  # each row's position in `distinct`
    distinct: list[str]

    def counts(self) -> Array:
        return np.bincount(self.codes, minlength=len(self.distinct))


Cells = Union[Texts, Array]  # a column of plain numbers may be parsed already


def cell_text(cells: Cells, row: int) -> str:
    if isinstance(cells, Texts):
        return cells.distinct[cells.codes[row]]
    return "" if np.isnan(cells[row]) else number_text(cells[row])


def is_far_longer(cells: int, usual: int) -> bool:
    """Whether a row has so many cells that giving each a column would swamp the table."""
    return cells > 2 * usual + 30


class RawTable:
    def __init__(self, names: list[str], columns: list[Cells]) -> None:
        self.names = names
        self.columns = columns

    @property
    def rows(self) -> int:
        first = self.columns[0]
        return len(first.codes if isinstance(first, Texts) else first)

    def row_texts(self, row: int) -> list[str]:
        return [cell_text(cells, row) for cells in self.columns]
