"""The view that Results opens on: the ensemble, its members and the baseline, with intervals."""

from __future__ import annotations

from workbench.controller.trainer import Trainer
from workbench.model.insight.results.score_chart import ScoreChart, score_chart
from workbench.model.insight.results.scores import score_table
from workbench.ui.panels.panel import Panel, Watch
from workbench.ui.panels.results.interval_plot import IntervalPlot
from workbench.ui.panels.results.judging import Judging
from workbench.ui.widgets import Notices, column, label, row, tick_box

OVERLAP = (
    "Bars may overlap and the verdict still be clear: it compares two models on the same rows."
)


class ChartPanel(Panel):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.judging = Judging(trainer)
        self.help = label("", "muted", wrap=True)
        self.plot = IntervalPlot("Scores", self, self.session.select_block)
        self.method = label("", "muted", wrap=True)
        self.shows_all = tick_box(
            "Whole scale", clicked=self._rescale, hint="Also fit in what scores far worse"
        )
        self.notices = Notices(3)
        self._scoring = self.background()
        self._drawn = Watch()
        head = row(self.judging.widget, (self.help, 1))
        foot = row((self.method, 1), self.shows_all)
        layout = column(head, (self.plot, 1), foot, self.notices, spacing=4)
        self.fill(layout, trainer.run_changed, trainer.began, self.session.block_selected)

    def draw(self) -> str | None:
        run = self.trainer.run
        if run is None:
            return self.untrained("held-out scores for the ensemble, each member and a baseline")
        metric = self.trainer.metric
        scores = score_table(run, metric)
        self.judging.show(scores)
        self.help.setText(scores.metrics[metric].help)
        self.method.setText(
            f"A dot is the held-out score from {scores.how_checked}; "
            f"its bar is where the true score probably lies. {OVERLAP}"
        )
        self.notices.show_all(scores.notices)
        self.plot.mark_block(self.session.selected)
        if self._drawn.changed(run, metric):
            self._scoring.follow(lambda: score_chart(run, metric), self._show_chart)
        return None

    def _show_chart(self, chart: ScoreChart) -> None:
        self.shows_all.setVisible(chart.close_span != chart.whole_span)
        self.plot.show_chart(chart, shows_all=self.shows_all.isChecked())

    def _rescale(self, _shows_all: bool) -> None:
        if self.plot.chart:
            self._show_chart(self.plot.chart)
