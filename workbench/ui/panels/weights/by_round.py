"""The plots across rounds in the weights panel."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum
from functools import partial

import pyqtgraph as pg
from PySide6.QtCore import QRectF

from workbench.model.insight.weights.frame import Frame
from workbench.model.insight.weights.outline import Outline, WeightPath
from workbench.ui import theme
from workbench.ui.panels.panel import Panel, Watch
from workbench.ui.panels.weights.view import Prepare, WeightsSubject
from workbench.ui.views.plots.plot import Corner, Plot
from workbench.ui.views.plots.ruler import Scale
from workbench.ui.views.plots.saving import Series
from workbench.ui.widgets import Caption, Choice, boxed, column, label, row

PATH_COLOURS = (theme.SERIES[5], theme.SERIES[2], theme.SERIES[3], theme.SERIES[7])
HEAT_HEIGHT = 100  # its axis is in per cent


class Chart(Enum):
    BANDS = "Weight by round"
    HEAT = "Heat map of rows"
    CLASSES = "Share per class"
    EFFECTIVE = "Effective rows"


UP_TITLES = {
    Chart.BANDS: "× an even share",
    Chart.HEAT: "Rows by mean weight (%)",
    Chart.CLASSES: "Share of all weight",
    Chart.EFFECTIVE: "Effective rows",
}
SENTENCES = {
    Chart.BANDS: "Weights start even and drift apart. The bands hold 50% and 90% of the rows.",
    Chart.HEAT: "Each line is a row, bright in the rounds in which it is heavy.",
    Chart.CLASSES: "Weight moves to whichever class the last learner missed.",
    Chart.EFFECTIVE: "The fewer rows hold the weight, the fewer the next learner heeds.",
}


def _plot_bands(plot: Plot, outline: Outline, paths: list[WeightPath]) -> None:
    spread = outline.spread
    colour = theme.colours.accent
    plot.band(outline.rounds, spread.lowest, spread.highest, colour, "90% of rows")
    plot.band(outline.rounds, spread.low, spread.high, colour, "half of the rows")
    plot.line(outline.rounds, spread.median, colour, "the median row")
    for path, path_colour in zip(paths, PATH_COLOURS, strict=False):
        plot.line(path.rounds, path.log_weights, path_colour, f"row {path.row + 1:,}")


def _plot_heat(plot: Plot, outline: Outline) -> None:
    area = QRectF(-0.5, 0, len(outline.rounds), HEAT_HEIGHT)
    plot.heat_map(outline.log_heat, levels=(-1, 1), area=area)
    plot.colour_key("10× or more", theme.RAMP[-1], square=True)
    plot.colour_key("0.1× or less", theme.RAMP[0], square=True)
    for table_row, weights in zip(outline.heat_rows, outline.heat.T, strict=True):
        plot.series.append(Series(f"row {table_row + 1}", outline.rounds, weights))


def _plot_class_shares(plot: Plot, outline: Outline) -> None:
    for position, (name, shares) in enumerate(outline.class_shares.items()):
        plot.line(outline.rounds, shares, theme.series_colour(position), name)
    plot.legend.setVisible(len(outline.class_shares) <= len(theme.SERIES))


class WeightsByRound:
    def __init__(self, panel: Panel, *, go_to_round: Callable[[int], object]) -> None:
        self._panel = panel
        self._go_to_round = go_to_round
        self.plot = Plot("Weight by round", panel)
        self.plot.clicked = self._on_click
        self.view = Choice("What to plot by round", self._on_view_chosen)
        self.sentence = Caption()
        self.widget = boxed(column(self.sentence, (self.plot, 1), spacing=0))
        self.controls = boxed(row(label("Show", "muted"), self.view, spacing=4))
        self.outline: Outline | None = None
        self.paths: list[WeightPath] = []
        self._rounds = 0
        self._cursor: pg.InfiniteLine | None = None
        self._outlining = panel.background()
        self._tracing = panel.background()
        self._boosting_drawn = Watch()
        self._outline_drawn = Watch()
        self._paths_drawn = Watch()

    def follow(self, subject: WeightsSubject) -> Prepare:
        boosting = subject.boosting
        views = list(Chart)
        if not boosting.target.has_classes:
            views.remove(Chart.CLASSES)
        self.view.offer((view, view.value) for view in views)
        if self._boosting_drawn.changed(boosting):
            self.stop()
            self.outline = None
            self.paths = []
            self._draw()
        if self._outline_drawn.changed(boosting.round_count):
            self._outlining.follow(boosting.outline, self._show_outline)
        traced = subject.ranked[: len(PATH_COLOURS)]
        traced_rounds = boosting.round_count if len(traced) else 0
        if self._paths_drawn.changed(traced.tolist(), traced_rounds):
            self._tracing.start(lambda: boosting.paths(traced), self._show_paths)
        return lambda frame: partial(self._show_round, frame)

    def stop(self) -> None:
        """Give up the work in hand. The next `follow` begins it again."""
        self._outlining.cancel()
        self._tracing.cancel()
        self._outline_drawn.reset()
        self._paths_drawn.reset()

    def _show_round(self, frame: Frame) -> None:
        self._rounds = frame.rounds
        effective = f"The weights now say as much as {frame.effective_rows:,.0f} even rows would."
        self.sentence.setText(f"{SENTENCES[self.view.value]} {effective}")
        if self._cursor is not None:
            self._cursor.setValue(frame.rounds)

    def _show_outline(self, outline: Outline) -> None:
        self.outline = outline
        self._draw()

    def _show_paths(self, paths: list[WeightPath]) -> None:
        self.paths = paths
        self._draw()

    def _on_view_chosen(self, _view: Chart) -> None:
        self._draw()
        self._panel.invalidate()

    def _on_click(self, x: float, y: float) -> None:
        self._go_to_round(round(x))
        if self.view.value is Chart.HEAT and self.outline and 0 <= y < HEAT_HEIGHT:
            self._panel.select_rows(self.outline.heat_row_at(y / HEAT_HEIGHT))

    def _draw(self) -> None:
        plot = self.plot
        view = self.view.value
        if view is Chart.BANDS:
            # At the left, the bands are still narrow.
            plot.begin(
                "Round",
                UP_TITLES[view],
                legend=Corner.BOTTOM_LEFT,
                up_scale=Scale.LOG,
                title=view.value,
            )
        else:
            scale = Scale.PERCENT if view is Chart.CLASSES else Scale.PLAIN
            plot.begin(
                "Round",
                UP_TITLES[view],
                legend=Corner.BOTTOM_RIGHT,
                up_scale=scale,
                title=view.value,
            )
        self._cursor = None
        outline = self.outline
        if outline is None:
            return
        if view is Chart.BANDS:
            _plot_bands(plot, outline, self.paths)
        elif view is Chart.HEAT:
            _plot_heat(plot, outline)
        elif view is Chart.CLASSES:
            _plot_class_shares(plot, outline)
        else:
            plot.line(outline.rounds, outline.effective_rows, theme.colours.accent)
        self._cursor = plot.marker(self._rounds)
