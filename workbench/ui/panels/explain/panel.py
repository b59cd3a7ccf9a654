"""The Explain panel: which columns matter, how they act, and one row's answer taken apart."""

from __future__ import annotations

from workbench.controller.trainer import Trainer
from workbench.model.insight.explain.dependence import Dependence, partial_dependence
from workbench.model.insight.explain.importance import ColumnRanking, column_ranking
from workbench.model.insight.explain.inputs import Inputs, inputs_of
from workbench.ui import theme
from workbench.ui.panels.explain.one_row import OneRow
from workbench.ui.panels.panel import Panel, Watch
from workbench.ui.views.plots.plot import Plot
from workbench.ui.views.plots.ruler import Scale
from workbench.ui.widgets import Choice, ElidedLabel, row, section

MOST_BARS = 12


class ExplainPanel(Panel):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.importance = Plot("Important columns", self)
        self.importance.clicked = self._pick_column
        self.importance_title = ElidedLabel("", "heading")
        self.dependence = Plot("Effect of a column", self)
        self.column = Choice("Column", self.invalidate, "quiet", characters=12)
        self.one_row = OneRow(self)
        self._ranked_names: list[str] = []
        self._ranking = self.background()
        self._sweeping = self.background()
        self._source_drawn = Watch()
        self._importance_drawn = Watch()
        self._dependence_drawn = Watch()
        layout = row(
            (section(self.importance_title, (self.importance, 1)), 9),
            (section("Effect of", (self.dependence, 1), beside=[self.column]), 8),
            (self.one_row.widget, 12),
            spacing=12,
        )
        self.fill(layout, trainer.run_changed, trainer.began, self.session.rows_selected)

    def draw(self) -> str | None:
        run = self.trainer.run
        if run is None:
            return self.untrained("which columns matter, and how each member voted on a row")
        inputs = inputs_of(run)
        names = self._names_in_order(inputs)
        self.column.offer((name, name) for name in names)
        if self._source_drawn.changed(self.source()):
            self._clear()
        metric = self.trainer.metric
        if self._importance_drawn.changed(run, metric):
            self.importance_title.setText("Important columns: measuring…")
            self._ranking.start(lambda: column_ranking(run, metric), self._show_ranking)
        column = self.column.value
        if self._dependence_drawn.changed(run, column):
            self._sweeping.start(lambda: partial_dependence(run, column), self._show_dependence)
        self.one_row.draw(run, inputs, names)
        return None

    def _names_in_order(self, inputs: Inputs) -> list[str]:
        """The most important first, once that is known."""
        if set(self._ranked_names) == set(inputs.columns):
            return self._ranked_names
        return list(inputs.columns)

    def _clear(self) -> None:
        """The last problem's pictures must not stand in while the new ones are worked out."""
        self.importance.begin()
        self.dependence.begin()
        self.one_row.clear()

    def _show_ranking(self, ranking: ColumnRanking) -> None:
        names = [column.name for column in ranking.columns]
        has_new_columns = set(names) != set(self._ranked_names)
        self._ranked_names = names
        shown = ranking.columns[:MOST_BARS]
        self.importance_title.setText("Important columns")
        self.importance.begin(f"{ranking.metric.title} lost if shuffled")
        self.importance.bars(
            names[:MOST_BARS],
            [column.loss for column in shown],
            theme.SERIES[0],
            spreads=[column.spread for column in shown],
        )
        if has_new_columns:
            self.column.offer(self.column.options, names[0])
        self.invalidate()

    def _show_dependence(self, dependence: Dependence) -> None:
        plot = self.dependence
        colour = theme.SERIES[1]
        if dependence.labels is not None:
            plot.begin(dependence.outcome)
            plot.bars(dependence.labels[:MOST_BARS], dependence.means[:MOST_BARS], colour)
            return
        scale = Scale.DATE if dependence.is_date else Scale.PLAIN
        plot.begin(dependence.column, dependence.outcome, across_scale=scale)
        plot.line(dependence.values, dependence.means, colour, dots=True)

    def _pick_column(self, _x: float, y: float) -> None:
        bar = round(-y)
        if 0 <= bar < len(self._ranked_names):
            self.column.offer(self.column.options, self._ranked_names[bar])
            self.invalidate()
