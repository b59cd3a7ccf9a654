"""Excluding the selected rows, or correcting their labels. The user's file is never touched."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QInputDialog, QMenu

from workbench.model.insight.weights.boosting import Boosting
from workbench.model.insight.weights.labels import Suspects
from workbench.runtime.answer import Array
from workbench.runtime.errors import UserError, counted
from workbench.runtime.reading.cells import decimal_evidence, number_text, read_number
from workbench.ui.panels.panel import Panel
from workbench.ui.widgets import button, menu_text


@dataclass(frozen=True, eq=False)
class SelectedRows:
    boosting: Boosting
    rows: Array  # dataset rows
    ranked: Array  # the same with the heaviest first, or none while they are being ranked
    suspects: Suspects | None  # None until the rows have been judged


def _typed_number(text: str) -> float:
    """NaN if it is none. A mark that could be either is read as this computer writes numbers."""
    is_comma_usual = QLocale().decimalPoint() == "," and "." not in text
    usual_mark = "," if is_comma_usual else "."
    return read_number(text, decimal_evidence([text])[0] or usual_mark)


class RowEditor:
    def __init__(self, panel: Panel) -> None:
        self._panel = panel
        self._session = panel.session
        self._selection: SelectedRows | None = None
        self.exclude = button(
            "Exclude",
            self._exclude,
            hint="Leave the selected rows out of training. The file is not touched.",
        )
        self.correct = button(
            "Correct ▾",
            lambda: None,
            hint="Give the selected rows another label. The file is not touched.",
        )
        self.labels = QMenu(self.correct)
        self.labels.aboutToShow.connect(self._offer_labels)
        self.correct.setMenu(self.labels)
        self.restore = button(
            "", self._restore, style="link", hint="Take back every exclusion and correction"
        )

    def follow(self, selection: SelectedRows) -> None:
        self._selection = selection
        can_edit = len(selection.rows) > 0 and not self._panel.source().foreign_name
        self.exclude.setEnabled(can_edit)
        self.correct.setEnabled(can_edit)
        setup = self._session.document.setup
        edited_rows = {*setup.excluded, *dict(setup.corrections)}
        self.restore.setText(f"Restore {counted(len(edited_rows), 'row')}")
        self.restore.setVisible(bool(edited_rows))

    def _exclude(self) -> None:
        selection = self._selection
        if selection is not None:
            earlier = self._session.document.setup.excluded
            excluded = selection.boosting.excluding(earlier, selection.rows)
            rows = counted(len(selection.rows), "row")
            self._session.edit_setup(f"Exclude {rows}", excluded=excluded)

    def _restore(self) -> None:
        self._session.edit_setup("Restore rows", excluded=(), corrections=())

    def _offer_labels(self) -> None:
        self.labels.clear()
        selection = self._selection
        if selection is None:
            return
        wrong = self._probably_wrong(selection)
        title = f"To the likelier value ({len(wrong):,} of {len(selection.rows):,} probably wrong)"
        likelier = self.labels.addAction(title, partial(self._correct_to_likelier, selection))
        likelier.setEnabled(len(wrong) > 0)
        target = selection.boosting.target
        for position, name in enumerate(target.class_names):
            correct = partial(self._correct, selection, selection.rows, position)
            self.labels.addAction(f"To {menu_text(name)}", correct)
        if not target.has_classes:
            self.labels.addAction("To a number…", partial(self._ask_number, selection))

    def _probably_wrong(self, selection: SelectedRows) -> Array:
        if selection.suspects is None:
            return selection.rows[:0]
        edits = self._panel.source().row_edits()
        return selection.boosting.probably_wrong(selection.suspects, selection.rows, edits)

    def _correct_to_likelier(self, selection: SelectedRows) -> None:
        if selection.suspects is not None:
            rows = self._probably_wrong(selection)
            self._correct(selection, rows, selection.suspects.likelier[rows])

    def _ask_number(self, selection: SelectedRows) -> None:
        ranked = selection.ranked
        present = selection.boosting.label_of(ranked[0]) if len(ranked) else 0
        # Qt's own number dialog has a fixed count of decimals, and would round a small value to 0.
        text, accepted = QInputDialog.getText(
            self._panel, "Correct", "The right value", text=number_text(present)
        )
        if not accepted:
            return
        value = _typed_number(text)
        if math.isnan(value):
            self._session.failed.emit(UserError(f"'{text}' is no number. Type one such as 12.5."))
        else:
            self._correct(selection, selection.rows, value)

    def _correct(self, selection: SelectedRows, rows: Array, y: Array | float) -> None:
        earlier = self._session.document.setup.corrections
        corrections, changed = selection.boosting.relabelled(earlier, rows, y)
        self._session.edit_setup(f"Correct {counted(changed, 'label')}", corrections=corrections)
        selected = counted(len(selection.rows), "selected row")
        self._session.announced.emit(f"Corrected {changed:,} of the {selected}.")
