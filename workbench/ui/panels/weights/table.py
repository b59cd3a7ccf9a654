"""The table of heaviest rows in the weights panel, and its exports."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu

from workbench.controller.result_source import ResultSource
from workbench.controller.session import NO_ROWS
from workbench.model.insight.weights.boosting import Boosting, KnownSuspects
from workbench.model.insight.weights.frame import Frame
from workbench.model.insight.weights.labels import Suspects
from workbench.model.insight.weights.listing import Listed, RowFilter, WeightedRows
from workbench.model.problem.row_edits import RowEdits
from workbench.runtime.answer import Array
from workbench.ui import theme
from workbench.ui.panels.panel import Panel, Watch
from workbench.ui.panels.weights.row_editor import RowEditor, SelectedRows
from workbench.ui.panels.weights.view import Prepare, WeightsSubject
from workbench.ui.views.tables.fields import Field, row_number_field
from workbench.ui.views.tables.prepared_rows import input_cell_fields
from workbench.ui.views.tables.rows_view import RowsView
from workbench.ui.widgets import Caption, Choice, boxed, button, column, label, row
from workbench.ui.widgets.files import TABLES

WEIGHT_COLUMN = 2
SENTENCE = (
    "A row that is missed again and again grows heavy: it is a hard case, or wrongly labelled."
)
LABEL_HINT = (
    "Red where models that never saw the row are sure of another label. It may be wrong, or a "
    "real surprise: check before you correct it. Click to rank by suspicion."
)


def _weight_field(listing: WeightedRows) -> Field:
    weights = listing.frame.weight

    def text(item: int) -> str:
        decimals = 1 if weights[item] >= 1 else 2
        return f"{weights[item]:.{decimals}f}×"

    return Field(
        "Weight",
        text,
        key=lambda: weights,
        values=lambda: weights,
        right=True,
        bars=listing.share_of_heaviest,
        width=96,
        hint="As a multiple of an even share",
    )


def _missed_field(frame: Frame) -> Field:
    return Field(
        "Missed",
        lambda item: f"{frame.times_missed[item]} / {frame.rounds}",
        key=lambda: frame.times_missed,
        values=lambda: frame.times_missed,
        right=True,
        width=74,
    )


def _judgement_field(listing: WeightedRows, edits: RowEdits) -> Field:
    """What the user did to a row outranks what is suspected of it."""

    def text(item: int) -> str:
        return edits.note(listing.rows[item]) or listing.judgement(item)

    def colour(item: int) -> str:
        needs_a_look = listing.is_suspect(item) and not edits.note(listing.rows[item])
        return theme.colours.error if needs_a_look else theme.colours.muted

    return Field(
        "Label", text, key=lambda: listing.suspicion, colour=colour, width=112, hint=LABEL_HINT
    )


def _fields(listing: WeightedRows, edits: RowEdits) -> list[Field]:
    cells = input_cell_fields(
        listing.table, listing.rows, made=listing.made_names, without=listing.target.name
    )
    inputs_first = sorted(cells, key=lambda field: field.title not in listing.input_names)
    return [
        row_number_field(listing.rows),
        Field(listing.target.name, listing.label_text, key=lambda: listing.labels),
        _weight_field(listing),
        _missed_field(listing.frame),
        _judgement_field(listing, edits),
        *inputs_first,
    ]


class WeightsTable:
    def __init__(self, panel: Panel) -> None:
        self._panel = panel
        self.view = RowsView("Heaviest rows", panel, sort_by=WEIGHT_COLUMN)
        self.filter = Choice("Rows to show", panel.invalidate, characters=15)
        self.editor = RowEditor(panel)
        self.export = button("Export rows ▾", lambda: None)
        exports = QMenu(self.export)
        exports.addAction("Every row's weight and suspicion…", self._export_summary)
        self.export_rounds = exports.addAction(
            "Every round of the selected rows…", self._export_rounds
        )
        self.export.setMenu(exports)
        self.widget = boxed(column(Caption(SENTENCE), (self.view, 1), spacing=0))
        self.controls = boxed(row(label("Show", "muted"), self.filter, spacing=4))
        self.suspects: Suspects | None = None
        self._boosting: Boosting | None = None
        self._selected: Array = NO_ROWS
        self._known_suspects = KnownSuspects()
        self._judging = panel.background()
        self._judged = Watch()

    def judge(self, subject: WeightsSubject) -> None:
        """Whichever view is on show, since rows are corrected and exported from all of them."""
        boosting = subject.boosting
        selected = subject.selected
        is_finished = subject.is_finished
        self._boosting = boosting
        self._selected = selected
        if self._judged.changed(boosting, is_finished):
            self._judging.cancel()
            self.suspects = self._known_suspects.get(boosting)
            if is_finished and self.suspects is None:
                self._judging.start(boosting.suspects, partial(self._adopt_suspects, boosting))
        self._offer_filters(boosting.target.class_names)
        selection = SelectedRows(
            boosting, rows=selected, ranked=subject.ranked, suspects=self.suspects
        )
        self.editor.follow(selection)
        self.export.setEnabled(is_finished)
        self.export_rounds.setEnabled(len(selected) > 0)

    def stop(self) -> None:
        """Give up the work in hand. The next `judge` begins it again."""
        self._judging.cancel()
        self._judged.reset()

    def follow(self, subject: WeightsSubject) -> Prepare:
        list_rows = partial(
            subject.boosting.listing,
            suspects=self.suspects,
            row_filter=self.filter.value,
            selected=subject.selected,
        )
        source = self._panel.source()
        return lambda frame: partial(self._show, list_rows(frame), source)

    def _show(self, listing: WeightedRows, source: ResultSource) -> None:
        self.view.show_rows(_fields(listing, source.row_edits()), listing.rows, listing.listed)

    def _offer_filters(self, class_names: list[str]) -> None:
        filters: list[tuple[RowFilter, str]] = [(listed, listed.value) for listed in Listed]
        filters += [(position, f"Labelled {name}") for position, name in enumerate(class_names)]
        self.filter.offer(filters)

    def _adopt_suspects(self, boosting: Boosting, suspects: Suspects) -> None:
        self._known_suspects.keep(boosting, suspects)
        self.suspects = suspects
        self._panel.invalidate()

    def _export_summary(self) -> None:
        if self._boosting is None:
            return
        edits = self._panel.source().row_edits()
        write = partial(self._boosting.write_weights, suspects=self.suspects, edits=edits)
        self._save("Export weights", "weights.csv", write)

    def _export_rounds(self) -> None:
        if self._boosting is not None:
            write = partial(self._boosting.write_rounds, rows=self._selected)
            self._save("Export rounds", "rounds.csv", write)

    def _save(self, title: str, name: str, write: Callable[[Path], None]) -> None:
        path = self._panel.ask_save_path(title, name, TABLES)
        if path:
            self._panel.write_file(path, partial(write, path))
