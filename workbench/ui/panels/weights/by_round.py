"""The plots across rounds in the weights panel."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF

from workbench.engine.boosting.history import History
from workbench.model.insight.weight_views import Outline, outline_of
from workbench.model.insight.weights import paths_of
from workbench.model.problem.problem import Problem
from workbench.runtime.answer import Array
from workbench.ui import theme
from workbench.ui.panels.panel import Panel
from workbench.ui.views.plots.plot import Plot
from workbench.ui.widgets import Choice, Readout, section

VIEWS = {
    "bands": "Weight by round",
    "heat": "Heat map of rows",
    "classes": "Share per class",
    "effective": "Effective rows",
}
FOLLOWED_ROWS, LIGHTEST = 4, 1e-6


def _log(weights: Array) -> Array:
    return np.log10(np.maximum(weights, LIGHTEST))


class WeightsByRound:
    def __init__(self, panel: Panel, go_to: Callable[[int], object]) -> None:
        self.panel, self.go_to, self.plot = panel, go_to, Plot("Weight by round", panel)
        self.view, self.caption = (
            Choice("What to plot by round", self._view_chosen, "heading"),
            Readout("", "muted"),
        )
        self.widget = section(self.view, (self.plot, 1), self.caption)
        self.plot.clicked = self._clicked
        self.shown: tuple[Problem, Outline] | None = None
        self.paths: list[tuple[int, Array]] = []
        self.cursor: Any = None
        self.rounds = 0

    def follow(self, problem: Problem, history: History, rows: Array) -> None:
        """`rows` are the selected dataset rows, heaviest first."""
        panel, rows = self.panel, rows[:FOLLOWED_ROWS]
        self.view.offer(
            item for item in VIEWS.items() if item[0] != "classes" or problem.data.n_classes
        )
        if panel.changed("source", history):
            panel.forget("outline", "paths")
            self.shown, self.paths = None, []
            self._draw()

        def outlined(outline: Outline) -> None:
            self.shown = problem, outline
            self._draw()

        def traced(paths: Array) -> None:
            self.paths = list(
                zip(problem.rows[rows].tolist(), paths.T * len(history.y), strict=True)
            )
            self._draw()

        if panel.changed("outline", history, len(history)):
            panel.compute("outline", lambda: outline_of(problem, history), outlined, patient=True)
        if panel.changed("paths", history, len(history) * bool(len(rows)), rows.tolist()):
            panel.compute(
                "paths",
                lambda: (
                    paths_of(history, rows, len(problem.rows)) if len(rows) else np.empty((0, 0))
                ),
                traced,
            )

    def show_round(self, rounds: int, effective_rows: float) -> None:
        self.rounds = rounds
        self.caption.setText(
            "Bands: 50% and 90% of rows. " * (self.view.value == "bands")
            + f"Effective rows: {effective_rows:,.0f}"
        )
        if self.cursor is not None:
            self.cursor.setValue(rounds)

    def _view_chosen(self, _view: str) -> None:
        self._draw()
        self.panel.invalidate()

    def _clicked(self, x: float, y: float) -> None:
        self.go_to(round(x))
        if self.view.value == "heat" and self.shown and 0 <= y < 100:
            problem, outline = self.shown
            self.panel.select_rows(
                problem.rows[outline.heat_rows[[int(y / 100 * len(outline.heat_rows))]]]
            )

    def _draw(self) -> None:
        plot, view = self.plot, self.view.value
        up = {
            "bands": "× an even share",
            "heat": "Rows by mean weight (%)",
            "classes": "Share of all weight",
        }.get(view, "Effective rows")
        plot.begin(
            "Round", up, legend_low=True, styles=("plain", "log" if view == "bands" else "plain")
        )
        if view == "bands":
            plot.legend.anchor((0, 1), (0, 1), (2, -2))  # the bands are still narrow there
        self.cursor = None
        if self.shown is None:
            return
        problem, outline = self.shown
        rounds, blue = np.arange(len(outline.bands)), theme.colours.accent
        if view == "bands":
            lowest, low, middle, high, highest = _log(outline.bands).T
            plot.band(rounds, lowest, highest, blue, "90% of rows")
            plot.band(rounds, low, high, blue, "half of the rows")
            plot.line(rounds, middle, blue)
            for at, (row, path) in enumerate(self.paths):
                plot.line(
                    np.arange(len(path)),
                    _log(path),
                    theme.SERIES[(5, 2, 3, 7)[at]],
                    f"row {row + 1:,}",
                )
        elif view == "heat":
            picture = pg.ImageItem(
                _log(outline.heat), levels=(-1, 1), rect=QRectF(-0.5, 0, len(rounds), 100)
            )
            picture.setColorMap(pg.ColorMap(None, list(theme.RAMP)))
            plot.addItem(picture)
            for name, colour in (("10× or more", theme.RAMP[-1]), ("0.1× or less", theme.RAMP[0])):
                plot.key(name, pg.ScatterPlotItem(brush=colour, pen=None, symbol="s", size=9))
            plot.series += [
                (f"row {problem.rows[row] + 1}", rounds, path)
                for row, path in zip(outline.heat_rows, outline.heat.T, strict=True)
            ]
        elif view == "classes":
            for at, name in enumerate(problem.class_names):
                plot.line(rounds, outline.class_shares[:, at], theme.series_colour(at), name)
            plot.legend.setVisible(len(problem.class_names) <= len(theme.SERIES))
        else:
            plot.line(rounds, outline.effective_rows, blue)
        self.cursor = plot.marker(self.rounds)
