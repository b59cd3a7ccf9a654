"""Agreement: a grid of how alike each two members answer, and what asking for agreement gains."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from workbench.controller.trainer import Trainer
from workbench.model.insight.inside.agreement import Agreement, agreement_of
from workbench.model.insight.inside.subject import Subject
from workbench.model.training.run import Run
from workbench.runtime.answer import Array
from workbench.runtime.errors import counted
from workbench.ui.panels.inside.scored import ScoredPanel
from workbench.ui.panels.panel import Watch
from workbench.ui.views.plots.pair_grid import PairGrid
from workbench.ui.views.tables.field_view import FieldView
from workbench.ui.views.tables.fields import number_field, text_field
from workbench.ui.widgets import column, label, section

HOW_TO = "The deeper a square, the more the two differ. Click one to select those rows."
COVERAGE_HEIGHT = 130


class AgreementPanel(ScoredPanel):
    shows = "which members agree with which"

    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.agreement: Agreement | None = None
        self.sentence = label("", wrap=True)
        self.grid = PairGrid("Who agrees with whom", self)
        self.grid.pair_clicked = self._select_rows_differing
        self.coverage = FieldView("Coverage against accuracy", stretch=0)
        self.coverage_box = section("If it answered only where members agree", self.coverage)
        self.coverage_box.setMaximumHeight(COVERAGE_HEIGHT)
        self.how_to = label(HOW_TO, "muted", wrap=True)
        self._comparing = self.background()
        self._selecting = self.background()
        self._drawn = Watch()
        self.fill(column(self.sentence, (self.grid, 1), self.how_to, self.coverage_box))

    def draw_scores(self, subject: Subject, find_run: Callable[[], Run]) -> str | None:
        if self._drawn.changed(subject):
            self.agreement = None
            self._comparing.start(lambda: agreement_of(find_run()), self._show)
        self.how_to.setText(f"{HOW_TO} {self.scope_in_words(subject)}")
        return "Comparing the members…" if self.agreement is None else None

    def _show(self, agreement: Agreement) -> None:
        self.agreement = agreement
        self.sentence.setText(agreement.in_words())
        measure = "Mean distance between their numbers"
        if agreement.has_classes:
            measure = "Share of held-out rows with the same answer"
        self.grid.show_pairs(
            agreement.titles,
            agreement.distances,
            measure=measure,
            figure=agreement.figure,
            in_words=agreement.pair_in_words,
        )
        self._show_coverage(agreement)
        self.invalidate()

    def _show_coverage(self, agreement: Agreement) -> None:
        curve = agreement.coverage
        self.coverage_box.setVisible(curve is not None)
        if curve is None:
            return
        levels = [f"At least {count} of {agreement.member_count}" for count in curve.agreeing]
        fields = [
            text_field("Members that agree", levels),
            number_field("Rows answered", curve.share_answered, "{:.1%}".format),
            number_field("Accuracy on those", curve.accuracy, "{:.1%}".format),
        ]
        self.coverage.show_items(fields, len(levels))

    def _select_rows_differing(self, first: int, second: int) -> None:
        if self.agreement is not None:
            work = partial(self.agreement.rows_differing, first, second)
            self._selecting.start(work, self._select)

    def _select(self, rows: Array) -> None:
        self.select_rows(rows)
        self.session.announced.emit(f"Selected {counted(len(rows), 'row')} on which they differ.")
