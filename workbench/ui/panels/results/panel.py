"""The Results panel: the ensemble, its members and the baseline on the same folds."""

from __future__ import annotations

from workbench.controller.trainer import Trainer
from workbench.evaluation.metrics import METRICS, metrics_for, shown_metrics
from workbench.model.training.run import Run
from workbench.ui import theme
from workbench.ui.panels.panel import Panel
from workbench.ui.views.tables.field_view import FieldView
from workbench.ui.views.tables.fields import Field
from workbench.ui.widgets import Choice, ElidedLabel, Notices, button, column, label, row


def score_fields(run: Run, leading: str, with_test: bool) -> tuple[list[Field], int]:
    lines, test = run.lines(), run.test_scores() if with_test else None

    def metric_field(name: str) -> Field:
        best = max(line.result.merit(name) for line in lines)

        def text(at: int) -> str:
            if at == len(lines):
                return METRICS[name].show(test[name]) if test else ""
            result = lines[at].result
            spread = METRICS[name].show(result.spread(name))
            return METRICS[name].show(result.scores[name]) + (
                f" ± {spread}" if name == leading and spread != "–" else ""
            )

        def colour(at: int) -> str | None:
            return (
                theme.colours.accent
                if at < len(lines) and lines[at].result.merit(name) == best
                else None
            )

        return Field(METRICS[name].title, text, right=True, colour=colour, hint=METRICS[name].help)

    def seconds(at: int) -> str:
        return f"{lines[at].result.seconds:.2f} s" if at < len(lines) and lines[at].block else ""

    titles = ["    " * line.depth + line.title for line in lines] + ["Final model on the test set"]
    names = sorted(shown_metrics(run.result.scores), key=lambda name: name != leading)
    fields = [
        Field("Model", titles.__getitem__),
        *map(metric_field, names),
        Field("Time", seconds, right=True, hint="To fit once"),
    ]
    return fields, len(lines) + bool(test)


class ResultsPanel(Panel):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        edit = self.session.edit_setup
        self.leading = Choice("Leading metric", lambda name: edit("Change the metric", metric=name))
        self.positive = Choice(
            "Positive class",
            lambda name: edit("Change the positive class", positive=name),
            characters=10,
        )
        self.positive_label, self.method, self.help = (
            label("Positive class", "muted"),
            ElidedLabel("", "muted"),
            ElidedLabel("", "muted"),
        )
        self.reveal = button(
            "Show the final test", self._reveal, hint="Look once, when you have finished choosing"
        )
        self.revealed: Run | None = None
        self.table, self.notices = FieldView("Scores", stretch=0), Notices(3)
        head = row(
            label("Judge by", "muted"),
            self.leading,
            self.positive_label,
            self.positive,
            (self.method, 1),
            self.reveal,
        )
        self.fill(
            column(head, (self.table, 1), self.help, self.notices),
            trainer.run_changed,
            trainer.began,
        )

    def _reveal(self) -> None:
        self.revealed = self.trainer.run
        self.invalidate()

    def draw(self) -> str | None:
        run, metric = self.trainer.run, self.trainer.metric
        if run is None:
            return self.untrained("held-out scores for the ensemble, each member and a baseline")
        problem = run.problem
        self.leading.offer(
            ((name, METRICS[name].title) for name in metrics_for(problem.data.n_classes)), metric
        )
        self.positive.offer(
            ((name, name) for name in problem.class_names),
            *problem.class_names[problem.positive :][:1],
        )
        for widget in (self.positive, self.positive_label):
            widget.setVisible(problem.data.n_classes > 0)
        self.positive.setEnabled(
            not self.trainer.foreign_source
        )  # the open target may lack these classes
        self.method.setText(
            f"Held-out scores from {run.how_checked()}. The best in each column is blue; ± is the spread over folds."
        )
        self.help.setText(f"{METRICS[metric].title}: {METRICS[metric].help}")
        self.reveal.setVisible(run.test_answer is not None and self.revealed is not run)
        self.table.show_items(*score_fields(run, metric, self.revealed is run))
        notices = [*problem.notices, *run.notices]
        self.notices.show_all(notices)
        return None
