"""The table of all scores, for the ensemble, its members and the baseline on the same folds."""

from __future__ import annotations

from workbench.controller.trainer import Trainer
from workbench.model.insight.results.scores import ScoreTable, score_table
from workbench.model.training.run import Run
from workbench.ui import theme
from workbench.ui.panels.panel import Panel
from workbench.ui.panels.results.judging import Judging
from workbench.ui.views.tables.field_view import FieldView
from workbench.ui.views.tables.fields import INDENT, Field, number_field, text_field
from workbench.ui.widgets import Notices, button, column, label, row, tick_box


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

    field = number_field(metric.short_title, [line.scores[name] for line in scores.lines])
    return field._replace(text=text, key=None, colour=colour, hint=metric.explained)


def _score_fields(scores: ScoreTable) -> list[Field]:
    titles = [INDENT * line.depth + line.title for line in scores.lines]
    times = [line.seconds for line in scores.lines]
    return [
        text_field("Model", titles),
        *(_metric_field(scores, name) for name in scores.metrics),
        number_field("Time", times, "{:,.2f} s".format, hint="To fit once"),
    ]


class ScoresPanel(Panel):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.judging = Judging(trainer)
        self.method = label("", "muted", wrap=True)
        self.reveal = button(
            "Show the final test", self._reveal, hint="Look once, when you have finished choosing"
        )
        self.extras = tick_box(
            "More metrics", clicked=self._toggle_extras, hint="Percentage errors and deviances"
        )
        self.table = FieldView("Scores")
        self.notices = Notices(3)
        self._revealed: Run | None = None
        head = row(self.judging.widget, None, self.extras, self.reveal)
        layout = column(head, (self.table, 1), self.method, self.notices)
        self.fill(layout, trainer.run_changed, trainer.began)

    def draw(self) -> str | None:
        run = self.trainer.run
        if run is None:
            return self.untrained("held-out scores for the ensemble, each member and a baseline")
        scores = score_table(
            run,
            self.trainer.metric,
            with_test=self._revealed is run,
            with_extras=self.extras.isChecked(),
        )
        leading = scores.metrics[scores.leading]
        self.judging.show(scores)
        self.method.setText(
            f"Held-out scores from {scores.how_checked}. "
            "The best in each column is blue; ± is the spread over folds. "
            f"{leading.explained}"
        )
        self.extras.setVisible(scores.has_extras)
        self.reveal.setVisible(scores.hides_test)
        self.table.show_items(_score_fields(scores), len(scores.lines))
        self.notices.show_all(scores.notices)
        return None

    def _toggle_extras(self, _is_on: bool) -> None:
        self.invalidate()

    def _reveal(self) -> None:
        self._revealed = self.trainer.run
        self.invalidate()
