"""The table of held-out rows, the most doubtful first."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum
from functools import partial

from workbench.controller.result_source import ResultSource
from workbench.model.insight.results.held_out_rows import Figures, HeldOutRows, held_out_rows
from workbench.model.insight.target import Target
from workbench.model.problem.row_edits import RowEdits
from workbench.model.training.run import Run
from workbench.runtime.answer import Array
from workbench.ui import theme
from workbench.ui.panels.panel import Panel, Watch
from workbench.ui.views.tables.fields import Field, edit_fields, row_number_field
from workbench.ui.views.tables.prepared_rows import input_cell_fields
from workbench.ui.views.tables.rows_view import RowsView
from workbench.ui.widgets import Choice, button, section
from workbench.ui.widgets.files import TABLES

DOUBT_COLUMN = 3


class Listed(Enum):
    ALL = "All rows"
    MISTAKES = "Mistakes"
    SELECTED = "Selected"


def _figures_field(figures: Figures, colour: Callable[[int], str | None] | None = None) -> Field:
    return Field(
        figures.title,
        lambda item: figures.show(figures.values[item]),
        key=lambda: figures.values,
        right=figures.are_numbers,
        colour=colour,
    )


def _answers_field(held_out: HeldOutRows, answers: Figures) -> Field:
    def colour(item: int) -> str | None:
        return theme.colours.error if held_out.is_wrong_class(answers, item) else None

    return _figures_field(answers, colour)


def _fields(held_out: HeldOutRows, edits: RowEdits) -> list[Field]:
    rows = held_out.rows
    return [
        row_number_field(rows),
        _figures_field(held_out.actual),
        _answers_field(held_out, held_out.predicted),
        _figures_field(held_out.doubt),
        *edit_fields(edits, rows),
        *(_figures_field(figures) for figures in held_out.further),
        *(_answers_field(held_out, answers) for answers in held_out.members),
        *input_cell_fields(
            held_out.table, rows, made=held_out.made_names, without=held_out.target.name
        ),
    ]


class HeldOutTable:
    def __init__(self, panel: Panel) -> None:
        self._panel = panel
        self.view = RowsView("Held-out rows", panel, sort_by=DOUBT_COLUMN)
        self.filter = Choice("Rows to show", panel.invalidate, "quiet")
        self.export = button("Export…", self._export, style="link")
        self.widget = section("Held-out rows", (self.view, 1), beside=[self.filter, self.export])
        self._held_out: HeldOutRows | None = None
        self._source = panel.source()  # of those rows, which may lag behind the run
        self._ranking = panel.background()
        self._drawn = Watch()

    def follow(self, run: Run, target: Target) -> None:
        filters = list(Listed) if target.has_classes else [Listed.ALL, Listed.SELECTED]
        self.filter.offer((listed, listed.value) for listed in filters)
        self._ranking.start(lambda: held_out_rows(run), partial(self._adopt, self._panel.source()))

    def list_only_selected(self) -> None:
        self.filter.offer(self.filter.options, Listed.SELECTED)

    def draw(self) -> None:
        held_out = self._held_out
        if held_out is None:
            return
        listed = self.filter.value
        selection = self._panel.selected_rows().tobytes() if listed is Listed.SELECTED else None
        if self._drawn.changed(held_out, listed, selection, self._panel.session.document.setup):
            fields = _fields(held_out, self._source.row_edits())
            self.view.show_rows(fields, held_out.rows, self._kept(held_out))

    def _adopt(self, source: ResultSource, held_out: HeldOutRows) -> None:
        self._source = source
        self._held_out = held_out
        self._panel.invalidate()

    def _kept(self, held_out: HeldOutRows) -> Array | None:
        if self.filter.value is Listed.MISTAKES:
            return held_out.mistakes()
        if self.filter.value is Listed.SELECTED:
            return held_out.among(self._panel.selected_rows())
        return None

    def _export(self) -> None:
        if self._held_out is None:
            return
        path = self._panel.ask_save_path("Export these rows", "held-out rows.csv", TABLES)
        if path:
            items = self.view.items.order
            write = partial(self._held_out.write, path, items, self._source.row_edits())
            self._panel.write_file(path, write)
