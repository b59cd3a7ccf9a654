"""The Explain panel: which columns matter, how they act, and one row's answer taken apart."""

from __future__ import annotations

from workbench.controller.trainer import Trainer
from workbench.model.insight.explain.dependence import Dependence, partial_dependence
from workbench.model.insight.explain.derived import has_derived_features
from workbench.model.insight.explain.importance import ColumnRanking, column_ranking
from workbench.model.insight.explain.inputs import Inputs, inputs_of
from workbench.model.insight.explain.words import text_encoders
from workbench.runtime.figures import show_number
from workbench.ui import theme
from workbench.ui.panels.explain.derived import DerivedView
from workbench.ui.panels.explain.one_row import OneRow
from workbench.ui.panels.explain.words import WordsView
from workbench.ui.panels.panel import Panel, Watch
from workbench.ui.views.plots.bar_plot import Bar, BarPlot
from workbench.ui.views.plots.ruler import Scale
from workbench.ui.widgets import Choice, boxed, column, label, row
from workbench.ui.widgets.flow import Flow
from workbench.ui.widgets.switch import Switch

MOST_BARS = 20
SHOWN = {
    "importance": "What matters",
    "effect": "Effect of a column",
    "words": "Words",
    "derived": "Derived features",
    "row": "One row",
    "why": "Why",
}
MEASURING = "Measuring which columns matter…"


def _ranking_in_words(ranking: ColumnRanking) -> str:
    words = (
        "How much worse the held-out score gets when one column is shuffled; the thin line is "
        "the spread over folds. Click a bar to see that column's effect."
    )
    if len(ranking.columns) > MOST_BARS:
        return f"The top {MOST_BARS} of {len(ranking.columns):,} columns. {words}"
    return words


def _dependence_in_words(dependence: Dependence) -> str:
    words = (
        f"The mean answer if every row had this value of “{dependence.column}”, "
        "and its other cells stayed as they are."
    )
    if dependence.labels is not None and len(dependence.labels) > MOST_BARS:
        return f"{words} Only {MOST_BARS} of its values are shown."
    return words


class ExplainPanel(Panel):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.shown = Switch(SHOWN, self.invalidate)
        self.importance = BarPlot("Important columns", self)
        self.importance.bar_clicked = self._pick_column
        self.importance_words = label("", "muted", wrap=True)
        self.dependence = BarPlot("Effect of a column", self)
        self.dependence_words = label("", "muted", wrap=True)
        self.column = Choice("Column", self.invalidate, characters=18)
        self.one_row = OneRow(self)
        self.words = WordsView(self)
        self.derived = DerivedView(self)
        self._ranked_names: list[str] = []
        self._ranking = self.background()
        self._sweeping = self.background()
        self._source_drawn = Watch()
        self._importance_drawn = Watch()
        self._dependence_drawn = Watch()
        self._column_choice = boxed(row(label("Column", "muted"), self.column))
        self._parts = {
            "importance": boxed(column(self.importance_words, (self.importance, 1))),
            "effect": boxed(column(self.dependence_words, (self.dependence, 1))),
            "words": self.words.widget,
            "derived": self.derived.widget,
            "row": self.one_row.widget,
        }
        head = Flow(self.shown, at_right=boxed(row(self._column_choice, self.words.choices)))
        layout = column(head, *((part, 1) for part in self._parts.values()))
        self.fill(layout, trainer.run_changed, trainer.began, self.session.rows_selected)

    def draw(self) -> str | None:
        run = self.trainer.run
        if run is None:
            return self.untrained("which columns matter, and how each member voted on a row")
        self._offer("words", applies=bool(text_encoders(run)))
        self._offer("derived", applies=has_derived_features(run))
        asks_why = self.shown.value == "why"  # of the same row, with the same edits
        for name, part in self._parts.items():
            part.setVisible(name == ("row" if asks_why else self.shown.value))
        self._column_choice.setVisible(self.shown.value == "effect")
        self.words.choices.setVisible(self.shown.value == "words")
        inputs = inputs_of(run)
        names = self._names_in_order(inputs)
        self.column.offer((name, name) for name in names)
        if self._source_drawn.changed(self.source()):
            self._clear()
        metric = self.trainer.metric
        if self._importance_drawn.changed(run, metric):
            self.importance_words.setText(MEASURING)
            self._ranking.start(lambda: column_ranking(run, metric), self._show_ranking)
        chosen = self.column.value
        if self._dependence_drawn.changed(run, chosen):
            self._sweeping.start(lambda: partial_dependence(run, chosen), self._show_dependence)
        self.one_row.draw(run, inputs, names, asks_why=asks_why)
        if self.shown.value == "words":
            self.words.draw(run, inputs, names)
        if self.shown.value == "derived":
            self.derived.draw(run)
        return None

    def _offer(self, name: str, *, applies: bool) -> None:
        self.shown.buttons[name].setVisible(applies)
        if self.shown.value == name and not applies:
            self.shown.choose("importance")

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
        self.importance_words.setText(_ranking_in_words(ranking))
        self.importance.begin(f"{ranking.scores_title}: how much worse if shuffled")
        bars = [
            Bar(name, loss, interval=(loss - spread, loss + spread))
            for name, loss, spread in ranking.columns[:MOST_BARS]
        ]
        self.importance.show_bars(bars, show=ranking.metric.show)
        if has_new_columns:
            self.column.offer(self.column.options, names[0])
        self.invalidate()

    def _show_dependence(self, dependence: Dependence) -> None:
        plot = self.dependence
        colour = theme.SERIES[1]
        title = f"Effect of “{dependence.column}”"
        self.dependence_words.setText(_dependence_in_words(dependence))
        outcome_scale = Scale.PERCENT if dependence.is_chance else Scale.PLAIN
        if dependence.labels is not None:
            plot.begin(dependence.outcome, across_scale=outcome_scale, title=title)
            means = zip(dependence.labels, dependence.means.tolist(), strict=True)
            bars = [Bar(name, mean, colour) for name, mean in means]
            show = "{:.1%}".format if dependence.is_chance else show_number
            plot.show_bars(bars[:MOST_BARS], show=show)
            return
        scale = Scale.DATE if dependence.is_date else Scale.PLAIN
        plot.begin(
            dependence.column,
            dependence.outcome,
            across_scale=scale,
            up_scale=outcome_scale,
            title=title,
        )
        plot.line(dependence.values, dependence.means, colour, dots=True)

    def _pick_column(self, position: int) -> None:
        self.column.offer(self.column.options, self._ranked_names[position])
        self.shown.choose("effect")
