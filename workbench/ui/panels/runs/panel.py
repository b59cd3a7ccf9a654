"""The Runs panel: earlier trainings, to compare, name and restore."""

from __future__ import annotations

from workbench.controller.trainer import Trainer
from workbench.evaluation.metrics import METRICS, shown_metrics
from workbench.model.problem.tasks import CLASSES, NUMBERS
from workbench.model.project.document import RunRecord
from workbench.ui import theme
from workbench.ui.panels.panel import Panel
from workbench.ui.views.tables.field_view import FieldView
from workbench.ui.views.tables.fields import Field
from workbench.ui.widgets import ElidedLabel, button, column, row

MOST_METRICS = 4


def _design_in_words(record: RunRecord) -> str:
    task, root, decision = (
        NUMBERS if "r2" in record.scores else CLASSES,
        record.design.root,
        record.design.decision,
    )
    return ", ".join(filter(None, [root.in_words(task) if root else "", decision.in_words()]))


def _table_name(record: RunRecord) -> str:
    return record.run.problem.table.name if record.run else record.table_name


class RunsPanel(Panel):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.table = FieldView("Runs", stretch=1)
        self.restore = button(
            "Restore", self._restore, hint="Bring back this run's design, settings and results"
        )
        self.rename = button(
            "Rename", lambda: self.table.edit(self.table.currentIndex().siblingAtColumn(0))
        )
        hint = ElidedLabel(
            "Compare only runs with the same table, target and folds. The one on show is blue.",
            "muted",
        )
        self.fill(
            column((self.table, 1), row(self.restore, self.rename, (hint, 1))),
            trainer.recorded,
            trainer.run_changed,
            self.table.picked,
        )

    def source(self) -> None:
        return None

    def _restore(self) -> None:
        if self.table.current is not None:
            self.trainer.restore(self.trainer.records[::-1][self.table.current])

    def draw(self) -> str | None:
        trainer, records = self.trainer, self.trainer.records[::-1]
        if not records:
            return "Each training is listed here, to compare, name and restore."

        def colour(at: int) -> str | None:
            return theme.colours.accent if trainer.run and records[at].run is trainer.run else None

        def score_field(name: str) -> Field:
            return Field(
                METRICS[name].title,
                lambda at: METRICS[name].show(records[at].scores.get(name, float("nan"))),
                right=True,
                hint=METRICS[name].help,
            )

        names = dict.fromkeys(
            [
                trainer.metric,
                *(
                    name
                    for record in records
                    for name in shown_metrics(record.scores)[: MOST_METRICS - 1]
                ),
            ]
        )
        fields = [
            Field(
                "Name",
                lambda at: records[at].name,
                colour=colour,
                edit=lambda at, name: trainer.rename(len(records) - 1 - at, name),
            ),
            Field("Design", lambda at: _design_in_words(records[at]), colour=colour),
            *map(score_field, list(names)[:MOST_METRICS]),
            Field("Table", lambda at: _table_name(records[at])),
            Field("Target", lambda at: records[at].setup.target),
            Field("Checked by", lambda at: records[at].how_checked),
            Field(
                "When",
                lambda at: records[at].when[5:],
                hint="Older runs keep their design and scores, but need training again",
            ),
        ]
        self.table.show_items(fields, len(records))
        for control in (self.restore, self.rename):
            control.setEnabled(self.table.current is not None)
        return None
