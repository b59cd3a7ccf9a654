"""What some results are of, set beside the document that is open."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from workbench.controller.live import Live
from workbench.controller.session import Session
from workbench.data.table import Table
from workbench.model.problem.problem import Problem
from workbench.model.problem.row_edits import RowEdits
from workbench.model.training.run import Run
from workbench.runtime.answer import Array


@dataclass(frozen=True)
class ResultSource:
    """A run outlives the table that it was trained on, so its rows may not be the open table's.

    Two sources are equal if they stand for the same problem. Without one, it is the open table.
    """

    _session: Session
    _problem: Problem | None = None

    @classmethod
    def of(cls, session: Session, training: Run | Live | None) -> ResultSource:
        return cls(session, training.problem if training else None)

    @property
    def table(self) -> Table | None:
        return self._problem.table if self._problem else self._session.document.table

    @property
    def subject(self) -> tuple[Table, str] | None:
        """The table and the target's name, which sorts and filters make sense for."""
        return (self._problem.table, self._problem.setup.target) if self._problem else None

    @property
    def foreign_name(self) -> str:
        """Names the table, and the target, where that is not what is open. Else empty."""
        return self._session.document.foreign_source(self._problem)

    def row_edits(self) -> RowEdits:
        """The latest, even if they were made after the training."""
        assert self._problem is not None
        return self._session.document.row_edits(self._problem)

    def selected_rows(self) -> Array:
        return self._session.rows_in(self.table)

    def select_rows(self, rows: Array | list[int]) -> None:
        self._session.select_rows(np.asarray(rows), self.table)
