"""Whether the scored file is like the rows that the model learned from, input by input."""

from __future__ import annotations

from workbench.controller.result_source import ResultSource
from workbench.controller.trainer import Trainer
from workbench.model.drift.findings import Change, ColumnDrift, Drift
from workbench.ui import theme
from workbench.ui.panels.panel import Panel, Watch
from workbench.ui.views.plots.paired_bars import PairedBars
from workbench.ui.views.tables.field_view import FieldView
from workbench.ui.views.tables.fields import Field, text_field
from workbench.ui.widgets import ElidedLabel, boxed, button, column, label, row

WHAT_IT_SHOWS = "whether its rows are like those that the model learned from"
OLDER_EXPORT = (
    "{name} was exported before models kept a summary of their training rows, so this file cannot "
    "be compared with them. Export the model again from its project."
)
OF_EARLIER_RUN = " of an earlier run"
TABLE_WIDTH = 280


def _fields(columns: list[ColumnDrift]) -> list[Field]:
    def colour(item: int) -> str:
        has_drifted = columns[item].finding.change is Change.DRIFTED
        return theme.colours.warning if has_drifted else theme.colours.muted

    changes = text_field("Here", [each.finding.change.value for each in columns])
    return [
        text_field("Input", [each.column for each in columns]),
        changes._replace(colour=colour),
    ]


class DriftPanel(Panel):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.compared = ElidedLabel("", "muted")
        self.score_first = button("Score a file…", self.scoring_requested.emit, "primary")
        self.verdict = label("", "heading", wrap=True)
        self.table = FieldView("Inputs", stretch=0)
        self.table.setFixedWidth(TABLE_WIDTH)
        self.table.picked.connect(self._show_column)
        self.says = label("", wrap=True)
        self.plot = PairedBars("Before and after", self)
        self.drift: Drift | None = None
        self._drawn = Watch()
        layout = column(
            self.compared,
            self.verdict,
            (boxed(row(self.table, (boxed(column(self.says, (self.plot, 1))), 1))), 1),
            spacing=5,
        )
        self.fill(layout, trainer.run_changed, trainer.began, self.session.file_scored)
        self.invitation = boxed(
            column(
                None,
                row(None, label(f"Score a file to see {WHAT_IT_SHOWS}.", "muted"), None),
                row(None, self.score_first, None),
                None,
                spacing=12,
            )
        )
        self.addWidget(self.invitation)

    def source(self) -> ResultSource:
        return ResultSource(self.session)

    def refresh(self) -> None:
        super().refresh()
        can_score = self.trainer.run is not None and self.failure is None
        if can_score and self.session.scored_file is None:
            self.setCurrentWidget(self.invitation)

    def draw(self) -> str | None:
        scored_file = self.session.scored_file
        if scored_file is None:
            return f"Train a model, and then score a file to see {WHAT_IT_SHOWS}."
        scored = scored_file.scored
        if scored.drift is None:
            return OLDER_EXPORT.format(name=scored_file.model_source.name)
        is_earlier = scored_file.run not in (None, self.trainer.run)
        self.compared.setText(
            f"{scored.path.name}, beside the training rows{OF_EARLIER_RUN if is_earlier else ''}"
        )
        if self._drawn.changed(scored_file):
            self._show(scored.drift)
        return None

    def _show(self, drift: Drift) -> None:
        self.drift = drift
        self.verdict.setText(drift.verdict)
        self.table.show_items(_fields(drift.columns), len(drift.columns))
        self.table.selectRow(0)
        self._show_column()

    def _show_column(self) -> None:
        if self.drift is None or not self.drift.columns:
            return
        chosen = self.drift.columns[self.table.current or 0]
        self.says.setText(chosen.finding.says)
        self.plot.show_bands(
            chosen.finding.bands,
            title=f"{chosen.column}, in training and in this file",
            measure=chosen.finding.measure,
        )
