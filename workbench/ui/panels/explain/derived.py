"""The ratios, sums and groupings that a design found, by how much each moves its answer."""

from __future__ import annotations

from functools import partial

from workbench.model.insight.explain.derived import DerivedRanking, derived_ranking
from workbench.model.training.run import Run
from workbench.runtime.figures import show_number
from workbench.ui.panels.panel import Panel, Watch
from workbench.ui.views.plots.bar_plot import Bar, BarPlot
from workbench.ui.views.plots.ruler import Scale
from workbench.ui.widgets import boxed, column, label

MOST_BARS = 15
MEASURING = "Measuring which derived features matter…"
NONE_FOUND = "No ratio, sum or grouping of this table's columns is used."


def _ranking_in_words(ranking: DerivedRanking) -> str:
    count = len(ranking.features)
    if not count:
        return NONE_FOUND
    words = (
        "Features worked out from your columns, and how far each moves the answer of the models "
        "that read it. “As a category” and “with” give a row the average outcome of the training "
        "rows that share its values."
    )
    return f"The top {MOST_BARS} of {count:,}. {words}" if count > MOST_BARS else words


class DerivedView:
    def __init__(self, panel: Panel) -> None:
        self.summary = label("", "muted", wrap=True)
        self.plot = BarPlot("Derived features", panel)
        self.widget = boxed(column(self.summary, (self.plot, 1)))
        self._ranking = panel.background()
        self._drawn = Watch()

    def draw(self, run: Run) -> None:
        if self._drawn.changed(run):
            self.summary.setText(MEASURING)
            self.plot.begin()
            self._ranking.start(partial(derived_ranking, run), self._show)

    def _show(self, ranking: DerivedRanking) -> None:
        self.summary.setText(_ranking_in_words(ranking))
        self.plot.setVisible(bool(ranking.features))
        scale = Scale.PERCENT if ranking.is_chance else Scale.PLAIN
        self.plot.begin(f"Mean change in {ranking.measure} if shuffled", across_scale=scale)
        bars = [Bar(name, size) for name, size in ranking.features[:MOST_BARS]]
        self.plot.show_bars(bars, show="{:.1%}".format if ranking.is_chance else show_number)
