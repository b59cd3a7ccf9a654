"""The rows that the user corrected or excluded, as tables and files show them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.data.table import Table
from workbench.model.problem.setup import Setup
from workbench.runtime.answer import Array


@dataclass(frozen=True, eq=False)
class RowEdits:
    table: Table  # with the steps' columns, since the target may be one
    setup: Setup

    def __bool__(self) -> bool:
        return bool(self.setup.excluded or self.setup.corrections)

    @cached_property
    def _corrections(self) -> dict[int, float]:
        return dict(self.setup.corrections)

    @cached_property
    def _excluded(self) -> frozenset[int]:
        return frozenset(self.setup.excluded)

    def touched(self, rows: Array) -> Array:
        """For each table row, whether it was corrected or excluded."""
        return np.isin(rows, [*self._corrections, *self._excluded])

    def corrected_table(self) -> Table:
        if not self._corrections:
            return self.table
        target = self.table.column(self.setup.target)
        values = target.values.copy()
        values[list(self._corrections)] = list(self._corrections.values())
        corrected = replace(target, values=values)
        columns = tuple(corrected if column is target else column for column in self.table.columns)
        return replace(self.table, columns=columns)

    def label(self, row: int) -> str:
        target = self.table.column(self.setup.target)
        return target.as_written(self._corrections.get(row, target.values[row]))

    def note(self, row: int) -> str:
        """Empty for a row that is as in the file."""
        parts = []
        if row in self._excluded:
            parts.append("excluded")
        if row in self._corrections:
            target = self.table.column(self.setup.target)
            in_file = target.as_written(target.values[row])
            parts.append(f"{in_file or 'blank'} → {self.label(row)}")
        return ", ".join(parts)

    def notes(self, rows: Array) -> Array:
        return np.array([self.note(row) for row in rows.tolist()], dtype=object)
