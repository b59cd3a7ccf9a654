"""The Errors panel: where the held-out answers go wrong."""

from __future__ import annotations

from workbench.controller.trainer import Trainer
from workbench.model.insight.results.confusion import confusion_table
from workbench.model.insight.results.curves import CURVE_KINDS, ClassCurves, class_curves
from workbench.model.insight.results.residuals import residual_maps
from workbench.model.insight.target import Target, target_of
from workbench.model.training.run import Run
from workbench.runtime.answer import Array
from workbench.ui import theme
from workbench.ui.panels.panel import Panel, Watch
from workbench.ui.panels.results.matrix import FEW_CLASSES, ConfusionView
from workbench.ui.panels.results.mistake_rows import HeldOutTable
from workbench.ui.views.plots.cloud import Cloud, Look
from workbench.ui.views.plots.plot import Corner
from workbench.ui.views.plots.row_plot import RowPlot
from workbench.ui.widgets import Choice, ElidedLabel, row, section

MATRIX_STRETCH = 9
WIDE_MATRIX_STRETCH = 20

Scatter = tuple[Cloud, Look]


def _scatters(run: Run) -> list[Scatter]:
    clouds = [Cloud(row_map) for row_map in residual_maps(run)]
    return [(cloud, cloud.look()) for cloud in clouds]


class ErrorsPanel(Panel):
    """Classes get a confusion matrix and curves; a number gets two scatter plots in their place."""

    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.matrix = ConfusionView(self._select_cell)
        self.scatter = RowPlot("Predicted against actual", self)
        self.curve = RowPlot("Error curve", self)
        self.first_title = ElidedLabel("", "heading")
        self.kind = Choice("Curve", self.invalidate, "heading")
        self.positive = Choice(
            "The class that counts as positive", self.invalidate, "quiet", characters=6
        )
        self.table = HeldOutTable(self)
        self._counting = self.background()
        self._plotting = self.background()
        self._run_drawn = Watch()
        self._curves_drawn = Watch()
        self._sections = row(
            (section(self.first_title, (self.matrix, 1), (self.scatter, 1)), MATRIX_STRETCH),
            (section(self.kind, (self.curve, 1), beside=[self.positive]), 10),
            (self.table.widget, 12),
            spacing=12,
        )
        self.fill(self._sections, trainer.run_changed, trainer.began, self.session.rows_selected)

    def draw(self) -> str | None:
        run = self.trainer.run
        if run is None:
            return self.untrained(
                "which rows the ensemble gets wrong, and where its members disagree"
            )
        if self._run_drawn.changed(run):
            self._begin_run(run)
        kind = self.kind.value
        positive = self.positive.value
        if kind in CURVE_KINDS and self._curves_drawn.changed(run, kind, positive):
            self._plotting.start(lambda: class_curves(run, kind, positive), self._show_curves)
        self.table.draw()
        return None

    def _begin_run(self, run: Run) -> None:
        target = target_of(run)
        self._arrange_for(target)
        self.table.follow(run, target)
        if target.has_classes:
            self._counting.start(lambda: confusion_table(run), self.matrix.show_confusion)
        else:
            self._curves_drawn.reset()
            self._plotting.start(lambda: _scatters(run), self._show_scatters)

    def _arrange_for(self, target: Target) -> None:
        class_count = len(target.class_names)
        stretch = MATRIX_STRETCH if class_count <= FEW_CLASSES else WIDE_MATRIX_STRETCH
        self._sections.setStretch(0, stretch)
        self.matrix.setVisible(target.has_classes)
        self.scatter.setVisible(not target.has_classes)
        self.positive.setVisible(class_count > 2)
        self.positive.offer(enumerate(target.class_names), target.positive)
        if target.has_classes:
            self.first_title.setText("Actual (down) against predicted (across)")
            self.kind.offer((name, kind.title) for name, kind in CURVE_KINDS.items())
        else:
            self.first_title.setText("Predicted against actual")
            self.kind.offer([("residuals", "Residuals")])

    def _select_cell(self, rows: Array) -> None:
        self.table.list_only_selected()
        self.select_rows(rows)

    def _show_curves(self, curves: ClassCurves) -> None:
        kind = curves.kind
        free_corner = Corner.BOTTOM_RIGHT if kind.has_diagonal else Corner.TOP_RIGHT
        self.curve.begin(kind.across, kind.up, legend=free_corner)
        if kind.has_diagonal:
            self.curve.line([0, 1], [0, 1], theme.colours.faint, dashed=True)
        whole = curves.whole
        self.curve.line(whole.x, whole.y, theme.SERIES[0], whole.name, dots=kind.has_few_points)
        for member, colour in zip(curves.members, theme.SERIES[1:], strict=False):
            self.curve.line(member.x, member.y, theme.faded(colour, 0.6), member.name)

    def _show_scatters(self, scatters: list[Scatter]) -> None:
        predictions, residuals = scatters
        self.scatter.show_cloud(*predictions)
        self.scatter.guide(slope=1)
        self.curve.show_cloud(*residuals)
        self.curve.guide(slope=0)
