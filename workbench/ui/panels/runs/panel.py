"""The Runs panel: earlier trainings, to compare, name and restore."""

from __future__ import annotations

from workbench.controller.result_source import ResultSource
from workbench.controller.trainer import Trainer
from workbench.model.insight.runs.comparison import RunLine, RunTable, run_table
from workbench.ui import theme
from workbench.ui.panels.panel import Panel
from workbench.ui.views.tables.field_view import FieldView
from workbench.ui.views.tables.fields import Field, number_field
from workbench.ui.widgets import ElidedLabel, Notices, button, column, row

NAME_COLUMN = 0
ADVICE = "The one on show is blue. Compare tells whether a difference is more than chance."
WHEN_HINT = "Older runs keep their design and scores, but need training again"


def _score_field(runs: RunTable, name: str) -> Field:
    metric = runs.metrics[name]
    scores = [line.scores[name] for line in runs.lines]
    return number_field(metric.short_title, scores, metric.show, hint=metric.explained)


def _in_full(line: RunLine) -> str:
    steps = [f"Step {number}: {step}" for number, step in enumerate(line.steps, start=1)]
    parts = [f"{line.name}: {line.design}", line.steps_changed, *steps]
    return "\n".join(part for part in parts if part)


class RunsPanel(Panel):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.table = FieldView("Runs", stretch=1)
        self.restore = button(
            "Restore", self._restore, hint="Bring back this run's design, settings and results"
        )
        self.rename = button("Rename", self._edit_name)
        self.design = Notices(4, name="The design in full")
        foot = row(self.restore, self.rename, (ElidedLabel(ADVICE, "muted"), 1))
        self.fill(
            column((self.table, 1), self.design, foot),
            trainer.recorded,
            trainer.run_changed,
            self.table.picked,
        )

    def source(self) -> ResultSource:
        return ResultSource(self.session)

    def draw(self) -> str | None:
        trainer = self.trainer
        if not trainer.records:
            return "Each training is listed here, to compare, name and restore."
        runs = run_table(trainer.records, leading=trainer.metric, on_show=trainer.run)
        self.table.show_items(self._fields(runs), len(runs.lines))
        line = runs.lines[self.table.current or 0]
        self.design.setPlainText(_in_full(line))
        has_current = self.table.current is not None
        self.restore.setEnabled(has_current)
        self.rename.setEnabled(has_current)
        return None

    def _fields(self, runs: RunTable) -> list[Field]:
        lines = runs.lines

        def colour(item: int) -> str | None:
            return theme.colours.accent if lines[item].is_on_show else None

        def rename(item: int, name: str) -> None:
            self.trainer.rename(lines[item].position, name)

        return [
            Field("Name", lambda item: lines[item].name, colour=colour, edit=rename),
            Field("Design", lambda item: lines[item].design, colour=colour),
            *(_score_field(runs, name) for name in runs.metrics),
            Field("Table", lambda item: lines[item].table),
            Field("Target", lambda item: lines[item].target),
            Field("Checked by", lambda item: lines[item].how_checked),
            Field("When", lambda item: lines[item].when, hint=WHEN_HINT),
        ]

    def _edit_name(self) -> None:
        self.table.edit(self.table.currentIndex().siblingAtColumn(NAME_COLUMN))

    def _restore(self) -> None:
        if self.table.current is not None:
            newest_first = self.trainer.records[::-1]
            self.trainer.restore(newest_first[self.table.current])
