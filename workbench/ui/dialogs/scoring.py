"""The dialogs that scoring a file leads to."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QFormLayout, QWidget
from shiboken6 import isValid

from workbench.controller.jobs import Job
from workbench.controller.session import Session
from workbench.evaluation.figures import show_amount, show_score
from workbench.evaluation.metrics import SEEN_ROWS, scores_in_words
from workbench.model.insight.row_order import sorted_positions, typed_cell_keys
from workbench.runtime.answer import Array
from workbench.runtime.columns import MissingColumnsError
from workbench.runtime.errors import counted
from workbench.ui.dialogs.messages import Dialog
from workbench.ui.views.tables.field_view import FieldView
from workbench.ui.views.tables.fields import Field
from workbench.ui.widgets import (
    Choice,
    ElidedLabel,
    Notices,
    boxed,
    button,
    column,
    files,
    label,
    row,
    scrolling,
)

if TYPE_CHECKING:
    from workbench.model.scoring.scoring import Scored

SORTING = "Sorting…"
SORT_HINT = "Click a heading to sort. The rows are saved in the order shown."


class MatchColumns(Dialog):
    def __init__(
        self, parent: QWidget, error: MissingColumnsError, retry: Callable[[dict[str, str]], object]
    ) -> None:
        super().__init__(parent, "Match columns")
        form, self.choices = (
            QFormLayout(),
            {
                name: Choice(f"The column for {name}", self._check, characters=20)
                for name in error.missing
            },
        )
        for name, choice in self.choices.items():
            choice.offer([(None, "Choose a column…"), *((spare, spare) for spare in error.spare)])
            form.addRow(ElidedLabel(name), choice)
        self.go = button("Score", self.accept, "primary")
        self.accepted.connect(
            lambda: retry({name: choice.value for name, choice in self.choices.items()})
        )
        self._check()
        self.present(
            column(
                label(str(error), wrap=True),
                (scrolling(boxed(form)), 1),
                row(None, button("Cancel", self.reject), self.go),
            ),
            520,
            300,
        )

    def _check(self, *_: object) -> None:
        self.go.setEnabled(all(choice.value is not None for choice in self.choices.values()))


class ScoredFile(Dialog):
    def __init__(self, parent: QWidget, scored: Scored, session: Session) -> None:
        super().__init__(parent, f"Predictions for {scored.path.name}")
        self.scored = scored
        self.session = session
        self.table = FieldView("Predictions")
        self.state = ElidedLabel(SORT_HINT, "muted")
        self.save = button("Save predictions…", self._save, "primary")
        self.save.setDefault(True)
        self._sorting = session.jobs.slot()
        self.finished.connect(lambda: self._sorting.cancel())

        def field(at: int) -> Field:
            cells = scored.columns[at]
            name = scored.names[at]
            if cells.dtype == np.float64:
                show = show_amount if name == "prediction" else show_score
                return Field(name, lambda item: show(cells[item]), key=lambda: cells, right=True)
            keys = cache(lambda: typed_cell_keys(cells, scored.decimal))
            return Field(name, lambda item: cells[item], key=keys)

        own = len(scored.names) - scored.added
        self.table.show_items(
            [field(at) for at in (*range(own, len(scored.names)), *range(own))], scored.rows
        )
        self.table.horizontalHeader().sectionClicked.connect(self._sort_by)
        summary = f"Scored {counted(scored.rows, 'row')}." + (
            f" Against the file's own target: {scores_in_words(scored.scores)}. {SEEN_ROWS}"
            if scored.scores
            else ""
        )
        notices = Notices(4)
        notices.show_all(scored.notices, "Nothing differs from the training rows.")
        foot = row((self.state, 1), button("Close", self.reject), self.save)
        self.present(
            column(label(summary, wrap=True), (self.table, 1), notices, foot, spacing=8), 940, 560
        )

    def _show_busy(self, doing: str) -> None:
        """Saving waits for a sort, so that the file is in the order shown."""
        self.state.setText(doing or SORT_HINT)
        self.save.setEnabled(not doing)
        self.table.horizontalHeader().setSectionsClickable(doing in ("", SORTING))

    def _failed(self, error: Exception) -> None:
        if isValid(self):  # it may have been closed meanwhile
            self._show_busy("")
        self.session.failed.emit(error)

    def _sort_by(self, at: int) -> None:
        fields = self.table.items.fields
        key = fields[at].key
        assert key is not None
        descending = self.table.toggle_sort(at)

        def work() -> Array:
            return sorted_positions(key(), descending=descending)

        def show(order: Array) -> None:
            self.table.show_items(fields, order)
            self._show_busy("")

        self._show_busy(SORTING)
        self._sorting.start(Job(work=work, done=show, failed=self._failed))

    def _save(self) -> None:
        name = f"{self.scored.path.stem} scored.csv"
        path = files.ask_save_path(self, "Save predictions", name, files.TABLES)
        if path is None:
            return
        write = partial(self.scored.write, path, order=self.table.items.order)
        self._show_busy(f"Writing {path.name}…")
        self.session.outputs.write(path, write, done=self._saved, failed=self._failed)

    def _saved(self, _result: None) -> None:
        if isValid(self):
            self.accept()
