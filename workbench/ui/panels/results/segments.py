"""The Segments panel: the weak spots that a search finds, above the scores by any column."""

from __future__ import annotations

import math
from functools import partial

from PySide6.QtGui import QColor

from workbench.controller.result_source import ResultSource
from workbench.controller.trainer import Trainer
from workbench.model.insight.results.segments.by_column import (
    Segment,
    SegmentTable,
    segment_columns,
    segment_table,
)
from workbench.model.insight.results.segments.weak_spots import WeakSpot, WeakSpots, weak_spots
from workbench.runtime.answer import Array
from workbench.runtime.errors import counted
from workbench.ui import theme
from workbench.ui.panels.panel import Panel, Watch
from workbench.ui.views.plots.bar_plot import Bar, BarPlot
from workbench.ui.views.tables.field_view import FieldView
from workbench.ui.views.tables.fields import Field, number_field, text_field
from workbench.ui.widgets import (
    Choice,
    boxed,
    button,
    column,
    label,
    row,
    section,
    tick_box,
)
from workbench.ui.widgets.switch import Switch

SHOWN = {"table": "Table", "chart": "Chart"}
OTHERS_HINT = (
    "Also search the columns that the model did not see. One that restates the target will "
    "always look weak"
)
POOLED_HINT = "Of the held-out rows of all folds together, so it may differ a little from Scores"


def _fields(table: SegmentTable) -> list[Field]:
    lines = table.lines
    metric = table.metric
    predicted_title, actual_title = table.gauge_titles

    def reading_colour(item: int) -> str:
        return theme.colours.error if lines[item].is_flawed else theme.colours.muted

    def fill(item: int) -> QColor | None:
        return QColor(theme.colours.window) if lines[item] is table.whole else None

    scores = [line.score.mean for line in lines]
    # The whole has its interval in Scores, which allows for the folds' overlap and so is wider.
    intervals = ["", *map(table.show_interval, table.segments)]
    readings = text_field("Reading", [line.reading for line in lines])
    fields = [
        text_field(table.column, [line.name for line in lines]),
        number_field("Rows", [len(line.table_rows) for line in lines]),
        number_field(metric.short_title, scores, metric.show, hint=POOLED_HINT),
        text_field("95% interval", intervals, right=True),
        number_field(predicted_title, [line.predicted for line in lines], table.show_gauge),
        number_field(actual_title, [line.actual for line in lines], table.show_gauge),
        readings._replace(colour=reading_colour),
    ]
    return [field._replace(key=None, fill=fill) for field in fields]


def _bar(table: SegmentTable, segment: Segment) -> Bar:
    mean, low, high = segment.score
    colour = theme.colours.error if segment.is_flawed else theme.SERIES[0]
    return Bar(
        segment.name,
        mean,
        theme.colours.muted if segment is table.whole else colour,
        interval=None if segment is table.whole or math.isnan(low) else (low, high),
        hint=f"{counted(len(segment.table_rows), 'row')}. {segment.reading}",
    )


class SegmentsPanel(Panel):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.with_others = tick_box("Search non-inputs too", False, self.invalidate, OTHERS_HINT)
        self.with_others.hide()
        self.no_spots = label("", "muted", wrap=True)
        self.spot_lines = column(spacing=3)
        self.by = Choice("The column to split by", self.invalidate, characters=18)
        self.shown = Switch(SHOWN, self.invalidate)
        self.table = FieldView("Segments", stretch=0)
        self.table.picked.connect(self._select_current)
        self.table.clicked.connect(self._select_current)  # the line may be current already
        self.plot = BarPlot("Segments", self)
        self.plot.bar_clicked = self._select_line
        self.note = label("", "muted", wrap=True)
        self.segments: SegmentTable | None = None
        self._source = self.source()  # of those segments, which may lag behind the run
        self._searching = self.background()
        self._scoring = self.background()
        self._searched = Watch()
        self._scored = Watch()
        spots = section("Weak spots", self.no_spots, self.spot_lines, beside=[self.with_others])
        head = row(label("Scores by", "heading"), self.by, None, self.shown)
        layout = column(spots, head, (self.table, 1), (self.plot, 1), self.note)
        self.fill(layout, trainer.run_changed, trainer.began)

    def draw(self) -> str | None:
        run = self.trainer.run
        if run is None:
            return self.untrained("in which segments of the table the model does worst")
        self.by.offer((name, name) for name in segment_columns(run))
        self.table.setVisible(self.shown.value == "table")
        self.plot.setVisible(self.shown.value == "chart")
        name = self.by.value
        metric = self.trainer.metric
        if self._scored.changed(run, name, metric):
            show = partial(self._show_segments, self.source())
            self._scoring.start(partial(segment_table, run, name, metric), show)
        with_others = self.with_others.isChecked()
        if self._searched.changed(run, with_others):
            self._list_spots([], otherwise="Searching…")
            search = partial(weak_spots, run, with_others=with_others)
            self._searching.start(search, self._show_spots)
        return None

    def _show_spots(self, found: WeakSpots) -> None:
        self.with_others.setVisible(found.has_other_columns)
        self._list_spots(found.spots, otherwise=found.why_none)

    def _list_spots(self, spots: list[WeakSpot], *, otherwise: str) -> None:
        while (item := self.spot_lines.takeAt(0)) and (line := item.widget()):
            line.hide()
            line.deleteLater()
        for spot in spots:
            select = partial(self._select, self.source(), spot.name, spot.table_rows)
            sentence = label(spot.sentence, wrap=True)
            link = button("Select rows", select, "link")
            self.spot_lines.addWidget(boxed(row((sentence, 1), link)))
        self.no_spots.setText(otherwise)
        self.no_spots.setVisible(not spots)

    def _show_segments(self, source: ResultSource, segments: SegmentTable) -> None:
        self._source = source
        self.segments = segments
        lines = segments.lines
        metric = segments.metric
        self.note.setText(segments.note)
        self.table.show_items(_fields(segments), len(lines))
        better = "higher" if metric.higher_is_better else "lower"
        self.plot.begin(
            f"{metric.title} ({better} is better), with 95% intervals",
            title=f"{metric.title} on held-out rows, by {segments.column}",
        )
        overall = segments.whole.score.mean
        if math.isfinite(overall):
            self.plot.line([overall] * 2, [0, 1 - len(lines)], theme.colours.faint, dashed=True)
        self.plot.show_bars(
            [_bar(segments, line) for line in lines], show=metric.show, as_dots=True
        )

    def _select_current(self) -> None:
        if self.table.current is not None:
            self._select_line(self.table.current)

    def _select_line(self, position: int) -> None:
        if self.segments is not None:
            line = self.segments.lines[position]
            self._select(self._source, line.name, line.table_rows)

    def _select(self, source: ResultSource, name: str, rows: Array) -> None:
        source.select_rows(rows)
        self.session.announced.emit(
            f"Selected {counted(len(rows), 'row')}: {name}. Mistakes and Data show them."
        )
