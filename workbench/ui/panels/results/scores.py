"""The Results panel: the ensemble, its members and the baseline on the same folds."""

from __future__ import annotations

from workbench.controller.trainer import Trainer
from workbench.model.insight.results.scores import ScoreTable, score_table
from workbench.model.insight.target import Target
from workbench.model.training.run import Run
from workbench.ui import theme
from workbench.ui.panels.panel import Panel
from workbench.ui.views.tables.field_view import FieldView
from workbench.ui.views.tables.fields import INDENT, Field, text_field
from workbench.ui.widgets import Choice, ElidedLabel, Notices, button, column, label, row


def _metric_field(scores: ScoreTable, name: str) -> Field:
    metric = scores.metrics[name]

    def text(item: int) -> str:
        line = scores.lines[item]
        figure = metric.show(line.scores[name])
        if name == scores.leading and line.spread is not None:
            return f"{figure} ± {metric.show(line.spread)}"
        return figure

    def colour(item: int) -> str | None:
        return theme.colours.accent if name in scores.lines[item].best_at else None

    return Field(metric.title, text, right=True, colour=colour, hint=metric.help)


def _score_fields(scores: ScoreTable) -> list[Field]:
    titles = [INDENT * line.depth + line.title for line in scores.lines]
    times = ["" if line.seconds is None else f"{line.seconds:.2f} s" for line in scores.lines]
    return [
        text_field("Model", titles),
        *(_metric_field(scores, name) for name in scores.metrics),
        text_field("Time", times, right=True, hint="To fit once"),
    ]


class ResultsPanel(Panel):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.leading = Choice("Leading metric", self._set_metric)
        self.positive = Choice("Positive class", self._set_positive, characters=10)
        self.positive_label = label("Positive class", "muted")
        self.method = ElidedLabel("", "muted")
        self.help = ElidedLabel("", "muted")
        self.reveal = button(
            "Show the final test", self._reveal, hint="Look once, when you have finished choosing"
        )
        self.table = FieldView("Scores", stretch=0)
        self.notices = Notices(3)
        self._revealed: Run | None = None
        head = row(
            label("Judge by", "muted"),
            self.leading,
            self.positive_label,
            self.positive,
            (self.method, 1),
            self.reveal,
        )
        layout = column(head, (self.table, 1), self.help, self.notices)
        self.fill(layout, trainer.run_changed, trainer.began)

    def draw(self) -> str | None:
        run = self.trainer.run
        if run is None:
            return self.untrained("held-out scores for the ensemble, each member and a baseline")
        scores = score_table(run, self.trainer.metric, with_test=self._revealed is run)
        leading = scores.metrics[scores.leading]
        self.leading.offer(scores.metric_choices.items(), scores.leading)
        self._offer_classes(scores.target)
        self.method.setText(
            f"Held-out scores from {scores.how_checked}. "
            "The best in each column is blue; ± is the spread over folds."
        )
        self.help.setText(f"{leading.title}: {leading.help}")
        self.reveal.setVisible(scores.hides_test)
        self.table.show_items(_score_fields(scores), len(scores.lines))
        self.notices.show_all(scores.notices)
        return None

    def _offer_classes(self, target: Target) -> None:
        self.positive.offer(((name, name) for name in target.class_names), target.positive_name)
        self.positive.setVisible(target.has_classes)
        self.positive_label.setVisible(target.has_classes)
        # The open target may lack the classes of another table's run.
        self.positive.setEnabled(not self.trainer.foreign_source)

    def _set_metric(self, name: str) -> None:
        self.session.edit_setup("Change the metric", metric=name)

    def _set_positive(self, name: str) -> None:
        self.session.edit_setup("Change the positive class", positive=name)

    def _reveal(self) -> None:
        self._revealed = self.trainer.run
        self.invalidate()
