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
from workbench.evaluation.metrics import SEEN_ROWS
from workbench.model.insight.row_order import sorted_positions, typed_cell_keys
from workbench.runtime.answer import Array
from workbench.runtime.columns import MissingColumnsError
from workbench.runtime.errors import counted
from workbench.ui.dialogs.messages import Dialog
from workbench.ui.views.tables.field_view import FieldView
from workbench.ui.views.tables.fields import Field, number_field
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

SORT_HINT = "Click a heading to sort. The rows are saved in the order shown."


class MatchColumns(Dialog):
    """Asks which of a file's spare columns stands for each one that the model misses."""

    def __init__(
        self, parent: QWidget, error: MissingColumnsError, retry: Callable[[dict[str, str]], object]
    ) -> None:
        super().__init__(parent, "Match columns")
        self.choices: dict[str, Choice] = {}
        options = [(None, "Choose a column…"), *((spare, spare) for spare in error.spare)]
        form = QFormLayout()
        for name in error.missing:
            choice = Choice(f"The column for {name}", lambda _: self._refresh(), characters=20)
            choice.offer(options)
            form.addRow(ElidedLabel(name), choice)
            self.choices[name] = choice
        self.go = button("Score", self.accept, "primary")
        self.accepted.connect(lambda: retry(self._matches()))
        self._refresh()

        layout = column(
            label(str(error), wrap=True),
            (scrolling(boxed(form)), 1),
            row(None, button("Cancel", self.reject), self.go),
        )
        self.present(layout, width=520, height=300)

    def _matches(self) -> dict[str, str]:
        return {name: choice.value for name, choice in self.choices.items()}

    def _refresh(self) -> None:
        self.go.setEnabled(None not in self._matches().values())


def _field(scored: Scored, position: int) -> Field:
    cells = scored.columns[position]
    name = scored.names[position]
    if cells.dtype == np.float64:
        show = show_amount if name == "prediction" else show_score
        return number_field(name, cells, show)
    keys = cache(lambda: typed_cell_keys(cells, scored.decimal))
    return Field(name, lambda item: cells[item], key=keys)


def _fields(scored: Scored) -> list[Field]:
    """The added columns come first here, though last in the saved file."""
    fields = [_field(scored, position) for position in range(len(scored.names))]
    own_count = len(fields) - scored.added
    return fields[own_count:] + fields[:own_count]


def _summary(scored: Scored) -> str:
    count = f"Scored {counted(scored.rows, 'row')}."
    if not scored.scores:
        return count
    return f"{count} Against the file's own target: {scored.scores_in_words}. {SEEN_ROWS}"


class ScoredFile(Dialog):
    def __init__(self, parent: QWidget, scored: Scored, session: Session) -> None:
        super().__init__(parent, f"Predictions for {scored.path.name}")
        self.scored = scored
        self.session = session
        self._fields = _fields(scored)
        self._sorting = session.jobs.slot()
        self.finished.connect(lambda: self._sorting.cancel())

        self.table = FieldView("Predictions")
        self.table.show_items(self._fields, scored.rows)
        self.table.horizontalHeader().sectionClicked.connect(self._sort_by)
        notices = Notices(lines=4)
        notices.show_all(scored.notices, otherwise="Nothing differs from the training rows.")
        self.state = ElidedLabel(SORT_HINT, "muted")
        self.save = button("Save predictions…", self._save, "primary")
        self.save.setDefault(True)

        layout = column(
            label(_summary(scored), wrap=True),
            (self.table, 1),
            notices,
            row((self.state, 1), button("Close", self.reject), self.save),
            spacing=8,
        )
        self.present(layout, width=940, height=560)

    def _show_state(self, text: str, *, may_sort: bool, may_save: bool) -> None:
        self.state.setText(text)
        self.save.setEnabled(may_save)
        self.table.horizontalHeader().setSectionsClickable(may_sort)

    def _show_idle(self) -> None:
        self._show_state(SORT_HINT, may_sort=True, may_save=True)

    def _sort_by(self, position: int) -> None:
        keys = self._fields[position].key
        assert keys is not None
        descending = self.table.toggle_sort(position)

        def sort() -> Array:
            return sorted_positions(keys(), descending=descending)

        # Saving waits for the sort, so that the file is in the order shown.
        self._show_state("Sorting…", may_sort=True, may_save=False)
        self._sorting.start(Job(work=sort, done=self._sorted, failed=self._failed))

    def _sorted(self, order: Array) -> None:
        self.table.show_items(self._fields, order)
        self._show_idle()

    def _save(self) -> None:
        name = f"{self.scored.path.stem} scored.csv"
        path = files.ask_save_path(self, "Save predictions", name, files.TABLES)
        if path is None:
            return
        write = partial(self.scored.write, path, order=self.table.items.order)
        self._show_state(f"Writing {path.name}…", may_sort=False, may_save=False)
        self.session.outputs.write(path, write, done=self._saved, failed=self._failed)

    def _saved(self, _result: None) -> None:
        if isValid(self):  # it may have been closed meanwhile
            self.accept()

    def _failed(self, error: Exception) -> None:
        if isValid(self):
            self._show_idle()
        self.session.failed.emit(error)
