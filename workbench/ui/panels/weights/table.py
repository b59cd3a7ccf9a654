"""The table of heaviest rows in the weights panel, and the row edits that start from it."""

from __future__ import annotations

from functools import partial
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QInputDialog, QMenu

from workbench.engine.boosting.history import History
from workbench.evaluation.suspects import Suspects
from workbench.model.insight.weight_views import Frame
from workbench.model.insight.weights import (
    PROBABLY_WRONG,
    probably_wrong,
    suspects_for,
    write_rounds,
    write_weights,
)
from workbench.model.problem.problem import Problem
from workbench.runtime.answer import Array
from workbench.runtime.errors import UserError, counted
from workbench.runtime.reading.cells import decimal_evidence, number_text, read_number
from workbench.ui import theme
from workbench.ui.panels.panel import Panel
from workbench.ui.views.tables.fields import Field, cell_fields
from workbench.ui.views.tables.rows_view import RowsView
from workbench.ui.widgets import Choice, button, menu_text, row, section
from workbench.ui.widgets.files import TABLES, ask_save_path

FILTERS = {
    "all": "All rows",
    "wrong": "Probably wrong",
    "missed": "Missed this round",
    "selected": "Selected",
}
LABEL_HINT = (
    "Red where models that never saw the row are sure of another label. It may be wrong, or a real surprise: "
    "check before you correct it. Click to rank by suspicion."
)
HARD_WEIGHT = 2.0
WEIGHT_COLUMN = 2


class WeightsTable:
    def __init__(self, panel: Panel) -> None:
        self.panel, self.session = panel, panel.session
        self.view, self.filter = (
            RowsView("Heaviest rows", panel, WEIGHT_COLUMN),
            Choice("Rows to show", panel.invalidate, "quiet", 13),
        )
        self.exclude = button(
            "Exclude",
            self._exclude,
            hint="Leave the selected rows out of training. The file is not touched.",
        )
        self.relabel = button(
            "Correct ▾",
            lambda: None,
            hint="Give the selected rows another label. The file is not touched.",
        )
        self.restore = button("", self._restore, "link", "Take back every exclusion and correction")
        self.export = button("Export rows ▾", lambda: None)
        self.labels, exports = QMenu(self.relabel), QMenu(self.export)
        self.labels.aboutToShow.connect(self._offer_labels)
        self.relabel.setMenu(self.labels)
        exports.addAction("Every row's weight and suspicion…", self._export_summary)
        self.export_rounds = exports.addAction(
            "Every round of the selected rows…", self._export_rounds
        )
        self.export.setMenu(exports)
        self.widget = section(
            "Heaviest rows",
            (self.view, 1),
            row(self.exclude, self.relabel, None, self.restore),
            beside=[self.filter],
        )
        self.source: tuple[Problem, History] | None = None
        self.suspects: Suspects | None = None
        self.judged: WeakKeyDictionary[History, Suspects] = (
            WeakKeyDictionary()
        )  # judging again can take a minute
        self.chosen: Array = np.arange(0)
        self.ranked: Array = np.arange(0)  # the same rows, heaviest first

    def follow(
        self, problem: Problem, history: History, chosen: Array, ranked: Array, finished: bool
    ) -> None:
        self.ranked = ranked
        self.source, self.chosen, setup = (problem, history), chosen, self.session.document.setup
        if self.panel.changed("suspects", history, finished):
            self.suspects = self.judged.get(history)
            self.panel.slots["suspects"].cancel()
            if finished and self.suspects is None:
                self.panel.compute(
                    "suspects",
                    lambda: suspects_for(problem, history),
                    partial(self._suspected, history),
                )
        self.filter.offer(
            [
                *FILTERS.items(),
                *((at, f"Labelled {name}") for at, name in enumerate(problem.class_names)),
            ]
        )
        editable = (
            len(chosen) > 0
            and problem.table is self.session.document.table
            and problem.setup.target == setup.target
        )
        self.exclude.setEnabled(editable)
        self.relabel.setEnabled(editable)
        self.export.setEnabled(finished)
        self.export_rounds.setEnabled(len(chosen) > 0)
        self.restore.setText(
            f"Restore {counted(len({*setup.excluded, *dict(setup.corrections)}), 'row')}"
        )
        self.restore.setVisible(bool(setup.excluded or setup.corrections))

    def _suspected(self, history: History, suspects: Suspects) -> None:
        self.suspects = self.judged[history] = suspects
        self.panel.invalidate()

    def show(self, problem: Problem, frame: Frame) -> None:
        rows, y, suspects = problem.rows, problem.data.y, self.suspects
        suspicion, heaviest = (
            suspects.suspicion if suspects else np.zeros(len(rows)),
            frame.weight.max(),
        )
        edits = self.session.document.row_edits(problem)
        inputs = set(problem.input_names)

        def judgement(at: int) -> str:
            if note := edits.note(rows[at]):
                return note
            if not suspects:
                return "…"
            if suspicion[at] >= PROBABLY_WRONG:
                likelier = suspects.likelier[at]
                return (
                    f"{problem.class_names[likelier]} is likelier"
                    if problem.data.n_classes
                    else f"{likelier:,.4g} is likelier"
                )
            return "hard case" if frame.weight[at] >= HARD_WEIGHT else ""

        def colour(at: int) -> str:
            return (
                theme.colours.error
                if suspicion[at] >= PROBABLY_WRONG and not edits.note(rows[at])
                else theme.colours.muted
            )

        fields = [
            Field("Row", lambda at: f"{rows[at] + 1:,}", lambda: rows, True),
            Field(
                problem.setup.target, lambda at: problem.show_targets(y[at : at + 1])[0], lambda: y
            ),
            Field(
                "Weight",
                lambda at: f"{frame.weight[at]:.{1 if frame.weight[at] >= 1 else 2}f}×",
                lambda: frame.weight,
                True,
                bars=lambda at: frame.weight[at] / heaviest,
                width=96,
                hint="As a multiple of an even share",
            ),
            Field(
                "Missed",
                lambda at: f"{frame.times_missed[at]} / {frame.rounds}",
                lambda: frame.times_missed,
                True,
                width=74,
            ),
            Field(
                "Label",
                judgement,
                lambda: suspicion,
                colour=colour,
                width=112,
                hint=LABEL_HINT,
            ),
            *sorted(
                cell_fields(problem.table, rows, problem.setup.target),
                key=lambda f: f.title not in inputs,
            ),
        ]
        wanted = self.filter.value
        kept = {"all": None, "selected": self.chosen}.get(wanted)
        if wanted not in ("all", "selected"):
            kept = np.flatnonzero(
                suspicion >= PROBABLY_WRONG
                if wanted == "wrong"
                else frame.missed
                if wanted == "missed"
                else y == wanted
            )
        self.view.show_rows(fields, rows, kept)

    def _exclude(self) -> None:
        if self.source:
            rows = {
                *self.session.document.setup.excluded,
                *self.source[0].rows[self.chosen].tolist(),
            }
            self.session.edit_setup(
                f"Exclude {counted(len(self.chosen), 'row')}", excluded=tuple(sorted(rows))
            )

    def _restore(self) -> None:
        self.session.edit_setup("Restore rows", excluded=(), corrections=())

    def _offer_labels(self) -> None:
        self.labels.clear()
        if self.source:
            problem = self.source[0]
            count = len(self._chosen_suspects())
            title = f"To the likelier value ({count:,} of {len(self.chosen):,} probably wrong)"
            self.labels.addAction(title, self._correct_to_likelier).setEnabled(count > 0)
            for at, name in enumerate(problem.class_names):
                self.labels.addAction(f"To {menu_text(name)}", partial(self._correct_chosen, at))
            if not problem.data.n_classes:
                self.labels.addAction("To a number…", self._ask_number)

    def _chosen_suspects(self) -> Array:
        """A row that the user has already ruled on is not suspect."""
        if self.source is None or self.suspects is None:
            return self.chosen[:0]
        problem = self.source[0]
        wrong = probably_wrong(problem, self.suspects, self.chosen)
        return wrong[~self.session.document.row_edits(problem).touched(problem.rows[wrong])]

    def _correct_to_likelier(self) -> None:
        if self.suspects:
            rows = self._chosen_suspects()
            self._correct(rows, self.suspects.likelier[rows])

    def _correct_chosen(self, y: float) -> None:
        self._correct(self.chosen, np.full(len(self.chosen), y))

    def _ask_number(self) -> None:
        now = self.source[0].data.y[self.ranked[0]] if self.source and len(self.ranked) else 0
        # Qt's own number dialog has a fixed count of decimals, which would round a small value to 0.
        text, accepted = QInputDialog.getText(
            self.widget, "Correct", "The right value", text=number_text(now)
        )
        if not accepted:
            return
        usual_mark = "," if QLocale().decimalPoint() == "," and "." not in text else "."
        value = read_number(text, decimal_evidence([text])[0] or usual_mark)
        if np.isnan(value):
            self.session.failed.emit(UserError(f"'{text}' is no number. Type one such as 12.5."))
        else:
            self._correct_chosen(value)

    def _correct(self, rows: Array, y: Array) -> None:
        """`rows` are dataset rows, and `y` their new class positions or numbers."""
        if self.source is None:
            return
        problem = self.source[0]
        values = problem.class_values[y] if problem.data.n_classes else y
        corrections = dict(self.session.document.setup.corrections)
        in_file = problem.target.values
        count = 0
        for at, value in zip(problem.rows[rows].tolist(), values.tolist(), strict=True):
            before = corrections.pop(at, in_file[at])
            if value != before:
                count += 1
            if value != in_file[at]:
                corrections[at] = value
        self.session.edit_setup(
            f"Correct {counted(count, 'label')}", corrections=tuple(sorted(corrections.items()))
        )
        self.session.announced.emit(
            f"Corrected {count:,} of the {counted(len(self.chosen), 'selected row')}."
        )

    def _export_summary(self) -> None:
        source, suspects = self.source, self.suspects
        if source and (path := ask_save_path(self.widget, "Export weights", "weights.csv", TABLES)):
            edits = self.session.document.row_edits(source[0])
            self.session.outputs.write(path, lambda: write_weights(path, *source, suspects, edits))

    def _export_rounds(self) -> None:
        source, chosen = self.source, self.chosen
        if source and (path := ask_save_path(self.widget, "Export rounds", "rounds.csv", TABLES)):
            self.session.outputs.write(path, lambda: write_rounds(path, *source, chosen))
