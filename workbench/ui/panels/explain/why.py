"""Why one row got its answer: a waterfall of what each of its cells adds."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

from workbench.model.insight.explain.why import Why, why_for
from workbench.model.training.run import Run
from workbench.ui.panels.panel import Panel, Watch
from workbench.ui.views.plots.waterfall_plot import WaterfallPlot
from workbench.ui.widgets import boxed, column, label

WORKING = "Working out the reasons…"


class WhyView:
    def __init__(self, panel: Panel) -> None:
        self.plot = WaterfallPlot("Why this answer", panel)
        self.words = label("", "muted", wrap=True)
        self.widget = boxed(column((self.plot, 1), self.words, spacing=4))
        self._explaining = panel.background()
        self._drawn = Watch()

    def draw(self, run: Run, table_row: int, edits: Mapping[str, str]) -> None:
        if self._drawn.changed(run, table_row, edits):
            self.words.setText(WORKING)
            work = partial(why_for, run, table_row, edits)
            self._explaining.start(work, partial(self._show, table_row))

    def clear(self) -> None:
        self._drawn.reset()
        self.plot.show_waterfall(None)

    def _show(self, table_row: int, why: Why) -> None:
        self.plot.show_waterfall(why.waterfall, title=f"Why row {table_row + 1:,} got its answer")
        self.words.setText(why.words)
