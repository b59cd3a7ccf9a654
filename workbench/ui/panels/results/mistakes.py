"""The Mistakes panel: where the held-out answers go wrong, above the rows themselves."""

from __future__ import annotations

from functools import partial

from workbench.controller.trainer import Trainer
from workbench.model.insight.results.confusion import confusion_table
from workbench.model.insight.results.confusion_cells import Confusion
from workbench.model.insight.results.curves import CURVE_KINDS, ClassCurves, class_curves
from workbench.model.insight.results.residuals import residual_maps
from workbench.model.insight.target import target_of
from workbench.model.training.run import Run
from workbench.runtime.answer import Array
from workbench.ui import theme
from workbench.ui.panels.panel import Panel, Watch
from workbench.ui.panels.results.matrix import CountsView, Matrix
from workbench.ui.panels.results.mistake_rows import HeldOutTable
from workbench.ui.views.plots.cloud import Cloud, Look
from workbench.ui.views.plots.plot import Corner
from workbench.ui.views.plots.row_plot import RowPlot
from workbench.ui.widgets import Choice, ElidedLabel, boxed, column, label, one_above_other, row
from workbench.ui.widgets.switch import Switch

FOR_CLASSES = {
    "matrix": "Confusion matrix",
    "counts": "Counts",
    **{name: kind.title for name, kind in CURVE_KINDS.items()},
}
FOR_NUMBERS = {"predictions": "Predicted against actual", "residuals": "Residuals"}
READINGS = {
    "matrix": "Blue is right, orange is wrong; the stronger, the more of that class. "
    "Click a cell for its rows, or zoom in with the wheel.",
    "counts": "The confusion matrix as a table, to copy or save.",
    "predictions": "Each dot is a held-out row. On the dashed line, its prediction is exact.",
    "residuals": "Each dot is a held-out row. Above the dashed line, its prediction was too low.",
    **{name: kind.reading for name, kind in CURVE_KINDS.items()},
}

Scatter = tuple[Cloud, Look]


def _scatter(run: Run, shown: str) -> Scatter:
    maps = residual_maps(run)
    cloud = Cloud(maps.predictions if shown == "predictions" else maps.residuals)
    return cloud, cloud.look()


class ErrorsPanel(Panel):
    """Classes get a confusion matrix and curves; a number gets two scatter plots in their place."""

    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.for_classes = Switch(FOR_CLASSES, self.invalidate)
        self.for_numbers = Switch(FOR_NUMBERS, self.invalidate)
        self.positive = Choice("The class that counts as positive", self.invalidate, characters=10)
        self.reading = ElidedLabel("", "muted")
        self.matrix = Matrix(self, self._select_cell)
        self.counts = CountsView()
        # One for every curve and scatter, since a plot is slow to build.
        self.curve = RowPlot("Mistakes", self)
        self.table = HeldOutTable(self)
        self._n_classes = 0
        self._weight: str | None = None
        self._counting = self.background()
        self._plotting = self.background()
        self._run_drawn = Watch()
        self._curves_drawn = Watch()
        self._class_choice = boxed(row(label("Class", "muted"), self.positive))
        self.add_controls(self.for_classes, self.for_numbers)
        pictures = (self.matrix, self.counts, self.curve)
        above = boxed(column(*((picture, 1) for picture in pictures)))
        both = one_above_other(above, self.table.widget, share_above=0.68)
        layout = column(row((self.reading, 1), self._class_choice), (both, 1), spacing=3)
        self.fill(layout, trainer.run_changed, trainer.began, self.session.rows_selected)

    def draw(self) -> str | None:
        run = self.trainer.run
        if run is None:
            return self.untrained(
                "which rows the ensemble gets wrong, and where its members disagree"
            )
        if self._run_drawn.changed(run):
            self._begin_run(run)
        shown = self.for_classes.value if self._n_classes else self.for_numbers.value
        self._arrange(shown)
        positive = self.positive.value
        is_new = self._curves_drawn.changed(run, shown, positive)
        if is_new and shown in CURVE_KINDS:
            self._plotting.start(lambda: class_curves(run, shown, positive), self._show_curves)
        elif is_new and shown in FOR_NUMBERS:
            self._plotting.start(lambda: _scatter(run, shown), partial(self._show_scatter, shown))
        self.table.draw()
        return None

    def _begin_run(self, run: Run) -> None:
        target = target_of(run)
        self._n_classes = len(target.class_names)
        self._weight = target.weight
        self.for_classes.setVisible(target.has_classes)
        self.for_numbers.setVisible(not target.has_classes)
        self.positive.offer(enumerate(target.class_names), target.positive)
        self.table.follow(run, target)
        if target.has_classes:
            self._counting.start(lambda: confusion_table(run), self._show_confusion)

    def _arrange(self, shown: str) -> None:
        self._class_choice.setVisible(shown in CURVE_KINDS and self._n_classes > 2)
        is_weighted = self._weight is not None and shown in FOR_CLASSES
        weighted = f"Weighted by '{self._weight}'. " if is_weighted else ""
        self.reading.setText(weighted + READINGS[shown])
        self.matrix.setVisible(shown == "matrix")
        self.counts.setVisible(shown == "counts")
        self.curve.setVisible(shown in CURVE_KINDS or shown in FOR_NUMBERS)
        self.table.widget.setVisible(shown not in CURVE_KINDS)  # a curve selects no rows

    def _select_cell(self, rows: Array) -> None:
        self.table.list_only_selected()
        self.select_rows(rows)

    def _show_confusion(self, confusion: Confusion) -> None:
        self.matrix.show_confusion(confusion)
        self.counts.show_confusion(confusion)

    def _show_curves(self, curves: ClassCurves) -> None:
        kind = curves.kind
        free_corner = Corner.BOTTOM_RIGHT if kind.has_diagonal else Corner.TOP_RIGHT
        title = f"{kind.title} curve for “{self.positive.currentText()}”"
        self.curve.begin(kind.across, kind.up, legend=free_corner, title=title)
        if kind.has_diagonal:
            self.curve.line([0, 1], [0, 1], theme.colours.faint, dashed=True)
        whole = curves.whole
        self.curve.line(whole.x, whole.y, theme.SERIES[0], whole.name)
        for member, colour in zip(curves.members, theme.SERIES[1:], strict=False):
            self.curve.line(member.x, member.y, theme.faded(colour, 0.6), member.name)

    def _show_scatter(self, shown: str, scatter: Scatter) -> None:
        self.curve.show_cloud(*scatter)
        self.curve.title = FOR_NUMBERS[shown]
        self.curve.guide(slope=1 if shown == "predictions" else 0)
